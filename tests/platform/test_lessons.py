import re
from pathlib import Path

import pytest

from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import Strategy
from callbreak_arena.league.bosses import BOSSES, Tally, lead
from callbreak_platform.bots.models import Version
from callbreak_platform.climb.lessons import LESSONS
from callbreak_platform.likeness.borrowing import house_bots_in
from tests.lessons import cheap_wins, guessing, remembering, sure_tricks

# The move that would have been better, and the boss's score in the round without it and with it.
WHAT_FOLLOWS = {
    "random": (1, -8, 1),
    "greedy": ("QS", -6, 6),
    "simple": ("QC", -3, 3),
    "steady": ("TD", -2, 2),
    "search": ("9D", 3.3, 3.3),
    "master": ("AH", -3, 3),
}
# The last solution is 1.9 points a match ahead. It won from each of nine starts, soonest from this.
FIRST_SEED = 80
SOLUTIONS = {
    "random": sure_tricks,
    "greedy": cheap_wins,
    "simple": remembering,
    "steady": guessing,
}


def scores_after(lesson, move):
    game = lesson.game()
    game.step(move)
    while not game.played:
        game.step(game.ask(HOUSE_BOTS[lesson.name]))
    return game.scores[0]


@pytest.mark.parametrize("boss", BOSSES)
def test_each_boss_really_makes_the_mistake_that_its_lesson_shows(boss, visitor):
    lesson = LESSONS[boss]
    game = lesson.game()
    assert game.ask(HOUSE_BOTS[lesson.name]) == lesson.mistake
    better, *own = WHAT_FOLLOWS[lesson.name]
    ends = [scores_after(lesson, move) for move in (lesson.mistake, better)]
    assert [scores[game.turn] for scores in ends] == own
    assert lead(ends[1], game.turn) > lead(ends[0], game.turn) + 9
    shown = re.findall(r'data-card="(..)"', visitor.page(f"/lessons/{lesson.name}/"))
    assert shown[: len(game.view()["hand"])] == game.view()["hand"]


def test_there_is_no_lesson_for_another_name(visitor):
    assert visitor.browser.get("/lessons/nobody/").status_code == 404


@pytest.mark.parametrize(
    "name", ["random", "greedy", "simple", pytest.param("steady", marks=pytest.mark.slow)]
)
def test_a_bot_that_follows_the_lesson_beats_the_boss(name, asha):
    solution = SOLUTIONS[name]
    asha.upload("pupil", Path(solution.__file__).read_bytes())
    assert house_bots_in(Version.objects.get(bot__name="pupil")) == []

    pupil = Strategy(lambda x, _: solution.choose_call(x), lambda x, _: solution.choose_card(x))
    leads = []
    while (verdict := Tally(leads, rounds=5).verdict) == "open":
        seed, seat = divmod(len(leads), 4)
        game = Game("standard", FIRST_SEED + seed)
        while not game.over:
            game.step(game.ask(pupil if game.turn == seat else HOUSE_BOTS[name]))
        leads.append(lead(game.total_tenths, seat))
    assert verdict == "won"
