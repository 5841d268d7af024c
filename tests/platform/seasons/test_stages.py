import json
import re
from copy import copy

import pytest

from callbreak_arena.dealing import derive_seed
from callbreak_platform.workflows.account_deletion import remove_person
from tests.platform.forms import Form
from tests.platform.seasons.league import forged, verdict
from tests.platform.seasons.test_record import grades


def ids(rows):
    return [row["bot"]["id"] for row in rows]


def best_first(league):
    """Equal ranks go by lot."""
    rows, seed = [row for row in league.rows("standings") if row["rank"]], league.season.master_seed
    return ids(sorted(rows, key=lambda r: (r["rank"], derive_seed(seed, f"lot {r['bot']['id']}"))))


def at(league, season_id):
    other = copy(league)
    other.id, other.path = season_id, f"seasons/{season_id}/"
    return other


@pytest.mark.slow
def test_the_best_go_on_only_after_the_reveal_and_nobody_else_can(league, visitor, tmp_path):
    league.open(5, rounds=1, private_rounds=1)
    qualifying = {"season": league.id, "top": 2}
    final = copy(league).open(name="Final", format="knockout", qualify_from=qualifying)
    assert visitor.get(final.path).json()["qualify_from"] == qualifying
    before = final.log
    league.play().do("start").play()
    assert (final.rows("entries"), final.log) == ([], before)
    assert "do/start/" not in league.organiser.page(f"/{final.path}")
    assert "has not ended" in league.organiser.post(f"{final.path}start/").text

    order = best_first(league.do("reveal"))
    assert ids(final.rows("entries")) == order[:2]
    for act, body in [("entries", {"bot": order[2]}), ("enter-all", {})]:
        assert "Only the best" in league.organiser.post(f"{final.path}{act}/", body).text

    entry = {row["bot"]["id"]: row["id"] for row in league.rows("entries")}
    order = best_first(league.do(f"entries/{entry[order[0]]}/disqualify"))
    assert set(ids(final.rows("entries"))) == set(order[:2])
    final.play().do("start").play()
    league.do(f"entries/{entry[order[0]]}/disqualify")  # Too late to change who went on.
    first, second = league.download(tmp_path), final.download(tmp_path)
    assert "give the files of both" in verdict(second)
    assert "The right bots went on from Autumn to Final" in verdict(second, first)
    wrong = forged(second, lambda d: d["source"]["orders"][0].append(order[3]))
    assert "does not hold: who went on" in verdict(first, wrong)
    assert "did not qualify" in verdict(forged(second, lambda d: d["source"]["orders"][0].pop()))


def qualifier_and_final(league):
    league.open(4, rounds=1)
    qualifying = {"season": league.id, "top": 2}
    final = copy(league).open(name="Final", format="knockout", qualify_from=qualifying)
    order = best_first(league.play().do("start").play())
    return final, [next(bot for bot in league.bots if bot.pk == pk) for pk in order]


def playing(season):
    return {row["bot"]["id"] for row in season.rows("entries") if row["state"] == "playing"}


def test_a_qualifier_that_withdraws_gives_its_place_to_the_next_best(league, tmp_path):
    final, order = qualifier_and_final(league)
    earlier = league.download(tmp_path).read_bytes()
    author = league.authors[league.bots.index(order[0])]
    author.post(f"{final.path}entries/{final.entry_of(order[0])}/withdraw/")
    assert playing(final) == {order[1].pk, order[2].pk}
    assert author.post(f"{final.path}entries/", {"bot": order[0].pk}).status_code == 400
    remove_person(league.authors[league.bots.index(order[1])].user)
    assert playing(final) == {order[2].pk, order[3].pk}

    final.play().do("start").play()
    first, second = league.download(tmp_path), final.download(tmp_path)
    assert json.loads(first.read_bytes().splitlines()[0]) == json.loads(earlier.splitlines()[0])
    assert "The right bots went on" in verdict(first, second)
    assert f"{order[0].name} qualified and did not play" in verdict(first, second)
    hidden = forged(second, lambda d: d["source"].pop("passed_over"))
    assert "does not hold: who went on" in verdict(first, hidden)


def test_voiding_disqualifies_only_when_asked_to(league, organiser):
    final, order = qualifier_and_final(league)
    organiser.post(f"bots/{order[3].pk}/void/")
    assert len(playing(league)) == 4
    open_to_all = copy(league).open(name="Open").do("entries", bot=order[0].pk)
    assert "seasons: Autumn, Final, Open?" in organiser.page(order[0].get_absolute_url())
    for _ in range(2):
        assert organiser.post(f"bots/{order[0].pk}/void/", {"disqualify": True}).status_code == 200
    assert league.log.count("organiser: Disqualified") == 1
    assert (playing(final), playing(open_to_all)) == ({order[1].pk, order[2].pk}, set())
    organiser.browser.post(f"/bots/{order[1].pk}/void/", {"disqualify": "1"})
    assert playing(final) == {order[2].pk}  # The fourth is voided, so it does not move up.


def test_a_replaced_name_leaves_the_list_of_those_who_went_on(league, organiser):
    league.open(2, rounds=1)
    final = copy(league).open(name="Final", qualify_from={"season": league.id, "top": 2})
    league.play().do("start").play()
    for bot, name in zip(league.bots, ("one", "two"), strict=True):
        organiser.patch(f"bots/{bot.pk}/", {"name": name})
    assert re.search(r"went on from \w+: (one, two|two, one)\.", final.log)


def test_only_invited_teams_can_enter(league, asha, bikram):
    league.open(by_invitation=True).do("invitations", team=asha.user.team_id)
    bots = [each.active_bot(each.user.username) for each in (asha, bikram)]
    assert "not invited" in bikram.post(f"{league.path}entries/", {"bot": bots[1].pk}).text
    assert "Your team is invited" in asha.page(f"/{league.path}")
    assert bikram.rows(f"{league.path}invitations/") == []
    assert ids(league.do("enter-all").rows("entries")) == [bots[0].pk]


def test_several_teams_are_invited_at_once_or_none_is(league, organiser, asha, bikram):
    path, teams = (
        f"{league.open(by_invitation=True).path}invitations/",
        [asha.user.team_id, bikram.user.team_id],
    )
    for wrong in ({}, {"teams": [*teams, 10**6]}, {"teams": teams * 251}):
        assert organiser.post(path, wrong).status_code == 400
    assert league.rows("invitations") == []
    Form(organiser, f"/{path}", teams=teams).send()
    league.do("invitations", teams=teams)
    assert [row["team"] for row in league.rows("invitations")] == teams
    assert re.findall(r"Invited \d+", league.log) == ["Invited 2"]
    league.do("invitations", teams=teams, invited=False)
    assert league.rows("invitations") == []


@pytest.mark.slow
def test_groups_and_their_knockout_run_by_themselves_and_verify(league, visitor, tmp_path):
    league.open(7, groups=2, rounds=1, private_rounds=1).play().do("start")
    assert {part["status"] for part in league.do("pause").rows("parts")} == {"paused"}
    league.do("resume").play()
    *groups, knockout = league.rows("parts")
    assert [len(each["entries"]) for each in groups] in ([3, 4], [4, 3])
    went_on = [row for each in groups for row in each["entries"] if row["move"] == "goes on"]
    assert [row["rank"] <= 2 for row in went_on] == [True] * 4
    assert set(ids(went_on)) == set(ids(knockout["entries"]))
    assert {row["rank"] for row in knockout["entries"]} == {None}
    hidden = visitor.get(league.path).json()
    assert (hidden["status"], hidden["master_seed"], hidden["champions"]) == ("running", None, [])
    assert "goes on" in visitor.page(f"/{league.path}")

    final = at(league, knockout["id"]).do("reveal").play()
    assert ids(league.rows("standings"))[:4] == ids(final.rows("standings"))
    assert list(league.season.champions.all()) == list(final.season.champions.all())
    seeds = {at(league, each["id"]).season.master_seed for each in [*groups, knockout, hidden]}
    assert len(seeds) == 4
    assert [line["part"] for line in grades(league).values()].count("Knockout") == 4

    winner = final.rows("standings")[0]["bot"]["id"]
    entry = next(row["id"] for row in final.rows("entries") if row["bot"]["id"] == winner)
    final.do(f"entries/{entry}/disqualify")
    assert league.season.champions.get().pk == league.rows("standings")[0]["bot"]["id"] != winner
    file = league.download(tmp_path)
    assert "The right bots went on" in verdict(file, final.download(tmp_path))
    assert "The season holds" in verdict(at(league, groups[0]["id"]).download(tmp_path))
    for change, named in [
        (lambda d: d["parts"][2]["source"]["orders"][0].reverse(), "who went on"),
        (lambda d: d["parts"][0]["entries"].pop(), "its entries and their seeding"),
        (lambda d: d["parts"][0]["rounds"][0][0]["bots"].reverse(), "the bots at table 1"),
        (lambda d: d["parts"][1].update(master_seed="chosen"), "its master seed"),
        (lambda d: d["parts"].pop(), "a knockout was due"),
        (lambda d: d["standings"].reverse(), "standings, row 1"),
    ]:
        assert named in verdict(forged(file, change))


@pytest.mark.slow
def test_the_next_season_promotes_relegates_and_starts_newcomers_at_the_bottom(league, tmp_path):
    league.open(6, divisions=2, promoted=1, rounds=1).play().do("start").play()
    upper, lower = (part["entries"] for part in league.rows("parts"))
    (down,), (up,) = (ids(row for row in part if row["move"]) for part in (upper, lower))
    assert max(row["rank"] for row in upper) == next(r["rank"] for r in upper if r["move"])
    assert next(row["rank"] for row in lower if row["move"]) == 1
    made = league.organiser.post(f"{league.path}next/").json()
    assert (made["name"], made["follows"]) == ("Autumn 2", league.id)
    assert "open already" in league.organiser.post(f"{league.path}next/").text

    following = at(league, made["id"])
    following.enter("newcomer", "steady")
    following.play().do("start").play()
    assert [set(ids(part["entries"])) for part in following.rows("parts")] == [
        {*ids(upper), up} - {down},
        {*ids(lower), down, following.bots[-1].pk} - {up},
    ]
    first, second = league.download(tmp_path), following.download(tmp_path)
    assert "The right bots went on from Autumn to Autumn 2" in verdict(first, second)
    assert "its entries" in verdict(forged(second, lambda d: d["source"]["orders"][1].reverse()))


@pytest.mark.slow
def test_cancelling_a_season_cancels_its_parts_and_a_part_cannot_go_alone(league):
    part = league.open(4, groups=2).play().do("start").rows("parts")[0]
    assert "Only all of it" in league.organiser.post(f"seasons/{part['id']}/cancel/").text
    assert {each["status"] for each in league.do("cancel").play().rows("parts")} == {"cancelled"}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        (lambda own: {"groups": 2, "divisions": 2}, "not both"),
        (lambda own: {"groups": 1, "from_each_group": 1}, "At least two"),
        (lambda own: {"qualify_from": {"season": own, "top": 4}}, "wait for itself"),
        (lambda own: {"qualify_from": {"season": own, "top": 1}}, "from 2 to"),
        (lambda own: {"qualify_from": {"season": own}}, "required"),
        (lambda own: {"qualify_from": own}, "dictionary"),
    ],
)
def test_stages_that_cannot_be_played_are_refused(league, changes, named):
    refused = league.organiser.patch(league.open().path, changes(league.id))
    assert (refused.status_code, named in refused.text) == (400, True)
