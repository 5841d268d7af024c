"""Organisers' Markdown as safe HTML. Typed HTML stays text, and no link can run a script."""

from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# This preset escapes HTML. A picture from another site would tell that site who is reading.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).disable("image")


@lru_cache(maxsize=128)
def as_html(text: str) -> SafeString:
    tokens = _MARKDOWN.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        token.attrs.pop("style", None)  # The content security policy refuses a column's alignment.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h2" if token.tag == "h1" else token.tag  # The page has its own h1.
    return SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def as_words(text: str) -> str:
    """Plain text on one line, for a summary."""
    parts = [each for token in _MARKDOWN.parse(text) for each in (token, *(token.children or []))]
    words = (
        each.content if each.type in ("text", "code_inline") else _gap(each.type) for each in parts
    )
    return " ".join("".join(words).split())


def _gap(kind: str) -> str:
    return " " if kind in ("inline", "softbreak", "hardbreak") else ""
