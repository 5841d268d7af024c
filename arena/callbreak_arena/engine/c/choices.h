// Which of the legal cards are worth telling apart.
#pragma once

#include "rules.h"

// The lowest card of each run. Cards with no rival's card between them do the same.
static inline Cards distinct_cards(const Table *table, Cards legal) {
    Cards gone = DECK & ~table->live & ~(table->place ? table->top : 0);
    // The sum carries each card up, over the cards that have gone, to the next one that counts.
    return legal & ~((legal << 1) + gone);
}

// The card of `distinct` that does the same as this one.
static inline Cards same_as(Cards card, Cards distinct) {
    return highest(distinct & (card | (card - 1)));
}

// The distinct cards that a good player would think about.
static inline Cards sensible_cards(const Table *table, Cards distinct) {
    if (!several(distinct)) return distinct;
    Cards heading = table->place ? table->beating : DECK, sensible = 0;
    bool may_duck = tricks_can_hurt(table->rules);
    for (int suit = 0; suit < SUITS; suit++) {
        Cards cards = distinct & whole_suit(suit), winners = cards & heading;
        if (!cards) continue;
        Cards best = highest(winners);
        sensible |= lowest(cards) | lowest(winners) | best | highest(winners ^ best);
        if (may_duck) sensible |= highest(cards ^ winners);
    }
    return sensible;
}
