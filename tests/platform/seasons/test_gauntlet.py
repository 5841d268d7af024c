import json
from statistics import fmean

import pytest

from callbreak_platform.seasons.models import Season
from tests.platform.factories import Person
from tests.platform.forms import Form
from tests.platform.seasons.league import League, forged, verdict
from tests.platform.seasons.test_exports import cells

GAUNTLET = {"format": "gauntlet", "baselines": ["house:random", "house:steady"]}


def play(league):
    Season.objects.filter(pk=league.id).update(master_seed="fixed")
    league.play().do("start").play()
    return {row["bot"]["name"]: row | {"bot": 0, "team": 0} for row in league.rows("standings")}


def test_equal_bots_get_equal_results_whoever_else_has_entered(league, organiser, tmp_path):
    rows = play(league.open(3, ("steady", "greedy"), sets_per_table=4, **GAUNTLET))
    assert rows["bot 0"] == rows["bot 2"] != rows["bot 1"]
    weak, same = rows["bot 0"]["baselines"]
    assert (weak["baseline"], weak["beaten"]) == ("house:random", True)
    assert same == {"baseline": "house:steady", "margin": 0, "low": 0, "high": 0, "beaten": False}
    sheet = cells(organiser.get(f"{league.path}grades/"))[0]
    assert float(sheet["low over house:random"]) == weak["low"]
    assert (sheet["beat house:random"], sheet["beat house:steady"]) == ("yes", "no")
    page = organiser.page(f"/{league.path}")
    assert f"{weak['low']:+.2f} to {weak['high']:+.2f}" in page
    assert organiser.get(league.path).json()["champions"] == []
    assert ("Champion" in page, "Latest champions" in organiser.page("/seasons/")) == (False, False)

    file = league.download(tmp_path)
    leads = []
    for replay in map(json.loads, file.read_text().splitlines()[1:17]):
        totals = [*replay["totals"]]
        own = totals.pop([seat["name"] for seat in replay["seats"]].index("bot 0"))
        leads.append(own - fmean(totals))
    assert weak["margin"] == pytest.approx(fmean(leads), abs=0.01)
    assert "The season holds" in verdict(file)
    for change, named in [
        (lambda d: d["standings"][0]["baselines"][1].update(beaten=True), "row 1, baselines"),
        (lambda d: d["baselines"].reverse(), "the bot in the seat of house:steady"),
        (lambda d: d["baselines"].pop(), "the number of baselines"),
    ]:
        assert named in verdict(forged(file, change))

    alone = League(organiser).open(sets_per_table=4, **GAUNTLET)
    copy = Person("alone").active_bot("copy", b"# steady")
    organiser.post(f"{alone.path}entries/", {"bot": copy.pk})
    assert (rows["bot 0"]["chance_of_best"], rows["bot 0"]["likely_ranks"]) == (0.5, [1, 2])
    assert play(alone)["copy"] == rows["bot 0"] | {"chance_of_best": 1, "likely_ranks": [1, 1]}


def test_a_baseline_is_one_frozen_version_which_outlives_its_author(league, asha, tmp_path):
    model = asha.active_bot("Model", b"# greedy")
    league.open(2, ("greedy",), format="gauntlet", baselines=[model.pk])
    asha.upload_version(model, b"# random")
    assert league.organiser.get(league.path).json()["baselines"] == ["Model v1"]
    assert "is a baseline" in asha.post(f"{league.path}entries/", {"bot": model.pk}).text
    assert asha.api.delete(f"/api/v1/bots/{model.pk}/").status_code == 400
    league.do("enter-all").play().do("start")
    assert Form(asha, "/account/delete/").send().status_code == 302
    league.do(f"entries/{league.entry_of(league.bots[1])}/withdraw").play()
    stayed, left = league.rows("standings")
    assert ([each["margin"] for each in stayed["baselines"]], left["baselines"]) == ([0], [])
    assert "The season holds" in verdict(league.download(tmp_path))


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"baselines": []}, "at least one baseline"),
        ({"baselines": "house:steady"}, "Give a list"),
        ({"baselines": ["house:best"]}, "There is no bot"),
        ({"baselines": [10**30]}, "There is no bot"),
        ({"baselines": ["house:steady", "House:Steady"]}, "twice"),
        ({"baselines": ["house:steady"] * 11}, "at most 10"),
        ({"format": "swiss"}, "Only a gauntlet"),
    ],
)
def test_baselines_that_cannot_be_played_are_refused(organiser, changes, named):
    refused = organiser.post("seasons/", {"name": "Grades", **GAUNTLET, **changes})
    assert (refused.status_code, named in refused.text) == (400, True)


def test_the_form_takes_ticked_house_bots_and_typed_versions(league, organiser, asha):
    asha.active_bot("Model")
    fields = {"name": "Grades", "format": "gauntlet", "house_baselines": "house:simple"}
    fields["other_baselines"] = "\r\n model V1 \r\n\r\n"
    form = Form(organiser, "/seasons/new/", **{f"season-{k}": v for k, v in fields.items()})
    assert "house:simple, Model v1" in organiser.page(form.send().url)
