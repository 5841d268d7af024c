import functools

import httpx
import pytest

from callbreak_platform.middleware.bodies import ShareDiskAmongBodies
from callbreak_platform.middleware.requests import MAX_REQUEST_BYTES
from tests.live_site import wait_for
from tests.web_server.toy import connect, digest, post, toy_site, until_closed

CHUNKED = b"POST /api/upload HTTP/1.1\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
TOO_LARGE = post(MAX_REQUEST_BYTES + 1, "Connection: close", "Expect: 100-continue")


@pytest.mark.parametrize(("head", "reason"), [(TOO_LARGE, b"too large"), (CHUNKED, b"chunked")])
def test_an_unusable_body_is_refused_before_any_of_it_is_sent(site, head, reason):
    said = until_closed(connect(site.port, head))
    assert said.startswith(b"HTTP/1.1 400")
    assert reason in said


def test_a_client_that_sends_too_much_anyway_reads_the_reason_and_can_go_on(site):
    with httpx.Client(base_url=site.url) as client:
        assert "too large" in client.post("upload", content=bytes(MAX_REQUEST_BYTES + 1)).text
        assert client.get("page").text == "a page"


def test_stalled_bodies_give_up_their_disk_to_another_address(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    with toy_site([functools.partial(ShareDiskAmongBodies, most_bytes=1_000_000)]) as site:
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
