"""The engine: guesses hidden hands, plays them out and values moves, under every rules object.

It is the C in the folder `c`, run as WebAssembly. `playing` asks it for moves, and `guessing` for
the guesses and how they end. wasmtime is imported only at the first question.
"""

from enum import IntEnum


class Style(IntEnum):
    """How a seat is imagined to play, and so also how its cards so far are read."""

    # The card that the learnt policy likes best.
    LEARNT = 0
    # Rules of thumb, much like those of `house:steady`.
    PLAIN = 1
    # The learnt policy, but any card that is nearly as good has its chance.
    LOOSE = 2


ALL_LEARNT = (Style.LEARNT,) * 4
