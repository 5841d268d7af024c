// Guesses at the hidden hands: never against the rules, and as often as the seats' calls and cards
// make likely.
//
// Dealing afresh until all that fits would take too long. So one deal is changed a swap at a time,
// and a swap that fits worse is kept only as often as it deserves (Metropolis's method). Guesses
// that follow each other are therefore alike.
#pragma once

#include "position.h"

typedef struct {
    const Position *position;
    Dice dice;
    Cards hands[SEATS]; // The present guess.
    int hidden_seats, seats[SEATS];
    // For each hidden seat: its cards in a list, and how well they suit its call and its play.
    Cards listed[SEATS][TRICKS];
    double call_fits[SEATS], play_fits[SEATS];
} Guesser;

// Finds any hands that break no rule of play. False if there are none.
bool start_dealing(Guesser *guesser, const Position *position, uint64_t seed);
// Goes on from those to hands that are likely too.
bool start_guessing(Guesser *guesser, const Position *position, uint64_t seed);
void guess_again(Guesser *guesser);
// How likely a seat's cards so far are, if it still holds `hand`. It stops early below `least`.
double play_fit(const Position *position, int seat, Cards hand, double least);
