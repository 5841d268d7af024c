"""--out behaves alike in every command that plays, and no slip with it loses a file."""

from pathlib import Path

import pytest

from callbreak_arena.replays.files import read_replays
from callbreak_cli.commands.match import MatchSetup
from tests.cli.command_line import callbreak

COMMANDS = {
    "match": ["house:simple"] * 4,
    "compare": ["house:simple", "house:greedy", "--games=1"],
    "tournament": ["house:simple", "--sets=1"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 1")


def run(command, *options, out="games"):
    return callbreak(command, *COMMANDS[command], "--rules=short.toml", "--out", out, *options)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("content", ["My notes", '{"ace": 1}'])
def test_only_replays_are_ever_replaced(command, content):
    Path("games").write_text(content)
    result = run(command)
    assert (result.exit_code, Path("games").read_text()) == (2, content)
    assert "would overwrite games," in result.stderr


def test_a_seasons_file_is_never_replaced():
    run("tournament")
    season = '{"season_format": 1}\n' + Path("games").read_text()
    Path("games").write_text(season)
    assert (run("tournament").exit_code, Path("games").read_text()) == (2, season)


def test_the_run_before_is_kept_beside_the_new_one():
    Path("games").touch(0o600)
    assert "kept" not in run("tournament").stderr
    older = Path("games").read_bytes()
    assert "are kept in games.bak" in run("match").stderr
    assert (Path("games.bak").read_bytes(), len(list(read_replays(Path("games"))))) == (older, 1)
    assert {path.stat().st_mode & 0o777 for path in Path().glob("games*")} == {0o600}


def test_the_older_run_does_not_replace_another_kind_of_file():
    Path("games.bak").write_text("My notes")
    assert run("tournament").exit_code == 0
    assert "would overwrite games.bak" in run("tournament").stderr
    assert Path("games.bak").read_text() == "My notes"


def test_ctrl_c_in_a_match_keeps_its_games_and_prints_their_summary(monkeypatch):
    play = MatchSetup.play

    def play_the_first(setup, seed):
        if seed != "first":
            raise KeyboardInterrupt
        return play(setup, seed)

    monkeypatch.setattr(MatchSetup, "play", play_the_first)
    result = run("match", "--games=5", "--jobs=1", "--seed=first")
    assert (result.exit_code, "Games played: 1." in result.stderr) == (130, True)
    assert "house:simple" in result.stdout
    assert [replay.seed for replay in read_replays(Path("games"))] == ["first"]
