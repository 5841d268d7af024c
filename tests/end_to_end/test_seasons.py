import pytest

from tests.browser import PLAIN_HOST, assert_accessible
from tests.live_site import wait_for

pytestmark = pytest.mark.slow


def test_each_format_runs_through_real_workers_and_its_download_holds(quiet_site, tmp_path):
    site = quiet_site.start("--workers", "2")
    organiser = site.add_user("organiser", "--staff")
    organiser.tell("ladders/", {"rules": {"rounds": 1}})
    bots = [organiser.upload(f"bot {number}") for number in range(5)]
    settings = {"rules": {"rounds": 1}, "rounds": 2, "sets_per_table": 1, "entries_per_team": 5}
    for name, count in (("round_robin", 3), ("swiss", 5), ("knockout", 5)):
        season = organiser.tell("seasons/", {"name": name, "format": name, **settings})
        path = f"seasons/{season['id']}/"
        for bot in bots[:count]:
            organiser.tell(f"{path}entries/", {"bot": bot["id"]})
        organiser.tell(f"{path}start/")
        wait_for(lambda path=path: organiser.json(path)["status"] == "finished")
        assert len(site.api().rows(f"{path}standings/")) == count
        (tmp_path / "season.jsonl").write_bytes(site.api().get(f"{path}download/").content)
        assert season["seed_hash"] in site.run("verify", tmp_path / "season.jsonl").stdout


@pytest.mark.browser
def test_an_organiser_goes_from_an_empty_site_to_a_champion(quiet_site, new_page):
    site = quiet_site.start("--host", "0.0.0.0")
    link = site.first_organiser_link()
    page = new_page(
        base_url=site.url.replace("127.0.0.1", PLAIN_HOST), timezone_id="Asia/Kathmandu"
    )
    page.set_default_timeout(120_000)
    page.goto(link)
    page.fill("[name=username]", "teacher")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", "spades are trump")
    page.get_by_role("button", name="Make the account").click()

    page.get_by_role("link", name="New season").click()
    page.fill("[name=season-name]", "Dashain cup")
    page.select_option("[name=season-format]", "knockout")
    page.fill("[name=season-sets_per_table]", "1")
    page.get_by_text("Points and rounds").click()
    page.fill("[name=season-private_rounds]", "1")
    page.fill("[name=season-deadline]", "2999-01-01T17:45")
    page.get_by_text("How long it will take").click()
    page.get_by_role("button", name="Work out its length").click()
    assert "1 round and 4 matches" in page.get_by_role("status").inner_text()
    page.get_by_role("button", name="Open the season").click()
    assert "1 Jan 2999, 17:45" in page.inner_text("main")

    for name in ("asha", "bikram"):
        site.add_user(name).upload(f"{name}'s bot")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Enter every team").click()
    page.get_by_role("button", name="Start", exact=True).click()
    page.get_by_role("button", name="Reveal round 1").click()
    assert "'s bot" in page.locator(".champion").inner_text()
    assert_accessible(page)
    with page.expect_download() as sheet:
        page.get_by_role("link", name="Grade sheet").click()
    assert "bikram's bot" in sheet.value.path().read_text("utf-8-sig")
