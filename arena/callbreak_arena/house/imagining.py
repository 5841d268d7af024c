"""From a request and a guess at the hidden hands to a deal that a bot can play on."""

from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import Deal, Hands, Rules
from callbreak_arena.rules.cards import deck_problem


def imagine(request: Message, hands: Hands, rules: Rules) -> Deal:
    """The deal at this request, if the four seats now hold these cards.

    Raises IllegalMoveError if a card already played would then have been illegal, and ValueError
    if the hands are not the cards that are left.
    """
    tricks = [(trick["leader"], trick["cards"]) for trick in request.get("history", ())]
    tricks.append((request.get("leader", 0), request.get("trick", ())))
    dealt = [list(hand) for hand in hands]
    for leader, cards in tricks if len(dealt) == 4 else ():
        for place, card in enumerate(cards):
            dealt[(leader + place) % 4].append(card)
    if problem := deck_problem(dealt):
        raise ValueError(f"With the cards already played, {problem}.")
    deal = Deal(dealt, request["dealer"], rules)
    while deal.calling and (call := request["calls"][deal.turn]) is not None:
        deal.call(call)
    for _, cards in tricks:
        for card in cards:
            deal.play(card)
    return deal
