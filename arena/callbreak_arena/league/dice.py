"""Random choices that are the same in every version of Python.

Python promises only its generator's raw numbers, not what `choice` and `shuffle` make of them.
"""

import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    def __init__(self, seed: int) -> None:
        generator = random.Random(seed)
        self.random, self._bits = generator.random, generator.getrandbits

    def _below(self, limit: int) -> int:
        while (number := self._bits(limit.bit_length())) >= limit:
            pass
        return number

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self._below(len(items))]

    def shuffle(self, items: list[Item]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self._below(last + 1)
            items[last], items[other] = items[other], items[last]
