// The champion's clues.py and guesses.py.
#pragma once

#include <math.h>

#include "champion_playouts.h"
#include "guesses.h"

typedef struct {
    View view;
    Cards card;
} Turn;

typedef struct {
    View now;
    int me, hidden, holders[DECK_SIZE], tries;
    Dice dice;
    Cards hands[SEATS], cards[DECK_SIZE];
    bool patient[SEATS];
    double patience[SEATS], trust[SEATS], excess[SEATS], fit[SEATS][64];
} Search;

static inline double worth(Cards cards) {
    static const double WORTH[2][13] = {
        {-0.06, -0.06, -0.06, -0.06, -0.06, -0.06, -0.06, -0.06, -0.04, 0, 0.16, 0.54, 0.89},
        {0.32, 0.32, 0.32, 0.32, 0.34, 0.37, 0.4, 0.44, 0.5, 0.6, 0.74, 0.92, 1.12}};
    double sum = 0;
    EACH_CARD (card, cards) sum += WORTH[(card & SPADES) != 0][rank_of(card)];
    return sum;
}

// Writes the deal's turns in order, and returns the table as it is now.
static inline View retrace(const Position *position, Turn turns[DECK_SIZE]) {
    View view = {.table = new_table(position->table.rules, position->dealer)};
    for (int seat = 0; seat < SEATS; seat++) view.table.calls[seat] = position->table.calls[seat];
    for (int each = 0; view.table.live != position->table.live; each++) {
        turns[each] = (Turn){view, position->played[view.table.turn][each / SEATS]};
        watch(&view, turns[each].card);
    }
    return view;
}

static inline Cards side_winners(const View *view, int least_length) {
    Cards winners = 0;
    for (int suit = 0; suit < SPADE_SUIT; suit++) {
        Cards live = view->table.live & whole_suit(suit) & ~trumped(view);
        if (count(live) >= least_length) winners |= highest(live);
    }
    return winners;
}

static inline bool cashes(Cards card, const Table *table) {
    return !(card & SPADES) && !(above(card) & table->live);
}

static inline void doubt(double fit[64], Cards cards, double odds) {
    double log_odds = log(odds);
    EACH_CARD (card, cards) fit[number_of(card)] += log_odds;
}

static inline void read_clue(const Turn *turn, double patience, double fit[64]) {
    const Table *table = &turn->view.table;
    Cards card = turn->card, suit = whole_suit(suit_of(card)), lower = suit & (card - 1);
    Cards best = highest(table->live & suit), beating = table->beating;
    double eager = 1 - patience, winner = patience + eager * 0.1;
    if (!table->place) {
        if (!cashes(card, table)) doubt(fit, side_winners(&turn->view, 1), winner);
        if (card == best) return;
        doubt(fit, lower, winner);
        doubt(fit, suit ^ lower, patience + eager * 0.6);
    } else if (!(card & beating)) {
        doubt(fit, lower, 0.05);
        doubt(fit, beating & (suit == table->led ? suit : SPADES), winner);
    } else if (table->place == 3 || suit != table->led) {
        doubt(fit, lower & beating, 0.05);
    } else if (card != best) {
        doubt(fit, lower & beating, patience + eager * 0.2);
        if (!(trumped(&turn->view) & suit)) doubt(fit, best, winner);
    }
}

static inline void start_search(Search *search, const Position *position,
                                const double patience[SEATS]) {
    const Table *table = &position->table;
    Turn turns[DECK_SIZE];
    *search = (Search){.now = retrace(position, turns), .me = table->turn};
    for (const Turn *turn = turns; turn < turns + count(DECK ^ table->live); turn++) {
        int seat = turn->view.table.turn;
        if (turn->view.table.won[seat] < tricks_wanted(table->calls[seat], table->rules))
            read_clue(turn, patience[seat], search->fit[seat]);
    }
    Guesser first;
    start_dealing(&first, position, 1);
    search->dice = first.dice;
    for (int seat = 0; seat < SEATS; seat++) {
        search->hands[seat] = first.hands[seat];
        search->patience[seat] = patience[seat];
        search->trust[seat] = table->calls[seat] ? 2 : 0;
        search->excess[seat] =
            worth(dealt_hand(position, seat, first.hands[seat])) - table->calls[seat];
        EACH_CARD (card, seat == search->me ? 0 : first.hands[seat]) {
            search->holders[search->hidden] = seat;
            search->cards[search->hidden++] = card;
        }
    }
    search->tries = 4 * search->hidden;
}

static inline void next_guess(Search *search) {
    const Cards *lacks = search->now.table.lacks;
    Dice *dice = &search->dice;
    bool can_swap = search->holders[0] != search->holders[search->hidden - 1];
    for (int tries = can_swap ? search->tries : 0; tries;) {
        int here = roll_below(dice, search->hidden), there = roll_below(dice, search->hidden);
        int one = search->holders[here], other = search->holders[there];
        if (one == other) continue;
        tries--;
        Cards given = search->cards[here], taken = search->cards[there];
        if (taken & lacks[one] || given & lacks[other]) continue;
        double shift = worth(taken) - worth(given);
        double gain = search->fit[one][number_of(taken)] - search->fit[one][number_of(given)] +
                      search->fit[other][number_of(given)] - search->fit[other][number_of(taken)] -
                      search->trust[one] * shift * (shift + 2 * search->excess[one]) -
                      search->trust[other] * shift * (shift - 2 * search->excess[other]);
        if (gain < 0 && roll_fraction(dice) >= expf((float)gain)) continue;
        search->cards[here] = taken, search->cards[there] = given;
        search->hands[one] ^= given | taken, search->hands[other] ^= given | taken;
        search->excess[one] += shift, search->excess[other] -= shift;
    }
    search->tries = (int)(0.7 * search->hidden) + roll_below(dice, 2);
    for (int seat = 0; seat < SEATS; seat++)
        search->patient[seat] = roll_fraction(dice) < search->patience[seat];
}
