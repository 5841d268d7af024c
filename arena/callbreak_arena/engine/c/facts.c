#include "facts.h"

// Which of a suit's best live cards are mine, as bits. The best is the highest bit.
static inline int honours(Cards mine, Cards live, int how_many) {
    int held = 0;
    for (int place = 0; place < how_many; place++) {
        Cards best = highest(live);
        held = 2 * held + ((mine & best) != 0);
        live ^= best;
    }
    return held;
}

// The tricks that a rival still needs, from one too many (0) to four or more (5).
static inline int rivals_need(const Table *table, int seat) {
    return 1 + within(table->calls[seat] - table->won[seat], -1, 4);
}

// How many more tricks the seat can take without harm, or 0 if tricks do no harm.
static inline int room(const Rules *rules, int need) {
    if (!tricks_can_hurt(rules)) return 0;
    return 2 + within(need + (rules->extra_trick < 0 ? 0 : rules->max_extra_tricks), -1, 4);
}

// The cards that the seat so many steps on may hold.
static inline Cards possible(const Table *table, Cards hand, int steps) {
    return (table->live ^ hand) & ~table->lacks[seat_after(table->turn, steps)];
}

void describe_seat(const Table *table, Cards hand, int features[OF_SEAT]) {
    const Rules *rules = table->rules;
    Cards others = table->live ^ hand;
    int call = table->calls[table->turn], need = call - table->won[table->turn];
    int shortest = 3;
    Cards winners = 0;
    for (int suit = 0; suit < SPADE_SUIT; suit++) {
        Cards mine = hand & whole_suit(suit), out = others & whole_suit(suit);
        winners |= mine & -highest(out);
        shortest = at_most(out ? count(mine) : 3, shortest);
    }
    *features++ = NEED + 2 + within(need, -2, 5);
    *features++ = ROOM + room(rules, need);
    *features++ = CALL + within(call, 1, 6) - 1;
    *features++ = DUTIES + 3 * rules->must_beat + rules->when_void;
    *features++ = TRICKS_LEFT + count(hand) - 1;
    *features++ =
        SPADE_COUNTS + 9 * at_most(count(hand & SPADES), 6) + at_most(count(others & SPADES), 8);
    *features++ = SPADE_HONOURS + honours(hand, table->live & SPADES, 3);
    *features++ = SIDE_WINNERS + at_most(count(winners), 4);
    *features++ = SHORTEST_SIDE + shortest;
    for (int steps = 1; steps < SEATS; steps++) {
        int needs = rivals_need(table, seat_after(table->turn, steps));
        bool has_no_spade = !(possible(table, hand, steps) & SPADES);
        *features++ = RIVALS + 12 * (steps - 1) + 2 * needs + has_no_spade;
    }
}

// Whether a seat may follow the suit led (0), may trump it (1), or can do neither or has played
// (2).
static inline int answer_to_lead(const Table *table, Cards hand, int steps) {
    Cards cards = steps + table->place < SEATS ? possible(table, hand, steps) : 0;
    return cards & table->led ? 0 : cards & SPADES ? 1 : 2;
}

void describe_trick(const Table *table, Cards hand, int features[OF_TRICK]) {
    int since_winner = (table->turn - table->winner - 1) & 3;
    int out = count(table->live & ~hand & table->led);
    *features++ = PLACE + 6 * (table->place - 1) + 2 * since_winner + !(table->top & table->led);
    *features++ = WINNERS_NEED + rivals_need(table, table->winner);
    *features++ = LED_OUT + 8 * (table->led == SPADES) + at_most(out, 7);
    *features++ = LED_VOIDS + 3 * answer_to_lead(table, hand, 1) + answer_to_lead(table, hand, 2);
}

void describe_suit(const Table *table, Cards hand, int suit, int features[OF_SUIT]) {
    Cards live = table->live & whole_suit(suit), mine = hand & live;
    int is_spades = suit == SPADE_SUIT, spare = count(mine) - 1, leader = table->last_leader[suit];
    *features++ = SHAPE + 55 * is_spades + 11 * at_most(spare, 4) + at_most(count(live ^ mine), 10);
    *features++ = HONOURS + 64 * is_spades + 4 * honours(mine, live, 4) + at_most(spare, 3);
    *features++ = LAST_LEADER + 5 * is_spades + (leader < 0 ? 4 : (leader - table->turn) & 3);
}

// For each rival, whether it may hold a higher card of the suit (0), only lower ones (1), none but
// perhaps a spade (2), or none and no spade (3).
static inline int threats(const Table *table, Cards hand, Cards suit, Cards higher) {
    int all = 0;
    for (int steps = 1; steps < SEATS; steps++) {
        Cards cards = possible(table, hand, steps);
        all = 4 * all + !(cards & higher) + !(cards & suit) + !(cards & (suit | SPADES));
    }
    return all;
}

void describe_card(const Table *table, Cards hand, Cards card, int features[OF_CARD]) {
    Cards suit = whole_suit(suit_of(card)), live = table->live & suit, mine = hand & suit;
    Cards higher = above(card) & live & ~mine, lower = (card - 1) & live & ~mine;
    int is_spade = suit == SPADES;
    // Whether I keep a lower card (1), a better one (2), or both.
    int kept = ((mine & (card - 1)) != 0) + 2 * ((mine & -lowest(higher)) != 0);
    int heads = !table->place || card & table->beating;
    int role = !table->place || card & table->led ? 0 : is_spade ? 1 : 2;
    *features++ =
        STANDING + 25 * is_spade + 5 * at_most(count(higher), 4) + at_most(count(lower), 4);
    *features++ = PICK + 32 * is_spade + 4 * honours(mine, live, 3) + kept;
    *features++ = ROLE + 8 * role + 4 * heads + kept;
    *features++ = THREATS + 64 * is_spade + threats(table, hand, suit, higher);
}
