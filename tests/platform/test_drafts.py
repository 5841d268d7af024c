"""Drafts, and what the editor opens."""

import io
import json
import re
import zipfile

import pytest
from click.testing import CliRunner

from callbreak_arena.authoring.starters import starter_files
from callbreak_cli.main import main
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.budget.costs import Cost
from callbreak_platform.drafts.models import Draft
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Starter
from callbreak_platform.workflows import teams
from callbreak_platform.workflows.account_deletion import remove_person
from tests.platform.factories import queue_ladder_set, set_limit, streamed, work_off
from tests.platform.seasons.league import League
from tests.uploads import FIRST_LEGAL

pytestmark = pytest.mark.usefixtures("in_process")
WORKING = {"bot.py": FIRST_LEGAL.decode()}


def new_draft(person, files=WORKING, **fields):
    answer = person.post("drafts/", {"files": files, **fields})
    assert answer.status_code == 201, answer.json()
    return f"drafts/{answer.json()['id']}/"


def save(person, draft, text, revision):
    return person.patch(draft, {"files": {"bot.py": text}, "revision": revision})


def names(person):
    return {row["name"] for row in person.rows("drafts/")}


def opened(person, **query):
    page = person.page("/write/", **query)
    return json.loads(re.search(r'id="opening"[^>]*>(.*?)</script>', page)[1]) | {"page": page}


def zip_of(contents):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_draft_keeps_its_text_exactly_and_no_browser_stores_the_answer(asha):
    files = {"bot.py": "  \tनमस्ते </script>\n\n", "lib/empty.py": ""}
    answer = asha.get(new_draft(asha, files))
    assert (answer.json()["files"], answer["Cache-Control"]) == (files, "no-store")
    assert opened(asha)["draft"]["files"] == files
    assert "no-store" in asha.browser.get("/write/")["Cache-Control"]


def test_nobody_writes_over_deletes_or_submits_a_revision_that_they_have_not_seen(asha, bikram):
    teams.join(bikram.user, asha.user.team)
    draft = new_draft(asha)
    assert save(bikram, draft, "his", 1).json()["revision"] == 2
    stale = [
        save(asha, draft, "hers", 1),
        asha.patch(draft, {"files": WORKING}),
        asha.api.delete(f"/api/v1/{draft}?revision=1"),
        asha.post(f"{draft}submit/", {"name": "Mine", "revision": 1}),
    ]
    assert [answer.status_code for answer in stale] == [409] * 4
    assert save(bikram, draft, "his", 1).json()["revision"] == 2  # His answer was lost.
    kept = asha.get(draft).json()
    assert (kept["files"], kept["saved_by"]) == ({"bot.py": "his"}, "bikram")


@pytest.mark.parametrize("files", [{}, {"../bot.py": ""}, {"bot.py": "x" * 1_000_001}, ["x"]])
def test_files_that_cannot_be_a_folder_are_refused_and_change_nothing(asha, files):
    draft = new_draft(asha)
    assert asha.patch(draft, {"files": files, "revision": 1}).status_code == 400
    assert asha.get(draft).json()["files"] == WORKING


def test_drafts_and_uploads_share_the_storage_and_a_draft_can_always_shrink(asha, monkeypatch):
    draft = new_draft(asha, {"bot.py": "é" * 500})
    set_limit(monkeypatch, Cost.STORAGE_MB, "team", 0.0009)
    assert asha.upload("Mine").status_code == 429
    assert save(asha, draft, "é" * 501, 1).status_code == 429
    assert save(asha, draft, "é" * 499, 1).json()["size"] == 998


def test_a_leaver_takes_only_the_drafts_that_they_brought_and_no_teammate_changed(asha, bikram):
    new_draft(bikram, name="brought")
    shared = new_draft(bikram, name="shared")
    teams.join(bikram.user, asha.user.team)
    assert names(asha) == {"brought", "shared"}
    new_draft(bikram, name="made here")
    save(asha, shared, "hers too", 1)
    teams.leave(bikram.user)
    assert (names(bikram), names(asha)) == ({"brought"}, {"shared", "made here"})
    assert save(bikram, shared, "his", 2).status_code == 404


@pytest.mark.parametrize("has_a_bot", [False, True])
def test_drafts_are_erased_with_the_last_account_of_their_team(asha, bikram, has_a_bot):
    teams.join(bikram.user, asha.user.team)
    new_draft(bikram)
    if has_a_bot:
        asha.active_bot("Mine")
    remove_person(bikram.user)
    assert Draft.objects.count() == 1
    remove_person(asha.user)
    assert Draft.objects.count() == 0


def test_a_downloaded_starter_passes_the_check(asha, tmp_path):
    draft = new_draft(asha, opened(asha)["draft"]["files"], name="My bot")
    answer = asha.get(f"{draft}download/")
    assert 'filename="my-bot.zip"' in answer["Content-Disposition"]
    zipfile.ZipFile(io.BytesIO(streamed(answer))).extractall(tmp_path / "my-bot")
    checked = CliRunner().invoke(main, ["check", str(tmp_path / "my-bot")])
    assert checked.exit_code == 0, checked.output


def test_submit_makes_a_bot_and_then_its_versions_as_uploads_do(asha, bikram, monkeypatch):
    draft = new_draft(asha)
    first = asha.post(f"{draft}submit/", {"name": "Mine"}).json()
    second = asha.post(f"{draft}submit/", {"bot": first["bot"], "hold": True}).json()
    assert (second["number"], second["held"]) == (2, True)
    assert asha.get(draft).json()["bot"] == first["bot"]
    assert opened(asha, bot=first["bot"], version=1)["draft"]["files"] == WORKING
    assert "Building" in asha.page(f"/write/versions/{first['id']}/")
    assert bikram.post(f"{new_draft(bikram)}submit/", {"bot": first["bot"]}).status_code == 403
    assert asha.post(f"{draft}submit/").status_code == 400
    set_limit(monkeypatch, Cost.UPLOAD, "team person", 2)
    assert asha.post(f"{draft}submit/", {"bot": first["bot"]}).status_code == 429


def test_a_bot_opens_on_its_authors_draft_unless_a_newer_version_has_been_uploaded(asha):
    draft = new_draft(asha)
    bot = asha.post(f"{draft}submit/", {"name": "Mine"}).json()["bot"]
    assert opened(asha, bot=bot)["draft"]["id"] == Draft.objects.get().pk
    asha.upload_version(Draft.objects.get().bot, b"# uploaded")
    assert opened(asha, bot=bot)["draft"]["files"] == {"bot.py": "# uploaded"}
    save(asha, draft, "# later", 1)
    assert opened(asha, bot=bot)["draft"]["files"] == {"bot.py": "# later"}


def test_the_editor_opens_on_a_starter_that_the_workers_have_and_stores_nothing(asha, visitor):
    python = starter_files("python")["bot.py"].decode()
    for person in (asha, visitor):
        assert opened(person)["draft"]["files"]["bot.py"] == python
    assert "no starter in that language" in opened(asha, language="rust")["page"]
    assert not Draft.objects.exists()
    assert "login" in visitor.browser.get("/write/?draft=1")["Location"]


def test_a_version_opens_as_people_save_it_and_what_is_not_text_is_named(asha):
    contents = {
        "mine/bot.py": b"\xef\xbb\xbf" + FIRST_LEGAL.replace(b"\n", b"\r\n"),
        "mine/notes.txt": "é\r\n".encode("utf-16"),
        "mine/weights.bin": b"\x80\0",
    }
    bot = asha.upload("Mine", zip_of(contents), "mine.zip").json()["id"]
    opening = opened(asha, bot=bot)
    assert opening["draft"]["files"] == WORKING | {"notes.txt": "é\n"}
    assert "left out of this draft: weights.bin" in opening["page"]
    large = asha.upload("Large", FIRST_LEGAL + b"#" * 10**6).json()["id"]
    assert "The editor opens at most" in opened(asha, bot=large)["page"]


def test_no_address_opens_another_teams_source(asha, bikram, organiser):
    bot = asha.active_bot("Mine", b"# secret")
    draft = asha.get(new_draft(asha, {"bot.py": "# secret"})).json()["id"]
    match = queue_ladder_set([bot.active_version, *table_fillers()[:3]]).matches.first().pk
    work_off()
    for query in ({"bot": bot.pk}, {"draft": draft}, {"match": match}):
        assert "# secret" in opened(asha, **query)["page"]
        for person in (bikram, organiser):
            assert "# secret" not in opened(person, **query)["page"]


def test_a_public_match_of_the_team_leads_to_the_editor_with_its_seat(asha, bikram):
    bot = asha.active_bot("Mine")
    queue_ladder_set([bot.active_version, *table_fillers()[:3]])
    work_off()
    seat = bot.seats.filter(match__set__kind=MatchSet.Kind.LADDER).last()
    link = f"/write/?match={seat.match_id}&amp;seat={seat.number}"
    assert link in asha.page(f"/matches/{seat.match_id}/")
    assert link not in bikram.page(f"/matches/{seat.match_id}/")
    start = {"match": seat.match_id, "seat": seat.number}
    assert opened(asha, match=seat.match_id)["match"] == start
    trial = bot.seats.get(match__set__kind=MatchSet.Kind.TRIAL).match_id
    assert opened(asha, match=trial)["match"] is None


def test_a_season_opens_on_its_starter_code(organiser, visitor):
    season = League(organiser).open().season
    assert "bot.py" in opened(visitor, season=season.pk)["draft"]["files"]
    season.starter = Starter.objects.create(file_name="ours.py", content=b"# ours\r\n")
    season.save()
    draft = opened(visitor, season=season.pk)["draft"]
    assert (draft["files"], draft["season"]) == ({"ours.py": "# ours\n"}, season.pk)
