"""With real bots in the real sandbox."""

import pytest

from callbreak_arena.protocol.replay import decode_replay
from tests.platform.factories import Person
from tests.platform.seasons.league import League

BORROWER = b"""\
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import speak
speak(HOUSE_BOTS["simple"])
"""
# It calls 2 only if every way to a strategy is shut, with the reason.
OWN_WORK = b"""\
import importlib
from callbreak_arena.house import strategy
from callbreak_arena.house.imagining import imagine
from callbreak_arena.rules import Rules
for name in ("steady", "simple", "greedy", "random_play", "search", "search.choice"):
    try:
        importlib.import_module("callbreak_arena.house." + name)
    except ImportError as error:
        assert "withholds" in str(error)
    else:
        WITHHELD = False
        break
else:
    WITHHELD = True
call = lambda request, rules: 2 if WITHHELD else 1
strategy.speak(strategy.Strategy(call, lambda request, rules: request["legal"][0]))
"""


@pytest.mark.slow
def test_entries_lose_the_house_strategies_and_baselines_keep_them(organiser, asha, tmp_path):
    model = Person("lecturer").active_bot("model", BORROWER)
    # The ladder's own rules, so that the trial would otherwise have stood for the check.
    league = League(organiser).open(format="gauntlet", baselines=[model.pk], rules="standard")
    for author, name, source in [(asha, "borrower", BORROWER), (Person("own"), "own", OWN_WORK)]:
        author.post(f"{league.path}entries/", {"bot": author.active_bot(name, source).pk})
    assert [row["check"]["failure"] for row in league.play().rows("entries")] == [None, None]

    organiser.patch(league.path, {"withhold_house_bots": True})
    borrower, own = (row["check"]["failure"] for row in league.play().rows("entries"))
    assert ("This season withholds the house bots" in borrower, own) == (True, None)
    assert "This season withholds the house bots" in asha.page(f"/{league.path}entries/")

    organiser.patch(league.path, {"rules": {"rounds": 1}})
    league.play().do("start").play()
    faults = {row["bot"]["name"]: row["faults"] for row in league.rows("standings")}
    assert faults == {"borrower": 4, "own": 0}
    for replay in map(decode_replay, league.download(tmp_path).read_bytes().splitlines()[1:]):
        names = [seat.name for seat in replay.seats]
        assert {names[fault.seat] for fault in replay.faults} <= {"borrower"}
        assert "own" not in names or replay.rounds[0].calls[names.index("own")] == 2
