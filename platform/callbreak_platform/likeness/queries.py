"""For staff alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import Prefetch, Q, QuerySet

from callbreak_platform.accounts.models import User
from callbreak_platform.accounts.real_names import team_label
from callbreak_platform.bots.models import HOUSE_LANGUAGE, Version
from callbreak_platform.likeness.entries import people_of, with_people
from callbreak_platform.likeness.models import Comparison, Group, Package, Pair
from callbreak_platform.likeness.sources import BotSource, source_of
from callbreak_platform.seasons.models import Entry, Member, Season

# A version, and the earlier season that it was entered in, if not this one.
_InSeason = tuple[Version, Season | None]

# A house bot has no file, and is always the second.
WITH_DELETED_SOURCE = Q(first__file="") | (Q(second__file="") & ~Q(second__language=HOUSE_LANGUAGE))


class Block(NamedTuple):
    """Lines in a row. `passage` numbers the match that they are part of, from 1."""

    line: int
    passage: int | None
    text: str


class MarkedFile(NamedTuple):
    name: str
    blocks: list[Block]


class Entrant(NamedTuple):
    """A bot, with the team and the people whom a season credits for it."""

    version: Version
    team: str
    people: list[User | Member]
    earlier_season: Season | None = None

    @property
    def name_for_staff(self) -> str:
        return team_label(self.team, self.people)


class Side(NamedTuple):
    entrant: Entrant
    files: list[MarkedFile]


class SharedCode(NamedTuple):
    group: Group
    entrants: list[Entrant]


class SharedPackage(NamedTuple):
    """Usually it has one name. `size` is the largest, of any entry that it was left out of."""

    name: str
    size: int
    left_out_of: list[Version]
    counted_in: list[Version]


def comparison_of(season: Season) -> Comparison:
    return Comparison.objects.filter(season=season).first() or Comparison(season=season)


def pairs_of(season: Season) -> QuerySet[Pair]:
    pairs = Pair.objects.filter(comparison__season=season).exclude(WITH_DELETED_SOURCE)
    return pairs.select_related("first__bot__team", "second__bot__team", "earlier_season")


def groups_of(season: Season) -> QuerySet[Group]:
    kept = Version.objects.exclude(file="").select_related("bot__team").order_by("pk")
    groups = Group.objects.filter(comparison__season=season).defer("marks")
    return groups.prefetch_related(Prefetch("members", kept))


def shared_code(season: Season, groups: Iterable[Group]) -> list[SharedCode]:
    members = {group: [(each, None) for each in group.members.all()] for group in groups}
    known = _entrants(season, [each for found in members.values() for each in found])
    return [SharedCode(group, [known[each] for each in found]) for group, found in members.items()]


def entrants_of(season: Season, pairs: Iterable[Pair]) -> list[tuple[Pair, list[Entrant]]]:
    sides = {each: [(each.first, None), (each.second, each.earlier_season)] for each in pairs}
    known = _entrants(season, [side for both in sides.values() for side in both])
    return [(pair, [known[side] for side in both]) for pair, both in sides.items()]


def _entrants(season: Season, wanted: Sequence[_InSeason]) -> dict[_InSeason, Entrant]:
    seasons = {earlier or season for _, earlier in wanted}
    entries = Entry.objects.filter(season__in=seasons, bot__in={each.bot_id for each, _ in wanted})
    by_bot = {(each.season_id, each.bot_id): each for each in with_people(entries)}
    found = {}
    for version, earlier in wanted:
        entry = by_bot.get(((earlier or season).pk, version.bot_id))
        team, people = (entry.team_name, people_of(entry)) if entry else (version.bot.team.name, [])
        found[version, earlier] = Entrant(version, team, people, earlier)
    return found


def packages_of(season: Season, pair: Pair | None = None) -> list[SharedPackage]:
    """Every one that was left out, the rarest first. Or those that both of a pair have."""
    rows = Package.objects.filter(comparison__season=season).exclude(version__file="")
    if pair:
        rows = rows.filter(version__in=pair.versions)
    by_key = defaultdict(list)
    for row in rows.select_related("version__bot"):
        by_key[row.key].append(row)
    found = [
        SharedPackage(
            ", ".join(dict.fromkeys(each.name for each in same)),
            max(each.size or 0 for each in same),
            list(dict.fromkeys(each.version for each in same if each.size is not None)),
            [each.version for each in same if each.size is None],
        )
        for same in by_key.values()
        if not pair or len({each.version_id for each in same}) == 2
    ]
    return sorted(found, key=lambda each: (not each.counted_in, len(each.left_out_of), each.name))


def sides_of(pair: Pair) -> list[Side]:
    comparison = pair.comparison
    ((_, entrants),) = entrants_of(comparison.season, [pair])
    sources = (source_of(each, by_metadata=comparison.by_metadata) for each in pair.versions)
    return [
        Side(entrants[n], _marked(source, [each[n] for each in pair.passages]))
        for n, source in enumerate(sources)
    ]


def sample_of(group: Group) -> Side:
    wanted = (group.sample, None)
    entrant = _entrants(group.comparison.season, [wanted])[wanted]
    return Side(entrant, _marked(source_of(group.sample), group.places))


def _marked(source: BotSource, places: list[list[int]]) -> list[MarkedFile]:
    """Files with a match come first. Where two passages overlap, the longer one has the line."""
    by_length = sorted(enumerate(places, start=1), key=lambda each: each[1][2] - each[1][1])
    passage_at = {
        (file, line): passage
        for passage, (file, first, last) in by_length
        for line in range(first, last + 1)
    }
    files = []
    for number, file in enumerate(source.files):
        blocks, lines = [], enumerate(file.text.removesuffix("\n").split("\n"), start=1)
        for passage, group in groupby(lines, lambda each: passage_at.get((number, each[0]))):  # noqa: B023
            numbers, texts = zip(*group, strict=True)
            blocks.append(Block(numbers[0], passage, "\n".join(texts)))
        files.append(MarkedFile(file.name, blocks))
    return sorted(files, key=lambda each: not any(block.passage for block in each.blocks))
