"""The table with no site, over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from callbreak_arena.protocol.replay import decode_replay
from callbreak_arena.replays.verify import verify
from tests.arena.table.tables import first_legal, play_on, serving


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def client(server):
    headers = {"X-Seat-Key": server.key}
    with httpx.Client(
        base_url=server.address, headers=headers, trust_env=False, verify=False
    ) as client:
        yield client


def test_a_move_counts_once_however_often_it_is_sent(server, client):
    move = first_legal(server.table)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: client.post("table/moves/", json=move).status_code, range(4))
    assert sorted(answers) == [200, 409, 409, 409]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"X-Seat-Key": ""},
        {"X-Seat-Key": "é".encode()},
    ],
)
def test_another_page_can_neither_read_nor_move(server, client, headers):
    before = server.table.state()
    assert client.get("table/", headers=headers).status_code == 404
    move = first_legal(server.table)
    assert client.post("table/moves/", json=move, headers=headers).status_code == 404
    assert server.table.state() == before


def test_only_the_secret_address_has_a_page_and_only_its_own_files(server, client):
    assert server.server_address[0] == "127.0.0.1"
    assert "frame-ancestors 'none'" in client.get("").headers["Content-Security-Policy"]
    root = server.address.removesuffix(f"{server.key}/")
    for path in (root, f"{root}guess/", f"{root}guess/table/", "static/..%2f..%2fpage.py"):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 400), (b"\xff", 400), (b'{"turn": "1"}', 400), (b"[" * 1000, 400), (b" " * 1025, 413)],
)
def test_a_bad_request_is_refused_in_words(client, body, status):
    answer = client.post("table/moves/", content=body)
    assert (answer.status_code, answer.json()["detail"][-1]) == (status, ".")


def test_an_illegal_card_is_refused_with_its_rule(server, client):
    play_on(server.table, 1)
    state = client.get("table/").json()
    card, rule = next(iter(state["view"]["forbidden"].items()))
    answer = client.post("table/moves/", json={"turn": state["turn"], "card": card})
    assert (answer.status_code, answer.json()["detail"]) == (400, rule)


def test_the_replay_and_a_new_match_come_only_at_the_end(server, client):
    play_on(server.table, 1)
    before = server.table.state()
    client.post("table/again/")
    assert server.table.state() == before
    assert [client.get(path).status_code for path in ("table/replay/", "replay.html")] == [409] * 2
    play_on(server.table, 13)
    verify(decode_replay(client.get("table/replay/").content))
    client.post("table/again/")
    assert len(client.get("table/").json()["view"]["hand"]) == 13
