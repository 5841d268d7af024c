"""The rule book's answers, asked once and kept as bits. No rule of play is written here."""

import functools

from callbreak_arena.rules import DECK, Card, Rules, beats, legal_cards

from .bits import ALL, BIT, NAME, SPADES, SUIT, SUITS, bits, each, lowest

# Pairs of (forcing, allowed), the strictest first. The first pair of whose forcing cards a hand
# holds any says which cards it is allowed. The last pair allows everything.
Demands = tuple[tuple[int, int], ...]
# What a trick demands, and the cards that would head it.
Duty = tuple[Demands, int]
# By the number of the card led, and then by the number of the card that heads the trick.
Duties = dict[int, dict[int, Duty]]


@functools.lru_cache(maxsize=16)
def duties_under(rules: Rules) -> Duties:
    duties: Duties = {}
    for suit in SUITS:
        led = NAME[lowest(suit).bit_length()]
        tops = [card.bit_length() for card in each(suit | SPADES)]
        by_top = {top: _duty([led, NAME[top]], rules) for top in tops}
        duties |= {number: by_top for number in tops if SUIT[number] == suit}
    return duties


def _duty(trick: list[Card], rules: Rules) -> Duty:
    """Offers the rule book the whole deck, then what it did not allow, until it allows all."""
    demands = []
    left = list(DECK)
    while len(allowed := legal_cards(left, trick, rules)) < len(left):
        allowed_bits = bits(allowed)
        left = [card for card in left if not BIT[card] & allowed_bits]
        forcing = [card for card in allowed if legal_cards([card, left[0]], trick, rules) == [card]]
        demands.append((bits(forcing), allowed_bits))
    return (*demands, (ALL, ALL)), bits(card for card in DECK if beats(card, trick[-1]))


def allowed_from(hand: int, demands: Demands) -> int:
    return next(hand & allowed for forcing, allowed in demands if hand & forcing)


def ruled_out_by(card: int, demands: Demands) -> int:
    """The cards that a seat cannot hold, since any of them would have barred the one it played."""
    ruled_out = 0
    for forcing, allowed in demands:
        if card & allowed:
            break
        ruled_out |= forcing
    return ruled_out
