#include "styles.h"

#include "choices.h"
#include "plain.h"
#include "policy.h"

// A card that is this many points worse than another is played 2.7 times less often: in the LOOSE
// style, and by a real player, as fitted to the cards of house:search.
static const double LOOSENESS = 0.1, REAL_LOOSENESS = 0.15;
// How often a real player does something that its style would not.
static const double SLIPS = 0.05;

// Writes the odds of each of `cards`, from low to high, and returns their sum.
static double loose_odds(const Table *table, Cards hand, Cards cards, double looseness,
                         double odds[TRICKS]) {
    int worths[TRICKS], choices = count(cards), best = INT32_MIN;
    judge_cards(table, hand, cards, worths);
    for (int each = 0; each < choices; each++) best = at_least(worths[each], best);
    double sum = 0;
    for (int each = 0; each < choices; each++)
        sum += odds[each] = decay((best - worths[each]) * (1 / (looseness * ONE_POINT)));
    return sum;
}

static Cards loose_card(const Table *table, Cards hand, Cards cards, Dice *dice) {
    double odds[TRICKS],
        left = loose_odds(table, hand, cards, LOOSENESS, odds) * roll_fraction(dice);
    for (int each = 0; several(cards) && (left -= odds[each]) > 0; each++) cards ^= lowest(cards);
    return lowest(cards);
}

static Cards best_card(const Table *table, Cards hand, Cards cards) {
    int worths[TRICKS], each = 0, best = INT32_MIN;
    judge_cards(table, hand, cards, worths);
    Cards choice = 0;
    EACH_CARD (card, cards) {
        int worth = worths[each++];
        choice = worth > best ? card : choice;
        best = at_least(worth, best);
    }
    return choice;
}

Cards choose_in_style(const Table *table, Cards hand, Style style, Dice *dice) {
    Cards legal = legal_cards(table, hand);
    if (!several(legal)) return legal;
    if (style == PLAIN) return plain_card(table, hand, legal);
    Cards cards = sensible_cards(table, distinct_cards(table, legal));
    if (!several(cards)) return cards;
    return style == LOOSE ? loose_card(table, hand, cards, dice) : best_card(table, hand, cards);
}

static double learnt_chance(const Table *table, Cards hand, Cards distinct, Cards card) {
    Cards cards = sensible_cards(table, distinct);
    if (!(card & cards)) return 0;
    if (!several(cards)) return 1;
    double odds[TRICKS], sum = loose_odds(table, hand, cards, REAL_LOOSENESS, odds);
    return odds[count(cards & (card - 1))] / sum;
}

double card_fit(const Table *table, Cards hand, Style style, Cards card) {
    Cards legal = legal_cards(table, hand), distinct = distinct_cards(table, legal);
    if (!several(distinct)) return 1;
    card = same_as(card, distinct);
    double chance = style == PLAIN ? card == same_as(plain_card(table, hand, legal), distinct)
                                   : learnt_chance(table, hand, distinct, card);
    return (1 - SLIPS) * chance + SLIPS / count(distinct);
}

void play_out(Table *table, const Cards hands[SEATS], const Style styles[SEATS], Dice *dice) {
    while (table->live) {
        int seat = table->turn;
        play(table, choose_in_style(table, hands[seat] & table->live, styles[seat], dice));
    }
}
