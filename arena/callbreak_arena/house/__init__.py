"""The house bots. Like the rules, all but the master need only the standard library."""

from callbreak_arena.house import greedy, master, random_play, search, simple, steady
from callbreak_arena.house.strategy import Strategy

PREFIX = "house:"

# From the weakest to the strongest.
HOUSE_BOTS = {
    "random": Strategy(random_play.call, random_play.play),
    "greedy": Strategy(greedy.call, greedy.play),
    "simple": Strategy(simple.call, simple.play),
    "steady": Strategy(steady.call, steady.play),
    "search": Strategy(search.call, search.play),
    "master": Strategy(master.call, master.play),
}

# Plays out the seat of a bot that has faulted.
STAND_IN = HOUSE_BOTS["steady"]
