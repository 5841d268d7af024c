import asyncio
import subprocess
import tempfile
from pathlib import Path

import pytest

from callbreak_platform import changes
from callbreak_platform.middleware import streams
from tests.asgi_client import get_async
from tests.live_site import wait_for


@pytest.fixture
def revisions():
    return {"1": "first", "2": "other"}


@pytest.fixture
def app(revisions):
    return streams.Streams(None, {"table": lambda keys: dict(revisions)})


@pytest.fixture
def _redis(settings):
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "redis.sock")
        command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                wait_for(socket.exists)
                settings.REDIS_URL = f"unix://{socket}"
                yield
            finally:
                server.terminate()


class Reader:
    def __init__(self, app, address="192.0.2.1"):
        self.sends, self.gets = asyncio.Queue(), asyncio.Queue()
        scope = {"type": "http", "method": "GET", "path": "/events/table/1"}
        scope |= {"headers": [], "client": (address, 1)}
        self.task = asyncio.create_task(app(scope, self.sends.get, self.gets.put))

    async def hears(self):
        while "body" not in (message := await asyncio.wait_for(self.gets.get(), 20)):
            pass
        return message["body"]

    async def leave(self):
        self.sends.put_nowait({"type": "http.disconnect"})
        await self.task


@pytest.mark.usefixtures("_redis")
def test_a_message_wakes_the_readers(app, revisions, monkeypatch):
    monkeypatch.setattr(changes, "CHECK_SECONDS", 1000)
    monkeypatch.setattr(changes, "CHECK_SECONDS_WITHOUT_REDIS", 1000)

    async def story():
        readers = [Reader(app), Reader(app)]
        assert [await each.hears() for each in readers] == [b"data: first\n\n"] * 2
        for revision in ("second", "third", "fourth"):
            revisions["1"] = revision
            changes._send("table/1")
            assert {await each.hears() for each in readers} == {f"data: {revision}\n\n".encode()}
        for each in readers:
            await each.leave()
        assert not app._watcher._topics

    asyncio.run(story())


def test_a_change_arrives_while_redis_is_away(app, revisions, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/none"

    async def story():
        reader = Reader(app)
        await reader.hears()
        revisions["1"] = "second"
        changes._send("table/1")
        assert await reader.hears() == b"data: second\n\n"

    asyncio.run(story())


def test_past_the_limit_a_reader_is_refused_until_another_leaves(app, monkeypatch):
    monkeypatch.setattr(streams, "MAX_READERS", 1)

    async def story():
        reader = Reader(app)
        await reader.hears()
        assert (await get_async(app, "/events/table/3")).status_code == 503
        await reader.leave()
        assert (await get_async(app, "/events/table/3")).status_code == 404

    asyncio.run(story())


@pytest.mark.parametrize("greedy", ["192.0.2.1", "2001:db8::{}", "::ffff:192.0.2.1"])
def test_an_address_that_holds_every_place_gives_way_to_others(app, monkeypatch, greedy):
    monkeypatch.setattr(streams, "MAX_READERS", 3)

    async def story():
        own = [Reader(app, greedy.format(n)) for n in range(3)]
        for each in own:
            await each.hears()
        assert await Reader(app, "::ffff:192.0.2.2").hears() == b"data: first\n\n"
        await asyncio.wait_for(own[2].task, 20)
        assert b"Too many" in await Reader(app, greedy.format(9)).hears()
        assert [each.task.done() for each in own] == [False, False, True]

    asyncio.run(story())
