"""For the lesson on house:steady: it guesses the hidden hands, and plays each guess out.

For speed a card is one bit, and a set of cards is a number. The spades are the highest bits.
"""

import functools
import random

from callbreak_arena.rules import DECK, rank

BIT = {card: 1 << 13 * "CDHS".index(card[1]) + rank(card) - 2 for card in DECK}
SUITS = [0x1FFF << 13 * number for number in range(4)]
SPADES = SUITS[3]
SUIT_OF = {bit: suit for bit in BIT.values() for suit in SUITS if bit & suit}
GUESSES_FOR_A_CALL, GUESSES_FOR_A_CARD = 100, 40
HINT = 0.06


def top_of(cards):
    return 1 << cards.bit_length() >> 1


def above(card):
    return SUIT_OF[card] & -2 * card


def clues(request):
    """The hidden cards, how many each seat holds, and which it has shown that it lacks."""
    tricks = [(each["leader"], each["cards"]) for each in request.get("history", [])]
    tricks.append((request.get("leader"), request.get("trick", [])))
    hidden, room, lacks = set(DECK) - set(request["hand"]), [13] * 4, [0] * 4
    for leader, cards in tricks:
        hidden -= set(cards)
        for place, card in enumerate(map(BIT.get, cards)):
            seat = (leader + place) % 4
            room[seat] -= 1
            if place == 0:
                led, best = SUIT_OF[card], card
            elif not card & led:
                lacks[seat] |= led if card & SPADES else led | SPADES
            if card & above(best) or (card & SPADES and not best & SPADES):
                best = card
            elif place and card & SUIT_OF[best]:
                lacks[seat] |= above(best)  # It would have had to beat that card.
    room[request["seat"]] = 0
    return sorted(map(BIT.get, hidden)), room, lacks


def guesses(request, count):
    hidden, room, lacks = clues(request)
    dice, mine = random.Random(str(request["hand"])), sum(map(BIT.get, request["hand"]))
    hidden.sort(key=lambda card: -sum(bool(card & lacks[seat]) for seat in range(4)))
    for _ in range(count):
        hands, places = [0] * 4, [seat for seat in range(4) for _ in range(room[seat])]
        for card in hidden:
            for _ in range(9):
                at = int(dice.random() * len(places))
                if not card & lacks[places[at]]:
                    break
            hands[places.pop(at)] |= card
        hands[request["seat"]] = mine
        yield hands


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
    legal = hand & led or hand & SPADES or hand
    if legal & SUIT_OF[best] and (heading := legal & -2 * best):
        legal = (heading & led and heading & -(top_of(feared & led) or 1)) or heading
    return legal & -legal


def tricks_won(hands, me, leader, trick):
    """By each seat, from this trick to the end of the round."""
    won, live = [0] * 4, sum(hands)
    while live or trick:
        if not trick:
            trick = [lead(hands[leader], live ^ hands[leader], leader == me)]
            hands[leader] ^= trick[0]
            live ^= trick[0]
        led = SUIT_OF[trick[0]]
        best = max(card for card in trick if card & (led | SPADES))
        winner = (leader + trick.index(best)) % 4
        for place in range(len(trick), 4):
            seat = (leader + place) % 4
            card = follow(hands[seat], led, best, live ^ hands[seat] if place < 3 else 0)
            hands[seat] ^= card
            live ^= card
            if card > best and card & (led | SPADES):
                best, winner = card, seat
        won[winner] += 1
        leader, trick = winner, None
    return won


def points(call, won):
    return call + (won - call) / 10 if won >= call else -call


def choose_call(request):
    me, leader = request["seat"], (request["dealer"] + 1) % 4
    ends = [tricks_won(hands, me, leader, [])[me] for hands in guesses(request, GUESSES_FOR_A_CALL)]
    return max(request["legal"], key=lambda call: sum(points(call, won) for won in ends))


def choose_card(request):
    me, trick = request["seat"], [BIT[card] for card in request["trick"]]
    hand, legal = (sum(map(BIT.get, request[key])) for key in ("hand", "legal"))
    hidden, held = sum(clues(request)[0]), [legal & suit for suit in SUITS if legal & suit]
    choices = {cards & -cards for cards in held}
    if trick:
        led = SUIT_OF[trick[0]]
        best = max(card for card in trick if card & (led | SPADES))
        usual = follow(hand, led, best, hidden if len(trick) < 3 else 0)
        if len(trick) < 3 and usual > best and usual & (led | SPADES):
            choices.add(top_of(legal))
    else:
        usual = lead(hand, hidden, patient=True)
        choices |= {top_of(cards) for cards in held if cards > hidden & SUIT_OF[top_of(cards)]}
    totals = dict.fromkeys(choices, 0) | {usual: HINT * GUESSES_FOR_A_CARD}
    for guess in guesses(request, GUESSES_FOR_A_CARD * (len(totals) > 1)):
        for card in totals:
            guess[me] = hand ^ card
            won = tricks_won(guess.copy(), me, request["leader"], [*trick, card])
            scores = list(
                map(points, request["calls"], map(sum, zip(won, request["won"], strict=True)))
            )
            totals[card] += 0.4 * won[me] + 0.15 * (scores[me] - (sum(scores) - scores[me]) / 3)
    choice = max(totals, key=totals.get)
    return next(card for card in request["legal"] if BIT[card] == choice)
