import re
from pathlib import Path
from urllib.parse import urldefrag

import callbreak_platform
from callbreak_arena.rules import Rules, legal_cards
from callbreak_platform.pages.docs.api_reference import api_reference
from callbreak_platform.pages.docs.guides import FOLDER, guides, read_guide


def test_every_page_of_the_docs_is_served_and_its_links_lead_somewhere(visitor):
    paths = [f"/docs/{file.stem}/" for file in FOLDER.glob("*.md")]
    pages = {path: visitor.page(path) for path in paths}
    assert {"/docs/rules/", "/docs/tutorial/"} <= pages.keys()
    assert len(pages) <= 18
    for path, page in pages.items():
        assert not re.search(r"<[^>]* style=", page), path
        for link in set(re.findall(r'(?:href|src)="(/docs/[^"]+|#[^"]+)"', page)):
            target, anchor = urldefrag(link)
            if target.startswith("/docs/images/"):
                image = visitor.browser.get(target)
                assert b"".join(image.streaming_content), link
            else:
                assert f'id="{anchor or "main"}"' in pages.get(target or path, ""), (path, link)


def test_a_search_leads_to_the_section_that_has_all_its_words(visitor):
    def links(query):
        page = visitor.page(f"/docs/?q={query}")
        return re.findall(r'<h2><a href="([^"]+)"', page)

    assert links("GAUNTLET")[0] == "/docs/seasons/#the-gauntlet"
    assert "/docs/hosting/#postgresql" in links("pgbouncer+transaction")
    assert links("pgbouncer+spades") == []
    assert "<b>" not in visitor.page('/docs/?q="><b>')


def test_every_link_from_a_page_to_the_docs_leads_to_a_section():
    templates = Path(callbreak_platform.__file__).parent.rglob("*.html")
    text = "".join(file.read_text() for file in templates)
    for name, anchor in set(re.findall(r"'guide' '(\w+)' %}(?:#([\w-]+))?", text)):
        assert anchor in ["", *(each.anchor for each in guides()[name].sections)], (name, anchor)


def test_only_the_docs_are_served(visitor):
    for path in ("/docs/README/", "/docs/images/..", "/docs/images/..%2F..%2Fpyproject.toml"):
        assert visitor.browser.get(path).status_code in (400, 404), path


def test_the_rules_examples_are_pictured_with_the_cards_that_are_legal(visitor):
    examples = visitor.page("/docs/rules/").split('class="baize"')[1:]
    assert examples
    for example in examples:
        trick = re.findall(r'data-card="(..)" role', example)
        hand = dict(re.findall(r'data-card="(..)" data-legal="(\w+)"', example))
        raised = [card for card, legal in hand.items() if legal == "true"]
        assert raised == legal_cards(list(hand), trick, Rules())


def test_a_guide_keeps_to_the_policy_and_drops_links_that_the_site_cannot_follow():
    text = "# T\n## A `b`!\n## A b\n[in](x.md#y) [out](../LICENSE) <b>\n\n| n |\n|--:|\n| 1 |\n"
    guide = read_guide("t", text)
    assert [(each.anchor, each.heading) for each in guide.contents] == [
        ("a-b", "A b!"),
        ("a-b-1", "A b"),
    ]
    assert '<a href="/docs/x/#y">in</a> <a>out</a> &lt;b&gt;' in guide.html
    assert '<td class="align-right">' in guide.html


def test_the_api_reference_has_every_operation_and_type_of_the_schema(visitor):
    schema, page = visitor.get("schema/", format="json").json(), visitor.page("/api/docs/")
    anchors = set(re.findall(r' id="([^"]+)"', page))
    operations = {
        each["operationId"] for path in schema["paths"].values() for each in path.values()
    }
    assert operations <= anchors
    assert set(re.findall(r'href="#([^"]+)"', page)) <= anchors
    upload = schema["paths"]["/api/v1/bots/"]["post"]
    assert [each["name"] for each in upload["parameters"]] == ["Idempotency-Key"]


def test_the_api_reference_marks_only_what_is_required():
    listing, upload = api_reference().groups["bots"][:2]
    assert {field.required for field in listing.query} == {False}
    assert [field.name for field in upload.body if field.required] == ["name", "file"]
