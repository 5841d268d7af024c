import time

import httpx
import pytest

from callbreak_platform.middleware import bodies
from callbreak_platform.middleware.unusable_requests import MAX_REQUEST_BYTES
from tests.live_site import wait_for
from tests.web_server.toy import PIECE, connect, digest, drip, post, toy_site, until_closed

CHUNKED = b"POST /api/upload HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
TOO_LARGE = post(MAX_REQUEST_BYTES + 1, "Connection: close", "Expect: 100-continue")


@pytest.fixture
def _hurry(monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.3)


@pytest.mark.usefixtures("_hurry")
@pytest.mark.parametrize(("head", "reason"), [(TOO_LARGE, b"too large"), (CHUNKED, b"chunked")])
def test_an_unusable_body_is_refused_before_any_of_it_is_sent(site, head, reason):
    said = until_closed(connect(site.port, head))
    assert said.startswith(b"HTTP/1.1 400")
    assert reason in said


def test_a_client_that_sends_too_much_before_it_reads_gets_the_reason(site):
    size = MAX_REQUEST_BYTES + 1
    with connect(site.port, post(size) + bytes(size)) as client:
        assert b"too large" in client.recv(1000)


@pytest.mark.usefixtures("_hurry")
def test_a_refused_body_cannot_be_sent_for_ever(site):
    def pour(client):
        for _ in range(1000):
            client.sendall(PIECE)
            time.sleep(0.01)

    with connect(site.port, post(1 << 50)) as client, pytest.raises(ConnectionError):
        pour(client)


@pytest.mark.usefixtures("_hurry")
def test_a_fast_start_does_not_pay_for_a_body_that_then_drips(site):
    client = connect(site.port, post(2_000_000) + bytes(1_000_000))
    assert drip(client, b"a").startswith(b"HTTP/1.1 408")


def test_the_largest_upload_may_take_longer_than_the_deadline(site, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 1)
    piece = bytes(1 << 20)

    def slowly():
        for _ in range(50):
            time.sleep(0.025)
            yield piece

    sent = httpx.post(
        f"{site.url}upload", content=slowly(), headers={"Content-Length": str(50 << 20)}, timeout=30
    )
    assert sent.text == digest(piece * 50)


def test_stalled_bodies_give_up_their_disk_to_another_address(settings, monkeypatch):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    monkeypatch.setattr(bodies, "MAX_STORED_BYTES", 1_000_000)
    with toy_site([bodies.LimitBodies]) as site:
        stalled = [
            connect(site.port, post(500_000, f"X-Forwarded-For: {size}, greedy") + bytes(size))
            for size in (330_000, 310_000, 300_000)
        ]
        wait_for(lambda: site.application.stored == 940_000, 10)
        honest = bytes(380_000)
        sent = httpx.post(f"{site.url}upload", content=honest, headers={"X-Forwarded-For": "asha"})
        assert sent.text == digest(honest)
        assert stalled[0].recv(1000).startswith(b"HTTP/1.1 503")
        assert site.application.stored == 610_000
        for client in stalled:
            client.close()
        wait_for(lambda: site.application.stored == 0, 10)
