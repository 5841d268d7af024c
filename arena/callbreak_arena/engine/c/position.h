// A deal so far, as someone knows it: the calls, the cards played, and any hands that they can see.
#pragma once

#include "styles.h"

typedef struct {
    Table table;
    int dealer;
    Style styles[SEATS];
    // What each seat still holds, or no cards if its hand is hidden.
    Cards known[SEATS];
    // Each seat's cards so far, with the table as it was just before each.
    int turns[SEATS];
    Cards played[SEATS][TRICKS];
    Table before[SEATS][TRICKS];
} Position;

static inline bool is_calling(const Position *position) {
    return !position->table.calls[position->dealer];
}

static inline void add_call(Position *position, int call) {
    Table *table = &position->table;
    table->calls[table->turn] = call;
    table->turn = seat_after(table->turn, 1);
}

static inline void add_card(Position *position, Cards card) {
    int seat = position->table.turn, turn = position->turns[seat]++;
    position->played[seat][turn] = card;
    position->before[seat][turn] = position->table;
    position->known[seat] &= ~card;
    play(&position->table, card);
}

// The 13 cards that a seat was dealt, if it still holds these.
static inline Cards dealt_hand(const Position *position, int seat, Cards hand) {
    for (int turn = 0; turn < position->turns[seat]; turn++) hand |= position->played[seat][turn];
    return hand;
}

// Dice that follow from the seed and the position alone.
static inline Dice dice_for(const Position *position, uint64_t seed) {
    Dice dice = {seed};
    stir(&dice, position->table.live);
    for (int seat = 0; seat < SEATS; seat++) {
        stir(&dice, position->known[seat]);
        stir(&dice, (uint64_t)position->table.calls[seat]);
    }
    return dice;
}
