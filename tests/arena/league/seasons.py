"""A small knockout's file: one table, tied after a set with faults, and then one tie-break."""

import msgspec

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.league.proof import Fixture, FrozenEntry, SeasonFile
from callbreak_arena.league.season import Result, Round, Season, seed_hash
from callbreak_arena.league.standings import standings
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import SeatRecord, encode_replay
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import Rules
from tests.arena.scripted import ScriptedSeat

RULES = Rules(rounds=1)
STYLES = {1: "random", 2: "greedy", 3: "simple", 4: "steady"}


def _match(season, set_number, bots):
    if set_number == 1:
        # What happens goes by the seat, and every bot has every seat, so all four tie.
        seats = [StrategySeat(HOUSE_BOTS["steady"], RULES)] * 3
        seats.append(ScriptedSeat(lambda request: request["type"] == "call" and ("call", 99)))
    else:
        seats = [StrategySeat(HOUSE_BOTS[STYLES[bot]], RULES) for bot in bots]
    deals = SeededDeals(season.set_seed(1, set_number))
    replay = referee_match(seats, "abcd", RULES, Limits(), deals)
    replay.seats = [SeatRecord(STYLES[bot], bot, bot) for bot in bots]
    replay.set = set_number
    return replay


def _results(replay):
    faulted, totals = {fault.seat for fault in replay.faults}, replay.counted_totals()
    return [Result(seat.bot, totals[n], n in faulted) for n, seat in enumerate(replay.seats)]


def knockout_file(**marks):
    entries = [FrozenEntry(bot=bot, name=name, version=bot) for bot, name in STYLES.items()]
    season = Season("knockout", "place", 1, 1, "master", entries, [Round([list(STYLES)], [[]])])
    replays = []
    for set_number in (1, 2):
        order = season.round_the_table(list(STYLES), 1, set_number)
        replays += [_match(season, set_number, order[n:] + order[:n]) for n in range(4)]
        season.rounds[0].sets[0].append([_results(replay) for replay in replays[-4:]])
    file = SeasonFile(
        name="Cup",
        pairing="knockout",
        scoring="place",
        rules=RULES,
        limits=Limits(),
        planned_rounds=1,
        sets_per_table=1,
        seed_hash=seed_hash("master"),
        master_seed="master",
        entries=entries,
        rounds=[[Fixture(list(STYLES), [1, 2])]],
        standings=standings(season),
        **marks,
    )
    return msgspec.json.encode(file) + b"\n" + b"".join(map(encode_replay, replays))
