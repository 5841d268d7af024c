import json
import re
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.errors import InputError
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee import smartbots
from callbreak_arena.referee.bots import build_bot, inspect_bot
from callbreak_arena.referee.play import HouseOpponent, play_deals
from callbreak_arena.referee.smartbots_adapter import contest_request
from callbreak_arena.rules import PRESETS
from callbreak_sandbox import choice
from callbreak_sandbox.host import isolation_in_use
from tests.cli.command_line import callbreak
from tests.uploads import FIRST_LEGAL

SERVER = Path(__file__).with_name("smartbots_server.py").read_text()
SETTINGS = 'protocol = "smartbots"'
RULES = replace(PRESETS["smartbots"], rounds=1)
HOUSE = [HouseOpponent("house:steady")] * 3
NODE_SERVER = """
require("http").createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk)).on("end", () => {
    const routes = { "/hi": () => "hello", "/bid": () => 4, "/play": () => process.exit(7) };
    response.write(JSON.stringify({ value: routes[request.url]() }));
    response.end();
  });
}).listen(7000);
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(files):
    for name, text in files.items():
        Path("bot", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bot", name).write_text(text)
    return Path("bot")


def server(source=SERVER, name="src/app.py"):
    if isolation_in_use() == "landlock":
        pytest.skip("This host's sandbox has no private ports, and refuses such a bot.")
    return build_bot("old", upload({name: source, "bot.toml": SETTINGS}), Path("built"))


def play(players):
    return play_deals(players, RULES, Limits(), SeededDeals("smartbots"))


def test_four_servers_on_one_port_share_a_table_and_each_hears_only_its_own_hand():
    replay, logs = play([server()] * 4)
    assert replay.faults == []
    for seat, log in enumerate(logs):
        bodies = [json.loads(body) for body in re.findall(r"(?m)^/(?:bid|play) (.*)", log)]
        assert [body["playerId"] for body in bodies] == [f"P{seat}"] * 14
        assert bodies[0]["cards"] == [c.replace("A", "1") for c in replay.rounds[0].hands[seat]]


def test_a_server_is_refused_where_the_sandbox_has_no_private_port(monkeypatch):
    assert isolation_in_use()
    monkeypatch.setattr(choice, "choose", lambda: choice.Choice("landlock", None))
    with pytest.raises(InputError, match="needs a private network port"):
        build_bot("old", upload({"app.py": SERVER, "bot.toml": SETTINGS}), Path("built"))


def test_a_request_is_put_in_the_contests_words():
    request = {"type": "call", "round": 2, "seat": 1, "hand": ["AS", "TH"], "time_left_ms": 1500}
    request |= {"calls": [3, None, None, 2], "totals": [1.1, -2.0, 0.0, 4.0]}
    call = contest_request(request)
    assert call.keys() == {"playerId", "playerIds", "cards", "timeBudget", "context"}
    assert call["context"]["players"]["P1"] == {"totalPoints": -2.0, "bid": 0, "won": 0}

    request |= {"type": "play", "calls": [3, 1, 4, 2], "won": [1, 0, 0, 0], "trick": ["AD"]}
    request["history"] = [{"leader": 3, "cards": ["2C", "AC", "3C", "TC"], "winner": 0}]
    assert contest_request(request) == {
        "playerId": "P1",
        "playerIds": ["P0", "P1", "P2", "P3"],
        "cards": ["1S", "TH"],
        "timeBudget": 1400,
        "played": ["1D"],
        "history": [[3, ["2C", "1C", "3C", "TC"], 0]],
        "context": {
            "round": 2,
            "players": {
                "P0": {"totalPoints": 1.1, "bid": 3, "won": 1},
                "P1": {"totalPoints": -2.0, "bid": 1, "won": 0},
                "P2": {"totalPoints": 0.0, "bid": 4, "won": 0},
                "P3": {"totalPoints": 4.0, "bid": 2, "won": 0},
            },
        },
    }


def test_a_server_that_spends_its_whole_budget_at_once_is_in_time():
    spends = """import time
    until = time.process_time() + body["timeBudget"] / 1000
    while time.process_time() < until: pass
    return 3"""
    bot = server(SERVER.replace("return 3", spends))
    replay, _ = play_deals([bot, *HOUSE], RULES, Limits(round_ms=400), SeededDeals("smartbots"))
    assert replay.faults == []
    assert replay.rounds[0].call_ms[0] > 300


@pytest.mark.parametrize(
    ("old", "new", "kind", "hint"),
    [
        ("return 3", "os._exit(5)", "crash", "exited with status 5"),
        ("import os", "import nonesuch", "crash", "No module named 'nonesuch'"),
        ("return 3", "return 1 / 0", "bad_reply", "ZeroDivisionError"),
        ("return 3", "return float('nan')", "bad_reply", 'POST /bid gave no {"value": ...}'),
        ("return 3", "return 9", "illegal", "must call from 1 to 8"),
    ],
)
def test_a_servers_failure_is_its_own_fault_and_its_log_says_why(old, new, kind, hint):
    replay, logs = play([server(SERVER.replace(old, new)), *HOUSE])
    assert [(fault.seat, fault.kind) for fault in replay.faults] == [(0, kind)]
    assert hint in logs[0]


@pytest.mark.toolchains
def test_a_server_in_another_language_plays_too():
    replay, logs = play([server(NODE_SERVER, "src/index.js"), *HOUSE])
    assert (replay.rounds[0].calls[0], replay.faults[0].trick) == (4, 1)
    assert "exited with status 7" in logs[0]


@pytest.mark.slow
def test_without_a_sandbox_servers_take_the_port_one_at_a_time(monkeypatch):
    def match(*table):
        return callbreak("match", *table, "--no-sandbox", "--rules=one.toml", "--games=2")

    Path("one.toml").write_text('rounds = 1\nwhen_void = "trump_if_winning"')
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        monkeypatch.setattr(smartbots, "PORT", port)
        upload({"app.py": SERVER.replace("7000", str(port)), "bot.toml": SETTINGS})
        assert f"port {port}, which is in use" in match("bot", *["house:simple"] * 3).stderr
    result = match("bot", *["house:simple"] * 3)
    assert (result.exit_code, "Fault:" in result.stdout) == (0, False)
    assert "only one Smartbots bot" in match(*["bot"] * 4).stderr


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"src/app.py": SERVER, "src/bot.py": "def get_bid(): ..."}, "src/app.py"),
        ({"src/index.js": NODE_SERVER, "src/bot.js": "exports.bid = 1"}, "src/index.js"),
        ({"server.py": SERVER, "bot.py": "def get_bid(): ..."}, "server.py"),
    ],
)
def test_a_server_is_told_which_line_to_add_and_needs_no_other(files, entry):
    with pytest.raises(
        InputError, match=f"'{entry}' is an HTTP server .* bot.toml .*: {SETTINGS}$"
    ):
        inspect_bot(upload(files))
    source = inspect_bot(upload({"bot.toml": SETTINGS}))
    assert (source.entry, source.protocol) == (entry, "smartbots")


def test_a_bot_that_was_ported_may_keep_its_old_server():
    source = inspect_bot(upload({"bot.py": FIRST_LEGAL.decode(), "app.py": SERVER}))
    assert (source.entry, source.protocol) == ("bot.py", "stdio")
