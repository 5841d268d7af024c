"""A version plays only under a kind of sandbox in which it has passed a trial."""

import random
from datetime import timedelta

import pytest
from django.db.models.functions import Now

from callbreak_platform.bots.models import Version
from callbreak_platform.bots.queries import KINDS
from callbreak_platform.jobs.models import Job, Worker
from callbreak_platform.ladder.scheduling import top_up
from callbreak_platform.work.scheduler import see_to_jobs_that_cannot_start
from callbreak_platform.workflows import trials
from callbreak_sandbox.host import isolation_in_use
from tests.platform.factories import claim, work_off
from tests.uploads import zipped

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def moved(asha):
    """A bot that passed under the other kind, and has a challenge waiting."""
    bot = asha.active_bot("first")
    Version.objects.filter(bot=bot).update(
        tried_under={kind: True for kind in KINDS if kind != isolation_in_use()}
    )
    asha.post("challenges/", {"bot": bot.pk})
    Job.objects.update(created_at=Now() - timedelta(minutes=5))
    return bot


def test_it_is_tried_again_unasked_and_its_waiting_sets_are_then_played(moved):
    assert claim() is None
    top_up(random.Random(0))
    assert not moved.entrants.filter(set__kind="ladder").exists()
    for _ in range(2):
        see_to_jobs_that_cannot_start()
    work_off()
    played = moved.entrants.filter(set__job=None).order_by("set__finished_at")
    assert [each.set.kind for each in played] == ["trial", "trial", "challenge"]


def test_one_that_fails_there_does_not_play_there_and_its_author_is_told(moved, asha, monkeypatch):
    monkeypatch.setattr(trials, "trial_failure", lambda played: "It could not open /dev/shm.")
    for _ in range(2):
        see_to_jobs_that_cannot_start()
        work_off()
    assert Job.objects.get(kind="challenge").status == "failed"
    assert Job.objects.filter(kind="retrial").count() == 1
    assert "It could not open /dev/shm." in asha.page("/bots/mine/")


def test_a_smartbots_upload_is_refused_where_it_cannot_have_its_port(asha, organiser):
    Worker.objects.update(isolation="landlock")
    files = {"bot.py": b"pass", "bot.toml": b'protocol = "smartbots"'}
    refused = asha.upload("server", zipped(files), "bot.zip")
    assert (refused.status_code, "port" in refused.text) == (400, True)
    assert "landlock sandbox" in organiser.page("/organise/operations/")
