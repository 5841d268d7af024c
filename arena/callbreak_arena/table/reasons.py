"""The rules, said to the person whom they stop."""

from callbreak_arena.protocol.replay import Redeal
from callbreak_arena.rules import SPADES, Card, Deal, Rules, best_card, suit
from callbreak_arena.rules.cards import SUIT_NAMES, card_name


def why_not(card: Card, deal: Deal) -> str:
    """The rule that forbids this card, which is not legal, to the seat whose turn it is."""
    if card not in deal.hands[deal.turn]:
        return f"You do not hold the {card_name(card)}."
    led, best = suit(deal.trick[0]), card_name(best_card(deal.trick))
    due = suit(deal.legal_cards()[0])
    if suit(card) == due:
        if due == led:
            return f"You must beat the {best}, because you can."
        return f"You must trump higher than the {best}, because you can."
    if due == led:
        return f"You must follow suit: play {SUIT_NAMES[led]}."
    return f"You have no {SUIT_NAMES[led]}, so you must trump: play {SUIT_NAMES[SPADES]}."


def why_redealt(redeal: Redeal, rules: Rules) -> str:
    if redeal.reason == "no_spade":
        return "A player had no spade."
    if redeal.reason == "no_face":
        return "A player had no jack, queen, king or ace."
    total = sum(redeal.calls or ())
    return f"The calls added up to {total}, and must reach {rules.min_call_total}."
