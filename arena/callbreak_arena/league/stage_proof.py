"""Checks a season's file from end to end: its play or that of its parts, and who went on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from callbreak_arena.league import stages
from callbreak_arena.league.proof import SeasonFile, opening_of, verify_play, verify_standings
from callbreak_arena.league.season import Season, SeededEntry
from callbreak_arena.league.stages import EarlierResults, Split
from callbreak_arena.league.standings import Standing, standings
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.verify import DiscrepancyError, at, expect

_SHARED_WITH_PARTS = (
    "scoring",
    "rules",
    "limits",
    "fault_rule",
    "sets_per_table",
    "schedule_rule",
    "gauntlet_ranking",
)


class Verified(NamedTuple):
    file: SeasonFile
    season: Season
    parts: list[Season]


def verify_season(file: SeasonFile, replays: Iterator[Replay]) -> Verified:
    """Raises DiscrepancyError at the first thing that does not hold."""
    if file.split:
        verified = _verify_whole(file, file.split, replays)
    else:
        expect("the number of parts", len(file.parts), 0)
        verified = Verified(file, verify_play(file, replays), [])
    if next(replays, None) is not None:
        raise DiscrepancyError("it holds a replay that belongs to no fixture")
    if file.source and file.source.top is not None:
        qualified = {bot for order in file.source.orders for bot in order}
        for entry in file.entries:
            if entry.bot not in qualified:
                raise DiscrepancyError(f"{entry.name} did not qualify")
    return verified


def verify_source(source: EarlierResults, earlier: Verified) -> None:
    """That the earlier season's results are the ones that the later one went by."""
    file, split = earlier.file, earlier.file.split
    if split and (source.top is None or _is_own_knockout(source, file)):
        orders = _orders(earlier.parts[: len(file.parts) - _has_knockout(file)], source.out)
        expect("the bots that were passed over", source.passed_over, [])
    else:
        order = stages.finishing_order(earlier.season, _standings_then(earlier, source.out))
        orders = [[bot for bot in order if bot not in source.passed_over]]
    expect("who went on", source.orders, [order[: source.top] for order in orders])


def _has_knockout(file: SeasonFile) -> bool:
    return bool(file.parts) and file.parts[-1].source is not None


def _is_own_knockout(source: EarlierResults, file: SeasonFile) -> bool:
    return _has_knockout(file) and source == file.parts[-1].source


def _orders(parts: list[Season], out: Mapping[int, str]) -> list[list[int]]:
    return [
        stages.finishing_order(each, standings(stages.as_it_stood(each, out))) for each in parts
    ]


def _standings_then(earlier: Verified, out: Mapping[int, str]) -> list[Standing]:
    if earlier.file.split is None:
        return standings(stages.as_it_stood(earlier.season, out))
    rows = [standings(stages.as_it_stood(part, out)) for part in earlier.parts]
    return stages.overall(earlier.file.split, rows, _has_knockout(earlier.file))


def _verify_whole(file: SeasonFile, split: Split, replays: Iterator[Replay]) -> Verified:
    if bool(split.groups) == bool(split.divisions) or file.rounds:
        raise DiscrepancyError("it must have either groups or divisions, and no rounds of its own")
    whole = Verified(file, opening_of(file), [])
    before = file.source if file.source and file.source.top is None else None
    fields = stages.first_parts(whole.season, split, before)
    knockout = bool(split.groups) and _has_knockout(file)
    expect("the number of parts", len(file.parts), len(fields) + knockout)
    for part, entries in zip(file.parts, fields, strict=False):
        _verify_part(whole, part, entries, file.pairing, replays)
    if knockout and (source := file.parts[-1].source):
        expect("the number that go on from each group", source.top, split.from_each_group)
        verify_source(source, whole)
        entries = stages.knockout_entries(source.orders)
        _verify_part(whole, file.parts[-1], entries, "knockout", replays)
    elif sum(len(order[: split.from_each_group]) for order in _still_ranked(whole)) > 1:
        raise DiscrepancyError("it ends after its groups, but a knockout was due")
    verify_standings(file, stages.overall(split, [each.standings for each in file.parts], knockout))
    return whole


def _still_ranked(whole: Verified) -> list[list[int]]:
    return [[row.bot for row in part.standings if row.rank] for part in whole.file.parts]


def _verify_part(
    whole: Verified,
    part: SeasonFile,
    due: list[SeededEntry],
    pairing: str,
    replays: Iterator[Replay],
) -> None:
    file = whole.file
    with at(part.name):
        seed = stages.part_seed(file.master_seed, len(whole.parts) + 1)
        expect("its master seed", part.master_seed, seed)
        expect("its pairing", part.pairing, pairing)
        for key in _SHARED_WITH_PARTS:
            expect(f"its {key}", getattr(part, key), getattr(file, key))
        expect("its baselines", part.baselines, file.baselines if pairing == file.pairing else [])
        entries = [(each.bot, each.seeding) for each in part.entries]
        expect("its entries and their seeding", entries, [(e.bot, e.seeding) for e in due])
        frozen = {each.bot: (each.version, each.state) for each in file.entries}
        for each in part.entries:
            own = each.version, each.state
            expect(f"the version and state of {each.name}", own, frozen.get(each.bot))
        whole.parts.append(verify_play(part, replays))
