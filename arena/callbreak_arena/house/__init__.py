"""The house bots. Like the rules, they need only the standard library."""

from callbreak_arena.house import greedy, random_play, search, simple, steady
from callbreak_arena.house.strategy import Strategy

PREFIX = "house:"

# From the weakest to the strongest.
HOUSE_BOTS = {
    "random": Strategy(random_play.call, random_play.play),
    "greedy": Strategy(greedy.call, greedy.play),
    "simple": Strategy(simple.call, simple.play),
    "steady": Strategy(steady.call, steady.play),
    "search": Strategy(search.call, search.play),
}

# Plays out the seat of a bot that has faulted.
STAND_IN = HOUSE_BOTS["steady"]
