"""What pages say of a bot and its matches agrees with what happened."""

import json
import re

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from callbreak_platform.bots.house import filled
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.expiry import expire_logs
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import DamagedReplayError, logs_of
from tests.platform.factories import queue_ladder_set, streamed, work_off

pytestmark = pytest.mark.usefixtures("in_process")


def played_set(bot):
    match_set = queue_ladder_set(filled([bot.active_version]))
    work_off()
    return MatchSet.objects.get(pk=match_set.pk)


def test_a_new_version_is_not_given_the_last_ones_figures(asha, visitor):
    bot = asha.active_bot("first")
    played_set(bot)
    asha.upload_version(bot)
    work_off()
    page = visitor.page(f"/bots/{bot.pk}/")
    assert "Version 1 on the ladder" in page
    assert "Version 2 has not played a rated set yet" in page


def test_latest_matches_are_results_however_many_are_queued(asha, visitor):
    bot = asha.active_bot("first")
    played = played_set(bot)
    for _ in range(2):
        queue_ladder_set(filled([bot.active_version]))
    listed = re.findall(r">Match (\d+)<", visitor.page(f"/bots/{bot.pk}/"))
    assert set(map(int, listed)) == set(played.matches.values_list("pk", flat=True))


def test_a_new_bot_that_is_held_is_called_held(asha):
    bot = asha.upload("first", hold=True).json()["id"]
    work_off()
    assert asha.get(f"bots/{bot}/").json()["status"] == "held"


def test_a_rollback_names_its_origin_and_the_challenge_form_each_state(asha):
    bot = asha.active_bot("first")
    asha.upload_version(bot, hold=True)
    work_off()
    asha.post(f"bots/{bot.pk}/versions/2/activate/")
    work_off()
    assert re.findall(r">(Version [^<]+)</option>", asha.page(f"/bots/{bot.pk}/challenge/")) == [
        "Version 3 is in play. It is a copy of version 2.",
        "Version 2 is held.",
        "Version 1 is no longer in play.",
    ]


def test_a_sets_page_says_why_a_counted_total_is_not_the_sum(asha, visitor):
    page = visitor.page(played_set(asha.active_bot("first", b"# cheat")).get_absolute_url())
    assert "counts at the worst score" in page
    assert "bad_reply" not in page


def test_an_expired_log_is_not_an_empty_one(asha):
    match_set = played_set(asha.active_bot("first", b"# cheat"))
    MatchSet.objects.update(finished_at="2020-01-01T00:00Z")
    expire_logs()
    match_set.refresh_from_db()
    assert logs_of(match_set.matches.first()) == [None] * 4


def test_a_renamed_bot_has_its_new_name_in_stored_replays(asha, bikram, visitor):
    bot = asha.active_bot("first")
    match = played_set(bot).matches.first()
    bikram.upload("second")
    assert "is taken" in asha.patch(f"bots/{bot.pk}/", {"name": "SECOND"}).text
    assert "house" in asha.patch(f"bots/{bot.pk}/", {"name": "house:mine"}).json()["detail"]
    assert asha.patch(f"bots/{bot.pk}/", {"name": "हुकुम"}).json()["name"] == "हुकुम"
    assert visitor.get(f"matches/{match.pk}/replay/").json()["seats"][0]["name"] == "हुकुम"


def test_wins_and_losses_need_a_bot_or_a_team(asha, visitor):
    played_set(asha.active_bot("first"))
    assert visitor.get("matches/", outcome="wins").status_code == 400
    assert "Name a bot or a team" in visitor.page("/matches/", outcome="losses")


def test_a_download_with_a_missing_file_is_refused_and_names_the_set(asha, visitor):
    bot = asha.active_bot("first")
    _, lost = played_set(bot), played_set(bot)
    default_storage.delete(lost.replays.name)
    for path in (f"bots/{bot.pk}/replays/", f"ladders/{Ladder.current().pk}/replays/"):
        refused = visitor.get(path)
        assert (refused.status_code, f"of set {lost.pk} " in refused.text) == (422, True)
        assert len(streamed(visitor.get(path, skip_missing=True)).splitlines()) == 4


def test_a_download_that_meets_a_damaged_file_breaks_off_with_the_cause(asha, visitor):
    bot = asha.active_bot("first")
    damaged = played_set(bot)
    default_storage.delete(damaged.replays.name)
    default_storage.save(damaged.replays.name, ContentFile(b"not gzip"))
    chunks = []
    with pytest.raises(DamagedReplayError):
        chunks.extend(visitor.get(f"bots/{bot.pk}/replays/").streaming_content)
    assert f"set {damaged.pk} " in json.loads(chunks[-1])["error"]
