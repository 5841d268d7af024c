"""Plays with the weights that train.py saved beside this file."""

from pathlib import Path

import numpy as np
import policy

from callbreak_arena.house.strategy import Strategy, speak
from callbreak_arena.observation import MOVES, action_mask, observe

JUDGE = list(np.load(Path(__file__).with_name("judge.npz")).values())
PLAYER = list(np.load(Path(__file__).with_name("player.npz")).values())


def batch_of_one(request, rules):
    return observe(request, rules)[None], action_mask(request)[None]


def call(request, rules):
    return MOVES[policy.best_calls(JUDGE, *batch_of_one(request, rules), rules)[0]]


def play(request, rules):
    chances, _ = policy.card_chances(PLAYER, *batch_of_one(request, rules))
    return MOVES[chances.argmax()]


if __name__ == "__main__":
    speak(Strategy(call, play))
