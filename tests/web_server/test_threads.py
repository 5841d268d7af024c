from contextlib import ExitStack

import httpx

from callbreak_platform.middleware.admission import THREADS
from tests.live_site import wait_for
from tests.web_server.toy import connect, digest, get, post, until_closed


def test_pages_reuse_a_few_threads_and_so_their_database_connections(site):
    with httpx.Client(base_url=site.url) as client:
        for _ in range(40):
            client.get("page")
    assert len(site.threads) == 40
    assert len(set(site.threads)) <= THREADS


def test_stalled_clients_of_every_kind_hold_no_thread(site):
    with ExitStack() as stack:
        for first in [b"", b"GET / HT", post(100) + b"half", get("download")] * 20:
            stack.enter_context(connect(site.port, first))
        assert httpx.get(f"{site.url}page").text == "a page"
        assert httpx.get(f"{site.url}download", timeout=30).status_code == 200
    wait_for(lambda: len(site.ended) == 21, 10)


def test_a_request_whose_client_left_the_line_is_not_run(site):
    admission = site.django.admission

    def in_line():
        return sum(len(line._waiters or ()) for line in list(admission._lines.values()))

    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(connect(site.port, get("held")))
        wait_for(lambda: len(site.held) == 2, 10)
        with connect(site.port, get("held")):
            wait_for(in_line, 10)
        wait_for(lambda: not in_line(), 10)
        site.go_on.set()
        assert httpx.get(f"{site.url}held").text == "let go"
    assert len(site.held) == 3


def test_a_request_that_came_too_early_waits_on_no_thread_and_runs_again_with_its_body(site):
    early = post(6, "Connection: close", target="/api/early") + b"spades"
    clients = [connect(site.port, early) for _ in range(2 * THREADS)]
    wait_for(lambda: len(site.held) >= len(clients), 10)
    site.go_on.set()
    assert all(digest(b"spades").encode() in until_closed(each) for each in clients)


def test_a_head_request_makes_no_download(site):
    assert httpx.head(f"{site.url}download").status_code == 200
    assert site.made == 0
