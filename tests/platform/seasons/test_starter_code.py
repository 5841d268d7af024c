import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from callbreak_platform.seasons.models import Season, Starter
from callbreak_platform.seasons.starter_code import files_of
from tests.platform.classroom import zipped
from tests.platform.seasons.league import League

FILES = {"bot.py": b"import cards\r\n", "java/Bot.java": b"class Bot {}"}
SKELETON = zipped({f"course/{name}": content for name, content in FILES.items()})


def upload(person, path, content, name="skeleton.zip"):
    return person.api.post(f"/api/v1/{path}starter/", {"file": SimpleUploadedFile(name, content)})


def test_a_visitor_downloads_it_and_a_copy_of_the_season_keeps_it(organiser, visitor):
    league = League(organiser).open()
    assert visitor.get(f"{league.path}starter/").status_code == 404
    assert [upload(organiser, league.path, SKELETON).status_code for _ in range(2)] == [204] * 2
    assert league.season.log.filter(kind="set_starter").count() == 1
    assert f'{league.path}starter/">Download' in visitor.page(f"/{league.path}")
    assert visitor.get(f"{league.path}starter/").content == SKELETON
    assert files_of(Season.objects.get().starter) == FILES

    copy = organiser.post("seasons/", {"name": "Next year", "copy_of": league.id}).json()["id"]
    organiser.api.delete(f"/api/v1/{league.path}starter/")
    assert visitor.get(f"{league.path}starter/").status_code == 404
    assert visitor.get(f"seasons/{copy}/starter/").content == SKELETON
    upload(organiser, f"seasons/{copy}/", b"pass", "bot.py")
    assert [each.file_name for each in Starter.objects.all()] == ["bot.py"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.pdf", b"%PDF", "no source code"),
        ("a.zip", b"PK no zip", "is broken"),
        ("a.zip", zipped({"bot.py": " " * 6_000_000}), "5 MB"),
        ("a.zip", zipped({"../bot.py": "pass"}), "leads out"),
    ],
    ids=["pdf", "broken", "large", "outside"],
)
def test_a_bad_file_is_refused_and_the_old_one_stays(organiser, name, content, cause):
    path = League(organiser).open().path
    upload(organiser, path, SKELETON)
    refusal = upload(organiser, path, content, name)
    assert (refusal.status_code, cause in refusal.text) == (400, True)
    assert organiser.get(f"{path}starter/").content == SKELETON
