import time

import httpx
import pytest

from callbreak_platform.hosting import sockets, webserver
from tests.live_site import wait_for
from tests.web_server.toy import (
    PIECE,
    connect,
    digest,
    drip,
    get,
    post,
    toy_site,
    until_closed,
)


@pytest.fixture
def hurried(monkeypatch):
    """A site whose deadlines are short."""
    monkeypatch.setattr(webserver, "HEAD_SECONDS", 0.5)
    monkeypatch.setattr(sockets, "UNREAD_SECONDS", 1)
    with toy_site() as site:
        yield site


def test_a_post_that_offers_http_2_keeps_its_body(site):
    """As Java's default client sends it."""
    offer = (
        "Connection: Upgrade, HTTP2-Settings, close",
        "Upgrade: h2c",
        "HTTP2-Settings: AAMAAABk",
    )
    said = until_closed(connect(site.port, post(6, *offer) + b"spades"))
    assert said.startswith(b"HTTP/1.1 200")
    assert digest(b"spades").encode() in said


def test_an_idle_connection_is_closed(hurried):
    silent, answered = connect(hurried.port), connect(hurried.port, get("page"))
    assert until_closed(silent) == b""
    assert b"a page" in until_closed(answered)


@pytest.mark.parametrize(("first", "byte"), [(b"GET / HTTP/1.1\r\nA: ", b"a"), (b"\r\n", b"\r\n")])
def test_a_head_that_drips_is_cut_off(hurried, first, byte):
    assert drip(connect(hurried.port, first), byte) == b""


def test_a_head_has_a_size_limit(site):
    assert httpx.get(f"{site.url}page", headers={"A": "a" * 60_000}).text == "a page"
    endless = get("page")[:-2] + b"A: " + b"a" * 66_000
    assert until_closed(connect(site.port, endless)).startswith(b"HTTP/1.1 431")


def test_a_header_with_underscores_cannot_pass_for_the_proxys(site):
    sent = {"X-Forwarded-For": "proxy", "X_Forwarded_For": "forged"}
    assert httpx.get(f"{site.url}sender", headers=sent).text == "proxy"


def test_an_unread_download_is_barely_begun_and_then_dropped(hurried):
    httpx.get(f"{hurried.url}page")  # So that the next takes its limits from the listening socket.
    with connect(hurried.port, get("download")):
        wait_for(lambda: hurried.ended, 20)
    assert hurried.made < 1_000_000


def test_a_download_that_is_read_may_take_longer_than_every_deadline(hurried):
    size = 0
    with httpx.stream("GET", f"{hurried.url}download", headers={"Accept-Encoding": ""}) as response:
        for piece in response.iter_raw(200_000):
            size += len(piece)
            time.sleep(0.015)
    assert size == 400 * len(PIECE)


def test_a_download_that_breaks_off_does_not_look_whole(site):
    pieces = []
    with (
        httpx.stream("GET", f"{site.url}broken", headers={"Accept-Encoding": ""}) as response,
        pytest.raises(httpx.RemoteProtocolError),
    ):
        pieces.extend(response.iter_raw())
    assert b"".join(pieces) == b"last words"


@pytest.mark.parametrize(("method", "size"), [("GET", len(PIECE)), ("HEAD", 0)])
def test_a_request_that_follows_a_downloads_last_byte_is_answered(site, method, size):
    with httpx.Client(base_url=site.url, headers={"Accept-Encoding": ""}, timeout=30) as client:
        answer = client.request(method, "sized")
        assert (len(answer.content), answer.headers["Content-Length"]) == (size, str(len(PIECE)))
        assert client.post("upload", content=b"next").text == digest(b"next")
