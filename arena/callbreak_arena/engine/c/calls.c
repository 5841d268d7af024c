#include "calls.h"

#include "dice.h"

int16_t trick_weights[SHARES] = {
#include "trick_weights.inc"
};

// A missed call costs so much that people call only this part of their tricks, plus a little.
// These numbers were fitted to the calls of house:search.
static const double CAUTION = 0.88, HOPE = 0.2;
// How far real calls are from the exact one, as a standard deviation, and how often they are wild.
static const double CALL_SPREAD = 0.42;
static const double WILD_CALL = 0.003;

void describe_hand(Cards hand, int shares[SHARES_OF_A_HAND]) {
    int spades = at_most(count(hand & SPADES), 7);
    for (int suit = 0; suit < SUITS; suit++) {
        Cards held = (hand & whole_suit(suit)) >> (16 * suit);
        int length = at_most(count(held), 7), top_four = (int)(held >> 9);
        *shares++ = 128 * (suit == SPADE_SUIT) + 8 * top_four + length;
        if (suit != SPADE_SUIT) *shares++ = SUIT_SHARES + 8 * at_most(length, 4) + spades;
    }
}

double exact_call(const Rules *rules, Cards hand) {
    int shares[SHARES_OF_A_HAND], sum = 0;
    describe_hand(hand, shares);
    for (int each = 0; each < SHARES_OF_A_HAND; each++) sum += trick_weights[shares[each]];
    double tricks = (double)sum / ONE_TRICK;
    return rules->max_extra_tricks <= 1 ? tricks : CAUTION * tricks + HOPE;
}

int likely_call(const Rules *rules, Cards hand) {
    return within((int)exact_call(rules, hand), rules->min_call, rules->max_call);
}

double call_fit(const Rules *rules, Cards hand, int call) {
    double surplus = (exact_call(rules, hand) - (call + 0.5)) / CALL_SPREAD;
    if (call == (surplus < 0 ? rules->min_call : rules->max_call)) return 1;
    return WILD_CALL + (1 - WILD_CALL) * decay(surplus * surplus / 2);
}
