"""The pages of docs/, as the site shows them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

from django.template.loader import render_to_string
from django.urls import reverse
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# A wheel carries a copy of the checkout's folder.
_PACKAGED = Path(__file__).parent / "manual"
FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[4] / "docs"

# In the order in which a newcomer needs them. The others follow by name.
FIRST = [
    "rules",
    "tutorial",
    "bots",
    "commands",
    "viewer",
    "review",
    "ratings",
    "organising",
    "seasons",
    "hosting",
]
EXAMPLE_COLUMNS = ["Trick so far", "Hand", "Legal", "Why"]


@dataclass(frozen=True)
class Guide:
    name: str
    title: str
    html: str
    # Each second-level heading, after its anchor.
    sections: list[tuple[str, str]]


@cache
def guides() -> dict[str, Guide]:
    names = sorted(path.stem for path in FOLDER.glob("*.md"))
    names.sort(key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST))
    return {name: read_guide(name, (FOLDER / f"{name}.md").read_text("utf-8")) for name in names}


def read_guide(name: str, text: str) -> Guide:
    markdown = MarkdownIt("js-default", {"highlight": _highlighted}).use(anchors_plugin, 1, 6)
    tokens = _with_pictured_examples(markdown.parse(text))
    headings = _headings(tokens)
    for token in tokens:
        # A column's alignment is an inline style, which the content security policy refuses.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).replace("text-align:", "align-"))
        _point_at_the_site(token.children or [])
    html = markdown.renderer.render(tokens, markdown.options, {})
    # What scrolls sideways must be within the keyboard's reach.
    html = html.replace("<pre>", '<pre tabindex="0">')
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table class="rows">')
    return Guide(
        name,
        title=next((words for tag, _, words in headings if tag == "h1"), name),
        html=html.replace("</table>", "</table></div>"),
        sections=[(anchor, words) for tag, anchor, words in headings if tag == "h2"],
    )


def _highlighted(code: str, language: str, _options: str) -> str:
    try:
        return str(highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return ""


def _headings(tokens: list[Token]) -> list[tuple[str, str, str]]:
    """Their tags, anchors and words."""
    return [
        (token.tag, str(token.attrs["id"]), "".join(each.content for each in words.children or []))
        for token, words in pairwise(tokens)
        if token.type == "heading_open"
    ]


def _point_at_the_site(inline: list[Token]) -> None:
    """A link to a part of the repository that the site does not serve is left as its words."""
    for token in inline:
        for key in token.attrs.keys() & {"href", "src"}:
            if address := _address(str(token.attrs.pop(key))):
                token.attrSet(key, address)


def _address(written: str) -> str | None:
    parts = urlsplit(written)
    if parts.scheme or not parts.path:
        return written
    if image := re.fullmatch(r"images/([^/]+)", parts.path):
        return reverse("guide-image", args=[image[1]])
    if page := re.fullmatch(r"([\w-]+)\.md", parts.path):
        return reverse("guide", args=[page[1]], fragment=parts.fragment or None)
    return None


def _with_pictured_examples(tokens: list[Token]) -> list[Token]:
    """The table of legal cards becomes pictures of the cards that it names."""
    starts = [at for at, token in enumerate(tokens) if token.type == "table_open"]
    ends = [at + 1 for at, token in enumerate(tokens) if token.type == "table_close"]
    for start, end in reversed(list(zip(starts, ends, strict=True))):
        cells = [token.content for token in tokens[start:end] if token.type == "inline"]
        if cells[:4] == EXAMPLE_COLUMNS:
            examples = [
                [*(cell.strip("`").split() for cell in cells[at : at + 3]), cells[at + 3]]
                for at in range(4, len(cells), 4)
            ]
            pictures = render_to_string("docs/examples.html", {"examples": examples})
            tokens[start:end] = [Token("html_block", "", 0, content=pictures)]
    return tokens
