import csv
import io
import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.class_list import read_class_list
from callbreak_platform.accounts.encodings import readings
from callbreak_platform.accounts.models import Team, User
from tests.platform.forms import signed_in_as
from tests.platform.people.steps import PASSWORD, imported, send_list, use_link

LIST = """Name,Roll No,E-mail,Group
José Muñoz,007,jose@school.example,Himal
Zoë Müller,008,zoe@school.example,Himal
Renée Côté,009,,
"""
PEOPLE = [
    ("José Muñoz", "007", "jose@school.example", "Himal"),
    ("Zoë Müller", "008", "zoe@school.example", "Himal"),
    ("Renée Côté", "009", "", ""),
]
AS_SAVED = {
    "Excel's UTF-8": LIST.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": LIST.replace(",", "\t").encode("utf-16"),
    "a code page": LIST.replace(",", ";").encode("cp1252"),
    "old Mac lines": LIST.replace("\n", "\r").encode(),
    "a title": ('sep=;\n"Class list; autumn"\nGroup;B\n;;;\n' + LIST.replace(",", ";")).encode(),
    "blank rows and a total": (LIST.replace("\n", "\n,,,\n\n") + "Total,3,,\n").encode(),
    "other headings": LIST.replace("Name,Roll No,E-mail", " FULL NAME ,roll_no.,Email").encode(),
    "kept as text": LIST.replace("007", '="007"').replace("008", "'008").encode(),
}


def everyone():
    return list(User.objects.order_by("pk").values()), list(Team.objects.order_by("pk").values())


def test_every_way_to_save_a_list_gives_the_same_people():
    for form, data in AS_SAVED.items():
        lines = read_class_list(data)
        assert [(e.real_name, e.roll_number, e.email, e.group) for e in lines] == PEOPLE, form


def test_names_in_two_columns_and_in_other_alphabets_are_read():
    moodle = "First name,Surname,ID number\nआशा,थापा,01\n"
    assert read_class_list(moodle.encode())[0].real_name == "आशा थापा"
    name = "Noë Vôgé-Fuçtérô"  # Its bytes are good Japanese too.
    assert read_class_list(f"Name\n{name}\n".encode())[0].real_name == name
    assert read_class_list("Name\nŁukasz\n".encode("cp1250"), "cp1250")[0].real_name == "Łukasz"


@pytest.mark.parametrize(
    ("name", "page"),
    [("Łukasz", "cp1250"), ("Şahin", "cp1254"), ("Eglė", "cp1257"), ("Peña", "cp1252")],
)
def test_the_preview_offers_the_right_spelling_of_a_file_in_a_code_page(organiser, name, page):
    address, data = "/organise/people/import/", f"Name;Roll\r\n{name};1\r\n".encode(page)
    first = organiser.browser.post(address, {"file": SimpleUploadedFile("a.csv", data)})
    chosen = re.search(rf'<option value="(\w+)"[^>]*>{name} ', first.text)[1]
    fields = {"previewed": first.context["previewed"], "encoding": chosen}
    again = organiser.browser.post(address, fields | {"again": ""}).text
    assert (f"<strong>{name}<" in again, f"selected>{name} " in again) == (True, True)
    assert not User.objects.filter(roll_number="1").exists()
    organiser.browser.post(address, fields)
    assert User.objects.get(roll_number="1").real_name == name


def test_only_a_file_in_a_code_page_is_in_doubt(organiser):
    for data in (LIST.encode(), LIST.encode("utf-16"), b"Name\nAnna\n"):
        assert readings(data) == []
    offered = send_list(organiser, LIST.encode("cp1252"), preview=True).json()["readings"]
    assert [each["encoding"] for each in offered if each["is_used"]] == ["cp1252"]


def test_a_list_that_cannot_be_used_is_refused_with_its_cause():
    for content, words in {
        f"Title\n\n{LIST}Anna,007,,\n": "Line 7: the roll number 007 is on line 4 too",
        f"{LIST}Anna,010,not an address,\n": 'Line 5: "not an address" is not',
        f"{LIST}Rai, Anna,010,,Himal\n": "Line 5: it has more cells",
        f'{LIST}"Anna,010,,\nBo,011,,\n': "Line 5 cannot be read",
        f"{LIST}Anna,1.23E+11,,\n": "Line 5: the spreadsheet has shortened",
        "Username\nno spaces\n": 'Line 2: "no spaces" cannot be used',
        "Anna,010\n": "No header",
        "Name\n": "nobody under its header",
        "PK\3\4": "workbook",
        "Roll\n" + "\n".join(map(str, range(5001))): "5,000 people",
        "x" * (2**20 + 1): "1 MB",
    }.items():
        with pytest.raises(InputError, match=re.escape(words)):
            read_class_list(content.encode())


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


def test_a_line_gives_no_way_into_an_account_that_is_in_use(organiser, asha):
    User.objects.create_user("colleague", is_staff=True)
    text = "Username,Email,Group\nCOLLEAGUE,a@evil.example,X\nAsha,b@evil.example,\n"
    assert [row["link"] for row in imported(organiser, text)] == [None, None]
    assert set(User.objects.values_list("email", flat=True)) == {""}
    assert not Team.objects.filter(name="X").exists()


def test_taking_a_classmates_roll_number_or_a_groups_name_gains_nothing(organiser, asha):
    asha.post("teams/mine/rename/", {"name": "Himal"})
    User.objects.filter(username="asha").update(roll_number="007", real_name="Asha")
    assert "Line 2: the roll number 007 belongs to asha" in send_list(organiser, LIST).text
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
    page, file = "/organise/people/import/", SimpleUploadedFile("a.csv", b"Name,Roll\n=1+1,007\n")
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
