import csv
import json
import re
from pathlib import Path

import pytest

from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import encode_replay
from callbreak_arena.referee.play import HouseOpponent, play_match
from callbreak_arena.rules import Rules
from tests.cli.command_line import callbreak

DOCS = Path(__file__).parents[2] / "docs" / "improving.md"
NAMES = ["=1+1", ' @a,"b"\nc', "मेरो", "plain"]


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    players = [HouseOpponent("house:simple")] * 4
    replay = play_match(players, Rules(min_call_total=11), Limits(), "export").replay
    for seat, name in zip(replay.seats, NAMES, strict=True):
        seat.name = name
    Path("games").write_bytes(encode_replay(replay) * 2)
    return replay


def export(*options):
    assert callbreak("export", "games", "--out", "rows.csv", *options).exit_code == 0
    with open("rows.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_for_each_round_adds_up_to_the_match_and_keeps_names_as_text(replay):
    rows = export("--by", "round")
    assert [row["game"] for row in rows] == ["1"] * 20 + ["2"] * 20
    assert [float(row["total"]) for row in rows[-4:]] == replay.totals
    assert [float(row["score"]) for row in rows[:4]] == replay.rounds[0].scores
    assert [row["name"] for row in rows[:4]] == ["'=1+1", '\' @a,"b"\nc', "मेरो", "plain"]


def test_a_row_for_each_decision_has_what_the_seat_saw_and_chose(replay):
    rows = [row for row in export() if row["game"] == "1"]
    thrown_in = [row for row in rows if row["thrown_in"] == "True"]
    assert thrown_in
    assert {row["round_score"] for row in thrown_in} == {""}
    assert len(rows) - len(thrown_in) == 5 * 56
    cards = [row for row in rows if row["type"] == "play"]
    tricks = [trick for each in replay.rounds for trick in each.tricks]
    assert [row["card"] for row in cards] == [card for trick in tricks for card in trick.cards]
    assert all(row["card"] in row["legal"].split() for row in cards)
    assert (cards[3]["position"], cards[3]["table"].split()) == ("3", tricks[0].cards[:3])
    assert [row["position"] for row in rows[:4]] == ["0", "1", "2", "3"]


@pytest.mark.parametrize("by", ["decision", "round"])
def test_the_manual_names_every_column(replay, by):
    columns = {re.sub("_[1-3]$", "_0", name) for name in export("--by", by)[0]}
    assert columns <= set(re.findall(r"`(\w+)`", DOCS.read_text()))


def test_an_export_replaces_only_an_export_and_only_when_it_succeeds(replay):
    Path("weights.csv").write_text("1,2\n")
    for name in ("weights.csv", "games"):
        before = Path(name).read_bytes()
        assert callbreak("export", "games", "--out", name).exit_code == 2
        assert Path(name).read_bytes() == before
    export()
    earlier = export("--by", "round")
    forged = json.loads(encode_replay(replay)) | {"totals": [0, 0, 0, 0]}
    Path("forged").write_bytes(encode_replay(replay) + json.dumps(forged).encode())
    before = Path("rows.csv").read_bytes()
    assert "Replay 2 of forged" in callbreak("export", "forged", "--out", "rows.csv").stderr
    assert (len(earlier), Path("rows.csv").read_bytes()) == (40, before)
