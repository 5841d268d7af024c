import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from callbreak_arena.authoring.starters import starter_files, starter_zip
from callbreak_arena.authoring.starters.python import bot as python_starter
from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import Strategy
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import start_request
from callbreak_arena.referee.bots import build_bot
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import PRESETS
from callbreak_sandbox.languages import LANGUAGES
from callbreak_sandbox.running import watching
from tests.cli.command_line import callbreak
from tests.container import in_container

EVERY_LANGUAGE = [
    pytest.param(key, marks=[] if key == "python" else [pytest.mark.toolchains])
    for key in LANGUAGES
    if key != "executable"
]
# What a later protocol might add, made to trip a bot that searches the text instead of parsing it.
DECOY = {
    "note": 'a "type":"end", \\ \n é ] }',
    "more": [{"legal": ["XX"], "hand": [], "type": "end"}, -1.5e-7, True, False, None, {}, [[]]],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("language", EVERY_LANGUAGE)
def test_every_starter_passes_check(language):
    Path("short.toml").write_text("rounds = 2")
    assert callbreak("new", "mine", "--language", language).exit_code == 0
    result = callbreak("check", "mine", "--rules", "short.toml")
    assert result.exit_code == 0, result.output


@pytest.mark.slow
@pytest.mark.parametrize("language", EVERY_LANGUAGE)
def test_every_starter_plays_in_a_default_container(language):
    Path("short.toml").write_text("rounds = 1")
    assert callbreak("new", "mine", "--language", language).exit_code == 0
    # Any other user gets no sandbox there.
    line = [*(in_container() if os.geteuid() == 0 else []), sys.executable, "-m", "callbreak_cli"]
    line += ["match", *["mine"] * 4, "--rules", "short.toml", "--games", "1"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, "Fault" in done.stdout) == (0, False), done


class RewordedSeat(ProgramSeat):
    def tell(self, message):
        self.running.send(b'{"type": "news", "hand": 7}\n')
        reworded = {**DECOY, **dict(reversed(message.items()))}
        self.running.send(json.dumps(reworded, separators=(" ,\t", " : ")).encode() + b"\n")


@pytest.mark.parametrize("language", EVERY_LANGUAGE)
def test_every_download_plays_as_the_python_starter_however_its_json_is_laid_out(language):
    Path("starter.zip").write_bytes(starter_zip(language))
    bot = build_bot("starter", Path("starter.zip"), Path("built"))
    rules, limits = PRESETS["pagat"], Limits()

    def moves(seat):
        others = [StrategySeat(HOUSE_BOTS["random"], rules)] * 3
        replay = referee_match([seat, *others], [""] * 4, rules, limits, SeededDeals("same"))
        assert not replay.faults
        return [(each.calls, [trick.cards for trick in each.tricks]) for each in replay.rounds]

    model = Strategy(
        lambda request, _: python_starter.choose_call(request),
        lambda request, _: python_starter.choose_card(request),
    )
    with watching() as watch:
        seat = RewordedSeat(watch, bot, limits)
        seat.start_early(start_request(0, rules, limits))
        assert moves(seat) == moves(StrategySeat(model, rules))


@pytest.mark.slow
def test_the_starter_beats_house_random():
    callbreak("new", "mine")
    result = callbreak("compare", "mine", "house:random", "--seed", "1", "--json", "--jobs", "1")
    assert json.loads(result.stdout)["verdict"] == "better"


def test_a_download_holds_the_files_that_new_writes():
    callbreak("new", "a/rust-starter", "--language", "Rust")
    archive = zipfile.ZipFile(io.BytesIO(starter_zip("rust")))
    written = {f"rust-starter/{path.name}": path.read_bytes() for path in Path("a").glob("*/*")}
    assert {name: archive.read(name) for name in archive.namelist()} == written
    assert len(written) == len(starter_files("rust")) == 3


def test_nothing_is_written_over():
    Path("bot.py").write_text("mine")
    result = callbreak("new", ".")
    assert (result.exit_code, Path("bot.py").read_text()) == (2, "mine")
    assert "not empty" in result.stderr


def test_an_unknown_language_is_refused_with_the_choices():
    result = callbreak("new", "mine", "--language", "cobol")
    assert result.exit_code == 2
    assert "python, javascript, c, cpp, java, rust, go" in result.stderr
    assert not Path("mine").exists()
