"""The file that proves a season: one line that describes it, then its replays, one to a line."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from callbreak_arena.house import PREFIX
from callbreak_arena.league import decider, gauntlet
from callbreak_arena.league.chances import Chance, chances
from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.scoring import SCORINGS
from callbreak_arena.league.season import (
    SCHEDULE_RULE,
    GauntletRanking,
    Result,
    Round,
    Season,
    SeededEntry,
    SetResults,
    Table,
    TieBreaks,
    seed_hash,
)
from callbreak_arena.league.stages import EarlierResults, Split
from callbreak_arena.league.standings import Standing, standings
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.referee.play import seated
from callbreak_arena.replays.verify import DiscrepancyError, at, expect, verify
from callbreak_arena.rules import FaultRule, Rules
from callbreak_arena.rules.faults import UNMARKED_FAULT_RULE

SEASON_FORMAT = 1


class FrozenEntry(SeededEntry, frozen=True, kw_only=True):
    name: str
    version: int


class Baseline(Struct):
    bot: int
    name: str
    version: int


class Fixture(Struct):
    """One table of a round: its entries, and the ids of its sets in order."""

    bots: Annotated[Table, Meta(min_length=1, max_length=4)]
    sets: list[int]


class SeasonFile(Struct, kw_only=True):
    season_format: Annotated[int, Meta(ge=1, le=SEASON_FORMAT)] = SEASON_FORMAT
    name: str
    pairing: str
    scoring: str
    rules: Rules
    fault_rule: FaultRule = UNMARKED_FAULT_RULE
    tie_breaks: TieBreaks = "added"
    gauntlet_ranking: GauntletRanking = "points"
    limits: Limits
    planned_rounds: Annotated[int, Meta(ge=1, le=1000)]
    sets_per_table: Annotated[int, Meta(ge=1)]
    seed_hash: str
    master_seed: str
    entries: list[FrozenEntry]
    rounds: list[list[Fixture]]
    standings: list[Standing]
    log: list[str] = []
    baselines: list[Baseline] = []
    # 0 in a file whose tables cannot be drawn again.
    schedule_rule: int = 0
    decider_sets: Annotated[int, Meta(ge=0, le=decider.MAX_CAP)] = 0
    decider_outcome: decider.Outcome | None = None
    chances: list[Chance] = []
    source: EarlierResults | None = None
    # A season with groups or divisions has these two, and no rounds of its own.
    split: Split | None = None
    parts: list["SeasonFile"] = []

    def __post_init__(self) -> None:
        if self.pairing not in FORMATS or self.scoring not in SCORINGS:
            raise ValueError("its pairing or its scoring is not one that this release knows")
        if len(self.entries) > FORMATS[self.pairing].max_entries:
            raise ValueError("it has more entries than its format takes")
        if self.decider_sets and not FORMATS[self.pairing].takes_decider:
            raise ValueError("its format takes no decider")

    @property
    def can_be_drawn_again(self) -> bool:
        return 1 <= self.schedule_rule <= SCHEDULE_RULE


def opening_of(file: SeasonFile) -> Season:
    """The season before its first round, once its seed and its entries are checked."""
    expect("the hash of the master seed", file.seed_hash, seed_hash(file.master_seed))
    season = Season(
        file.pairing,
        file.scoring,
        file.planned_rounds,
        file.sets_per_table,
        file.master_seed,
        list(file.entries),
        [],
        file.tie_breaks,
        [baseline.bot for baseline in file.baselines],
        file.schedule_rule,
        file.decider_sets,
        file.gauntlet_ranking,
    )
    for entry in file.entries:
        _verify_state(entry)
    return season


def verify_play(file: SeasonFile, replays: Iterator[Replay]) -> Season:
    """Raises DiscrepancyError at the first table, deal, move, seat or point that does not hold."""
    season = opening_of(file)
    _verify_baselines(season)
    for number, fixtures in enumerate(file.rounds, start=1):
        with at(f"season round {number}"):
            _verify_field(season, [fixture.bots for fixture in fixtures])
            if file.can_be_drawn_again:
                _verify_schedule(season, [fixture.bots for fixture in fixtures])
            season.rounds.append(Round([each.bots for each in fixtures], [[] for _ in fixtures]))
            for table, fixture in enumerate(fixtures):
                with at(f"table {table + 1}"):
                    _verify_table(file, season, table, replays)
                    expect(
                        "the number of sets", len(fixture.sets), len(season.rounds[-1].sets[table])
                    )
    pairing = FORMATS[season.format]
    if len(season.still_in()) >= pairing.min_entries and pairing.due_to_play(season):
        raise DiscrepancyError(f"it ends after {len(file.rounds)} rounds, but more were due")
    expect("the decider's outcome", file.decider_outcome, decider.outcome(season))
    verify_standings(file, standings(season))
    if file.chances:
        expect("the number of chances", len(file.chances), len(right := chances(season)))
        for recorded, derived in zip(file.chances, right, strict=True):
            expect(f"the chances of bot {derived.bot}", recorded, derived)
    return season


def verify_standings(file: SeasonFile, right: list[Standing]) -> None:
    expect("the number of standings", len(file.standings), len(right))
    for row, (recorded, derived) in enumerate(zip(file.standings, right, strict=True), start=1):
        for key, value in msgspec.structs.asdict(derived).items():
            expect(f"standings, row {row}, {key}", getattr(recorded, key), value)


def _verify_baselines(season: Season) -> None:
    due = season.planned_rounds if FORMATS[season.format].has_baselines else 0
    expect("the number of baselines", len(season.baselines), due)
    if season.entry.keys() & season.baselines:
        raise DiscrepancyError("one of its baselines is an entry too")


def _verify_state(entry: FrozenEntry) -> None:
    state = "playing" if entry.left_in_round is None else "withdrawn"
    if entry.disqualified_in_round is not None:
        state = "disqualified"
    expect(f"the state of {entry.name}", entry.state, state)


def _verify_field(season: Season, tables: list[Table]) -> None:
    playing = sorted(bot for table in tables for bot in table)
    expect("the entries seated", playing, sorted(FORMATS[season.format].due_to_play(season)))
    if not tables:
        raise DiscrepancyError("it has no tables")
    if season.baselines and len(tables) != len(playing):
        raise DiscrepancyError("two entries of a gauntlet share a table")


def _verify_schedule(season: Season, tables: list[Table]) -> None:
    """Draws the round again, from what was known then."""
    entries = [
        replace(entry, disqualified_in_round=None)
        if (entry.disqualified_in_round or 0) > len(season.rounds)
        else entry
        for entry in season.entries
    ]
    drawn = FORMATS[season.format].next_tables(replace(season, entries=entries))
    expect("the number of tables", len(tables), len(drawn))
    for number, (recorded, due) in enumerate(zip(tables, drawn, strict=True), start=1):
        expect(f"the bots at table {number}", recorded, due)


def _verify_table(file: SeasonFile, season: Season, table: int, replays: Iterator[Replay]) -> None:
    played = season.rounds[-1].sets[table]
    pairing = FORMATS[season.format]
    ids = file.rounds[len(season.rounds) - 1][table].sets
    # A table may have begun a tie-break before one of those tied was withdrawn.
    excused = not all(
        season.entry[bot].plays_after(len(season.rounds)) for bot in season.rounds[-1].tables[table]
    )
    while (
        len(played) < season.sets_in(len(season.rounds))
        or pairing.needs_tie_break(season, table)
        or (excused and len(played) < len(ids) and pairing.max_tie_break_sets > 0)
    ):
        if len(played) == len(ids):
            raise DiscrepancyError(f"it has {len(ids)} sets, but another was due")
        with at(f"set {ids[len(played)]}"):
            played.append(_verify_set(file, season, table, ids[len(played)], replays))


def _verify_set(
    file: SeasonFile, season: Season, table: int, set_id: int, replays: Iterator[Replay]
) -> SetResults:
    round_number, latest = len(season.rounds), season.rounds[-1]
    set_number = len(latest.sets[table]) + 1
    results: SetResults = []
    for number in range(4):
        with at(f"match {number + 1}"):
            replay = next(replays, None)
            if replay is None:
                raise DiscrepancyError("its replay is missing")
            expect("the seed", replay.seed, season.set_seed(round_number, set_number))
            expect("the rules", replay.rules, file.rules)
            expect("the rule for faults", replay.fault_rule, file.fault_rule)
            expect("the limits", replay.limits, file.limits)
            verify(replay)
            bots = _verify_seats(file, season, table, replay)
            first = [result.bot for result in results[0]] if results else bots
            if file.baselines:
                own = [bot for bot in latest.tables[table] if bot in first]
                order = gauntlet.seats(season, round_number, own)
            else:
                order = season.round_the_table(first, round_number, set_number)
            expect("the seats", bots, seated(order, number))
            expect("the set's id", set_id, replay.set)
        faulted = {fault.seat for fault in replay.faults}
        totals = replay.counted_totals()
        results.append([Result(bot, totals[n], n in faulted) for n, bot in enumerate(bots)])
    return results


def _verify_seats(file: SeasonFile, season: Season, table: int, replay: Replay) -> list[int]:
    """The table's entries, in their frozen versions. The round's baseline has the other seats, or
    else house bots do."""
    due = season.rounds[-1].tables[table]
    bots = [seat.bot for seat in replay.seats if isinstance(seat.bot, int)]
    if len(bots if file.baselines else set(bots)) != 4:
        raise DiscrepancyError("the seats are not four different bots")
    baseline = file.baselines[len(season.rounds) - 1] if file.baselines else None
    for bot, seat in zip(bots, replay.seats, strict=True):
        sitter = season.entry[bot] if bot in due else baseline
        if isinstance(sitter, FrozenEntry | Baseline):
            expect(f"the bot in the seat of {sitter.name}", bot, sitter.bot)
            expect(f"the name of bot {bot}", sitter.name, seat.name)
            expect(f"the version of {sitter.name}", seat.version, sitter.version)
        elif not seat.name.startswith(PREFIX) or bot in season.entry:
            raise DiscrepancyError(f"{seat.name} is not of this table")
    for bot in due:
        if bot not in bots and season.entry[bot].plays_after(len(season.rounds)):
            raise DiscrepancyError(f"bot {bot} is of this table, but has no seat")
    return bots
