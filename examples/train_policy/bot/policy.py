"""Chooses actions from observations. Training and the finished bot both use this file.

There are two small networks. The judge gives the chances of winning 0 to 13 more tricks, which
decide the call. The player gives each legal card a score.
"""

import numpy as np

from callbreak_arena.observation import PARTS
from callbreak_arena.rules import DECK, beats, score

JUDGE_INPUTS, PLAYER_INPUTS = 196, 16
# BEATEN_BY[a, b] is 1 if card b would take a trick from card a.
BEATEN_BY = np.array([[beats(b, a) for b in DECK] for a in DECK], np.float32)
HIGHER_IN_SUIT = np.kron(np.eye(4), np.triu(np.ones((13, 13)), 1)).astype(np.float32)


def forward(weights, inputs):
    """A network with one hidden layer. Returns that layer and the outputs."""
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    return hidden, hidden @ weights[2] + weights[3]


def softmax(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def card_sets(observations):
    """The seat's hand, the cards on the table, and the cards that the others still hold."""
    hand, trick = observations[:, PARTS["hand"]], observations[:, PARTS["trick"]]
    played = observations[:, PARTS["played"]].reshape(-1, 4, 52).sum(axis=1, dtype=np.int8)
    return np.array([hand, trick, 1 - hand - played], np.float32)


def suit_lengths(cards):
    return cards.reshape(-1, 4, 13).sum(axis=2)


def judge_inputs(observations):
    hand, trick, unseen = card_sets(observations)
    longer_than = (suit_lengths(hand)[:, :, None] > np.arange(6)).reshape(-1, 24)
    voids = observations[:, PARTS["voids"]]
    return np.hstack([hand, trick, unseen, longer_than, voids])


def player_inputs(observations, rows, cards):
    """One row of facts for each card `cards[n]` of the observation `rows[n]`."""
    hand, trick, unseen = card_sets(observations)
    suits, on_table = cards // 13, trick.sum(axis=1)[rows]
    led = observations[:, PARTS["led"]]
    # Only the suit led and spades can hold the trick.
    counting = trick * np.repeat(led | [1, 0, 0, 0], 13, axis=1).astype(np.float32)
    to_beat = np.where(counting[:, :13].any(axis=1), counting[:, :13].argmax(axis=1), -1)
    to_beat = np.where(to_beat < 0, counting.argmax(axis=1), to_beat)
    higher = (unseen @ HIGHER_IN_SUIT)[rows, cards]
    held, out = suit_lengths(hand), suit_lengths(unseen)
    voids = observations[:, PARTS["voids"]].reshape(-1, 4, 4)[:, 1:].any(axis=1)
    facts = [
        1 - cards % 13 / 6,
        suits == 0,
        on_table == 0,
        on_table == 1,
        on_table == 3,
        BEATEN_BY[to_beat[rows], cards] * (on_table > 0),
        led[rows, suits],
        higher == 0,
        higher == 1,
        higher / 6,
        (hand @ HIGHER_IN_SUIT)[rows, cards] / 2,
        held[rows, suits] / 3,
        out[rows, suits] / 6,
        voids[rows, suits],
        held[rows, 0] / 3,
        out[rows, 0] / 6,
    ]
    return np.array(facts, np.float32).T


def best_calls(judge, observations, masks, rules):
    """The actions for the calls with the most expected points."""
    chances = softmax(forward(judge, judge_inputs(observations))[1])
    scores = np.array([[score(call, won, rules) for call in range(1, 14)] for won in range(14)])
    return 52 + np.where(masks[:, 52:], chances @ scores, -np.inf).argmax(axis=1)


def card_chances(player, observations, masks):
    """How likely the player is to choose each card, and the inputs that it had for them."""
    rows, cards = np.nonzero(masks)
    inputs = player_inputs(observations, rows, cards)
    scores = np.full((len(masks), 52), -np.inf, np.float32)
    scores[rows, cards] = forward(player, inputs)[1][:, 0]
    return softmax(scores), inputs
