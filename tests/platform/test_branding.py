import io
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags
from PIL import Image, PngImagePlugin

from callbreak_platform.branding.logos import clean_logo
from callbreak_platform.markup import as_html, as_words
from tests.platform.seasons.league import League

NASTY = "**bold** <script>x</script> [a](javascript:alert(1)) ![b](http://example.org/b.png)"
ATOM = "{http://www.w3.org/2005/Atom}"


def picture(size=(40, 20), kind="PNG", mode="RGB", **options):
    file = io.BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def send_logo(organiser, content, **fields):
    file = SimpleUploadedFile("logo.png", content)
    return organiser.api.patch("/api/v1/event/", {"logo": file, **fields}, format="multipart")


def test_markdown_makes_no_script_picture_style_or_second_title():
    html = as_html(f"\ufeff# Title\r\n\r\n{NASTY}\n\n|a|\n|-:|\n|b|")
    assert "<strong>bold</strong>" in html
    assert "<h2>Title</h2>" in html
    assert not [bad for bad in ("<script", 'href="java', "<img", "style=", "<h1") if bad in html]
    assert as_words("# One\n\n**two**s [three](/x)\nfour") == "One twos three four"


def test_the_name_and_text_are_shown_and_a_change_leaves_the_rest(organiser, visitor):
    organiser.patch("event/", {"name": "<Himal> Cup", "front_page": NASTY})
    assert send_logo(organiser, picture()).json()["name"] == "<Himal> Cup"
    home = visitor.page("/")
    assert "<h1>&lt;Himal&gt; Cup</h1>" in home
    assert "<strong>bold</strong> &lt;script" in home
    logo = organiser.patch("event/", {"terms": ""}).json()["logo"]
    assert logo in visitor.page("/seasons/")
    assert organiser.patch("event/", {"remove_logo": True}).json()["logo"] is None


def test_a_logo_is_drawn_anew_and_small(organiser, visitor):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", "<script>")
    address = send_logo(organiser, picture((1000, 500), pnginfo=notes) + b"<script>").json()["logo"]
    logo = visitor.browser.get(address)
    assert (logo["Content-Type"], Image.open(io.BytesIO(logo.content)).size) == (
        "image/png",
        (512, 256),
    )
    assert b"<script>" not in logo.content


def test_a_bad_logo_is_refused_with_its_cause_and_changes_nothing(organiser):
    for content, cause in [
        (b"<svg onload='x()'/>", "PNG, JPEG"),
        (picture(kind="TIFF"), "PNG, JPEG"),
        (picture((300, 300), "JPEG")[:700], "whole"),
        (picture() + bytes(2_000_000), "2 MB"),
        (picture((5000, 4000), mode="1"), "4096"),
    ]:
        assert cause in send_logo(organiser, content, name="Other").json()["detail"]
    assert organiser.get("event/").json()["name"] == "Call Break Arena"


def test_earlier_accounts_and_their_tokens_are_asked_for_the_terms(organiser, asha, visitor):
    organiser.patch("event/", {"terms": "Be kind.\nPlay fair."})
    assert asha.browser.get("/bots/mine/").url == "/terms/?next=%2Fbots%2Fmine%2F"
    assert asha.browser.post("/teams/mine/rename/", {"name": "New"}).url == "/terms/"
    refused = asha.upload("first")
    assert (refused.status_code, refused.json()["code"]) == (403, "terms_not_accepted")
    assert asha.browser.post("/api/v1/bots/").json()["code"] == "terms_not_accepted"
    assert asha.get("me/").status_code == 200
    for person, path in ((asha, "/account/delete/"), (visitor, "/"), (organiser, "/organise/")):
        person.page(path)

    version = asha.get("terms/").json()["version"]
    assert (
        asha.browser.post("/terms/?next=//example.org/", {"version": version}).url == "/bots/mine/"
    )
    assert asha.upload("first").status_code == 201
    organiser.patch("event/", {"terms": "Be kind.\r\nPlay fair.\r\n"})
    assert asha.get("terms/").json()["accepted"]

    organiser.patch("event/", {"terms": "Be very kind."})
    assert "changed" in asha.post("terms/", {"version": version}).json()["detail"]
    assert asha.upload("second").status_code == 403
    assert asha.post("terms/", {"version": asha.get("terms/").json()["version"]}).json()["accepted"]


def test_announcements_reach_the_front_page_and_a_feed_that_parses(organiser, visitor):
    made = organiser.post(
        "announcements/", {"title": "<b>Final\x0b", "text": f"{NASTY}\x01"}
    ).json()
    organiser.patch(f"announcements/{made['id']}/", {"title": "<b>Final at six"})
    for path in ("/", "/announcements/", f"/announcements/{made['id']}/"):
        assert "&lt;b&gt;Final at six" in visitor.page(path)
    (entry,) = ElementTree.fromstring(visitor.page("/announcements/feed.xml")).iter(f"{ATOM}entry")
    assert entry.find(f"{ATOM}title").text == "<b>Final at six"
    assert "<strong>bold</strong> &lt;script" in entry.find(f"{ATOM}summary").text
    organiser.api.delete(f"/api/v1/announcements/{made['id']}/")
    assert visitor.rows("announcements/") == []


@pytest.mark.usefixtures("in_process")
def test_only_a_seasons_description_can_change_after_its_start(organiser, visitor):
    league = League(organiser).open(2).do("start").play(sets=0)
    assert organiser.patch(league.path, {"description": NASTY}).status_code == 200
    assert "<strong>bold</strong> &lt;script" in visitor.page(f"/{league.path}")
    assert "Changed its description" in league.log
    assert organiser.patch(league.path, {"description": "", "rounds": 9}).status_code == 400


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("![The *hall*](/hall.png)", '<a href="/hall.png">The hall</a>'),
        ("![](/hall.png)", '<a href="/hall.png">/hall.png</a>'),
        ("[![Sponsor](/logo.png)](/home/)", '<a href="/home/">Sponsor</a>'),
    ],
)
def test_a_picture_becomes_one_link(text, html):
    assert as_html(text) == f"<p>{html}</p>\n"
    assert as_words(text) == strip_tags(html)


@pytest.mark.parametrize(
    ("mode", "kind", "colour", "options", "stored"),
    [
        ("I;16", "PNG", 0x4000, {}, (64, 64, 64, 255)),
        ("I;16", "PNG", 0x4000, {"transparency": 0x4000}, (64, 64, 64, 0)),
        ("I;16", "PNG", 0x4000, {"transparency": 0x4001}, (64, 64, 64, 255)),
        ("L", "PNG", 64, {"transparency": 64}, (64, 64, 64, 0)),
        ("LA", "PNG", (64, 128), {}, (64, 64, 64, 128)),
        ("1", "PNG", 0, {}, (0, 0, 0, 255)),
        ("RGB", "PNG", (1, 2, 3), {"transparency": (1, 2, 3)}, (1, 2, 3, 0)),
        ("P", "GIF", (200, 0, 0), {}, (200, 0, 0, 255)),
        ("CMYK", "JPEG", (0, 255, 255, 0), {"quality": 100}, (255, 0, 0, 255)),
    ],
)
def test_a_logo_keeps_its_colour_however_it_was_saved(mode, kind, colour, options, stored):
    file = io.BytesIO()
    Image.new(mode, (8, 8), colour).save(file, kind, **options)
    file.seek(0)
    assert Image.open(io.BytesIO(clean_logo(file))).getpixel((4, 4)) == stored


def test_the_front_page_leads_to_the_season_that_a_newcomer_can_enter(organiser, visitor):
    qualifier = League(organiser).open(name="Qualifier")
    League(organiser).open(name="Final", qualify_from={"season": qualifier.id, "top": 4})
    League(organiser).open(name="Masters", by_invitation=True)
    League(organiser).open(name="Next year", opens_at="2900-01-01T00:00Z")
    assert f'href="/{qualifier.path}">Enter a bot' in visitor.page("/")
    qualifier.do("cancel")
    assert "Enter a bot" not in visitor.page("/")
