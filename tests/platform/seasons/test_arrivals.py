"""What was sent in time counts, however long it waits for its turn."""

import asyncio
from contextlib import contextmanager
from contextvars import copy_context
from datetime import timedelta

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from callbreak_platform.jobs import clock
from callbreak_platform.middleware.arrivals import StampArrivals
from callbreak_platform.seasons.arrivals import LONGEST_WAIT
from callbreak_platform.seasons.models import WebProcess
from tests.platform.seasons.test_record import grades, join, pass_the_deadline


class Server:
    """A web process whose requests wait in line until the test answers them."""

    def __init__(self):
        self.loop, self.wrapper = asyncio.new_event_loop(), StampArrivals(self._wait_in_line)

    async def _wait_in_line(self, scope, receive, send):
        await receive()
        scope["arrived"].set_result(copy_context())
        await asyncio.Future()

    @contextmanager
    def waiting(self, *, whole=True):
        """Gives a function that calls its arguments as that request's view."""

        async def receive():
            return {"type": "http.request", "more_body": not whole}

        scope = {"method": "POST", "arrived": self.loop.create_future()}
        request = self.loop.create_task(self.wrapper(scope, receive, None))
        yield self.loop.run_until_complete(scope["arrived"]).run
        request.cancel()
        self.loop.run_until_complete(asyncio.wait([request]))

    def report(self):
        self.wrapper.report()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(clock, "_correction", timedelta())
    server = Server()
    yield server
    server.loop.close()


def test_an_upload_an_entry_and_a_join_count_from_their_arrival(league, server, asha, bikram):
    author, bot = league.open(2, rounds=1).authors[0], league.bots[0]
    own = asha.active_bot("asha's")
    with server.waiting() as answer:
        pass_the_deadline()
        server.report()
        assert league.do("start").play().season.status == "starting"
        late = league.authors[1].post("teams/join/", {"invitation": asha.user.team.invitation})
        assert (late.status_code, late["Retry-After"]) == (503, "2")
        assert "misses" not in answer(author.upload_version, bot, b"# greedy").text
        assert answer(asha.post, f"{league.path}entries/", {"bot": own.pk}).status_code == 201
        answer(join, bikram, author)
        assert "misses" in author.upload_version(bot, b"# random").text
    server.report()
    lines = grades(league.play().play())
    assert [lines[name]["version"] for name in ("author0", "bikram", "asha")] == ["2", "2", "1"]


def test_a_body_that_has_not_ended_holds_nothing_open(league, server):
    league.open(2, rounds=1)
    with server.waiting(whole=False):
        pass_the_deadline()
        server.report()
        assert league.do("start").season.has_begun


def test_no_request_holds_a_season_open_for_long(league, server):
    league.open(2, rounds=1)
    with server.waiting() as answer:
        server.report()
        assert not league.do("start").season.has_begun
        clock._correction += LONGEST_WAIT
        assert league.play(sets=0).season.has_begun
        assert "misses" in answer(league.authors[0].upload_version, league.bots[0]).text


def test_a_web_process_that_was_killed_holds_nothing_open(league, server, settings):
    league.open(2, rounds=1)
    server.report()
    assert not league.do("start").season.has_begun
    WebProcess.objects.update(seen_at=Now() - timedelta(seconds=settings.LEASE_SECONDS + 1))
    assert league.play().season.has_begun


@pytest.mark.parametrize("minutes", [-10, 10])
def test_a_machine_with_a_wrong_clock_goes_by_the_databases(server, monkeypatch, minutes):
    right = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: right() + timedelta(minutes=minutes))
    server.report()
    assert abs(clock.now() - right()) < timedelta(minutes=1)
