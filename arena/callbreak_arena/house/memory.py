"""What a seat can work out from the cards that have gone."""

from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import DECK, SPADES, SUITS, Card, Rules, beats, suit


class Memory:
    def __init__(self, request: Message, rules: Rules) -> None:
        tricks = [(trick["leader"], trick["cards"]) for trick in request["history"]]
        tricks.append((request["leader"], request["trick"]))
        seen = set(request["hand"]).union(*(cards for _, cards in tricks))
        # The other seats' cards by suit, from high to low.
        self.unseen: dict[str, list[Card]] = {each: [] for each in SUITS}
        for card in DECK:
            if card not in seen:
                self.unseen[suit(card)].append(card)
        self.voids: list[set[str]] = [set(), set(), set(), set()]
        for leader, cards in tricks:
            for place, card in enumerate(cards):
                if suit(card) != suit(cards[0]):
                    voids = self.voids[(leader + place) % 4]
                    voids.add(suit(cards[0]))
                    if suit(card) != SPADES and rules.when_void == "trump":
                        voids.add(SPADES)

    def is_master(self, card: Card) -> bool:
        """Whether no other seat holds a higher card of its suit."""
        others = self.unseen[suit(card)]
        return not others or beats(card, others[0])

    def lacks(self, seat: int, led: str) -> bool:
        return led in self.voids[seat] or not self.unseen[led]

    def may_trump(self, seat: int, led: str) -> bool:
        """Whether the seat is known to be out of a side suit, and may still hold a spade."""
        return led != SPADES and self.lacks(seat, led) and not self.lacks(seat, SPADES)
