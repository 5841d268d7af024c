"""The rules of Call Break: values in, values out, with the standard library alone.

This is the one rule book. The referee, `verify`, the site and any Python bot all import it.
"""

from callbreak_arena.rules.cards import DECK, SPADES, SUITS, Card, Hands, rank, sort_hand, suit
from callbreak_arena.rules.deal import SEATS, TRICKS, Deal, IllegalMoveError, Trick, redeal_reason
from callbreak_arena.rules.faults import FAULT_RULE, FaultRule, counted_totals
from callbreak_arena.rules.scoring import is_made, places, points, score, tenths
from callbreak_arena.rules.tricks import beats, best_card, duty, legal_cards
from callbreak_arena.rules.variants import PRESETS, Rules

__all__ = [
    "DECK",
    "FAULT_RULE",
    "PRESETS",
    "SEATS",
    "SPADES",
    "SUITS",
    "TRICKS",
    "Card",
    "Deal",
    "FaultRule",
    "Hands",
    "IllegalMoveError",
    "Rules",
    "Trick",
    "beats",
    "best_card",
    "counted_totals",
    "duty",
    "is_made",
    "legal_cards",
    "places",
    "points",
    "rank",
    "redeal_reason",
    "score",
    "sort_hand",
    "suit",
    "tenths",
]
