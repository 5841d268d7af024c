// The learnt policy: a network with one hidden layer, which says what each card is worth.
//
// It adds up the rows of a card's features, and sets the sums that are below zero to zero. The
// first half of them count for the card, and the second half against it. All are whole numbers.
#pragma once

#include "facts.h"

enum { LEADING, FOLLOWING, SITUATIONS };
enum { UNITS = 32, ONE_POINT = 512 };

extern int16_t card_weights[SITUATIONS][FEATURES][UNITS];

// For each of `cards`, from low to high, the margin that it leads to, in parts of ONE_POINT. Only
// the differences between them mean anything.
void judge_cards(const Table *table, Cards hand, Cards cards, int worths[TRICKS]);
