import csv
import io
import zipfile

from callbreak_platform.accounts.models import User
from tests.platform.factories import streamed

NAMES = ["हुकुम", "=SUM(A1:A9)", "-1+2", "@home", '+"a", b']


def cells(response):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_names_stay_text_and_negative_scores_stay_numbers(league, visitor):
    league.open(rounds=1)
    for name in NAMES:
        league.enter(name, "cheat")
    league.do("start").play()
    rows = cells(visitor.browser.get(f"/{league.path}standings.csv"))
    assert {row["bot"] for row in rows} == {NAMES[0], *(f"'{name}" for name in NAMES[1:])}
    scores = [float(row["score"]) for row in rows]
    assert scores == [row["score"] for row in league.rows("standings")]
    assert min(scores) < 0


def test_the_grade_sheet_has_every_member_and_those_who_did_not_enter(league, asha, bikram):
    league.open(2, rounds=1)
    asha.post("teams/join/", {"invitation": league.authors[0].user.team.invitation})
    bikram.user.real_name, bikram.user.roll_number = "=बिक्रम", "078BCT014"
    bikram.user.save()
    league.do("start").play()
    # Joining a team after the start earns nothing of its result.
    bikram.post("teams/join/", {"invitation": league.authors[1].user.team.invitation})
    rows = {row["username"]: row for row in cells(league.organiser.get(f"{league.path}grades/"))}
    assert set(rows) == {"author0", "author1", "asha", "bikram"}
    assert rows["asha"] == rows["author0"] | {"username": "asha"}
    assert (rows["asha"]["bot"], rows["asha"]["matches"]) == ("bot 0", "4")
    assert [rows["bikram"][key] for key in ("real name", "roll number", "state", "rank")] == [
        "'=बिक्रम",
        "078BCT014",
        "did not enter",
        "",
    ]


def test_the_sources_are_the_frozen_ones_under_safe_names(league):
    league.open(1)
    league.enter("../../escape", "greedy")
    User.objects.filter(username="author1").update(real_name="../बिक्रम Rai", roll_number="07/14")
    league.do("start")
    league.authors[0].upload_version(league.bots[0], b"# later")
    archive = zipfile.ZipFile(io.BytesIO(streamed(league.organiser.get(f"{league.path}sources/"))))
    assert {name: archive.read(name) for name in archive.namelist()} == {
        f"{league.bots[0].pk}-bot-0-v1/bot.py": b"# steady",
        f"बिक्रम-Rai-07-14_{league.bots[1].pk}-escape-v1/bot.py": b"# greedy",
    }
