import dataclasses
import json
import random

import numpy as np
import pytest

from callbreak_arena.dealing import ListedDeals
from callbreak_arena.game import Game
from callbreak_arena.observation import PARTS, SIZE, action_mask, observe
from callbreak_arena.rules import DECK, Rules
from tests.cli.command_line import callbreak, write_bot


def test_each_number_is_where_trained_weights_expect_it():
    request = {
        "type": "play",
        "round": 2,
        "dealer": 3,
        "seat": 1,
        "hand": ["AS", "2D"],
        "calls": [1, 2, 3, 4],
        "totals": [-2.9, 3.1, 500.0, -500.0],
        "won": [0, 0, 0, 1],
        "leader": 3,
        "trick": ["AC", "KC"],
        "history": [{"leader": 0, "cards": ["QH", "KH", "AH", "KS"], "winner": 3}],
    }
    expected = [0] * 332 + [2, 0, 3, 1, 3, 0, 127, 9, 4, 1, -128, 0, 1, 0, -3, 1] + [0, 2, 2, 3]
    played = [104 + 14, 156 + 13, 208 + 1, 208 + 26, 260 + 15, 260 + 27]
    for place in (0, 51, 52 + 26, 52 + 27, *played, 312 + 2 * 4 + 1, 328 + 2):
        expected[place] = 1
    assert observe(request, Rules()).tolist() == expected
    assert observe(request, dataclasses.asdict(Rules())).tolist() == expected


def test_every_number_is_in_one_part():
    assert sorted(n for part in PARTS.values() for n in range(SIZE)[part]) == list(range(SIZE))


def test_swapping_cards_that_a_seat_has_not_seen_leaves_its_observation_the_same():
    rules = Rules(rounds=1, redeal_no_spade=False, redeal_no_face=False, min_call_total=0)
    shuffle = random.Random(0).sample
    mine, led, others = list(DECK[:13]), DECK[13], DECK[14:]
    seen = set()
    for _ in range(10):
        rest = shuffle(others, len(others))
        hands = [[led, *rest[:12]], mine, rest[12:25], rest[25:]]
        game = Game(rules, deals=ListedDeals(3, [hands]), moves=[2, 3, 4, 5, led])
        seen.add(observe(game.view(), rules).tobytes())
    assert len(seen) == 1


def test_a_request_that_asks_for_no_move_is_refused():
    with pytest.raises(ValueError, match="'start', but must be 'call' or 'play'"):
        observe({"type": "start"}, Rules())
    with pytest.raises(ValueError, match="'end'"):
        action_mask({"type": "end"})


def test_a_sandboxed_bot_makes_the_same_observations_and_loads_numpy_only_for_them(tmp_path):
    start = (
        "import sys, callbreak_arena.house, callbreak_arena.rules as r\n"
        "assert 'numpy' not in sys.modules\n"
        "from callbreak_arena.observation import observe\n"
    )
    show = "print('seen', json.dumps([request, observe(request, r.PRESETS['quick']).tolist()]))"
    bot = write_bot(tmp_path / "looker.py", start=start, call=show, card=show)
    options = ["--rules", "quick", "--seed", "1", "--logs", tmp_path / "logs"]
    callbreak("match", bot, *["house:simple"] * 3, *options)
    log = "".join(path.read_text() for path in (tmp_path / "logs").rglob("*") if path.is_file())
    seen = [json.loads(line[5:]) for line in log.splitlines() if line.startswith("seen ")]
    assert len(seen) >= 3 * 14, log
    for request, observation in seen:
        assert np.array_equal(observation, observe(request, Rules(rounds=3)))
