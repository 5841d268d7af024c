"""What a chat shows beside a match's link."""

import io
from types import SimpleNamespace

import pytest
from PIL import Image

from callbreak_platform.bots.models import Bot
from callbreak_platform.budget import meter
from callbreak_platform.budget.costs import Cost
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.pages.matches.picture import drawable
from tests.platform.factories import queue_ladder_set, work_off

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def match():
    match_set = queue_ladder_set()
    work_off()
    return match_set.matches.get(number=0)


def test_only_a_public_result_has_a_preview(match, visitor, organiser):
    waiting = queue_ladder_set().matches.first()
    assert '"og:' not in visitor.page(f"/matches/{waiting.pk}/")
    assert visitor.browser.get(f"/matches/{waiting.pk}/result.png").status_code == 404

    page, picture = f"/matches/{match.pk}/", f"/matches/{match.pk}/result.png"
    winner = match.seats.filter(counted_place=1).first()
    Bot.objects.filter(pk=winner.bot_id).update(name='"><b>')
    assert f'property="og:image" content="http://testserver{picture}"' in visitor.page(page)
    assert 'content="1. &quot;&gt;&lt;b&gt; (' in visitor.page(page)
    assert Image.open(io.BytesIO(visitor.browser.get(picture).content)).size == (1200, 630)
    assert '"og:' not in visitor.browser.get(f"{page}?suspense").text

    for visibility in set(MatchSet.Visibility.values) - {"public"}:
        MatchSet.objects.update(visibility=visibility)
        assert '"og:' not in organiser.browser.get(f"{page}?private").text
        assert organiser.browser.get(picture).status_code == 404


def test_one_address_cannot_keep_the_site_drawing(match, visitor, monkeypatch):
    monkeypatch.setattr(meter, "time", SimpleNamespace(time=lambda: 30))
    monkeypatch.setattr(Cost.PICTURE_SECONDS.limits[0], "most", 0.001)
    path = f"/matches/{match.pk}/result.png"
    answers = [visitor.browser.get(path, REMOTE_ADDR=f"127.0.0.{last}") for last in (7, 7, 8)]
    assert [answer.status_code for answer in answers] == [200, 429, 200]


@pytest.mark.parametrize(
    ("name", "drawn"),
    [("my-bot 2", "my-bot 2"), ("José", "Jose"), ("सगरमाथा", "Seat 1"), ("ace 🂡", "Seat 1")],
)
def test_a_name_that_the_font_lacks_gives_way_to_the_seat(name, drawn):
    assert drawable(name, "Seat 1") == drawn
