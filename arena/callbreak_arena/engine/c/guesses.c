#include "guesses.h"

#include "calls.h"

// Tries at a swap: before the first guess, and between two guesses. Late in a deal there are fewer
// cards to move, but fewer swaps fit.
static const int SETTLING_SWAPS = 300, SWAPS = 20;
// The fit of a hand that would have been thrown in. The first guess can have one, and must be able
// to move on.
static const double THROWN_IN = 1e-40;
static const int MOST_SWAPS_TO_STAND = 10000;

static int hand_size(const Position *position, int seat) { return TRICKS - position->turns[seat]; }

double play_fit(const Position *position, int seat, Cards hand, double least) {
    double fit = 1;
    for (int turn = position->turns[seat] - 1; turn >= 0 && fit >= least; turn--) {
        Cards card = position->played[seat][turn];
        hand |= card;
        fit *= card_fit(&position->before[seat][turn], hand, position->styles[seat], card);
    }
    return fit;
}

static double dealt_fit(const Position *position, int seat, Cards hand) {
    const Table *table = &position->table;
    Cards dealt = dealt_hand(position, seat, hand);
    if (!hand_stands(table->rules, dealt)) return THROWN_IN;
    return table->calls[seat] ? call_fit(table->rules, dealt, table->calls[seat]) : 1;
}

// Passes one card each round two or three seats. Voids can make a swap between two impossible.
static void try_swap(Guesser *guesser) {
    const Position *position = guesser->position;
    Dice *dice = &guesser->dice;
    int *seats = guesser->seats;
    int ring = guesser->hidden_seats > 2 && !roll_below(dice, 8) ? 3 : 2;
    Cards *given[3], taken[3], hands[3];
    for (int each = 0; each < ring; each++) {
        int other = each + roll_below(dice, guesser->hidden_seats - each), seat = seats[other];
        seats[other] = seats[each];
        seats[each] = seat;
        given[each] = &guesser->listed[seat][roll_below(dice, hand_size(position, seat))];
    }
    for (int each = 0; each < ring; each++) {
        taken[each] = *given[each ? each - 1 : ring - 1];
        if (taken[each] & position->table.lacks[seats[each]]) return;
        hands[each] = guesser->hands[seats[each]] ^ *given[each] ^ taken[each];
    }
    // The swap is kept if its fits, multiplied, reach `needed`. None is above 1, so it can fail
    // early, and the calls go first because they cost least.
    double needed = roll_fraction(dice), call_fits[3], play_fits[3];
    for (int each = 0; each < ring; each++) {
        call_fits[each] = dealt_fit(position, seats[each], hands[each]);
        needed *= guesser->call_fits[seats[each]] / call_fits[each];
        needed *= guesser->play_fits[seats[each]];
    }
    for (int each = 0; each < ring; each++) {
        play_fits[each] = play_fit(position, seats[each], hands[each], needed);
        if (play_fits[each] < needed) return;
        needed /= play_fits[each];
    }
    for (int each = 0; each < ring; each++) {
        *given[each] = taken[each];
        guesser->hands[seats[each]] = hands[each];
        guesser->call_fits[seats[each]] = call_fits[each];
        guesser->play_fits[seats[each]] = play_fits[each];
    }
}

// Finds a card a hand, if need be by moving another card on to make room. `tried` has a bit for
// each seat that is waiting for room already.
static bool place(Guesser *guesser, Cards card, int tried) {
    const Position *position = guesser->position;
    for (int makes_room = 0; makes_room < 2; makes_room++) {
        for (int each = 0; each < guesser->hidden_seats; each++) {
            int seat = guesser->seats[each];
            Cards *hand = &guesser->hands[seat];
            if (tried >> seat & 1 || card & position->table.lacks[seat]) continue;
            if (count(*hand) < hand_size(position, seat)) {
                *hand |= card;
                return true;
            }
            EACH_CARD (moved, makes_room ? *hand : 0) {
                if (!place(guesser, moved, tried | 1 << seat)) continue;
                *hand ^= moved | card;
                return true;
            }
        }
    }
    return false;
}

static bool deal_hidden(Guesser *guesser, Cards hidden) {
    Cards cards[DECK_SIZE];
    int left = 0;
    EACH_CARD (card, hidden) cards[left++] = card;
    while (left) {
        int drawn = roll_below(&guesser->dice, left);
        if (!place(guesser, cards[drawn], 0)) return false;
        cards[drawn] = cards[--left];
    }
    return true;
}

static bool all_stand(const Guesser *guesser) {
    for (int each = 0; each < guesser->hidden_seats; each++)
        if (guesser->call_fits[guesser->seats[each]] == THROWN_IN) return false;
    return true;
}

static void swap_often(Guesser *guesser, int tries) {
    while (guesser->hidden_seats > 1 && tries--) try_swap(guesser);
}

bool start_dealing(Guesser *guesser, const Position *position, uint64_t seed) {
    *guesser = (Guesser){.position = position, .dice = dice_for(position, seed)};
    Cards hidden = position->table.live;
    for (int seat = 0; seat < SEATS; seat++) {
        hidden ^= guesser->hands[seat] = position->known[seat];
        if (!position->known[seat] && hand_size(position, seat))
            guesser->seats[guesser->hidden_seats++] = seat;
    }
    return deal_hidden(guesser, hidden);
}

bool start_guessing(Guesser *guesser, const Position *position, uint64_t seed) {
    if (!start_dealing(guesser, position, seed)) return false;
    for (int each = 0; each < guesser->hidden_seats; each++) {
        int seat = guesser->seats[each], listed = 0;
        EACH_CARD (card, guesser->hands[seat]) guesser->listed[seat][listed++] = card;
        guesser->call_fits[seat] = dealt_fit(position, seat, guesser->hands[seat]);
        guesser->play_fits[seat] = play_fit(position, seat, guesser->hands[seat], 0);
    }
    for (int tries = 0; tries < MOST_SWAPS_TO_STAND && !all_stand(guesser); tries++)
        swap_often(guesser, 1);
    swap_often(guesser, SETTLING_SWAPS);
    return true;
}

void guess_again(Guesser *guesser) {
    // Always the same number of swaps could miss half of the ways to place a few cards.
    swap_often(guesser, SWAPS + roll_below(&guesser->dice, 2));
}
