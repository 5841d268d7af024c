"""Follows docs/tutorial.md as written, from the front page on, against a real site."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, assert_fits_width
from tests.live_site import wait_for
from tests.uploads import CRASHING

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


class Author:
    """A shell in an empty folder, with uv but no callbreak."""

    def __init__(self, folder, token):
        self.folder, self.token = folder, token
        (folder / "bin").mkdir(parents=True)
        (folder / "bin" / "uv").symlink_to(Path(sys.executable).with_name("uv"))
        self.environment = {
            **{key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
            "PATH": f"{folder / 'bin'}:/usr/bin:/bin",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "UV_TOOL_DIR": str(folder / "tools"),
            "UV_TOOL_BIN_DIR": str(folder / "bin"),
            "UV_PYTHON": os.path.realpath(sys.executable),
        }
        # uv keeps the settings that it has in the real configuration folder.
        settings = Path(os.environ.get("XDG_CONFIG_HOME", Path.home() / ".config"), "uv")
        (folder / "config").mkdir()
        (folder / "config" / "uv").symlink_to(settings)

    def types(self, line, status=0):
        done = subprocess.run(
            line,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            input=f"{self.token}\n",
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout + done.stderr

    def edits(self, name, diff):
        lines, path = diff.splitlines(), self.folder / name
        old, new = ("".join(f"{x[1:]}\n" for x in lines if x[0] != sign) for sign in "+-")
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


def ranked(api):
    return {row["bot"]["name"]: row for row in api.rows("leaderboard/")}


@pytest.mark.slow
@pytest.mark.browser
def test_the_tutorial_leads_from_the_front_page_past_a_boss_on_a_phone(quiet_site, new_page):
    quiet_site.environment["CALLBREAK_CLIMB"] = "1"
    page = new_page(base_url=quiet_site.start().url, viewport={"width": 390, "height": 720})
    text, patience = " ".join(TUTORIAL.read_text().split()), {"timeout": 120_000}

    def press(label, role="button"):
        assert f"**{label}**" in text
        page.locator("main").get_by_role(role, name=label, exact=True).click()

    page.goto("/")
    press("Write a bot", "link")
    press("Run")
    page.get_by_role("dialog").get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill("asha")
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", "spades are trump")
    page.locator("main").get_by_role("button", name="Sign up").click()
    expect(page.locator("#ace")).to_contain_text("choose_call", **patience)
    press("Run")
    expect(page.locator("#run-result")).to_contain_text("Your bot came", **patience)
    press("Submit")
    page.get_by_label("Name of the new bot").fill("everest")
    press("Submit this draft")
    assert '"everest has beaten house:random!"' in text
    # On a quick machine, it may be past the next boss already.
    expect(page.locator(".victory")).to_contain_text("everest has beaten house:", **patience)
    assert_fits_width(page)
    assert_accessible(page)
    press("Lesson")
    expect(page.locator("#lesson")).to_contain_text(
        re.compile("next boss is house:(greedy|simple)")
    )


@pytest.mark.slow
def test_the_tutorial_leads_from_nothing_to_the_leaderboard(quiet_site, tmp_path):
    site = quiet_site.start()
    api, organiser = site.add_user("asha"), site.add_user("organiser", "--staff")
    author = Author(tmp_path / "author", api.headers["Authorization"].split()[1])
    text = TUTORIAL.read_text().replace("https://arena.example.org", site.url)
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", text)
    (_, diff), *blocks = blocks
    assert blocks[0][1].strip() in httpx.get(site.url, trust_env=False).text

    said = {}
    for kind, block in blocks:
        if "callbreak compare" in block:
            author.edits("mybot/bot.py", diff)
        if kind == "text":
            assert block in list(said.values())[-1]
        else:
            said |= {line: author.types(line) for line in block.splitlines()}
        if "callbreak submit mybot" in block:
            organiser.play_ladder(100)
            wait_for(lambda: "mybot" in ranked(api))
            organiser.play_ladder(0)
            wait_for(lambda: "mybot" in httpx.get(f"{site.url}/leaderboard/", trust_env=False).text)

    assert re.search(
        r"\d+ of \d+ answers differ",
        said["callbreak rerun mybot.jsonl before --game 1 --seat mybot"],
    )
    assert re.search(r"2 .* passed, held\n +1 .* active", said["callbreak versions mybot"])
    queued = api.json(
        said["callbreak challenge mybot --version 2"].strip().removeprefix(site.url)[1:]
    )
    assert (queued["kind"], queued["rated"]) == ("challenge", False)
    _goes_on_from_there(author, site, api)


def _goes_on_from_there(author, site, api):
    bot = ranked(api)["mybot"]["bot"]["id"]
    first_set = json.loads((author.folder / "mybot.jsonl").read_text().splitlines()[0])["set"]
    match = api.rows("matches/", set=first_set)[0]["id"]
    author.types("cp -r mybot renamed")
    for named in (match, f"{site.url}/matches/{match}/#round=2"):
        assert "answers are the same" in author.types(f"callbreak rerun '{named}' renamed")

    (author.folder / "mybot" / "bot.py").write_bytes(CRASHING)
    verdict = author.types("callbreak submit mybot --name MyBot", status=1)
    assert "Version 4 of mybot was rejected" in verdict
    assert "ZeroDivisionError" in verdict
    assert f"{site.url}/bots/{bot}/" in verdict
    assert "another team's" in author.types("callbreak submit before --name house:steady", status=2)
    assert "has not passed" in author.types("callbreak activate mybot 4", status=2)
    assert api.json(f"bots/{bot}/")["active_version"] == 3
    assert "submit" in author.types("callbreak --help")
