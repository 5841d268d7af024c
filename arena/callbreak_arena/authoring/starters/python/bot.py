"""A Call Break bot. Change choose_call and choose_card; README.md says what a request holds."""

import json
import sys
from typing import Any

Request = dict[str, Any]


def choose_call(request: Request) -> int:
    """A trick for each ace and king, and for each spade after the third."""
    hand = request["hand"]
    legal: list[int] = request["legal"]
    high_cards = sum(rank(card) >= 13 for card in hand)
    spades = sum(card[1] == "S" for card in hand)
    tricks = high_cards + max(spades - 3, 0)
    return min(max(tricks, legal[0]), legal[-1])


def choose_card(request: Request) -> str:
    """Leads its highest card. Otherwise wins as cheaply as it can, or plays its lowest."""
    trick = request["trick"]
    legal: list[str] = request["legal"]
    if not trick:
        return max(legal, key=rank)
    best = max(strength(card, trick[0]) for card in trick)
    winners = [card for card in legal if strength(card, trick[0]) > best]
    return min(winners or legal, key=rank)


def rank(card: str) -> int:
    """From 2 for a two to 14 for an ace."""
    return "23456789TJQKA".index(card[0]) + 2


def strength(card: str, led: str) -> int:
    """The strongest card takes the trick."""
    if card[1] == "S":
        return 100 + rank(card)
    return rank(card) if card[1] == led[1] else 0


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            print(json.dumps({"ready": True}), flush=True)
        elif request["type"] == "call":
            print(json.dumps({"call": choose_call(request)}), flush=True)
        elif request["type"] == "play":
            print(json.dumps({"card": choose_card(request)}), flush=True)


if __name__ == "__main__":
    main()
