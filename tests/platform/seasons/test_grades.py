"""A gauntlet's ranks and marks, the grade sheet, and finding a student by their real name."""

from datetime import timedelta
from importlib import import_module

import msgspec
import pytest
from django.apps import apps

from callbreak_arena.league.proof import SeasonFile, opening_of
from callbreak_arena.league.season import Result, Round, Season, SeededEntry
from callbreak_arena.league.standings import standings
from callbreak_platform.accounts.models import User
from callbreak_platform.jobs import clock
from callbreak_platform.seasons import models
from callbreak_platform.seasons.credit import counted_work
from callbreak_platform.shows.boards import deciding_board
from tests.platform.factories import Person, work_off
from tests.platform.forms import Form
from tests.platform.seasons.league import League, forged, verdict
from tests.platform.seasons.test_exports import cells

GAUNTLET = {"format": "gauntlet", "baselines": ["house:random", "house:steady"]}


def sheet(league):
    return {row["username"]: row for row in cells(league.organiser.get(f"{league.path}grades/"))}


def call(person, real_name, roll_number):
    User.objects.filter(pk=person.user.pk).update(real_name=real_name, roll_number=roll_number)


@pytest.mark.parametrize(("ranking", "order"), [("margin", [2, 1]), ("points", [1, 2])])
def test_a_gauntlet_ranks_by_the_rule_that_it_names(ranking, order):
    def one_set(bot, totals):
        return [[[Result(bot, total), *[Result(9, 0)] * 3] for total in totals]]

    # Bot 1 wins every match by 1 point. Bot 2 wins three by 5, and loses one by 1.
    played = Round([[1], [2]], [one_set(1, [10] * 4), one_set(2, [50, 50, 50, -10])])
    entries = [SeededEntry(1), SeededEntry(2)]
    season = Season("gauntlet", "place", 1, 1, "seed", entries, [played], baselines=[9])
    season.gauntlet_ranking = ranking
    assert [row.bot for row in standings(season)] == order
    if ranking == "margin":
        assert [(r["bot"], r["margin"]) for r in deciding_board(season)["board"]] == [
            (2, 3.5),
            (1, 1),
        ]


def test_a_gauntlet_plays_20_sets_unless_told_otherwise(organiser):
    def sets(**settings):
        return organiser.post("seasons/", {"name": "A", **settings}).json()["sets_per_table"]

    assert (sets(), sets(**GAUNTLET), sets(**GAUNTLET, sets_per_table=2)) == (2, 20, 2)
    assert sets(copy_of=models.Season.objects.first().pk) == 2
    fields = {"season-name": "B", "season-house_baselines": "house:simple"}
    for chosen, usual in [("gauntlet", 20), ("swiss", 2)]:
        Form(organiser, "/seasons/new/", **fields, **{"season-format": chosen}).send()
        assert models.Season.objects.first().sets_per_table == usual


def test_the_sheet_has_marks_and_tells_rejected_from_absent(league, asha, bikram, tmp_path):
    league.open(2, ("steady", "random"), sets_per_table=4, **GAUNTLET)
    models.Season.objects.update(master_seed="fixed")
    User.objects.filter(username="author0").update(email="a@uni.example")
    broken = asha.upload("broken", b"# cheat").json()["id"]
    work_off()
    asha.user.team.bots.get().versions.update(status="rejected")
    league.do("start").play()
    assert asha.upload_version(asha.user.team.bots.get()).status_code == 201  # It is too late.
    bikram.upload("late", b"# cheat")
    bikram.user.team.bots.get().versions.update(status="rejected")
    league.do("marks", marks={"House:Random": 62.5, "house:steady": 30})
    assert league.organiser.post(f"{league.path}marks/", {"marks": {"x": 1}}).status_code == 400
    assert "Marks for beating house:random: 62.50" in asha.page(f"/{league.path}")
    rows = sheet(league)
    assert {name: (row["state"], row["bot id"], row["marks"]) for name, row in rows.items()} == {
        "author0": ("finished", str(league.bots[0].pk), "62.5"),
        "author1": ("finished", str(league.bots[1].pk), "0"),
        "asha": ("was rejected", str(broken), ""),
        "bikram": ("did not enter", "", ""),
    }
    assert rows["author0"]["email"] == "a@uni.example"
    file = league.download(tmp_path)
    assert "The season holds" in verdict(file)
    assert ranking_in(file) == "margin"
    assert ranking_in(forged(file, lambda d: d.pop("gauntlet_ranking"))) == "points"

    not_begun = League(league.organiser).open(**GAUNTLET)
    upgrade = import_module("callbreak_platform.seasons.migrations.0016_marks")
    upgrade.keep_the_rule_of_begun_seasons(apps, None)
    assert (ranking_in(league.download(tmp_path)), not_begun.season.ranks_by_margin) == (
        "points",
        True,
    )


def ranking_in(file):
    first = file.read_bytes().partition(b"\n")[0]
    return opening_of(msgspec.json.decode(first, type=SeasonFile)).gauntlet_ranking


def closed_and_extended(league, team):
    models.Season.objects.filter(pk=league.id).update(deadline=clock.now())
    counted_work(league.season)
    return lambda: league.do(
        "extensions", team=team, until=(clock.now() + timedelta(days=1)).isoformat()
    )


def test_a_leaver_keeps_their_line_while_the_team_has_more_time(league, asha):
    team = league.open(1).authors[0].user.team
    asha.post("teams/join/", {"invitation": team.invitation})
    extend = closed_and_extended(league, team.pk)
    league.organiser.post(f"users/{asha.user.pk}/team/", {"team": "Elsewhere"})
    extend()
    assert [sheet(league)["asha"][key] for key in ("bot", "state")] == ["bot 0", "entered"]


def test_two_deleted_accounts_with_one_username_are_two_people(league, organiser):
    league.open(2)
    closed_and_extended(league, None)
    for author in league.authors:
        User.objects.filter(pk=author.user.pk).update(username="sam")
        assert organiser.api.delete(f"/api/v1/users/{author.user.pk}/").status_code == 204
    rows = cells(organiser.get(f"{league.path}grades/"))
    assert [(row["username"], row["bot"]) for row in rows] == [("sam", "bot 0"), ("sam", "bot 1")]


def test_only_organisers_see_sort_and_search_by_real_name(organiser, in_process):
    league = League(organiser).open(2, by_invitation=False, deadline="2900-01-01T00:00Z")
    call(league.authors[0], "Zoë Rai", "0040011")
    call(league.authors[1], "Émile Zola", "0040012")
    public = ["/teams/", "/bots/", f"/{league.path}entries/"]
    own = ["/organise/people/", f"/{league.path}extensions/", f"/{league.path}invitations/"]
    for path in public + own:
        page = organiser.page(path)
        assert "0040011" in page
        assert path == "/bots/" or page.index("Émile Zola") < page.index("Zoë Rai")
        for words in ("zola, EMILE", "40012"):
            found = organiser.page(path, q=words)
            assert ("Émile Zola" in found, "Zoë Rai" in found) == (True, False)
    for reader in (Person(None), league.authors[0]):
        assert not any("Zola" in reader.page(path) for path in public)
        assert reader.rows("teams/", search="zola") == reader.rows("bots/", search="40012") == []
    team = league.authors[1].user.team_id
    Form(organiser, own[1], team=team, until="2900-01-03T00:00").send(organiser.browser)
    assert "Émile Zola 0040012 (author1) has until" in organiser.page(own[1])
    assert "Zola" not in league.log
