"""A gradebook's export comes back with one column filled in, and no other change."""

import csv
import io
import random
from base64 import b64decode

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl.styles import Font
from openpyxl.worksheet.cell_range import CellRange

from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists.sheets import Sheet
from callbreak_platform.gradebooks.text_files import write_text
from callbreak_platform.seasons.models import Season
from tests.platform.forms import _Forms
from tests.platform.seasons.test_grades import call

HEAD = "Name,Roll number,Mark\n"


@pytest.fixture
def course(league, asha):
    """Zoë has 62.5 marks and Hari has 0. Asha did not enter."""
    league.open(
        2, ("steady", "random"), format="gauntlet", baselines=["house:random"], sets_per_table=4
    )
    Season.objects.update(master_seed="fixed")
    call(league.authors[0], "Zoë Rai", "0070011")
    call(league.authors[1], "Hari Lama", "0070012")
    call(asha, "Asha Giri", "0070013")
    assert "once the season has finished" in send(league, HEAD + "A B,1,").text
    return league.do("marks", marks={"house:random": 62.5}).do("start").play()


def send(league, data, **fields):
    file = SimpleUploadedFile("grades", data.encode() if isinstance(data, str) else data)
    fields = {"file": file, "figure": "marks", "column": "Mark"} | fields
    return league.organiser.api.post(f"/api/v1/{league.path}gradebook/", fields, format="multipart")


def filled(league, data, **fields):
    answer = send(league, data, **fields)
    assert answer.status_code == 200, answer.text
    return b64decode(answer.json()["file"])


def outcomes(league, body, head=HEAD, **fields):
    answer = send(league, head + body, **fields).json()
    return [(row["outcome"], row["mark"]) for row in answer["rows"]]


def test_every_other_byte_of_a_text_file_stays(course):
    for shape, marks, encoding in [
        (
            'Student,SIS User ID,Mark\r\n  Points Possible,,100.00\r\n"Rai, Zoë",0070011,{}\r\n',
            "62.5",
            "utf-8",
        ),
        (
            '\ufeffTitle\n\n"Name";"Roll no";"Mark";"Note"\n"Zoë Rai";"0070011";"{}";"a\r\nb"',
            "62,5",
            "utf-8",
        ),
        ("\ufeffName\tRoll no\tMark\tLab\rZoë Rai\t0070011\t{}\t7,5\r", "62,5", "utf-16-be"),
        ("Name;Roll no;Mark;Lab\nZoë Rai;0070011;{};7.5\n", "62.5", "cp1252"),
        ('Name,Roll no,Mark,Lab\nZoë Rai,0070011,{},"7,5"\n', '"62,5"', "utf-8"),
    ]:
        given = {"encoding": encoding} if encoding == "cp1252" else {}
        before, after = (shape.format(each).encode(encoding) for each in ("", marks))
        assert filled(course, before, **given) == after
        assert filled(course, after, **given) == after
    listed = 'Name,Roll no,Groups\nZoë Rai,0070011,"Lab A, Team 1"{}\nAsha Giri,0070013{}\n'
    after = listed.format(",62.5", ",,").replace("Groups", 'Groups,"Bot, 1"')
    assert filled(course, listed.format("", ""), column="", new_column="Bot, 1") == after.encode()


def test_a_cell_is_found_where_the_csv_module_finds_it():
    rng, sheet = random.Random(1), Sheet([], ",", "utf-8")

    def rows(text):
        return list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))

    cells = ["", "a", ' "a,b"', '"a""\r\n,b"', 'a"b', '"a"b"', '""', " "]
    for _ in range(300):
        text = "x\n" + ",".join(rng.choices(cells, k=rng.randint(2, 4))) + rng.choice(["", "\ry"])
        column, wanted = rng.randint(1, 5), rows(text)
        wanted[1] += [""] * (column - len(wanted[1]))
        wanted[1][column - 1] = "1,5"
        assert rows(write_text(text.encode(), sheet, column, {2: "1,5"}).decode()) == wanted


def test_no_mark_is_lost_or_given_on_a_guess(course):
    zoe, rows = course.authors[0].user.pk, "Zoë Rai,0070011,EX\nHari Lama,0070012,-\n"
    assert "another mark: 2" in send(course, HEAD + rows).text
    assert filled(course, HEAD + rows, existing="keep").decode() == HEAD + rows.replace("-", "0")
    assert outcomes(course, rows, existing="replace") == [("replaced", 62.5), ("filled", 0)]

    answer = send(course, HEAD + "Zoë Rai,70011,\nAsha Giri,0070013,\nNo Body,0090000,\n").json()
    assert [row["outcome"] for row in answer["rows"]] == ["filled", "no_result", "unmatched"]
    assert [(each["real_name"], each["mark"]) for each in answer["missing"]] == [("Hari Lama", 0)]
    assert outcomes(course, "Asha Giri,0070013,", no_result=5) == [("filled", 5)]

    nobody = [("unmatched", None)]
    assert outcomes(course, "Hari Lama,0070011,") == nobody
    assert outcomes(course, "Sam Other,70011,") == nobody
    for answer in ("{}", '{"2": "import"}'):
        assert outcomes(course, "Sam Other,author0,", "Name,Username,Mark\n", rows=answer) == nobody
    assert outcomes(course, "Zoe Gurung,0070011,", rows=f'{{"2": "{zoe}"}}') == [("filled", 62.5)]
    User.objects.filter(pk=zoe).update(listed_as="a list")
    namesakes = "Zoë Rai,a@uni.example,\nZoë Rai,b@uni.example,"
    assert outcomes(course, namesakes, "Name,Email,Mark\n") == nobody * 2

    course.do(f"entries/{course.entry_of(course.bots[1])}/disqualify", reason="Copied")
    course.organiser.api.delete(f"/api/v1/users/{zoe}/")
    assert outcomes(course, rows.replace("EX", "")) == [("filled", 62.5), ("no_result", None)]
    for fields, named in [
        ({"column": "Roll number"}, "says who a student is"),
        ({"column": "Lab"}, "no single column"),
        ({"column": ""}, "Choose a column"),
        ({"column": "", "new_column": "=1+1"}, "cannot begin"),
        ({"figure": "luck"}, "It has: marks, mean margin"),
        ({"no_result": "nan"}, "no_result"),
    ]:
        refused = send(course, HEAD + rows, **fields)
        assert (refused.status_code, named in refused.text) == (400, True)


def test_a_workbook_keeps_its_other_cells_and_the_page_gives_what_it_showed(course):
    book = openpyxl.Workbook()
    book.create_sheet("Other")["A1"] = "stays"
    for row in [
        [],
        [None, "Name", "Roll no", "Mark", "Twice"],
        [None, "Zoë Rai", 70011, None, "=D3*2"],
    ]:
        book.active.append(row)
    book.active["D3"].font = Font(bold=True)
    book.save(data := io.BytesIO())
    back = openpyxl.load_workbook(io.BytesIO(filled(course, data.getvalue())))
    assert [cell.value for cell in back.active[3]] == [None, "Zoë Rai", 70011, 62.5, "=D3*2"]
    assert (back.active["D3"].font.bold, back["Other"]["A1"].value) == (True, "stays")
    assert "not their results" in send(course, data.getvalue()).json()["notes"][0]
    assert "E3 has a formula" in send(course, data.getvalue(), column="Twice").text

    book.active.merged_cells.ranges = {CellRange("H9:XFD99")}
    book.save(data := io.BytesIO())
    assert "too large to fill in" in send(course, data.getvalue()).text

    path, browser = f"/{course.path}gradebook/", course.organiser.browser

    def press(page, **changes):
        (forms := _Forms(path)).feed(page.text)
        return browser.post(path, forms.found[path] | changes)

    text = HEAD + "Zoë Rai,0070011,50\n"
    page = browser.post(path, {"file": SimpleUploadedFile("ai.csv", text.encode())})
    page = press(page, column=3)
    for changes in ({"existing": "replace"}, {}):
        shown = page.text.partition('name="download" value="')[2][:64]
        page = press(page, download=shown, **changes)
        assert ("nothing was downloaded" in page.text) == bool(changes)
    assert page.text == text.replace("50", "62.5")
    assert "ai-filled.csv" in page["Content-Disposition"]
