"""Cards played out a second, from the first lead of a deal."""

import time
from collections.abc import Callable

from callbreak_arena.engine import Style
from callbreak_arena.engine.guessing import outcomes
from callbreak_arena.engine.machine import load
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.search.choice import Search
from callbreak_arena.house.search.playout import play_out
from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import DECK, TRICKS, Rules, suit

RULES = Rules()
DEALS = 20


def first_lead(seed: int) -> Message:
    game = Game(RULES, seed)
    while game.deal.calling:
        game.step(game.ask(HOUSE_BOTS["steady"]))
    return game.view()


def champion(request: Message, cards: int) -> int:
    search, guesses = Search(request, RULES), 50
    for _, (hands, patient) in zip(range(guesses), search.guesses(), strict=False):
        for _ in range(cards):
            play_out(search.table, hands.copy(), patient, [TRICKS] * 4)
    return guesses


def engine(style: Style) -> Callable[[Message, int], int]:
    def weigh(request: Message, _: int) -> int:
        outcomes(request, RULES, 2000, moves=leads(request), styles=[style] * 4)
        return 2000

    return weigh


def leads(request: Message) -> list[str]:
    """One of each suit, so that no two are the same."""
    return list({suit(card): card for card in request["legal"]}.values())


def cards_a_second(weigh: Callable[[Message, int], int]) -> float:
    """With the time for the guesses. `weigh` returns how many it made."""
    requests = [first_lead(seed) for seed in range(DEALS)]
    began, playouts = time.process_time(), 0
    for request in requests:
        playouts += len(leads(request)) * weigh(request, len(leads(request)))
    return playouts * len(DECK) / (time.process_time() - began)


def print_speeds() -> None:
    began = time.process_time()
    load()
    print(f"Loading the engine: {1000 * (time.process_time() - began):.0f} ms")
    base = cards_a_second(champion)
    print(f"house:search: {base / 1e6:.2f} million cards a second")
    for style in (Style.PLAIN, Style.LEARNT):
        speed = cards_a_second(engine(style))
        print(f"The engine, {style.name}: {speed / 1e6:.1f} million, {speed / base:.0f} times that")
