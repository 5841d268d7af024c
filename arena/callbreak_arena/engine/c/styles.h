// The ways in which a seat can be imagined to play. Each sees only its own hand.
#pragma once

#include "dice.h"
#include "rules.h"

typedef enum {
    LEARNT, // The card that the learnt policy likes best.
    PLAIN,  // Rules of thumb, which are several times as fast.
    LOOSE,  // The learnt policy, but any card that is nearly as good has its chance.
    STYLES,
} Style;

// For the seat whose turn it is.
Cards choose_in_style(const Table *table, Cards hand, Style style, Dice *dice);
// How likely a real player of this style is to play this legal card, or one that does the same.
double card_fit(const Table *table, Cards hand, Style style, Cards card);
// Plays the deal to its end. `hands` may still hold cards that have been played.
void play_out(Table *table, const Cards hands[SEATS], const Style styles[SEATS], Dice *dice);
