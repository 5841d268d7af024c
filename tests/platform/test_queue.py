import threading
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.bots.house import filled, table_fillers
from callbreak_platform.jobs import queue
from callbreak_platform.jobs.models import Job
from callbreak_platform.ladder.models import Ladder, Standing
from callbreak_platform.matches.actions import CHALLENGE, seat_set
from callbreak_platform.matches.expiry import expire_logs
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.work import running
from callbreak_sandbox.errors import SandboxError
from tests.platform.factories import claim, queue_ladder_set, set_of, work_off, work_on

pytestmark = pytest.mark.usefixtures("in_process")


def time_passes():
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(due_at=past, leased_until=past)


def test_a_trial_goes_ahead_of_the_ladder(asha):
    queue_ladder_set()
    asha.upload("first")
    assert [claim().lane, claim().lane] == ["trial", "ladder"]


def test_one_teams_many_uploads_do_not_hold_up_anothers_first(asha, bikram):
    for number in range(3):
        asha.upload(f"asha {number}")
    bikram.upload("bikram 0")
    order = [set_of(claim()).entrants.first().bot.name for _ in range(4)]
    assert order == ["asha 0", "bikram 0", "asha 1", "asha 2"]


def test_a_worker_leaves_a_set_whose_language_it_lacks(asha):
    asha.upload("first")
    queue_ladder_set()
    assert queue.claim_next("bare", []).lane == "ladder"
    assert queue.claim_next("bare", []) is None


def test_a_live_lease_is_left_alone():
    queue_ladder_set()
    claim()
    queue.requeue_lapsed()
    assert MatchSet.objects.get().status == "running"


@pytest.mark.parametrize("late_one_first", [True, False])
def test_a_late_result_is_dropped_and_the_set_counts_once(late_one_first):
    queue_ladder_set()
    frozen = claim()
    time_passes()
    queue.requeue_lapsed()
    time_passes()
    fresh = claim()
    for job in (frozen, fresh) if late_one_first else (fresh, frozen):
        work_on(job)
    assert [standing.sets for standing in Standing.objects.all()] == [1, 1, 1, 1]
    assert [f"replays/0/{name}" for name in default_storage.listdir("replays/0")[1]] == [
        MatchSet.objects.get().replays.name
    ]


def test_a_result_past_its_lease_is_dropped_even_before_the_sweep():
    queue_ladder_set()
    job = claim()
    time_passes()
    work_on(job)
    assert not Standing.objects.exists()


def test_a_failing_host_blames_no_bot_and_the_set_is_set_aside(asha, organiser):
    def fail(*_):
        raise SandboxError("the disk is full")

    bot = asha.upload("first").json()
    for _ in range(queue.MAX_ATTEMPTS):
        running.work_on(claim(), player_of=fail)
        time_passes()
    job = Job.objects.get()
    assert (job.status, job.attempts) == ("failed", queue.MAX_ATTEMPTS)
    assert asha.get(f"bots/{bot['id']}/").json()["status"] == "pending"
    assert "the disk is full" in organiser.page("/organise/")

    assert organiser.post(f"sets/{set_of(job).pk}/retry/").status_code == 204
    work_off()
    assert asha.get(f"bots/{bot['id']}/").json()["status"] == "active"


def test_work_that_is_handed_back_costs_no_attempt():
    queue_ladder_set()
    claim()
    queue.hand_back("here")
    assert claim().attempts == 1


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_each_play_different_sets():
    for _ in range(12):
        queue_ladder_set()

    def work():
        work_off()
        connection.close()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(Job.objects.values_list("status", "attempts")) == {("finished", 1)}
    assert [standing.sets for standing in Standing.objects.all()] == [12] * 4


def test_nothing_of_a_set_is_shown_until_it_is_finished(visitor):
    job = seat_set(CHALLENGE, table_fillers(), Ladder.current())
    claim()
    rows = visitor.rows("matches/")
    assert [row["status"] for row in rows] == ["running"] * 4
    assert visitor.get(f"matches/{rows[0]['id']}/replay/").status_code == 404
    for page in (f"/sets/{job.pk}/", f"/matches/{rows[0]['id']}/"):
        assert job.seed not in visitor.page(page)


def sets_with_logs(author, count):
    table = filled([author.active_bot("first", b"# cheat").active_version])
    sets = [queue_ladder_set(table) for _ in range(count)]
    work_off()
    return sets


def test_old_logs_expire_and_their_replays_stay(organiser):
    sets_with_logs(organiser, 2)
    old = MatchSet.objects.filter(kind="ladder").earliest("pk")
    MatchSet.objects.filter(pk=old.pk).update(finished_at=timezone.now() - timedelta(days=15))
    expire_logs()
    assert list(MatchSet.objects.filter(kind="ladder", logs="")) == [old]
    assert not default_storage.exists(old.logs.name)
    match = old.matches.first()
    assert organiser.get(f"matches/{match.pk}/logs/0/").text == ""
    assert organiser.get(f"matches/{match.pk}/replay/").status_code == 200


def test_the_oldest_logs_go_early_when_their_storage_is_full(asha):
    sets = sets_with_logs(asha, 3)
    MatchSet.objects.filter(kind="ladder").update(logs_size=600_000)
    SiteSettings.objects.update(log_storage_mb=1)
    expire_logs()
    assert list(MatchSet.objects.exclude(logs="")) == sets[2:]
