"""Random rounds a second through `Batch`, beside OpenSpiel's `spades`: python -m benchmarks.batch

`Batch` makes an observation and a mask at every step, and each action is drawn evenly from that
mask. OpenSpiel makes no observations. Starting a batch, and so dealing, is part of the time.
"""

import importlib.util
import statistics
import time

import numpy as np

from benchmarks import playouts
from callbreak_arena.training import Batch

SIZE = 4096
random = np.random.default_rng(0)


def random_actions(mask):
    """A match that is over gets some action too, which it ignores."""
    size, width = mask.shape
    legal = np.flatnonzero(mask)
    counts = np.einsum("ij->i", mask.view(np.uint8)).astype(np.intp)
    picks = counts.cumsum() - counts + (random.random(size) * counts).astype(np.intp)
    return legal.take(picks, mode="clip") - width * np.arange(size)


def batch_rate(rules):
    began = time.process_time()
    batch = Batch(SIZE, rules)
    while not batch.over.all():
        batch.observe()
        batch.step(random_actions(batch.mask()))
    return SIZE * batch.rules.rounds / (time.process_time() - began)


def main():
    if not importlib.util.find_spec("pyspiel"):
        raise SystemExit("To compare, install open_spiel.")
    ours = {"Batch, no redeals": playouts.RULES, "Batch, standard": "standard"}
    theirs = playouts.spades_rounds()
    # By turns, so that a change in the host's load falls on all alike.
    runs = [
        [*map(batch_rate, ours.values()), *map(playouts.rate, theirs.values())]
        for _ in range(playouts.REPEATS)
    ]
    rates = dict(zip(ours | theirs, map(statistics.median, zip(*runs, strict=True)), strict=True))
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} rounds a second")
    for name in ours:
        print(". ".join(f"{name} / {other}: {rates[name] / rates[other]:.2f}" for other in theirs))


if __name__ == "__main__":
    main()
