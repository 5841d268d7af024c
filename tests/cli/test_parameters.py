import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from callbreak_arena.errors import InputError
from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import start_request
from callbreak_arena.protocol.replay import decode_replay
from callbreak_arena.referee.bots import Bot, inspect_bot
from callbreak_arena.rules import Rules
from callbreak_arena.table.program import TableBot
from callbreak_arena.viewer import private_story
from callbreak_cli.bot_arguments import split_argument, variants
from callbreak_cli.options import ready_bots
from callbreak_sandbox.programs import Program
from tests.cli.command_line import callbreak
from tests.uploads import TUNED

DEFAULTS = {"call": 2, "risk": 0.5, "bluff": False, "style": "calm"}
TOML = '[parameters]\ncall = 2\nrisk = 0.5\nbluff = false\nstyle = "calm"\n'
BOT = Bot("mybot", Program("python", (), {}, parameters=DEFAULTS))
ONE_ROUND = ("--rules", "short.toml", "--seed", "s")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mybot").mkdir()
    Path("mybot/bot.py").write_bytes(TUNED)
    Path("mybot/bot.toml").write_text(TOML)
    Path("short.toml").write_text("rounds = 1\nmin_call_total = 0")


def replays(name):
    return list(map(decode_replay, Path(name).read_bytes().splitlines()))


def test_each_seat_gets_its_own_values_and_the_viewer_and_rerun_show_that_very_request():
    bots = ["mybot", "mybot@STYLE=wild,call=4", "mybot/bot.py", "house:steady"]
    callbreak("match", *bots, *ONE_ROUND, "--out", "out", "--logs", "logs")
    (replay,) = replays("out")
    assert [seat.name for seat in replay.seats[:3]] == ["mybot", "mybot@call=4,style=wild", "bot"]
    assert replay.rounds[0].calls[:3] == [2, 4, 3]
    heard = [Path(f"logs/seat-{seat}.log").read_text().splitlines()[1] for seat in range(3)]
    assert json.loads(heard[0])["parameters"] == DEFAULTS
    assert json.loads(heard[2]) == start_request(2, Rules(rounds=1, min_call_total=0), Limits())
    told = private_story(replay, dict.fromkeys(range(3), ""))["seats"]
    assert [seat["parts"][0]["request"] for seat in told] == heard

    same = callbreak("rerun", "out", "mybot", "--seat", 1, "--requests", "same")
    assert Path("same").read_text().splitlines()[0] == heard[1]
    assert "Now: call=4,risk=0.5,bluff=false,style=wild." in same.stdout
    changed = callbreak("rerun", "out", "mybot@call=5", "--seat", 1, "--stop-at", "1:call")
    assert "It answered 5" in changed.stdout
    assert "Now: call=5,risk=0.5,bluff=false,style=wild." in changed.stdout


def test_a_bot_at_a_live_table_gets_its_values():
    first = Game(Rules(), "s").turn
    with (
        ready_bots(["mybot@call=6"], sandboxed=True) as (bot,),
        closing(TableBot(bot, first, Rules(), Limits(), "s")) as seated,
    ):
        assert seated.move([]).move == 6


def test_two_values_of_a_bot_share_one_build():
    with ready_bots(["mybot@call=1", "mybot@call=3"], sandboxed=True) as (one, other):
        assert one.program.files == other.program.files


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("call=1..3", ["call=1", "call=2", "call=3"]),
        ("risk=0.1..0.3:0.1", ["risk=0.1", "risk=0.2", "risk=0.3"]),
        ("risk=1,1.0,-1e-3", ["risk=1.0", "risk=-0.001"]),
        ("bluff=True, false, call=3.0", ["call=3,bluff=true", "call=3,bluff=false"]),
        ("style=1..3", ["style=1..3"]),
    ],
)
def test_a_sweep_gives_one_bot_for_each_value(typed, names):
    assert [bot.name for bot in variants(BOT, typed)] == [f"mybot@{name}" for name in names]


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("cal=3", "Did you mean call?"),
        ("zzz=3", "It has call, risk, bluff, style."),
        ("call=1.5", "write call = 2.0 in bot.toml"),
        ("call=", "must be a number"),
        ("risk=nan", "must be a number"),
        ("risk=1e999", "a finite number"),
        ("call=1e30", "must be from"),
        ("bluff=1", "true or false"),
        ("style=\x1b", "plain text"),
        ("call=1,call=2", "call=1,2"),
        ("3", "such as call=2"),
        ("call=5..1", "must go up"),
        ("risk=0..0.5", "0..1:0.25"),
        ("risk=0..1:0", "must go up"),
        ("risk=0..1e999:1e-999", "at most 1,000"),
        ("call=1..100,risk=1..100", "at most 1,000"),
    ],
)
def test_a_wrong_value_is_refused_with_the_cure(typed, cure):
    with pytest.raises(InputError, match=re.escape(cure)):
        variants(BOT, typed)


@pytest.mark.parametrize(
    ("bot", "cure"), [("mybot@call=1,2", "tournament"), ("house:steady@call=1", "[parameters]")]
)
def test_values_that_a_command_cannot_use_are_refused(bot, cure):
    refused = callbreak("check", bot)
    assert (refused.exit_code, cure in refused.stderr) == (2, True)


def test_a_path_may_hold_an_at_sign():
    Path("me@call=1").mkdir()
    assert split_argument("me@call=1") == ("me@call=1", None)
    assert split_argument("me@call=1@style=a@b") == ("me@call=1", "style=a@b")


@pytest.mark.parametrize(
    ("toml", "cure"),
    [
        ("depth = 3", "below a line [parameters]"),
        ("parameters = 3", "on a line of its own"),
        ('[parameters]\nentry = "bot.py"', "move entry above"),
        ("[parameters]\na = [1]", "one number"),
        ("[parameters]\na = inf", "finite"),
        ("[parameters]\na = 9007199254740992", "must be from"),
        (f'[parameters]\na = "{"x" * 201}"', "at most 200"),
        ("[parameters]\na = 1\nA = 2", "twice"),
        ("[parameters]\nmy-depth = 1", "cannot name"),
        ("[parameters]\n" + "".join(f"a{n} = 1\n" for n in range(65)), "limit is 64"),
        ('protocol = "smartbots"\n[parameters]\na = 1', "cannot carry parameters"),
    ],
)
def test_a_wrong_default_is_refused_with_the_cure(toml, cure):
    Path("mybot/bot.toml").write_text(toml)
    with pytest.raises(InputError, match=re.escape(cure)):
        inspect_bot(Path("mybot"))


@pytest.mark.slow
def test_a_tournament_finds_the_better_value_repeats_itself_and_agrees_with_rate():
    bots = ["mybot@call=1,8", "house:steady", "house:simple", "house:greedy"]
    common = ["tournament", *bots, *ONE_ROUND, "--sets", 9, "--json"]
    played = callbreak(*common, "--jobs", 2, "--out", "two")
    assert played.stdout == callbreak("rate", "two", "--json").stdout
    assert played.stdout == callbreak(*common, "--jobs", 1).stdout
    rows = json.loads(played.stdout)
    assert (len(rows), rows[-1]["name"]) == (5, "mybot@call=8")
    assert "All 36 replays hold" in callbreak("verify", "two").stdout


def test_house_bots_fill_a_table_and_play_goes_on_where_a_ladder_would_rest(monkeypatch):
    monkeypatch.setattr("callbreak_arena.ladder.matchmaking.MAX_SETS", 1)
    played = callbreak("tournament", "house:steady", *ONE_ROUND, "--sets", 61, "--json", "--jobs=1")
    assert [row["matches"] for row in json.loads(played.stdout)] == [244] * 4


def test_a_tournament_names_a_bot_that_faults_and_refuses_one_given_twice():
    played = callbreak("tournament", "mybot@call=99", *ONE_ROUND, "--sets", 1)
    assert "Faults of mybot@call=99: 4." in played.stderr
    assert "given 2 times" in callbreak("tournament", "mybot@call=1,2", "mybot@call=2").stderr


@pytest.mark.parametrize(
    ("new", "old", "names"),
    [
        ("mybot@call=3", "mybot", ["mybot@call=3", "mybot"]),
        ("mybot", "mybot", ["mybot (new)", "mybot (old)"]),
        ("mybot", "house:steady", ["mybot", "house:steady (old)"]),
    ],
)
def test_the_replays_of_a_comparison_tell_the_versions_apart(new, old, names):
    callbreak("compare", new, old, *ONE_ROUND, "--games", 2, "--out", "out")
    assert [each.seats[n // 2].name for n, each in enumerate(replays("out"))] == names * 2
    assert "All 4 replays hold" in callbreak("verify", "out").stdout
