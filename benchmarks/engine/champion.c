#include "champion.h"

#include <math.h>

#include "champion_guesses.h"
#include "choices.h"

static const double CALL_WORK = 20000, PLAY_WORK = 96000, GUESS_WORK = 0.7, START_WORK = 4;
static const double OPTIMISM = 0.15, TRICK_BONUS = 0.3, RIVALRY = 0.1, LEAD_HINT = 0.1;

void notice_habits(const Position *finished, Habits *habits) {
    Turn turns[DECK_SIZE];
    retrace(finished, turns);
    for (int trick = 0; trick < 9; trick++) {
        const Turn *turn = &turns[4 * trick];
        int seat = turn->view.table.turn;
        if (!(dealt_hand(finished, seat, 0) & side_winners(&turn->view, 8))) continue;
        habits->chances[seat]++;
        habits->passes[seat] += !cashes(turn->card, &turn->view.table);
    }
}

static int affordable(const Search *search, double work, int playouts) {
    int cards = count(search->now.table.live);
    return (int)ceil(work / (GUESS_WORK * cards + playouts * (cards + START_WORK)));
}

static int choose_call(Search *search) {
    const Table *table = &search->now.table;
    const Rules *rules = table->rules;
    int me = search->me, first = rules->min_call, last = rules->max_call;
    bool ducks = tricks_wanted(first, rules) < TRICKS;
    if (ducks) {
        first = within((int)(worth(search->hands[me]) + 0.2), first, last - 2);
        last = first + 2;
    }
    double expected[TRICKS + 1] = {0};
    for (int left = affordable(search, CALL_WORK, ducks ? 3 : 1); left--;) {
        next_guess(search);
        int wanted[SEATS], won = 0;
        for (int seat = 0; seat < SEATS; seat++) {
            int likely =
                within((int)(worth(search->hands[seat]) + 0.5), rules->min_call, rules->max_call);
            wanted[seat] = tricks_wanted(table->calls[seat] ? table->calls[seat] : likely, rules);
        }
        for (int call = first; call <= last; call++) {
            wanted[me] = tricks_wanted(call, rules);
            if (ducks || call == first)
                won = played_out(search->now, search->hands, search->patient, wanted).won[me];
            expected[call] += (1 - OPTIMISM) * score(rules, call, won) +
                              OPTIMISM * score(rules, call, won + (won < wanted[me]));
        }
    }
    int best = first;
    for (int call = first; call <= last; call++)
        best = expected[call] > expected[best] ? call : best;
    return best;
}

static Cards candidates(const Table *table, Cards hand, int wanted) {
    Cards distinct = distinct_cards(table, legal_cards(table, hand)), found = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        Cards cards = distinct & whole_suit(suit);
        found |= lowest(cards);
        if (wanted < TRICKS || !table->place || cards & table->beating)
            found |= highest(cards) | highest(cards ^ highest(cards));
    }
    return found;
}

static double share(Cards choices, Cards hand) {
    double weight = sqrt((count(choices) - 1) / 2.0);
    return weight / (weight + 0.45 * (count(hand) - 2) + 0.2);
}

static double work_for(const Position *position, Cards choices, int wanted) {
    int me = position->table.turn;
    Cards hand = dealt_hand(position, me, position->known[me]);
    double left = PLAY_WORK;
    for (int turn = 0; turn < position->turns[me]; turn++) {
        left *= 1 - share(candidates(&position->before[me][turn], hand, wanted), hand);
        hand ^= position->played[me][turn];
    }
    return left * share(choices, hand);
}

static double hint(const Search *search, Cards card) {
    if (search->now.table.place) return 0;
    Cards hand = search->hands[search->me], others = search->now.table.live ^ hand, usual;
    double appeal =
        weigh_lead(hand, others, whole_suit(suit_of(card)), trumped(&search->now), &usual);
    return LEAD_HINT *
           (others & (usual > card ? usual - card : card - usual) ? appeal - 3 : appeal);
}

static double payoff(const Table *end, int me, int wanted) {
    double sum = TRICK_BONUS * at_most(end->won[me], wanted);
    for (int seat = 0; seat < SEATS; seat++)
        sum +=
            (seat == me ? 1 : -RIVALRY) * score(end->rules, end->calls[seat], end->won[seat]) / 10;
    return sum;
}

static Cards race(Search *search, Cards cards, const int wanted[SEATS], double work) {
    int heats = (int)ceil(log2(count(cards))), tried = 0;
    double totals[64] = {0}, standing[64];
    for (int heat = 0; heat < heats; heat++) {
        for (int left = affordable(search, work / heats, count(cards)); left--; tried++) {
            next_guess(search);
            EACH_CARD (card, cards) {
                View view = search->now;
                watch(&view, card);
                Table end = played_out(view, search->hands, search->patient, wanted);
                totals[number_of(card)] += payoff(&end, search->me, wanted[search->me]);
            }
        }
        EACH_CARD (card, cards)
            standing[number_of(card)] = totals[number_of(card)] + hint(search, card) * sqrt(tried);
        for (int dropped = count(cards) / 2; dropped--;) {
            Cards worst = lowest(cards);
            EACH_CARD (card, cards)
                if (standing[number_of(card)] <= standing[number_of(worst)]) worst = card;
            cards ^= worst;
        }
    }
    return cards;
}

int champion_move(const Position *position, const Habits *habits) {
    const Table *table = &position->table;
    int me = table->turn, wanted[SEATS];
    Search search;
    double patience[SEATS];
    for (int seat = 0; seat < SEATS; seat++) {
        wanted[seat] = tricks_wanted(table->calls[seat], table->rules);
        double passes = 1.5 * habits->passes[seat] + 0.05;
        patience[seat] = seat == me ? 1 : fmin(passes / (habits->chances[seat] + 1), 1);
    }
    if (is_calling(position)) {
        start_search(&search, position, patience);
        return choose_call(&search);
    }
    Cards cards = candidates(table, position->known[me], wanted[me]);
    if (!several(cards)) return number_of(cards);
    start_search(&search, position, patience);
    return number_of(race(&search, cards, wanted, work_for(position, cards, wanted[me])));
}
