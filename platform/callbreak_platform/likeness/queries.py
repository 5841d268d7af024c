"""For staff alone."""

from itertools import groupby
from typing import NamedTuple

from django.db.models import Q, QuerySet

from callbreak_platform.bots.models import HOUSE_LANGUAGE, Version
from callbreak_platform.likeness.models import Comparison, Pair
from callbreak_platform.likeness.sources import source_of
from callbreak_platform.seasons.models import Season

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


class Side(NamedTuple):
    version: Version
    files: list[MarkedFile]


def comparison_of(season: Season) -> Comparison:
    return Comparison.objects.filter(season=season).first() or Comparison(season=season)


def pairs_of(season: Season) -> QuerySet[Pair]:
    pairs = Pair.objects.filter(comparison__season=season).exclude(WITH_DELETED_SOURCE)
    return pairs.select_related("first__bot__team", "second__bot__team")


def sides_of(pair: Pair) -> list[Side]:
    return [
        Side(version, _marked(version, [each[n] for each in pair.passages]))
        for n, version in enumerate(pair.versions)
    ]


def _marked(version: Version, places: list[list[int]]) -> list[MarkedFile]:
    """Files with a match come first. Where two passages overlap, the longer one has the line."""
    by_length = sorted(enumerate(places, start=1), key=lambda each: each[1][2] - each[1][1])
    passage_at = {
        (file, line): passage
        for passage, (file, first, last) in by_length
        for line in range(first, last + 1)
    }
    files = []
    for number, file in enumerate(source_of(version).files):
        blocks, lines = [], enumerate(file.text.removesuffix("\n").split("\n"), start=1)
        for passage, group in groupby(lines, lambda each: passage_at.get((number, each[0]))):  # noqa: B023
            numbers, texts = zip(*group, strict=True)
            blocks.append(Block(numbers[0], passage, "\n".join(texts)))
        files.append(MarkedFile(file.name, blocks))
    return sorted(files, key=lambda each: not any(block.passage for block in each.blocks))
