"""Still pictures of cards in the viewer's art, for pages without JavaScript."""

from collections.abc import Collection, Iterable
from html import escape

from callbreak_arena.rules import Card
from callbreak_arena.rules.cards import card_name


def cards_html(cards: Iterable[Card], art_url: str, legal: Collection[Card] | None = None) -> str:
    """A row of cards, styled by `cards.css`. `art_url` is the address of `cards.svg`.

    With `legal`, those cards are raised and the others shaded.
    """
    pictures = "".join(_card_html(card, art_url, legal) for card in cards)
    return f'<span class="playing-cards">{pictures}</span>'


def _card_html(card: Card, art_url: str, legal: Collection[Card] | None) -> str:
    name, mark = card_name(card), ""
    if legal is not None:
        mark = f' data-legal="{str(card in legal).lower()}"'
        name = f"{name}, legal" if card in legal else f"{name}, not legal"
    return (
        f'<span class="playing-card" data-card="{card}"{mark} role="img" aria-label="{name}">'
        f'<svg viewBox="0 0 100 140"><use href="{escape(art_url)}#card-{card}"/></svg></span>'
    )
