// How a deal ends, after a move, if the seats hold the hands of one guess.
#pragma once

#include "position.h"

// A move is a call, or a card's number.
enum { NO_MOVE = -1 };

typedef struct {
    int16_t scores[SEATS]; // In tenths.
    int16_t tricks[SEATS];
} Ending;

// Seats that are yet to call make their likely call. If the calls are thrown in, every seat gets
// the mean score of a fresh deal, and no tricks.
Ending ending_after(const Position *position, const Cards hands[SEATS], int move, Dice dice);
// Four hands that stand.
void deal_afresh(const Rules *rules, Cards hands[SEATS], Dice *dice);

// A seat's score less the mean of its rivals', in points.
static inline double margin(const Ending *ending, int seat) {
    const int16_t *scores = ending->scores;
    return (4 * scores[seat] - scores[0] - scores[1] - scores[2] - scores[3]) / 30.0;
}
