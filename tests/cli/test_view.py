import webbrowser
from pathlib import Path

import pytest
from click.testing import CliRunner

from callbreak_arena.protocol.replay import encode_replay
from callbreak_cli.main import main
from tests.arena.viewer.matches import play


@pytest.fixture
def replays(tmp_path):
    path = tmp_path / "games.jsonl"
    games = [play(rounds=1, names=[name, "b", "c", "d"])[0] for name in ("Annapurna", "Makalu")]
    path.write_bytes(b"".join(map(encode_replay, games)))
    return path


def view(*arguments):
    return CliRunner().invoke(main, ["view", *map(str, arguments)])


def test_the_first_replay_is_written_with_a_word_about_the_others(replays, tmp_path):
    result = view(replays, "--out", tmp_path / "page.html")
    assert result.exit_code == 0
    assert "Annapurna" in (tmp_path / "page.html").read_text()
    assert "--game" in result.stderr


def test_game_chooses_a_replay(replays, tmp_path):
    view(replays, "--game", 2, "--out", tmp_path / "page.html")
    assert "Makalu" in (tmp_path / "page.html").read_text()
    result = view(replays, "--game", 3)
    assert (result.exit_code, "it holds 2" in result.stderr) == (2, True)


@pytest.mark.parametrize("has_browser", [True, False])
def test_without_out_the_page_goes_to_a_browser(replays, tmp_path, monkeypatch, has_browser):
    opened = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or has_browser)
    result = view(replays)
    page = Path(result.stdout.strip())
    assert opened == [page.as_uri()]
    assert "Annapurna" in page.read_text()
    assert ("No browser" in result.stderr) != has_browser


def test_the_page_never_overwrites_the_replay(replays):
    before = replays.read_bytes()
    assert view(replays, "--out", replays).exit_code == 2
    assert replays.read_bytes() == before


def test_the_page_never_overwrites_a_source_file(replays, tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    result = CliRunner().invoke(main, ["view", str(replays), "--out", str(tmp_path / "bot.py")])
    assert (result.exit_code, (tmp_path / "bot.py").read_text()) == (2, "mine")


def test_a_folder_that_does_not_exist_is_named(replays, tmp_path):
    result = view(replays, "--out", tmp_path / "absent/page.html")
    assert (result.exit_code, "Cannot write" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "is not a replay"),
        (lambda text: "", "holds no replay"),
        (lambda text: text.replace('"winner":', '"winner":1', 1), "round 1, trick 1"),
    ],
)
def test_a_broken_replay_gets_a_message_and_no_page(replays, tmp_path, damage, cause):
    replays.write_text(damage(replays.read_text()))
    result = view(replays, "--out", tmp_path / "page.html")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "page.html").exists()
