import os
import random
import re

import pytest

from tests.fuzz.readers import READERS, read

TRIES = 75 * int(os.environ.get("CALLBREAK_FUZZ_EXAMPLES", "4"))
VALUES = b'-1 0 4 14 1e999 1e308 0.05 null true [] {} [[]] "" "\\ud800" "\\u0000" nan'.split()
VALUES += [b"9" * 30, b"9" * 5000, b"[" * 3000]


def mutated(content, rng):
    """With a value swapped for an awkward one, or a few bytes changed, dropped or doubled."""
    values = list(re.finditer(rb'"[^"]*"(?!:)|-?[\d.]+|null|true|\[[^][]*\]', content))
    if values and rng.random() < 0.6:
        value = rng.choice(values)
        return content[: value.start()] + rng.choice(VALUES) + content[value.end() :]
    start = rng.randrange(len(content) + 1)
    end = start + rng.choice([1, 1, 2, 4, 40])
    middle = rng.choice([b"", content[start:end] * 2, rng.randbytes(end - start), b"\xff" * 4])
    return content[:start] + middle + content[end:]


@pytest.mark.parametrize("name", READERS)
def test_a_reader_takes_or_refuses_whatever_it_is_given(name, tmp_path):
    rng, good = random.Random(name), READERS[name][1]
    assert read(name, good, tmp_path)
    for _ in range(TRIES):
        content = mutated(good, rng)
        read(name, content if rng.random() < 0.7 else mutated(content, rng), tmp_path)
