"""Trains a bot by playing it against itself, and writes it to a new folder, ready to submit."""

import argparse
import shutil
from pathlib import Path

import numpy as np
from bot import policy

from callbreak_arena.rules import Rules
from callbreak_arena.training import Batch

# One round and no redeal for low calls, so that every match is 4 calls and then 52 cards.
RULES = Rules(rounds=1, min_call_total=0)
MATCHES = 256
EACH = np.arange(MATCHES)
# How much of the credit for a later surprise goes to the card played one trick before it.
CREDIT = 0.7


class Network:
    """Weights for `policy.forward`, which learn by the Adam method."""

    def __init__(self, inputs, hidden, outputs, random):
        first = random.normal(0, inputs**-0.5, (inputs, hidden))
        start = [first, np.zeros(hidden), np.zeros((hidden, outputs)), np.zeros(outputs)]
        self.weights = [layer.astype(np.float32) for layer in start]
        self.means = [np.zeros_like(layer) for layer in self.weights]
        self.squares = [np.zeros_like(layer) for layer in self.weights]

    def learn(self, inputs, wishes, rate):
        """`wishes` says how much each output should go up, for each row of `inputs`."""
        hidden, _ = policy.forward(self.weights, inputs)
        wishes = (wishes / len(inputs)).astype(np.float32)
        back = wishes @ self.weights[2].T * (hidden > 0)
        slopes = [inputs.T @ back, back.sum(axis=0), hidden.T @ wishes, wishes.sum(axis=0)]
        layers = zip(self.weights, self.means, self.squares, slopes, strict=True)
        for layer, mean, square, slope in layers:
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer += rate * mean / (np.sqrt(square) + 1e-8)


def play_and_learn(judge, player, random, rate):
    """Plays one batch. Returns the points that a seat scored, on average."""
    batch = Batch(MATCHES, RULES, seed=random.integers(2**63))
    # By trick, match and seat. Trick 0 stands for the calls.
    seen = np.zeros((14, MATCHES, 4, policy.JUDGE_INPUTS), np.float32)
    won = np.zeros((14, MATCHES, 4), int)
    choices = []
    for step in range(56):
        trick, seats = step // 4, batch.turn
        observations, masks = batch.observe(), batch.mask()
        seen[trick, EACH, seats] = policy.judge_inputs(observations)
        if trick == 0:
            batch.step(policy.best_calls(judge.weights, observations, masks, RULES))
            continue
        chances, inputs = policy.card_chances(player.weights, observations, masks)
        # The first to arrive, of waiting times with these rates, is a draw with these chances.
        cards = (chances / random.exponential(size=chances.shape)).argmax(axis=1)
        towards_choice = (np.eye(52)[cards] - chances)[masks[:, :52]]
        rows = np.nonzero(masks)[0]
        choices.append((inputs, towards_choice, (trick * MATCHES + rows) * 4 + seats[rows]))
        batch.step(cards)
        if step % 4 == 3:
            won[trick, EACH, batch.turn] = 1  # The winner of a trick leads the next.

    expected = teach_judge(judge, seen, won, rate)
    teach_player(player, choices, expected, won, rate)
    return batch.totals.mean()


def teach_judge(judge, seen, won, rate):
    """Moves its chances towards what happened. Returns the tricks that it had expected."""
    still_to_win = won[::-1].cumsum(axis=0)[::-1]
    inputs = seen.reshape(-1, policy.JUDGE_INPUTS)
    chances = policy.softmax(policy.forward(judge.weights, inputs)[1])
    judge.learn(inputs, np.eye(14)[still_to_win.ravel()] - chances, rate)
    return (chances @ np.arange(14)).reshape(won.shape)


def teach_player(player, choices, expected, won, rate):
    """Makes a card more likely if more tricks followed it than the judge expected."""
    surprise = won - expected
    surprise[:-1] += expected[1:]
    for trick in range(12, 0, -1):
        surprise[trick] += CREDIT * surprise[trick + 1]
    inputs, towards_choice, decisions = map(np.concatenate, zip(*choices, strict=True))
    player.learn(inputs, (towards_choice * surprise.ravel()[decisions])[:, None], rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the bot")
    parser.add_argument("--batches", type=int, default=600, help="how long to train")
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists already. Name a new folder.")
    if options.batches < 1:
        parser.error("--batches must be 1 or more.")

    random = np.random.default_rng(0)
    judge = Network(policy.JUDGE_INPUTS, 64, 14, random)
    player = Network(policy.PLAYER_INPUTS, 32, 1, random)
    for done in range(options.batches):
        points = play_and_learn(judge, player, random, 0.01 * (1 - done / options.batches))
        if done % 50 == 0:
            print(f"Batch {done + 1} of {options.batches}: {points:.2f} points a round", flush=True)

    source = Path(__file__).with_name("bot")
    shutil.copytree(source, options.folder, ignore=shutil.ignore_patterns("__pycache__"))
    np.savez(options.folder / "judge.npz", *judge.weights)
    np.savez(options.folder / "player.npz", *player.weights)
    print(f"Wrote {options.folder}. Next: callbreak compare {options.folder} house:simple")


if __name__ == "__main__":
    main()
