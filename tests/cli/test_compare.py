import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from callbreak_arena.authoring.compare.pairs import Comparison, Sitting
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import build_bot, house_bot
from callbreak_arena.referee.play import HouseOpponent
from callbreak_arena.rules import Rules
from tests.cli.command_line import callbreak, write_bot
from tests.live_site import CALLBREAK, wait_for


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 2")
    write_bot("mine.py")


def compare(*arguments):
    return callbreak("compare", *arguments, "--rules", "short.toml", "--seed", "1")


def test_both_versions_get_the_same_cards_seat_and_opponents():
    new, old = build_bot("new", Path("mine.py"), Path("built")), house_bot("greedy")
    opponents = [HouseOpponent("house:steady"), house_bot("simple"), HouseOpponent("house:random")]
    rules = Rules(rounds=2, min_call_total=0)
    pair = Comparison(new, old, opponents, rules, Limits()).play(Sitting("cards", 1))
    others = ["house:steady", "house:simple"]
    assert [seat.name for seat in pair.new.seats] == ["house:random", "new", *others]
    assert [seat.name for seat in pair.old.seats] == ["house:random", "house:greedy", *others]
    assert [each.hands for each in pair.new.rounds] == [each.hands for each in pair.old.rounds]
    assert pair.difference == round(10 * (pair.new.totals[1] - pair.old.totals[1])) != 0


def test_a_bot_that_always_plays_alike_is_no_different_from_itself():
    result = compare("mine.py", "mine.py", "--games", "6", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 0
    assert (found["verdict"], found["difference"], found["games"]) == ("undecided", 0, 6)
    assert found["interval"][0] == -found["interval"][1] < 0


@pytest.mark.slow
def test_it_stops_at_its_verdict_which_no_number_of_jobs_changes():
    write_bot("bold.py", call="return 8")
    alone, together = (compare("bold.py", "mine.py", "--json", "--jobs", n) for n in (1, 2))
    found = json.loads(alone.stdout)
    assert (alone.exit_code, found["verdict"]) == (1, "worse")
    assert found["games"] < 20
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert together.stdout == alone.stdout
    more = compare("bold.py", "mine.py", "--json", "--play-all", "--games", found["games"] + 1)
    assert json.loads(more.stdout)["games"] == found["games"] + 1


def test_a_bot_that_faults_loses_even_to_one_that_scores_less_than_its_stand_in():
    write_bot("broken.py", call="return 99")
    write_bot("bold.py", call="return 8")
    for new, old, who, sign in [
        ("broken.py", "bold.py", "NEW", "-"),
        ("bold.py", "broken.py", "OLD", "+"),
    ]:
        said = compare(new, old, "--games", "2").stdout
        assert f"The difference is {sign}5.00 points" in said
        assert f"Faults of {who}: 2. The first was broken in seat 0, seed 1: illegal" in said


def test_the_opponents_can_be_chosen_and_their_faults_are_reported():
    write_bot("rival.py", call="return 99")
    against = ["--against", "rival.py", "--against", "house:simple"]
    found = json.loads(compare("mine.py", "mine.py", *against, "--games", "1", "--json").stdout)
    assert found["faults"] == {"new": 0, "old": 0, "opponents": 4}
    assert compare("mine.py", "mine.py", *against * 2).exit_code == 2


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_prints_what_is_known_so_far(tmp_path, jobs):
    starts = tmp_path / "starts"
    starts.touch()
    write_bot("noted.py", start=f"open({str(starts)!r}, 'a').write('.')")
    arguments = ["noted.py", "mine.py", "--no-sandbox", "--json", "--rules=short.toml"]
    with subprocess.Popen(
        [*CALLBREAK, "compare", *arguments, "--jobs", jobs],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        # More than are ever given out before the first result is in.
        wait_for(lambda: starts.stat().st_size > 9)
        os.killpg(command.pid, signal.SIGINT)
        said, errors = command.communicate(timeout=60)
    assert (command.returncode, errors.split(b".")[0]) == (130, b"Stopped early")
    assert json.loads(said)["games"] >= 1
