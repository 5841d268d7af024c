"""Guesses at the hidden hands, from a request alone.

No guess breaks a rule. Among those that are left, a guess is more likely the better it suits each
seat's call and cards. The guesses are independent, so the spread of their results is honest.
"""

import numpy as np

from callbreak_arena.house.search.bits import SPADES, bits, each
from callbreak_arena.house.search.clues import WORTH, Clues
from callbreak_arena.house.search.duties import duties_under
from callbreak_arena.house.search.table import played_by, retrace
from callbreak_arena.house.strategy import Message
from callbreak_arena.review.hands import Cards, Floats, worth
from callbreak_arena.rules import DECK, SEATS, TRICKS, Rules, rank
from callbreak_arena.rules.deal import JACK

# The other seats can be anyone, so their calls and cards are trusted less than the champion does.
TRUST_IN_CARDS = 0.5
CALL_SPREAD = 0.7
PATIENCE = 0.2
# A call that is further than this from what the hand should be worth says no more.
WILDEST_CALL = 2.0
TRIAL_GUESSES = 256
FACES = bits(card for card in DECK if rank(card) >= JACK)


def guess_hands(request: Message, rules: Rules, size: int, dice: np.random.Generator) -> Cards:
    """The cards that are still held, with a row for each seat and a column for each guess."""
    me, hand = request["seat"], bits(request["hand"])
    turns, table = retrace(request, duties_under(rules))
    others = [seat for seat in SEATS if seat != me]
    calls = request["calls"]
    wanted = [TRICKS if rules.max_extra_tricks is None else call or 0 for call in calls]
    clues = [Clues(seat, calls[seat], wanted[seat], PATIENCE, turns) for seat in others]
    hidden = each(table.live ^ hand)
    numbers = [card.bit_length() for card in hidden]
    sizes = [holder.size for holder in clues]
    odds = np.exp(TRUST_IN_CARDS * np.array([holder.fit for holder in clues])[:, numbers])
    trial = _deal(hidden, sizes, odds, TRIAL_GUESSES, dice)
    odds *= np.exp(_leanings(clues, trial)[:, None] * np.take(WORTH, numbers))
    dealt = _deal(hidden, sizes, odds, size, dice)
    played = np.array([played_by(seat, turns) for seat in others])
    hands = np.full((4, size), hand)
    hands[others] = _without_redeals(dealt, played, rules)
    return hands


def _leanings(clues: list[Clues], trial: Cards) -> Floats:
    """How strongly each seat must draw good cards for its hand to suit its call, on average."""
    called = [row for row, holder in enumerate(clues) if holder.trust]
    leanings = np.zeros(len(clues))
    if called:
        worths = worth(trial[called])
        surprise = np.array([clues[row].worth for row in called]) - worths.mean(axis=1)
        spread = np.cov(worths) + CALL_SPREAD**2 * np.eye(len(called))
        leanings[called] = np.linalg.solve(spread, surprise.clip(-WILDEST_CALL, WILDEST_CALL))
    return leanings


def _deal(
    cards: list[int], sizes: list[int], odds: Floats, size: int, dice: np.random.Generator
) -> Cards:
    """Three hands. A deal's chance is the product of `odds[seat, card]` over its cards."""
    # `ways[a, b]` weighs all the ways to deal the cards so far, with a to the first seat and b to
    # the second. Dealing backwards by those weights never runs into a card that nobody can take.
    width = sizes[1] + 1
    ways = np.zeros((sizes[0] + 1, width))
    ways[0, 0] = 1
    steps = []
    for first, second, third in odds.T:
        shares = np.zeros((3, *ways.shape))
        shares[0, 1:], shares[1, :, 1:] = first * ways[:-1], second * ways[:, :-1]
        shares[2] = third * ways
        shares = shares.cumsum(axis=0)
        ways = shares[2]
        steps.append((shares[:2] / np.where(ways > 0, ways, 1)).reshape(2, -1))
    room = np.full(size, sizes[0] * width + sizes[1])
    hands = np.zeros((3, size), np.int64)
    for card, (to_first, to_either) in zip(reversed(cards), reversed(steps), strict=True):
        roll = dice.random(size)
        is_first = roll < to_first.take(room)
        is_second = (roll < to_either.take(room)) ^ is_first
        hands[0] |= card * is_first
        hands[1] |= card * is_second
        room -= width * is_first + is_second
    hands[2] = sum(cards) ^ hands[0] ^ hands[1]
    return hands


def _without_redeals(hands: Cards, played: Cards, rules: Rules) -> Cards:
    """A guess that would have been thrown in before the calls gives way to the one before it."""
    whole = hands | played[:, None]
    stands = np.ones(hands.shape[1], bool)
    for is_rule, needed in ((rules.redeal_no_spade, SPADES), (rules.redeal_no_face, FACES)):
        if is_rule:
            stands &= (whole & needed != 0).all(axis=0)
    kept = np.flatnonzero(stands)
    return hands[:, kept[(stands.cumsum() - 1).clip(0)]] if len(kept) else hands
