// The champion's table.py, leads.py and playout.py.
#pragma once

#include "position.h"

typedef struct {
    Table table;
    Cards trumping[SEATS];
} View;

static inline void watch(View *view, Cards card) {
    Table *table = &view->table;
    if (table->place && !(card & table->led))
        view->trumping[table->turn] = card & SPADES ? view->trumping[table->turn] | table->led : 0;
    play(table, card);
}

static inline Cards trumped(const View *view) {
    Cards suits = 0;
    for (int steps = 1; steps < SEATS; steps++)
        suits |= view->trumping[seat_after(view->table.turn, steps)];
    return suits;
}

static inline int tricks_wanted(int call, const Rules *rules) {
    if (rules->extra_trick < 0) return call;
    return at_most(call + within(rules->max_extra_tricks - 1, 0, TRICKS), TRICKS);
}

static inline Cards cheapest(Cards cards) {
    Cards side = cards & ~SPADES, rank = lowest((side | side >> 16 | side >> 32) & whole_suit(0));
    return side ? highest(side & (rank | rank << 16 | rank << 32)) : lowest(cards);
}

static inline Cards eager_lead(Cards hand, Cards others, Cards trumps) {
    Cards choice = 0;
    int best = -1000;
    for (int each = SPADE_SUIT - 1; each >= 0; each--) {
        Cards suit = whole_suit(each), mine = hand & suit, out = others & suit;
        if (!mine) continue;
        bool wins = mine > out && ((out && !(trumps & suit)) || !(others & SPADES));
        bool guards_king = count(mine) == 2 && rank_of(highest(mine)) == 11;
        int appeal = wins ? count(out) : -500 * guards_king - 20 * count(mine) - rank_of(mine);
        if (appeal > best) best = appeal, choice = wins ? highest(mine) : lowest(mine);
    }
    return choice ? choice : hand > others ? highest(hand) : lowest(hand);
}

static inline double weigh_lead(Cards hand, Cards others, Cards suit, Cards trumps, Cards *card) {
    static const double HONOURS[2][8] = {{1.2, 0.8, -0.1, -0.8, -0.1, -1.0, -0.2, 0.2},
                                         {-1.4, -2.4, -2.7, -4.8, 5.2, 2.2, 3.2, 0.9}};
    static const double LENGTH[2][5] = {{-3.1, -1.5, -0.1, 1.0, 3.6}, {-5.1, -1.6, 0.9, 2.8, 3.2}};
    static const double OUT[2][7] = {{4.6, 2.3, 0.2, -1.1, -1.5, -3.2, -1.3},
                                     {-2.8, 0.5, 0.4, 1.0, 1.0, 0.2, -0.1}};
    static const double RISK[3][2] = {{-0.4, -1.5}, {0.8, -1.9}, {0.7, 2.3}};
    Cards mine = hand & suit, out = others & suit, live = mine | out;
    int honours = 0, is_spades = suit == SPADES, is_winner = mine > out;
    for (int place = 0; place < 3; place++, live ^= highest(live))
        honours = 2 * honours + ((mine & highest(live)) != 0);
    *card = is_winner || honours == 3 ? highest(mine) : lowest(mine);
    return HONOURS[is_spades][honours] + LENGTH[is_spades][at_most(count(mine), 5) - 1] +
           OUT[is_spades][(count(out) + 1) / 2] +
           (is_spades ? 0 : RISK[others & SPADES ? trumps & suit || !out : 2][is_winner]);
}

static inline Cards patient_lead(Cards hand, Cards others, Cards trumps) {
    Cards choice = 0, card;
    double best = -1000;
    for (int suit = SPADE_SUIT; suit >= 0; suit--) {
        if (!(hand & whole_suit(suit))) continue;
        double appeal = weigh_lead(hand, others, whole_suit(suit), trumps, &card);
        if (appeal > best) best = appeal, choice = card;
    }
    return choice;
}

static inline Cards head(Cards heading, Cards suit, Cards feared, Cards trumps) {
    bool overtaken = suit != SPADES && feared & SPADES && (trumps & suit || !(feared & suit));
    Cards threat = heading & suit ? (overtaken ? 0 : feared & suit)
                   : overtaken    ? feared & SPADES
                                  : 0;
    return lowest(threat && heading > threat ? heading & -highest(threat) : heading);
}

static inline Cards playout_card(const View *view, const Cards hands[SEATS], bool is_patient,
                                 int wanted) {
    const Table *table = &view->table;
    int seat = table->turn;
    Cards hand = hands[seat] & table->live, legal = legal_cards(table, hand);
    if (!several(legal)) return legal;
    Cards others = table->live ^ hand, heading = table->place ? legal & table->beating : legal;
    if (table->won[seat] >= wanted)
        return legal ^ heading ? highest(legal ^ heading) : cheapest(legal);
    if (!table->place) return (is_patient ? patient_lead : eager_lead)(hand, others, trumped(view));
    if (!heading) return cheapest(legal);
    if (table->place == 3) return lowest(heading);
    int next = seat_after(seat, 1), last = seat_after(seat, 3 - table->place);
    Cards feared = is_patient ? (hands[next] | hands[last]) & table->live : others;
    return head(heading, table->led, feared, view->trumping[next] | view->trumping[last]);
}

static inline Table played_out(View view, const Cards hands[SEATS], const bool patient[SEATS],
                               const int wanted[SEATS]) {
    while (view.table.live)
        watch(&view, playout_card(&view, hands, patient[view.table.turn], wanted[view.table.turn]));
    return view.table;
}
