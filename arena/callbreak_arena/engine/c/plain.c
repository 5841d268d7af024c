#include "plain.h"

enum { KING = 11 };

// The card of lowest rank, and a spade only if there is nothing else.
static Cards cheapest(Cards cards) {
    Cards side = cards & ~SPADES;
    if (!side) return lowest(cards);
    Cards rank = lowest((side | side >> 16 | side >> 32) & whole_suit(0));
    return highest(side & (rank | rank << 16 | rank << 32));
}

// Whether a seat that is still to play is known to lack this side suit, and may hold a spade.
static bool may_be_trumped(const Table *table, Cards suit, Cards others) {
    if (suit == SPADES) return false;
    for (int step = 1; step < SEATS - table->place; step++) {
        Cards possible = others & ~table->lacks[seat_after(table->turn, step)];
        if (!(possible & suit) && possible & SPADES) return true;
    }
    return false;
}

// Cashes a side suit's winner if there is one, or else leads low from the shortest.
static Cards lead(const Table *table, Cards hand) {
    Cards others = table->live ^ hand, choice = 0;
    int best = -1000;
    for (int suit = SPADE_SUIT - 1; suit >= 0; suit--) {
        Cards whole = whole_suit(suit), mine = hand & whole, out = others & whole;
        if (!mine) continue;
        bool wins = mine > out && !may_be_trumped(table, whole, others);
        int length = count(mine);
        bool guards_king = length == 2 && rank_of(highest(mine)) == KING;
        int appeal = wins ? count(out) : -500 * guards_king - 20 * length - rank_of(mine);
        if (appeal > best) {
            best = appeal;
            choice = wins ? highest(mine) : lowest(mine);
        }
    }
    if (choice) return choice;
    return hand > others ? highest(hand) : lowest(hand);
}

// The lowest card that should hold the trick, or else the lowest that heads it.
static Cards follow(const Table *table, Cards hand, Cards legal) {
    Cards heading = legal & table->beating, others = table->live ^ hand;
    if (!heading) return cheapest(legal);
    if (table->place == SEATS - 1) return lowest(heading);
    bool is_trumping = !(heading & table->led);
    if (is_trumping != may_be_trumped(table, table->led, others)) return lowest(heading);
    Cards threat = highest(others & (is_trumping ? SPADES : table->led));
    return lowest(threat && heading > threat ? heading & -threat : heading);
}

// Sheds the highest card that loses.
static Cards duck(const Table *table, Cards legal) {
    Cards losers = table->place ? legal & ~table->beating : 0;
    return losers ? highest(losers) : cheapest(legal);
}

Cards plain_card(const Table *table, Cards hand, Cards legal) {
    int seat = table->turn;
    if (tricks_can_hurt(table->rules) && table->won[seat] >= table->calls[seat])
        return duck(table, legal);
    return table->place ? follow(table, hand, legal) : lead(table, hand);
}
