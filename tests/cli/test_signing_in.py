"""Where a token goes, with stand-ins for sites that misbehave. The tutorial uses a real one."""

import json
import stat
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from callbreak_arena.protocol.replay import encode_replay
from callbreak_cli.remote.sign_ins import site_address, tokens_file
from tests.arena.scripted import play
from tests.cli.command_line import callbreak, write_bot

TEAM = {"id": 1, "name": "asha"}
ME = {"/api/v1/me/": (200, {"username": "asha", "team": TEAM})}
BOT = {"id": 5, "name": "mine", "team": TEAM, "active_version": 1}
BOTS = {"/api/v1/bots/": (200, {"results": [BOT]})}
VERSION = {"bot": 5, "number": 2, "held": True, "message": "", "created_at": ""}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.tokens.append(self.headers.get("Authorization"))
        answer = self.server.answers.get(self.path.split("?")[0], (404, {"detail": "Not found."}))
        status, body, *headers = answer.pop(0) if isinstance(answer, list) else answer
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("CALLBREAK_SITE", raising=False)
    monkeypatch.delenv("CALLBREAK_TOKEN", raising=False)
    with ExitStack() as stack:

        def start(answers=None):
            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
            server.answers, server.tokens = {**ME, **(answers or {})}, []
            server.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield start


def test_a_token_is_stored_privately_and_never_printed(site):
    home = site()
    result = callbreak("login", f"{home.url}/account/", typed="\ufeff secret1\r\n")
    assert (result.exit_code, home.tokens) == (0, ["Token secret1"])
    assert "secret1" not in result.output
    assert stat.S_IMODE(tokens_file().stat().st_mode) == 0o600
    assert callbreak("logout").exit_code == 0
    assert "secret1" not in tokens_file().read_text()
    assert "callbreak login" in callbreak("versions", "mine").stderr


def test_a_refused_token_does_not_replace_a_good_one(site):
    home = site()
    callbreak("login", home.url, typed="good")
    home.answers["/api/v1/me/"] = (401, {"detail": "No."})
    assert "does not take your token" in callbreak("login", home.url, typed="bad").stderr
    assert json.loads(tokens_file().read_text()) == {home.url: "good"}


def test_no_link_redirect_page_or_proxy_takes_a_token_to_another_site(site, monkeypatch):
    other = site()
    moved = (302, {}, ("Location", f"{other.url}/api/v1/matches/1/replay/"))
    pages = [(200, {"results": [], "next": f"{other.url}/api/v1/bots/"}), (200, {"results": []})]
    home = site({"/api/v1/matches/1/replay/": moved, "/api/v1/bots/": pages * 3})
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "")
    callbreak("login", home.url, typed="secret")
    assert "redirects to" in callbreak("rerun", "1", "house:steady").stderr
    assert "has no bot named" in callbreak("versions", "mine").stderr
    assert other.tokens == []

    callbreak("rerun", f"{other.url}/matches/1/#round=2", "house:steady")
    monkeypatch.setenv("CALLBREAK_SITE", home.url)
    monkeypatch.setenv("CALLBREAK_TOKEN", "scripted")
    callbreak("versions", "mine", "--site", other.url)
    assert other.tokens == [None, None]
    callbreak("rerun", "1", "house:steady")
    assert home.tokens[-1] == "Token scripted"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" HTTPS://Arena.Example.org:443/bots/3/ ", "https://arena.example.org"),
        ("http://arena.example.org:443", "http://arena.example.org:443"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_a_site_is_its_scheme_host_and_port(typed, address):
    assert site_address(typed) == address


@pytest.mark.parametrize("typed", ["arena", "ftp://a", "http://", "http://a:x", "http://a@b"])
def test_what_is_no_address_is_refused(site, typed):
    result = callbreak("login", typed, typed="secret")
    assert (result.exit_code, "is not a site's address" in result.stderr) == (2, True)


def test_a_sites_words_cannot_steer_the_terminal_and_a_stranger_is_named(site):
    home = site({"/api/v1/me/": [(400, {"detail": "\x1b[2Jno"}), (200, ["hello"])]})
    assert "says: \\x1b[2Jno" in callbreak("login", home.url, typed="a").stderr
    assert "does not answer as a Call Break Arena" in callbreak("login", home.url, typed="a").stderr


def test_the_wait_for_a_verdict_outlasts_a_restart_of_the_site(site):
    verdicts = [(503, {}), (200, {**VERSION, "status": "passed"})]
    uploaded = (201, {**VERSION, "status": "building"})
    home = site(
        {**BOTS, "/api/v1/bots/5/versions/": uploaded, "/api/v1/bots/5/versions/2/": verdicts}
    )
    callbreak("login", home.url, typed="secret")
    assert "Version 2 of mine passed" in callbreak("submit", write_bot("mine.py")).stdout


def test_a_download_that_is_cut_off_leaves_the_older_file(site):
    home = site({**BOTS, "/api/v1/bots/5/replays/": (200, {}, ("Content-Length", "999"))})
    older = encode_replay(play())
    Path("old.jsonl").write_bytes(older)
    result = callbreak("replays", "mine", "--out", "old.jsonl", "--site", home.url)
    assert (result.exit_code, Path("old.jsonl").read_bytes()) == (2, older)
    assert "overwrite" not in result.stderr
    assert [path.name for path in Path().iterdir()] == ["old.jsonl"]


def test_a_download_keeps_the_replays_that_it_replaces(site):
    home = site({**BOTS, "/api/v1/bots/5/replays/": (200, {})})
    older = encode_replay(play())
    Path("old.jsonl").write_bytes(older)
    result = callbreak("replays", "mine", "--out", "old.jsonl", "--site", home.url)
    assert (result.exit_code, Path("old.jsonl.bak").read_bytes()) == (0, older)


def test_a_download_never_overwrites_a_source_file(site):
    home = site({**BOTS, "/api/v1/bots/5/replays/": (200, {})})
    Path("bot.py").write_text("mine")
    result = callbreak("replays", "mine", "--out", "bot.py", "--site", home.url)
    assert (result.exit_code, Path("bot.py").read_text()) == (2, "mine")


def test_a_bot_with_only_held_versions_says_how_to_put_it_on_the_ladder(site):
    bot = {**BOT, "status": "held", "active_version": None}
    passed = {**VERSION, "status": "passed"}
    home = site(
        {
            "/api/v1/bots/": (200, {"results": [bot]}),
            "/api/v1/bots/5/versions/": [(201, passed), (200, {"results": [passed]})],
            "/api/v1/bots/5/versions/2/": (200, passed),
        }
    )
    callbreak("login", home.url, typed="secret")
    assert "and is held" in callbreak("submit", write_bot("mine.py"), "--hold").stdout
    assert "run: callbreak activate mine 2" in callbreak("versions", "mine").stdout


def test_a_short_limit_is_waited_for_and_a_long_one_is_told(site):
    def refusal(seconds):
        return 429, {"detail": "Your team has had enough."}, ("Retry-After", seconds)

    home = site({**BOTS, "/api/v1/challenges/": [refusal("0"), (201, {"id": 7}), refusal("5400")]})
    callbreak("login", home.url, typed="secret1\n")
    waited, refused = callbreak("challenge", "mine"), callbreak("challenge", "mine")
    assert (waited.exit_code, waited.stdout) == (0, f"{home.url}/sets/7/\n")
    assert refused.exit_code != 0
    assert "Your team has had enough. Time to wait: 1:30:00." in refused.stderr
