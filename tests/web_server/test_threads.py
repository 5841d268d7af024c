import asyncio
from contextlib import ExitStack

import httpx

from callbreak_platform.hosting.handler import PAGE_THREADS
from callbreak_platform.hosting.lines import READS_BESIDE_A_RUSH, THREADS_FOR_ONE_KIND, Lines
from tests.live_site import wait_for
from tests.web_server.toy import connect, get, post


def test_pages_reuse_a_few_threads_and_so_their_database_connections(site):
    with httpx.Client(base_url=site.url) as client:
        for _ in range(40):
            client.get("page")
    assert len(site.threads) == 40
    assert len(set(site.threads)) <= PAGE_THREADS


def test_stalled_clients_of_every_kind_hold_no_thread(site):
    with ExitStack() as stack:
        for first in [b"", b"GET / HT", post(100) + b"half", get("download"), get("events")] * 20:
            stack.enter_context(connect(site.port, first))
        assert httpx.get(f"{site.url}page").text == "a page"
        assert httpx.get(f"{site.url}download", timeout=30).status_code == 200
    wait_for(lambda: len(site.ended) == 41, 10)


def test_a_rush_on_one_address_does_not_hold_up_another(site):
    with ExitStack() as stack:
        for _ in range(2 * PAGE_THREADS):
            stack.enter_context(connect(site.port, get("held")))
        wait_for(lambda: len(site.server.server_state.tasks) == 2 * PAGE_THREADS, 10)
        assert httpx.get(f"{site.url}page").text == "a page"


def test_a_request_whose_client_left_the_line_is_not_run(site):
    running = site.server.server_state.tasks
    with ExitStack() as stack:
        for _ in range(THREADS_FOR_ONE_KIND):
            stack.enter_context(connect(site.port, get("held")))
        wait_for(lambda: len(site.held) == THREADS_FOR_ONE_KIND, 10)
        with connect(site.port, get("held")):
            wait_for(lambda: len(running) == THREADS_FOR_ONE_KIND + 1, 10)
        wait_for(lambda: len(running) == THREADS_FOR_ONE_KIND, 10)
        site.go_on.set()
        wait_for(lambda: not running, 10)
    assert len(site.held) == THREADS_FOR_ONE_KIND


def test_while_uploads_queue_up_only_a_few_reads_run_and_afterwards_all_do():
    async def story():
        lines, running, rush_ends = Lines(), [], asyncio.Event()

        async def request(method, path, ends):
            async with lines.turn(method, path):
                running.append(method)
                await ends.wait()

        async def send(method, paths, ends):
            tasks = [asyncio.create_task(request(method, path, ends)) for path in paths]
            await asyncio.sleep(0)
            return tasks

        rush = await send("POST", ["/bots/"] * 9, rush_ends)
        rush += await send("GET", "abcdef", rush_ends)
        assert running == ["POST"] * THREADS_FOR_ONE_KIND + ["GET"] * READS_BESIDE_A_RUSH
        rush.pop(8).cancel()  # Its client has left the line.
        rush_ends.set()
        await asyncio.gather(*rush)
        running.clear()
        await send("GET", "abcdef", asyncio.Event())
        assert running == ["GET"] * 6

    asyncio.run(story())


def test_a_head_request_makes_no_download(site):
    assert httpx.head(f"{site.url}download").status_code == 200
    assert site.made == 0
