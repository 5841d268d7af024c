"""The order of a show: table by table, match by match, trick by trick.

This and `frames.py` read a private round. Nothing from here may reach a reader but in a frame.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from callbreak_arena.errors import InputError
from callbreak_arena.rules import TRICKS
from callbreak_arena.viewer import story
from callbreak_platform.matches.models import Match
from callbreak_platform.matches.results import replay_of
from callbreak_platform.seasons.models import Round

# A step is a match's place times this, plus the beat. So it says nothing of what is to come.
STEPS_A_MATCH = 100_000
# How long each kind of beat stays, at normal speed.
SECONDS = {"seats": 4, "calls": 4, "trick": 3.2, "scores": 4, "result": 7, "verdict": 8, "wait": 5}


class Billed(NamedTuple):
    match: int
    table: int
    set: int
    number: int
    replays: str


class Beat(NamedTuple):
    scene: str
    # From 1.
    deal: int = 0
    tricks: int = 0


class Programme:
    def __init__(self, of_round: Round) -> None:
        self.round = of_round
        order = ("set__fixture__table", "set__fixture__number", "number")
        matches = Match.objects.filter(set__fixture__round=of_round).order_by(*order)
        self.matches = [Billed(*row) for row in matches.values_list("pk", *order, "set__replays")]

    def story(self, place: int) -> dict[str, Any]:
        try:
            return _story(self.matches[place].match, self.matches[place].replays)
        except InputError:
            # A damaged replay must not stop the evening. Its result is in the database.
            return {"rounds": []}

    def beats(self, place: int) -> list[Beat]:
        beats = [Beat("seats")]
        for deal in range(1, len(self.story(place)["rounds"]) + 1):
            tricks = [Beat("trick", deal, count) for count in range(1, TRICKS + 1)]
            beats += [Beat("calls", deal), *tricks, Beat("scores", deal, TRICKS)]
        beats.append(Beat("result"))
        following = self.matches[place + 1 : place + 2]
        ends_table = not following or following[0].table != self.matches[place].table
        if ends_table and self.round.season.pairing.eliminates and len(self.round.tables) > 1:
            beats.append(Beat("verdict"))
        return beats if following else [*beats, Beat("wait")]

    def at(self, step: int) -> tuple[int, Beat]:
        """The match's place, and the beat."""
        place, number = divmod(step, STEPS_A_MATCH)
        return place, self.beats(place)[: number + 1][-1]

    def after(self, step: int) -> Iterator[tuple[int, Beat]]:
        for place in range(step // STEPS_A_MATCH, len(self.matches)):
            steps = enumerate(self.beats(place), start=place * STEPS_A_MATCH)
            yield from (each for each in steps if each[0] > step)

    def last_step(self) -> int:
        place = len(self.matches) - 1
        return place * STEPS_A_MATCH + len(self.beats(place)) - 1


@lru_cache(maxsize=16)
def _story(match: int, _file: str) -> dict[str, Any]:
    return story(replay_of(Match.objects.get(pk=match)))
