"""Organisers' Markdown as safe HTML. Typed HTML stays text, and no link can run a script."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

# This preset escapes HTML.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})


def _parse(text: str) -> list[Token]:
    tokens = _MARKDOWN.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        token.children = token.children and list(_without_pictures(token.children))
    return tokens


def _without_pictures(tokens: list[Token]) -> Iterator[Token]:
    """A link stands for each. A picture from another site would tell that site who is reading."""
    in_link = 0
    for token in tokens:
        in_link += token.nesting if token.tag == "a" else 0
        if token.type != "image":
            yield token
            continue
        address = token.attrs["src"]
        words = Token("text", "", 0, content=_words(token.children or []) or str(address))
        link = [Token("link_open", "a", 1, {"href": address}), words, Token("link_close", "a", -1)]
        yield from [words] if in_link else link


@lru_cache(maxsize=128)
def as_html(text: str) -> SafeString:
    tokens = _parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # The content security policy refuses a column's alignment.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h2" if token.tag == "h1" else token.tag  # The page has its own h1.
    return SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def as_words(text: str) -> str:
    """Plain text on one line, for a summary."""
    return _words(each for token in _parse(text) for each in (token, *(token.children or [])))


def _words(parts: Iterable[Token]) -> str:
    words = (
        each.content if each.type in ("text", "code_inline") else _gap(each.type) for each in parts
    )
    return " ".join("".join(words).split())


def _gap(kind: str) -> str:
    return " " if kind in ("inline", "softbreak", "hardbreak") else ""
