import select
import time
from contextlib import ExitStack

import httpx
import pytest

from callbreak_platform.hosting import connections
from callbreak_platform.hosting.connections import Connection
from callbreak_platform.hosting.handler import DOWNLOAD_THREADS
from tests.live_site import wait_for
from tests.web_server.toy import PIECE, connect, digest, get, post, toy_site, until_closed


@pytest.fixture
def hurry(monkeypatch):
    def shorten(*deadlines, seconds=0.3):
        for deadline in deadlines:
            monkeypatch.setattr(Connection, f"{deadline}_seconds", seconds)

    return shorten


def drip(client, byte):
    for _ in range(200):
        if select.select([client], [], [], 0.05)[0]:
            return until_closed(client)
        client.sendall(byte)
    raise AssertionError("The server was still listening after 10 s.")


@pytest.mark.parametrize("first", [b"", get("page")])
def test_an_idle_connection_is_closed(site, hurry, first):
    hurry("idle")
    assert b"408" not in until_closed(connect(site.port, first))


def test_an_idle_connection_outlasts_caddys_two_minutes(site):
    with connect(site.port, get("page")):
        (connection,) = wait_for(lambda: site.threads and list(Connection.waiting))
        assert connection.timeout_keep_alive_task is None
        assert connection.read_by - connection.loop.time() > 120


@pytest.mark.parametrize(("first", "byte"), [(b"GET / HTTP/1.1\r\nA: ", b"a"), (b"\r\n", b"\r\n")])
def test_a_head_that_drips_is_refused(site, hurry, first, byte):
    hurry("head")
    assert drip(connect(site.port, first), byte).startswith(b"HTTP/1.1 408")


def test_a_head_has_a_size_limit(site):
    assert httpx.get(f"{site.url}page", headers={"A": "a" * 60_000}).text == "a page"
    large = get("page")[:-2] + b"A: " + b"a" * 66_000 + b"\r\n\r\n"
    assert until_closed(connect(site.port, large)).startswith(b"HTTP/1.1 431")


def test_a_fast_start_does_not_pay_for_a_body_that_then_drips(site, hurry):
    hurry("body")
    client = connect(site.port, post(2_000_000) + bytes(1_000_000))
    assert drip(client, b"a").startswith(b"HTTP/1.1 408")


def test_the_largest_upload_may_take_far_longer_than_every_deadline(site, hurry):
    hurry("idle", "head", "body", "write", seconds=1)
    piece = bytes(1 << 20)

    def slowly():
        for _ in range(50):
            time.sleep(0.05)
            yield piece

    length = {"Content-Length": str(50 << 20)}
    assert httpx.post(f"{site.url}upload", content=slowly(), headers=length).text == digest(
        piece * 50
    )


def test_a_refused_body_cannot_be_sent_for_ever(site, hurry):
    hurry("body")

    def pour(client):
        for _ in range(1000):
            client.sendall(PIECE)
            time.sleep(0.01)

    with connect(site.port, post(1 << 50)) as client, pytest.raises(ConnectionError):
        pour(client)


def test_an_unread_download_is_barely_begun_and_then_dropped(site, hurry):
    hurry("write")
    with connect(site.port, get("download")):
        wait_for(lambda: site.ended, 10)
    assert site.made < 1_000_000


def test_a_download_that_is_read_may_take_longer_than_the_deadline(site, hurry):
    hurry("write", seconds=1)
    size = 0
    with httpx.stream("GET", f"{site.url}download", headers={"Accept-Encoding": ""}) as response:
        for piece in response.iter_raw(200_000):
            size += len(piece)
            time.sleep(0.02)
    assert size == 400 * len(PIECE)


def test_events_arrive_one_by_one_and_outlast_every_deadline(site, hurry):
    hurry("idle", "head", "body", "write", seconds=0.5)
    with httpx.stream("GET", f"{site.url}events") as response:
        lines = filter(None, response.iter_lines())
        assert next(lines) == "data: first"
        time.sleep(1)
        site.go_on.set()
        assert next(lines) == "data: second"
    assert wait_for(lambda: site.ended, 10) == ["events"]


def test_requests_sent_ahead_are_not_queued(site):
    said = until_closed(connect(site.port, get("page") * 100))
    assert (said.count(b"a page"), b"connection: close" in said) == (1, True)


@pytest.mark.parametrize(("method", "size"), [("GET", len(PIECE)), ("HEAD", 0)])
def test_a_request_that_follows_a_downloads_last_byte_is_answered(site, method, size):
    for _ in range(DOWNLOAD_THREADS if method == "HEAD" else 0):
        site.handler.downloads.submit(site.go_on.wait, 30)  # It too is then slow to end.
    with httpx.Client(base_url=site.url, headers={"Accept-Encoding": ""}, timeout=30) as client:
        assert len(client.request(method, "sized").content) == size
        assert client.post("upload", content=b"next").text == digest(b"next")


def test_a_full_server_drops_the_longest_silent_and_keeps_its_listeners(site, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 4)
    with ExitStack() as stack:
        listener = stack.enter_context(connect(site.port, get("events")))
        listener.recv(1)
        stalled = [stack.enter_context(connect(site.port)) for _ in range(3)]
        assert httpx.get(f"{site.url}page").text == "a page"
        assert until_closed(stalled[0]) == b""
        assert not select.select(stalled[1:], [], [], 0)[0]
        assert not site.ended


def test_stopping_ends_events_without_an_error(hurry, caplog):
    hurry("stop")
    with toy_site() as site:
        listener = connect(site.port, get("events"))
        listener.recv(1)
    assert b"data: first" in until_closed(listener)
    assert not caplog.records
