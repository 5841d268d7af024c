// What a hand of 13 cards should take, and so what its holder is likely to call.
#pragma once

#include "rules.h"

// A hand is worth a learnt share for each suit, by its top four cards and its length, and one for
// each side suit's length beside the number of spades.
enum { SUIT_SHARES = 2 * 16 * 8, SHARES = SUIT_SHARES + 5 * 8, SHARES_OF_A_HAND = 7 };
enum { ONE_TRICK = 100 };

extern int16_t trick_weights[SHARES];

void describe_hand(Cards hand, int shares[SHARES_OF_A_HAND]);
// The call, before it is rounded down and kept within the rules.
double exact_call(const Rules *rules, Cards hand);
int likely_call(const Rules *rules, Cards hand);
// How well a call suits a hand: 1 at best, and never 0.
double call_fit(const Rules *rules, Cards hand, int call);
