"""Each boss's league, and the position that its lesson shows. The words are in the templates."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from callbreak_arena.game import Game, Move
from callbreak_arena.house import PREFIX
from callbreak_arena.house.strategy import Message


def _moves(text: str) -> list[Move]:
    return [int(word) if word.isdecimal() else word for word in text.split()]


@dataclass(frozen=True)
class Lesson:
    name: str
    # Of a bot that has beaten this boss.
    league: Promise
    idea: Promise
    # A match of four copies of the boss, under the standard rules, up to its mistake.
    seed: str
    before: str
    mistake: Move

    @property
    def boss(self) -> str:
        return PREFIX + self.name

    def game(self) -> Game:
        return Game("standard", self.seed, moves=_moves(self.before))

    @cached_property
    def request(self) -> Message:
        return self.game().view()

    @property
    def call(self) -> int | None:
        called: int | None = self.request["calls"][self.request["seat"]]
        return called


LESSONS = {
    lesson.boss: lesson
    for lesson in (
        Lesson("random", _("Wood league"), _("Count sure tricks"), "5", "1 8 5", 8),
        Lesson(
            "greedy",
            _("Bronze league"),
            _("Win cheaply"),
            "80",
            "2 2 2 6 AH 8H QH 2H KH 6H JH",
            "AS",
        ),
        Lesson(
            "simple", _("Silver league"), _("Remember the cards"), "1", "3 2 5 1 AC 5C 3C 4C", "KH"
        ),
        Lesson(
            "steady",
            _("Gold league"),
            _("Guess the hidden hands"),
            "41",
            "2 1 5 6 AC 4C 3C 6C",
            "KC",
        ),
        Lesson(
            "search",
            _("Platinum league"),
            _("Break their calls"),
            "25",
            "5 2 3 2 6D AD 8D 3D 7S KS 8S 2S 8C QC AC 2C 4S TS AS 9S 6H KH 6S 2H 5C 6C TC 7C "
            "7H 8H JS 3H 3C 4C KC 4H TH AH QS 9H JD 7D KD 4D",
            "5S",
        ),
        Lesson(
            "master",
            _("Legend league"),
            _("Learn its habits"),
            "103",
            "2 1 3 5 4S 7S TS JS 2H 3H 5H JH QS KS 6S 3S AS 9S 8S 3C 5C AC 2C 4C 3D AD 7D 9D "
            "2D KD 2S 4D 4H 8H 6H KH",
            "6C",
        ),
    )
}
