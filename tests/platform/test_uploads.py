import errno
import os

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.jobs.models import Worker
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.storage import StorageAwayError
from callbreak_platform.workflows import trials
from callbreak_sandbox.uploads import MAX_PACKED_BYTES
from tests.platform.factories import claim, streamed, work_off, work_on
from tests.uploads import CRASHING, FIRST_LEGAL, zipped


def nothing_is_stored():
    files = default_storage.exists("uploads") and default_storage.listdir("uploads")[1]
    return not (files or Bot.objects.filter(team__is_house=False) or MatchSet.objects.all())


def test_a_bot_is_pending_until_its_trial_passes(asha, visitor):
    made = asha.upload("first").json()
    assert made["status"] == "pending"
    work_off()
    assert asha.get(f"bots/{made['id']}/").json()["message"] == (
        "Version 1: It passed its trial match."
    )
    public = visitor.get(f"bots/{made['id']}/").json()
    assert (public["status"], "message" in public) == ("active", False)


def test_a_crash_in_the_trial_rejects_with_the_traceback(asha, bikram):
    bot = asha.active_bot("first", CRASHING)
    assert bot.status == "rejected"
    assert "ZeroDivisionError" in asha.get(f"bots/{bot.pk}/").json()["message"]
    assert "ZeroDivisionError" in asha.page(f"/bots/{bot.pk}/")
    assert "ZeroDivisionError" not in bikram.page(f"/bots/{bot.pk}/")
    (trial,) = asha.rows("matches/", kind="trial")
    assert bikram.rows("matches/", kind="trial") == []
    assert bikram.get(f"matches/{trial['id']}/replay/").status_code == 404


def test_a_syntax_error_rejects_with_its_line(asha):
    bot = asha.active_bot("first", b"print(\n")
    assert bot.status == "rejected"
    assert "SyntaxError" in asha.get(f"bots/{bot.pk}/").json()["message"]


def test_the_old_version_plays_on_until_a_new_one_passes(asha):
    bot = asha.active_bot("first")
    for source, in_play in ((CRASHING, 1), (FIRST_LEGAL, 3)):
        assert asha.upload_version(bot, source).status_code == 201
        assert asha.get(f"bots/{bot.pk}/").json()["active_version"] == 1
        work_off()
        row = asha.get(f"bots/{bot.pk}/").json()
        assert (row["status"], row["active_version"]) == ("active", in_play)


def test_an_earlier_upload_that_passes_late_does_not_replace_a_later_one(asha, in_process):
    bot = asha.active_bot("first")
    asha.upload_version(bot)
    asha.upload_version(bot)
    second, third = claim(), claim()
    work_on(third)
    work_on(second)
    assert asha.get(f"bots/{bot.pk}/").json()["active_version"] == 3


def test_a_held_version_plays_only_once_it_is_made_active(asha, in_process):
    bot = asha.active_bot("first")
    asha.upload_version(bot, b"# steady", hold=True)
    work_off()
    assert asha.get(f"bots/{bot.pk}/").json()["active_version"] == 1
    assert asha.post(f"bots/{bot.pk}/versions/2/activate/").json()["number"] == 3
    work_off()
    assert asha.get(f"bots/{bot.pk}/").json()["active_version"] == 3
    assert streamed(asha.get(f"bots/{bot.pk}/source/")) == b"# steady"


def test_a_bot_retired_during_a_trial_stays_retired(asha, in_process, monkeypatch):
    bot = asha.active_bot("first")
    asha.upload_version(bot)
    monkeypatch.setattr(trials, "mark_built", lambda _: asha.post(f"bots/{bot.pk}/retire/"))
    work_off()
    assert asha.get(f"bots/{bot.pk}/").json()["status"] == "retired"


@pytest.mark.parametrize(
    ("name", "source", "file_name", "cause"),
    [
        ("first", zipped({"notes.txt": "hello"}), "bot.zip", "entry point"),
        ("first", b"PK\3\4 and no more", "bot.zip", "is broken"),
        ("first", b"", "bot.py", "empty"),
        ("first", b"int main() {}", "bot.c", "cannot run c bots. It has Python 3"),
        ("first", FIRST_LEGAL, "b" * 220 + ".py", "name is longer"),
        ("HOUSE:mine", FIRST_LEGAL, "bot.py", "kept for the house"),
        ("h\u043euse:mine", FIRST_LEGAL, "bot.py", "kept for the house"),
        ("a\x1b[2Jb", FIRST_LEGAL, "bot.py", "control character"),
        ("\u200d", FIRST_LEGAL, "bot.py", "empty"),
        ("n" * 65, FIRST_LEGAL, "bot.py", "limit is 64"),
    ],
    ids=range(10),
)
def test_a_bad_upload_names_its_cause_and_stores_nothing(asha, name, source, file_name, cause):
    refused = asha.upload(name, source, file_name)
    assert refused.status_code == 400
    assert cause in refused.text
    assert nothing_is_stored()


def test_an_oversized_upload_is_refused_before_it_is_read(asha):
    refused = asha.api.post("/api/v1/bots/", CONTENT_LENGTH=str(2 * MAX_PACKED_BYTES))
    assert refused.status_code == 400
    assert "50 MB" in refused.text


def test_a_taken_name_is_refused_in_any_letter_case(asha, bikram):
    asha.upload("हुकुम Ace")
    assert "is taken" in bikram.upload(" हुकुम  ACE").json()["detail"]
    assert "upload a new version" in asha.upload("हुकुम ace").json()["detail"]
    assert Version.objects.filter(language="python").count() == 1


def test_the_page_keeps_the_name_when_the_file_is_refused(asha):
    file = SimpleUploadedFile("bot.zip", zipped({"notes.txt": "hello"}))
    page = asha.browser.post("/bots/mine/", {"name": "my idea", "file": file}).text
    assert 'value="my idea"' in page
    assert "entry point" in page


def test_with_no_sandbox_the_page_and_the_api_say_why(asha):
    Worker.objects.update(languages={}, sandbox_problem="Install bubblewrap.")
    assert "Install bubblewrap." in asha.upload("first").json()["detail"]
    assert "Install bubblewrap." in asha.page("/bots/mine/")
    assert nothing_is_stored()


def test_uploads_stop_at_the_hourly_limit_and_at_the_storage_limit(asha, bikram):
    SiteSettings.objects.update(uploads_per_hour=1, storage_mb=1)
    assert asha.upload("first").status_code == 201
    assert "which is 1 in an hour" in asha.upload("second").json()["detail"]
    assert "1 MB of storage" in bikram.upload("third", b"#" * 1_000_001).json()["detail"]


def test_a_write_that_fails_leaves_no_part_of_a_file(settings):
    class FillsTheDisk(ContentFile):
        def chunks(self):
            yield b"the first half"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(StorageAwayError):
        default_storage.save("uploads/half", FillsTheDisk(b""))
    assert not default_storage.exists("uploads/half")


def test_what_root_stores_belongs_to_the_folders_owner(settings):
    settings.MEDIA_ROOT.mkdir()
    owner = os.geteuid() or 4242  # Only root can give a folder away, and only root needs to.
    os.chown(settings.MEDIA_ROOT, owner, -1)
    default_storage.save("replays/0/first.gz", ContentFile(b"replay"))
    assert {path.stat().st_uid for path in settings.MEDIA_ROOT.rglob("*")} == {owner}
