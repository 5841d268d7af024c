"""What the first guess makes of a file. The shapes are gradebooks', and the people are made up."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from callbreak_arena.errors import InputError
from callbreak_platform.class_lists.lines import read_class_list
from callbreak_platform.class_lists.privacy import gives_away, username_gives_away
from callbreak_platform.class_lists.sheets import MAX_BYTES, read_sheet
from tests.platform.people.steps import LIST

PEOPLE = [
    ("José Muñoz", "007", "jose@school.example", "Himal"),
    ("Zoë Müller", "008", "zoe@school.example", "Himal"),
    ("Renée Côté", "009", "", ""),
]
ROWS = [line.split(",") for line in LIST.splitlines()]


def read(content, encoding="", **choices):
    data = content if isinstance(content, bytes) else content.encode()
    return read_class_list(read_sheet(data, encoding), **choices)


def people(content, **choices):
    found = read(content, **choices)
    assert not any(column.doubt for column in found.columns)
    assert not any(line.problem or line.question for line in found.lines)
    return [(e.real_name, e.roll_number, e.email, e.group) for e in found.lines if not e.skipped]


def xlsx(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(rows, repeat=1):
    def row(cells):
        cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}">'
        each = (f"{cell.format(repeat)}<text:p>{x}</text:p></table:table-cell>" for x in cells)
        opening = f'<table:table-row table:number-rows-repeated="{repeat}">'
        return f"{opening}{''.join(each)}</table:table-row>"

    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Class">{"".join(map(row, rows))}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return saved.getvalue()


def behind_a_hidden_sheet(sheet):
    hidden = sheet.parent.create_sheet("Old", 0)
    hidden.append(["Name"])
    hidden.sheet_state = "hidden"
    sheet.merge_cells("D2:D3")


AS_SAVED = {
    "Excel's UTF-8": LIST.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": LIST.replace(",", "\t").encode("utf-16"),
    "old Mac lines": LIST.replace("\n", "\r"),
    "a title": 'sep=;\n"Class list; autumn"\nGroup;B\n;;;\n' + LIST.replace(",", ";"),
    "blank rows and sums": LIST.replace("\n", "\n,,,\n\n") + "Total,3,,\nAverage\n-----\n# By me\n",
    "other headings": LIST.replace("Name,Roll No,E-mail", " FULL NAME ,roll_no.,Email"),
    "more headings": LIST.replace(",".join(ROWS[0]), "Name of Student,Matric No,Contact,Group No"),
    "kept as text": LIST.replace("007", '="007"').replace("008", "'008").replace("009", "#009"),
    "no group": LIST.replace("009,,", "009,-,N/A"),
    "a line break": LIST.replace("Group", "Group,Home").replace("009,,", '009,,,"Ward 4,\nPatan"'),
    "xlsx": xlsx(ROWS, behind_a_hidden_sheet),
    "xls": Path(__file__).with_name("class.xls").read_bytes(),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_every_way_to_save_a_list_gives_the_same_people(form):
    assert people(AS_SAVED[form]) == PEOPLE


EXPORTS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (81),Final Score\n,,,,,Muted,\n"
        '    Points Possible,,,,,20.00,(read only)\n"Rai, Asha",71,00912,arai,B,,\n'
        f'"Bose, Tim",72,00913,tb@x.example,B,,\n"Student, Test",79,,{"ab12" * 10},B,,\n',
        [("Rai, Asha", "00912", "", ""), ("Bose, Tim", "00913", "tb@x.example", "")],
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Essay\nDate,,,3-May-2030\nPoints,,,20\n"
        "Date,Anil,anil@x.example,\n",
        [("Anil Date", "", "anil@x.example", "")],
    ),
    "GitHub Classroom": (
        "identifier,github_username,github_id,name\na@x.example,ar,700001,Asha Rai\n"
        "t@x.example,,,\n",
        [("Asha Rai", "", "a@x.example", ""), ("", "", "t@x.example", "")],
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#A00912,#arai,Rai,Asha,,#\n",
        [("Asha Rai", "A00912", "", "")],
    ),
    "German": ("Name;Vorname;Matrikelnummer\nKuhn;Jörg;0912\n", [("Jörg Kuhn", "0912", "", "")]),
    "Nepali": ("First name,Surname,ID number\nआशा,थापा,01\n", [("आशा थापा", "01", "", "")]),
    "a number sign": ("Student #,First name,Last name\n12,Bo,Li\n", [("Bo Li", "12", "", "")]),
    "odd people": (
        "Group,Name,Roll\nTotal Recall,Total Singh,11\n#winning,Max,12\n"
        "Average,Bo Li,13\nAverage,,\n",
        [
            ("Total Singh", "11", "", "Total Recall"),
            ("Max", "12", "", "#winning"),
            ("Bo Li", "13", "", "Average"),
        ],
    ),
    "only addresses": ("a@x.example\n", [("", "", "a@x.example", "")]),
    "numbers in a workbook": (xlsx([[], ["", "Roll"], ["", 40071]]), [("", "40071", "", "")]),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_the_first_guess_is_right_for_a_gradebook(export):
    content, expected = EXPORTS[export]
    assert people(content) == expected


def test_every_row_but_the_headings_is_a_person_or_has_a_reason_and_can_be_brought_in():
    content = "Autumn\nName,Roll\nAsha Rai,0912\nTotal,1\n"
    assert [(e.number, bool(e.skipped)) for e in read(content).lines] == [
        (1, True),
        (3, False),
        (4, True),
    ]
    assert people(content, answers={"3": "skip", "4": "import"}) == [("Total", "1", "", "")]
    assert "only a name" in read(f"{LIST}Signed by the dean\n").lines[-1].question


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        ('Name,Groups\nBo,"Lab A, Team 1"\n', {"groups": "group:Team"}, ("Bo", "", "", "Team 1")),
        ('Name,Groups\nBo,"Himal, Lab A"\n', {"2": "group:!Lab"}, ("Bo", "", "", "Himal")),
        ("Name,Group,Team\nBo,A,X\nCy,A,Y\n", {"Team": "group"}, ("Bo", "", "", "X")),
        ("Name,Kennung\nBo,077BCT045\n", {"Kennung": "roll_number"}, ("Bo", "077BCT045", "", "")),
        ("Login\nbo.li\n", {"Login": "real_name"}, ("bo.li", "", "", "")),
        ("Wer,Roll\nBo Li,1\n", {"Wer": "real_name"}, ("Bo Li", "1", "", "")),
    ],
)
def test_a_column_in_doubt_is_asked_about_until_its_use_is_given(content, columns, expected):
    assert sum(bool(column.doubt) for column in read(content).columns) == 1
    assert people(content, columns=columns)[0] == expected


def test_a_line_that_cannot_be_used_has_its_cause():
    for line, words in {
        "Anna,007,,": "roll number 007 is on line 2 too",
        "Jose Munoz,7,,": "is on line 2 too, and nothing tells",
        "Anna,010,not an address,": '"not an address" is not',
        "Rai, Anna,010,,Himal": "more cells",
        "Anna,1.23E+11,,": "has shortened",
    }.items():
        assert words in read(f"{LIST}{line}\n").lines[-1].problem
    assert '"no spaces" cannot be used' in read("Username\nno spaces\n").lines[0].problem


def test_text_in_a_code_page_is_refused_until_the_page_is_named():
    data = "Name\nŁukasz\n".encode("cp1250")
    with pytest.raises(InputError, match=r"not UTF-8 text.*workbook.*encoding"):
        read(data)
    assert read(data, "cp1250").lines[0].real_name == "Łukasz"


def test_a_file_that_cannot_be_used_is_refused_with_its_cause():
    with zipfile.ZipFile(bomb := io.BytesIO(xlsx(ROWS)), "a", zipfile.ZIP_DEFLATED, True, 1) as zip:
        zip.writestr("xl/media/image1.png", bytes(51_000_000))
    for content, words in [
        (f'{LIST}"Anna,010,,\nBo,011,,\n', "Line 5 cannot be read"),
        (f'{LIST}"Anna,010,,', "Line 5 cannot be read"),
        ("Name\n", "nobody in it"),
        ("", "nobody in it"),
        ("Roll\n" + "\n".join(map(str, range(5001))), "5,000 people"),
        ("Name" + ",x" * 500, "500 columns"),
        ("x" * (MAX_BYTES + 1), "1.5 MB"),
        ("PK\3\4", "damaged"),
        (bomb.getvalue(), "too large"),
        (xlsx(ROWS, lambda sheet: sheet.cell(1_048_576, 16_384, "x")), "stray cell"),
        (xlsx(ROWS, lambda sheet: sheet.cell(1_048_576, 90, "x")), "too large"),
        (ods([["x"]], repeat=1500), "too large"),
    ]:
        with pytest.raises(InputError, match=re.escape(words)):
            read(content)


def test_a_public_name_may_hold_a_first_name_but_not_say_who_it_is():
    who = ("Asha de Raï", "0040071")
    for name in ("asha@x.example", "asha.rai", "ASHARAI7", "arai", "s40071", "077bct045", "12"):
        assert username_gives_away(name, *who), name
    for name in ("asha", "everest88", "player40071"):
        assert not username_gives_away(name, *who), name
    for name in ("Rai & Bose", "40071_40072", "Team asha@x.example"):
        assert gives_away(name, *who), name
    for name in ("Brainiacs", "Group 71", "Class of 2030", "12"):
        assert not gives_away(name, *who), name


def test_a_login_that_is_a_name_stays_private_where_the_list_has_no_such_name():
    for line, public in {
        "mina.karki,,0912,": "",
        "Mina_Karki2,,,m7@x.example": "",
        "mkarki,,,mina.karki@x.example": "",
        "mina.karki,मीना कार्की,,": "",
        "joerg.mueller,Jörg Müller,,": "",
        "mina,,,mina.karki@x.example": "mina",
        "dark_knight,Mina Karki,,": "dark_knight",
    }.items():
        (found,) = read(f"Login,Name,Roll,Email\n{line}\n").lines
        assert found.public_username == public, line
    assert read("Login\nmina.karki\n", columns={"1": "username"}).lines[0].public_username
