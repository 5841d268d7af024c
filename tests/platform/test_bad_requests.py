import pytest
from django.core.files.storage import default_storage
from django.http import Http404
from django.views.defaults import page_not_found

from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import Match
from callbreak_platform.storage import MARKER
from callbreak_platform.work.health import report_scheduler_alive
from tests.platform.factories import play_ladder, queue_ladder_set

HUGE = "9" * 25


@pytest.mark.parametrize(
    "path",
    [
        *(f"matches/?{key}={HUGE}" for key in ("bot", "team", "set", "season", "before")),
        f"bots/?team={HUGE}",
        f"seasons/{HUGE}/entries/",
        "bots/?search=%00",
        "nothing/",
    ],
)
def test_an_odd_address_gets_its_cause_in_json(visitor, path):
    refused = visitor.api.get(f"/api/v1/{path}")
    assert (refused.status_code in (400, 404), bool(refused.json())) == (True, True)


def test_a_chunked_body_is_refused_and_not_taken_for_an_empty_one(organiser):
    refused = organiser.api.patch("/api/v1/policy/", HTTP_TRANSFER_ENCODING="chunked")
    assert "Content-Length" in refused.json()["detail"]


@pytest.mark.parametrize("body", [{}, {"rule": "pagat"}, [1], "pagat"])
def test_a_slip_does_not_close_the_ladder(organiser, body):
    assert organiser.post("ladders/", body).status_code == 400
    assert Ladder.objects.count() == 1


def test_the_next_link_walks_every_match_once(visitor):
    for _ in range(26):
        queue_ladder_set()
    first = visitor.get("matches/").json()
    queue_ladder_set()
    second = visitor.api.get(first["next"]).json()
    ids = [row["id"] for row in first["results"] + second["results"]]
    assert ids == list(Match.objects.order_by("-pk").values_list("pk", flat=True)[4:])
    assert second["next"] is None


def test_storage_that_has_gone_is_an_outage_and_not_an_error(asha, settings):
    report_scheduler_alive()
    settings.MEDIA_ROOT.mkdir()
    (settings.MEDIA_ROOT / MARKER).touch()
    assert asha.browser.get("/healthz").status_code == 200
    (settings.MEDIA_ROOT / MARKER).unlink()
    (settings.MEDIA_ROOT / "uploads").touch()
    assert asha.browser.get("/healthz").status_code == 503
    assert asha.upload("first").status_code == 503
    assert not Bot.objects.filter(name="first").exists()


def test_a_lost_replay_is_named(organiser, in_process):
    play_ladder(1)
    match = Match.objects.first()
    default_storage.delete(match.set.replays.name)
    assert "missing or damaged" in organiser.get(f"matches/{match.pk}/replay/").json()["detail"]
    assert organiser.browser.get(f"/matches/{match.pk}/private.json").status_code == 422


def test_a_browser_that_is_refused_a_download_gets_a_page(asha, bikram, visitor):
    bot = asha.upload("first").json()["id"]
    source = f"/api/v1/bots/{bot}/source/"
    link = {"Accept": "text/html,application/xhtml+xml", "Referer": "http://testserver/bots/"}
    assert visitor.browser.get(source, headers=link).url == "/accounts/login/?next=/bots/"
    refused = bikram.browser.get(source, headers=link)
    assert (refused.status_code, "<h1>" in refused.text) == (403, True)
    assert "detail" in bikram.browser.get(source, headers={"Accept": "text/html"}).json()


def test_a_poll_for_what_has_gone_reloads_the_page(visitor):
    assert visitor.browser.get("/bots/999/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_404_shows_our_sentence_and_never_djangos(visitor, rf):
    for path in ("/bots/999/", "/nowhere/", "/docs/nothing/"):
        assert "may be mistyped" in visitor.browser.get(path).text
    assert "It was dropped." in page_not_found(rf.get("/"), Http404("It was dropped.")).text


def test_no_page_offers_sign_up_when_it_is_closed(organiser, visitor):
    assert "/accounts/signup/" in visitor.page("/docs/")
    organiser.patch("policy/", {"registration": "closed"})
    for path in ("/", "/docs/", "/accounts/login/"):
        assert "/accounts/signup/" not in visitor.page(path), path
