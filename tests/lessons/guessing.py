"""For the lesson on house:steady: it calls by playing out guesses, and keeps its top cards.

For speed a card is one bit, and a set of cards is a number. The spades are the highest bits.
"""

import functools
import random

from callbreak_arena.rules import DECK, rank

BIT = {card: 1 << 13 * "CDHS".index(card[1]) + rank(card) - 2 for card in DECK}
CARD = {bit: card for card, bit in BIT.items()}
RANK = {bit: rank(card) for card, bit in BIT.items()}
SUITS = [0x1FFF << 13 * number for number in range(4)]
SPADES = SUITS[3]
SUIT_OF = {bit: suit for bit in CARD for suit in SUITS if bit & suit}
GUESSES = 100


def bits(cards):
    return sum(map(BIT.get, cards))


def top_of(cards):
    return 1 << cards.bit_length() >> 1


@functools.cache
def lead_in(mine, out, patient):
    """The boss cashes its top cards at once. This bot first works on its long suits."""
    is_top, length, left = mine > out, mine.bit_count(), out.bit_count()
    card = top_of(mine) if is_top else mine & -mine
    if not patient:
        return -20 if mine & SPADES else left if is_top and left > 3 else -length, card
    has_king = not is_top and mine > out ^ top_of(out)
    if mine & SPADES:
        return 2 * length + (-1 if is_top else -6) - has_king, card
    return 1.6 * length - 0.6 * left - 2.5 * is_top - 1.3 * has_king - 0.5, card


def lead(hand, others, patient):
    return max([lead_in(hand & s, others & s, patient) for s in SUITS if hand & s])[1]


def follow(hand, led, best, feared):
    """The cheapest card that is sure to hold the trick, or else the cheapest."""
    legal = hand & led or hand & SPADES
    if not legal:
        return min((held & -held for suit in SUITS if (held := hand & suit)), key=RANK.get)
    if legal & SUIT_OF[best] and (heading := legal & -2 * best):
        legal = (heading & led and heading & -(top_of(feared & led) or 1)) or heading
    return legal & -legal


def tricks_won(hands, me, leader):
    won, live = 0, sum(hands)
    while live:
        best = lead(hands[leader], live ^ hands[leader], leader == me)
        hands[leader] ^= best
        live ^= best
        led, first = SUIT_OF[best], leader
        for place in (1, 2, 3):
            seat = (first + place) % 4
            card = follow(hands[seat], led, best, live ^ hands[seat] if place < 3 else 0)
            hands[seat] ^= card
            live ^= card
            if card > best and card & (led | SPADES):
                best, leader = card, seat
        won += leader == me
    return won


def choose_call(request):
    me, dice = request["seat"], random.Random(str(request["hand"]))
    hidden, ends = [BIT[card] for card in DECK if card not in request["hand"]], []
    for _ in range(GUESSES):
        dice.shuffle(hidden)
        hands = [sum(hidden[at::3]) for at in range(3)]
        hands.insert(me, bits(request["hand"]))
        ends.append(tricks_won(hands, me, (request["dealer"] + 1) % 4))

    def points(call):
        return sum(call + (won - call) / 10 if won >= call else -call for won in ends)

    return max(request["legal"], key=points)


def choose_card(request):
    hand, trick = bits(request["hand"]), request["trick"]
    hidden = sum(SUITS) - hand - bits(trick) - sum(bits(x["cards"]) for x in request["history"])
    if not trick:
        return CARD[lead(hand, hidden, patient=True)]
    led = SUIT_OF[BIT[trick[0]]]
    best = top_of(bits(trick) & (led | SPADES))
    # With few cards of a side suit left, a top card would probably be trumped.
    is_safe = led == SPADES or not hidden & SPADES or (hidden & led).bit_count() > 3 - len(trick)
    return CARD[follow(hand, led, best, hidden if len(trick) < 3 and is_safe else 0)]
