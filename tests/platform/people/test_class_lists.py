import csv
import html
import io
import json
import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile

from callbreak_platform.accounts.models import Team, User
from tests.platform.forms import signed_in_as
from tests.platform.people.steps import LIST, PASSWORD, imported, send_list, use_link

PAGE = "/organise/people/import/"


def everyone():
    return list(User.objects.order_by("pk").values()), list(Team.objects.order_by("pk").values())


def test_the_answer_accounts_for_every_column_and_row(organiser):
    answer = send_list(organiser, "Name,Roll,Marks\nAsha Rai,01,7\nAverage,,7\n").json()
    uses = [(each["heading"], each["use"]) for each in answer["columns"]]
    assert uses == [("Name", "real_name"), ("Roll", "roll_number"), ("Marks", "ignore")]
    assert [(each["line"], each["cells"]) for each in answer["skipped"]] == [
        (3, ["Average", "", "7"])
    ]
    assert [each["line"] for each in answer["people"]] == [2]


def test_doubt_is_refused_with_its_cause_and_columns_settles_it(organiser):
    text, before = 'Name,Groups\nBo,"Lab A, Team 1"\nCy,"Lab B, Team 1"\n', everyone()
    refused = send_list(organiser, text).json()
    assert 'Column 2, "Groups": It lists several groups' in refused["detail"]
    assert "group:Team" in refused["columns"][1]["choices"]
    for wrong in ("[]", '{"9": "group"}', '{"2": "team"}', '{"1": "group", "2": "group"}'):
        assert send_list(organiser, text, columns=wrong).status_code == 400
    for wrong in ('{"9": "skip"}', '{"2": "yes"}', f'{{"2": {organiser.user.pk}}}'):
        assert send_list(organiser, "Name\nBo\n", rows=wrong).status_code == 400
    assert everyone() == before
    rows = imported(organiser, text, columns='{"Groups": "group:Team"}')
    assert [row["team"] for row in rows] == ["Team 1", "Team 1"]


def test_no_import_publishes_an_address_a_real_name_or_a_roll_number(organiser):
    text = (
        "Login,Name,Roll,Group\nar@x.example,Asha Rai,40071,\ntim.bose,Tim Bose,40072,\n"
        "s40073,Bo Lama,40073,Lama's\neverest,Cy Dahal,40074,Asha Rai\n40075,Di Jha,,40075\n"
    )
    rows = imported(organiser, text)
    public = {row[name] for row in rows for name in ("username", "team")}
    assert {name for name in public if not re.fullmatch(r"(player|team)\d{5}", name)} == {"everest"}
    assert (rows[0]["email"], rows[4]["roll_number"]) == ("ar@x.example", "40075")
    assert all(row["notes"] for row in rows)
    again = imported(organiser, text.replace("40072,", "40072,Lama's"))
    assert [row["id"] for row in again] == [row["id"] for row in rows]
    assert again[1]["team"] == rows[2]["team"]
    assert imported(organiser, "Login,Email\nom.sen,om.sen@x.example\n")[0]["username"] != "om.sen"


@pytest.mark.parametrize(
    "line",
    ["Uma Thapa,40071", "Uma Thapa,0040017", '"Thapa, Uma",', "Uma Thappa,", "Vik Sen,0040071"],
)
def test_a_near_match_is_a_question_and_never_a_second_account(organiser, line):
    (uma,) = imported(organiser, "Name,Roll\nUma Thapa,0040071\n")
    text, before = f"Name,Roll\n{line}\n", everyone()
    (question,) = send_list(organiser, text).json()["questions"]
    assert ([each["id"] for each in question["accounts"]], everyone()) == ([uma["id"]], before)
    (same,) = imported(organiser, text, rows=json.dumps({2: uma["id"]}))
    assert (same["id"], same["roll_number"][:2]) == (uma["id"], "00")
    assert imported(organiser, text)[0]["id"] == uma["id"]


def test_a_namesake_is_new_if_the_number_or_the_organiser_says_so(organiser):
    imported(organiser, "Name,Roll\nUma Thapa,0040071\n")
    assert imported(organiser, "Name,Roll\nUma Thapa,51234\n")[0]["new"]
    assert imported(organiser, "Name,Roll\nUma Thapa,40071\n", rows='{"2": "new"}')[0]["new"]
    taken = send_list(organiser, "Name,Roll\nVik Sen,51234\n", rows='{"2": "new"}')
    assert taken.status_code == 400


def test_the_page_imports_only_what_it_has_shown(organiser):
    def press(page, /, **fields):
        hidden = re.findall(r'type="hidden" name="([\w-]+)" value="([^"]*)"', page.text)
        return organiser.browser.post(PAGE, {k: html.unescape(v) for k, v in hidden} | fields)

    first = [f"Person {n},{n:05}" for n in range(100, 160)]
    imported(organiser, "\n".join(["Name,Roll", *first]))
    text = "\n".join(["Name,Roll,Club", *first, "Bo Li,900,Himal", "Cy Ng,901,Himal"])
    file, before = SimpleUploadedFile("a.csv", text.replace(",00", ",").encode()), everyone()
    page = press(organiser.browser.post(PAGE, {"file": file}))
    assert "60 rows need your answer" in page.text
    page = press(page, all=re.search(r'name="all" value="([^"]*)"', page.text)[1])
    page = press(press(page, page=2), **{"column-3": "group", "row-63": "skip"})
    assert ("press Import again" in page.text, everyone()) == (True, before)
    assert press(page).status_code == 302
    assert User.objects.count() == len(before[0]) + 1
    assert User.objects.get(roll_number="900").team.name == "Himal"


def test_a_list_makes_accounts_teams_and_links_that_work_once(organiser):
    jose, zoe, renee = imported(organiser, LIST)
    assert [jose["roll_number"], jose["team"], zoe["team"]] == ["007", "Himal", "Himal"]
    assert re.fullmatch(r"player\d{5}", renee["team"])
    captains = User.objects.filter(is_captain=True, is_staff=False)
    assert {user.username for user in captains} == {jose["username"], renee["username"]}
    assert signed_in_as(use_link(zoe["link"])) == zoe["username"]
    assert use_link(zoe["link"]) is None


def test_a_preview_and_a_refusal_save_nothing(organiser):
    before = everyone()
    previewed = imported(organiser, LIST, preview=True)
    crowd = LIST + "".join(f"P{n},{n},,himal\n" for n in range(3))
    assert "would have 5 members" in send_list(organiser, crowd).json()["detail"]
    assert everyone() == before
    assert {row["link"] for row in previewed} == {None}
    assert [r["username"] for r in previewed] == [r["username"] for r in imported(organiser, LIST)]


def test_the_same_list_again_undoes_nothing(organiser):
    jose, zoe, renee = imported(organiser, LIST)
    use_link(jose["link"])
    organiser.patch(f"users/{renee['id']}/", {"roll_number": "090"})
    organiser.post(f"users/{zoe['id']}/team/", {"team": "Terai"})
    before = everyone()
    assert [bool(row["link"]) for row in imported(organiser, LIST)] == [False, True, True]
    assert everyone() == before
    assert User.objects.get(pk=jose["id"]).check_password(PASSWORD)
    assert use_link(zoe["link"])


def test_a_changed_line_corrects_its_person_and_a_latecomer_finds_a_renamed_group(organiser):
    first = imported(organiser, LIST)
    Team.objects.filter(name="Himal").update(name="Peaks", key="peaks")
    rows = imported(organiser, LIST.replace("Côté,009,,", "Cote,009,,Himal") + "Bo,010,,HIMAL\n")
    assert [row["id"] for row in rows[:3]] == [row["id"] for row in first]
    assert {row["team"] for row in rows} == {"Peaks"}
    assert User.objects.get(roll_number="009").real_name == "Renée Cote"
    assert not Team.objects.filter(members=None, is_house=False).exists()
    organiser.api.delete(f"/api/v1/users/{rows[3]['id']}/")
    assert "not on this list" in imported(organiser, "Name,Team\nCy,Himal\n")[0]["notes"][0]


def test_a_line_gives_no_way_into_an_account_that_is_in_use(organiser, asha):
    User.objects.create_user("colleague", is_staff=True)
    text = "Username,Email,Group\nCOLLEAGUE,a@evil.example,X\nAsha,b@evil.example,\n"
    assert [row["link"] for row in imported(organiser, text)] == [None, None]
    assert set(User.objects.values_list("email", flat=True)) == {""}
    assert not Team.objects.filter(name="X").exists()


def test_taking_a_classmates_roll_number_or_a_groups_name_gains_nothing(organiser, asha):
    asha.post("teams/mine/rename/", {"name": "Himal"})
    User.objects.filter(username="asha").update(roll_number="007", real_name="Asha")
    assert "Line 2: 007 belongs to asha" in send_list(organiser, LIST).text
    organiser.patch(f"users/{asha.user.pk}/", {"roll_number": "001"})
    assert imported(organiser, LIST)[0]["team"] == "Himal (2)"


def test_people_who_are_here_already_join_their_group_with_their_bots(
    organiser, asha, bikram, in_process
):
    bot = asha.active_bot("everest", b"# simple")
    imported(organiser, "Username,Group\nasha,Himal\nbikram,Himal\n")
    bot.refresh_from_db()
    assert sorted(bot.team.members.values_list("username", "is_captain")) == [
        ("asha", True),
        ("bikram", False),
    ]


@pytest.mark.parametrize(
    ("days", "later", "works"), [(30, 29, True), (30, 31, False), (1, 2, False)]
)
def test_a_link_lasts_as_long_as_the_organiser_says(organiser, monkeypatch, days, later, works):
    link = imported(organiser, LIST, days=days)[0]["link"]
    then = datetime.now() + timedelta(days=later)
    monkeypatch.setattr(default_token_generator, "_now", lambda: then)
    assert bool(use_link(link)) == works


def test_the_page_previews_and_then_gives_a_sheet_whose_text_stays_text(organiser):
    page, file = PAGE, SimpleUploadedFile("a.csv", b"Name,Roll\n=1+1,007\n")
    preview = organiser.browser.post(page, {"file": file}).context
    assert not User.objects.filter(roll_number="007").exists()
    organiser.browser.post(page, {"previewed": preview["previewed"], "days": 5})
    (row,) = csv.DictReader(io.StringIO(organiser.page(f"{page}links.csv").lstrip("\ufeff")))
    assert (row["real_name"], row["roll_number"]) == ("'=1+1", "007")
    assert signed_in_as(use_link(row["link"])) == row["username"]


def test_a_large_class_takes_few_queries(organiser, django_assert_max_num_queries):
    for group in ("", "G{}"):
        lines = [f"P {n},{n:04},{group.format(n // 4)}" for n in range(400)]
        with django_assert_max_num_queries(90):
            assert len(imported(organiser, "\n".join(["Name,Roll,Group", *lines]))) == 400
