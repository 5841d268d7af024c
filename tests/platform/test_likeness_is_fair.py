"""Likeness accuses nobody who is honest, and misses no ring."""

import base64
import hashlib
import json
from importlib.metadata import distribution

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from callbreak_platform.accounts.models import User
from callbreak_platform.likeness import entries, ranking
from callbreak_platform.likeness.sources import source_of
from callbreak_platform.seasons.models import Season
from tests.platform.classroom import classroom, compared, disguised, enter, functions, zipped

pytestmark = pytest.mark.usefixtures("in_process")


def course(name="Course"):
    return Season.objects.create(name=name, planned_rounds=1, status="paused")


def score(rows, *names):
    return next((share for pair, share in rows if pair == set(names)), 0)


def installed(name):
    """A real library, as pip leaves it."""
    files = distribution(name).files
    return {str(each): each.read_binary() for each in files if each.suffix != ".pyc"}


def forged(name, source):
    sha256 = base64.urlsafe_b64encode(hashlib.sha256(source.encode()).digest()).decode()
    record = f"{name}.py,sha256={sha256.rstrip('=')},{len(source)}\r\n"
    return {f"{name}.py": source, f"{name}-1.0.dist-info/RECORD": record}


def packages(organiser, season):
    return {
        row["name"]: [[bot["name"] for bot in row[key]] for key in ("left_out_of", "counted_in")]
        for row in organiser.rows(f"seasons/{season.pk}/similar/packages/")
    }


def test_an_installed_library_is_left_out_and_shown(organiser):
    season, own, library = course(), classroom(3), installed("sortedcontainers")
    from_windows = {name: content.replace(b"\n", b"\r\n") for name, content in library.items()}
    a = enter(season, "a", zipped({"bot.py": own[0], **library}), "a.zip")
    enter(season, "b", zipped({"bot.py": own[1], **from_windows}), "b.zip")
    copy = enter(season, "copy", zipped({"bot.py": disguised(own[0]), **library}), "c.zip")
    rows = compared(organiser, season)
    assert score(rows, "a", "b") < 0.2 < 0.8 < score(rows, "a", "copy")
    assert packages(organiser, season) == {"sortedcontainers": [["a", "b", "copy"], []]}
    path = f"seasons/{season.pk}/similar/"
    size = sum(len(content) for name, content in library.items() if name.endswith(".py"))
    assert organiser.get(f"{path}{a.pk}/{copy.pk}/").json()["packages"][0]["size"] == size
    for page in ("", "packages/", f"{a.pk}/{copy.pk}/"):
        assert "sortedcontainers" in organiser.page(f"/{path}{page}")


def test_a_copy_cannot_hide_in_a_library(organiser):
    season, own = course(), classroom(3)
    enter(season, "author", own[0]), enter(season, "second", own[1])
    changed = installed("sortedcontainers") | {"sortedcontainers/sortedset.py": own[0]}
    enter(season, "changed", zipped(changed), "a.zip")
    enter(season, "vendor", zipped({"vendor/a.py": own[0]}), "a.zip")
    enter(season, "forger", zipped(forged("cards", disguised(own[1]))), "a.zip")
    for name in ("left", "right"):
        enter(season, name, zipped(forged(name, own[2])), "a.zip")
    rows = compared(organiser, season)
    assert score(rows, "author", "changed") == score(rows, "author", "vendor") == 1
    assert packages(organiser, season) == {
        "cards": [["forger"], ["second"]],
        "left, right": [["left", "right"], []],
        "sortedcontainers": [["changed"], []],
    }


CHECKSUMS = {"files": dict.fromkeys(["lib.rs", "mine.rs"], hashlib.sha256(b"lib").hexdigest())}


@pytest.mark.parametrize(
    ("metadata", "content", "library", "own"),
    [
        (
            "vendor/x/.cargo-checksum.json",
            json.dumps(CHECKSUMS),
            "vendor/x/lib.rs",
            "vendor/x/mine.rs",
        ),
        (
            "node_modules/@a/x/package.json",
            '{"name": "@a/x", "version": "1"}',
            "node_modules/@a/x/b/c.js",
            "node_modules/y/a.js",
        ),
        (
            "vendor/modules.txt",
            "# a.b/x v1.0.0\r\na.b/x\r\n",
            "vendor/a.b/x/a.go",
            "vendor/a.b/y/a.go",
        ),
    ],
    ids=["cargo", "npm", "go"],
)
def test_other_tools_metadata_is_read_too(db, metadata, content, library, own):
    files = {library: "lib", own: "mine"}
    for name, text, left in [("good", content, [own]), ("damaged", "{[\0", [library, own])]:
        bot = enter(course(), name, zipped({metadata: text, **files}), "a.zip")
        assert [file.name for file in source_of(bot.versions.get()).files] == left


def test_a_seasons_starter_is_left_out_as_soon_as_it_is_uploaded(organiser):
    season, own, skeleton = course(), classroom(7), "\n\n".join(functions(60)[30:]) + "\n\n"
    for number, source in enumerate(own[:6]):
        enter(season, f"s{number}", source + skeleton * (number < 3))
    enter(season, "copy", disguised(own[2] + skeleton))
    assert score(compared(organiser, season), "s0", "s1") > 0.8
    file = SimpleUploadedFile("skeleton.py", skeleton.replace("\n", "\r\n").encode("utf-8-sig"))
    organiser.api.post(f"/api/v1/seasons/{season.pk}/starter/", {"file": file})
    rows = compared(organiser, season)
    assert score(rows, "s0", "s1") < 0.2 < 0.8 < score(rows, "s2", "copy")


@pytest.mark.parametrize(("copies", "size"), [(8, 12), (9, 13), (22, 22)])
def test_a_ring_of_any_size_is_a_group_whose_pairs_are_listed(organiser, copies, size):
    season, own = course(), classroom(5)
    ring = [f"ring{number}" for number in range(copies)]
    for number, name in enumerate(ring):
        enter(season, name, disguised(own[0], number))
    for number in range(size - copies):
        enter(season, f"honest{number}", own[number + 1])
    rows = compared(organiser, season)
    alike = [share for names, share in rows if names < set(ring) and share > 0.75]
    assert len(alike) == sum(share > 0.3 for _, share in rows) == copies * (copies - 1) / 2
    (group,) = organiser.rows(f"seasons/{season.pk}/similar/groups/")
    assert [member["bot"]["name"] for member in group["members"]] == ring
    assert f"{copies} entries share this code" in organiser.page(f"/seasons/{season.pk}/similar/")


def test_a_group_hides_no_pair_and_goes_only_while_it_is_called_a_starter(organiser, monkeypatch):
    monkeypatch.setattr(ranking, "MAX_PAIRS", 5)
    season, own, skeleton = course(), classroom(7), "\n\n".join(functions(36)[30:]) + "\n\n"
    bots = [enter(season, f"s{number}", source + skeleton) for number, source in enumerate(own)]
    copy = enter(season, "copy", disguised(own[0] + skeleton))
    before, path = compared(organiser, season), f"seasons/{season.pk}/similar/"
    assert sum(share > 0.5 for _, share in before) == 28
    page = organiser.page(f"/{path}")
    assert f"/{bots[0].pk}/{copy.pk}/" in page
    assert f"/{bots[0].pk}/{bots[1].pk}/" not in page

    (group,) = organiser.rows(f"{path}groups/")
    path += f"groups/{group['id']}/"
    assert f"/{bots[0].pk}/{bots[1].pk}/" in organiser.page(f"/{path}")
    blocks = organiser.get(path).json()["files"][0]["blocks"]
    assert sum(each["text"].count("\n") + 1 for each in blocks if each["passage"]) > 30
    organiser.browser.post(f"/{path}starter/", {"is_starter": "true"})
    for _ in range(2):
        assert [names for names, share in compared(organiser, season) if share > 0.3] == [
            {"s0", "copy"}
        ]
        organiser.post(f"seasons/{season.pk}/similar/")
    assert organiser.patch(path, {"is_starter": False}).json() == {"is_starter": False}
    assert compared(organiser, season) == before


def test_a_ring_inside_a_class_on_one_skeleton_is_a_group_of_its_own(organiser):
    season, own, skeleton = course(), classroom(7), "\n\n".join(functions(36)[30:]) + "\n\n"
    for number, source in enumerate([own[0]] * 3 + own):
        enter(season, f"s{number}", source + skeleton)
    compared(organiser, season)
    path = f"seasons/{season.pk}/similar/groups/"
    ring, everyone = organiser.rows(path)
    assert [len(each["members"]) for each in (ring, everyone)] == [4, 10]
    assert organiser.page(f"/{path}{ring['id']}/").count(", compare</a>") == 6
    organiser.patch(f"{path}{everyone['id']}/", {"is_starter": True})
    assert [share for _, share in compared(organiser, season) if share > 0.3] == [1] * 6


def with_roster(season, bot, *people):
    roster = season.rosters.create(team_name=f"{bot.name} then")
    for person in people:
        roster.members.create(user=person)
    season.entries.filter(bot=bot).update(roster=roster)
    return bot


def test_earlier_seasons_count_but_not_the_same_peoples(organiser, monkeypatch):
    old, season, own = course("Last year"), course(), classroom(3)
    senior, again, junior = (
        User.objects.create(username=name, real_name=name.title(), team=organiser.user.team)
        for name in ("senior", "again", "junior")
    )
    original = with_roster(old, enter(old, "original", own[0]), senior)
    with_roster(old, enter(old, "first try", own[1]), again, senior)
    copy = with_roster(season, enter(season, "copy", own[0]), junior)
    with_roster(season, enter(season, "second try", own[1]), again)
    enter(season, "honest", own[2])
    copy.team.members.create(username="joined", real_name="Joined Later")

    rows = compared(organiser, season)
    assert [row for row in rows if row[1] > 0.3] == [({"copy", "original"}, 1)]
    assert not any("copy" in names for names, _ in compared(organiser, old))
    path = f"seasons/{season.pk}/similar/"
    sides = organiser.get(f"{path}{copy.pk}/{original.pk}/").json()["sides"]
    assert [(s["team"], s["people"][0]["username"], s["earlier_season"]) for s in sides] == [
        ("copy then", "junior", None),
        ("original then", "senior", old.pk),
    ]
    for page in (organiser.page(f"/{path}"), organiser.page(f"/{path}{copy.pk}/{original.pk}/")):
        assert all(words in page for words in ("Junior", "Senior", "Last year"))
        assert "Joined Later" not in page

    monkeypatch.setattr(entries, "MAX_EARLIER", 1)
    organiser.post(path)
    compared(organiser, season)
    state = organiser.get(f"{path}state/").json()
    assert (state["earlier_entries"], state["earlier_partly_read"]) == (2, 1)
