import json
from pathlib import Path

import pytest

from benchmarks.review_flaws import FLAWS, play
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.replay import encode_replay
from callbreak_arena.rules import Rules
from tests.cli.command_line import callbreak


@pytest.fixture
def games(tmp_path):
    """Bold plays games 1 and 3, and calls too high."""
    replays = [play(FLAWS["one more"][0], seed, Rules(rounds=1)) for seed in "abc"]
    replays[0].seats[0].name = replays[2].seats[0].name = "Bold"
    path = tmp_path / "games.jsonl"
    path.write_bytes(b"".join(map(encode_replay, replays)))
    return path


def test_json_has_the_losses_and_the_worst_decisions_of_the_named_seat(games):
    found = json.loads(callbreak("review", games, "--seat", "bold", "--json", "--jobs", 2).stdout)
    assert (found["matches"], set(found["loss"])) == (2, {"call", "play"})
    assert found["kinds"]["call_high"] == found["loss"]["call"] > 0
    losses = [each["margin_loss"] for each in found["worst"]]
    assert losses == sorted(losses, reverse=True)
    call = next(each for each in found["worst"] if each["trick"] is None)
    assert (call["game"] in (1, 3), call["round"], call["seat"]) == (True, 1, 0)
    assert call["chose"] > call["best"]


def test_the_report_names_the_kinds_and_links_to_the_worst(games):
    text = callbreak("review", games, "--seat", 0, "--games", 1).stdout
    assert "Calling too high" in text
    assert '--game 1 --review 0 --at "#round=1&' in text


def test_what_faults_cost_is_said_first_and_cards_have_their_signs(tmp_path):
    game = Game(Rules(rounds=3), "a")
    while not game.over:
        if (game.round, game.turn, game.trick_number) == (3, 0, 1):
            game.add_fault("crash")
        game.step(game.ask(HOUSE_BOTS["greedy"]))
    (tmp_path / "game.json").write_bytes(encode_replay(game.record()))
    text = callbreak("review", tmp_path / "game.json", "--seat", 0).stdout
    assert text.startswith("Faults cost ")
    assert "scaled up to a whole match" in text
    assert set(text) & set("♠♥♣♦")


def test_an_unknown_seat_is_refused_with_the_names(games):
    result = callbreak("review", games, "--seat", "4")
    assert (result.exit_code, "0 is Bold" in result.stderr) == (2, True)


def test_a_replay_that_does_not_hold_is_refused(games):
    games.write_text(games.read_text().replace('"winner":', '"winner":1', 1))
    result = callbreak("review", games, "--seat", 0)
    assert (result.exit_code, "Game 1 does not hold" in result.stderr) == (2, True)


def test_too_many_matches_are_refused(games, monkeypatch):
    monkeypatch.setattr("callbreak_cli.commands.review.MAX_MATCHES", 2)
    assert "--games" in callbreak("review", games, "--seat", 0).stderr


def test_view_opens_a_page_with_the_review_at_a_link(games, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", opened.append)
    result = callbreak("view", games, "--game", 3, "--review", "Bold", "--at", "#round=1&call=2")
    page = Path(result.stdout.strip())
    assert opened == [f"{page.as_uri()}#round=1&call=2"]
    assert '"kind":"call_high"' in page.read_text(encoding="utf-8")
    assert callbreak("view", games, "--game", 2, "--review", "Bold").exit_code == 2
