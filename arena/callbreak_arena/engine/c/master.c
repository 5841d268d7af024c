#include "master.h"

#include "calls.h"
#include "choices.h"
#include "guesses.h"
#include "policy.h"

// The most cards that are played out for a move, and what a guess costs in those cards.
static const int WORK = 100000, GUESS_WORK = 50;
// The policy's own opinion of the cards counts as much as this many guesses.
static const double OPINION = 20;
// After each heat of so many guesses, a move drops out if it is so many standard errors behind.
static const int HEAT = 16;
static const double ERRORS_BEHIND = 3;
// It also does if it is behind at all, once the standard error is below this many points.
static const double FINE_ENOUGH = 0.015;
// Until guesses show it, the gap between two moves is taken to have this variance, in points.
static const double USUAL_VARIANCE = 2.5;

typedef struct {
    int runners, moves[TRICKS];
    bool is_out[TRICKS];
    int guesses;
    double head_start; // How many guesses the totals stood for before the first.
    double totals[TRICKS];
    double squared_gaps[TRICKS][TRICKS];
} Race;

static void enter_calls(Race *race, const Rules *rules) {
    for (int call = rules->min_call; call <= rules->max_call; call++)
        race->moves[race->runners++] = call;
}

static void enter_cards(Race *race, const Table *table, Cards hand) {
    Cards cards = sensible_cards(table, distinct_cards(table, legal_cards(table, hand)));
    int worths[TRICKS];
    judge_cards(table, hand, cards, worths);
    race->head_start = OPINION;
    EACH_CARD (card, cards) {
        race->totals[race->runners] = OPINION * worths[race->runners] / ONE_POINT;
        race->moves[race->runners++] = number_of(card);
    }
}

static int leader(const Race *race) {
    int best = -1;
    for (int each = 0; each < race->runners; each++)
        if (!race->is_out[each] && (best < 0 || race->totals[each] > race->totals[best]))
            best = each;
    return best;
}

// Returns how many moves are still in the race.
static int drop_stragglers(Race *race) {
    int best = leader(race), left = 0;
    for (int each = 0; each < race->runners; each++) {
        double gap = race->totals[best] - race->totals[each];
        double variance =
            (race->squared_gaps[best][each] + HEAT * USUAL_VARIANCE) / (race->guesses + HEAT);
        double weight = race->guesses + race->head_start, noise = variance * weight;
        if (each != best && variance < FINE_ENOUGH * FINE_ENOUGH * weight)
            race->is_out[each] = true;
        if (gap * gap > ERRORS_BEHIND * ERRORS_BEHIND * noise) race->is_out[each] = true;
        left += !race->is_out[each];
    }
    return left;
}

static void run_guess(Race *race, Guesser *guesser) {
    const Position *position = guesser->position;
    guess_again(guesser);
    Dice dice = {roll(&guesser->dice)};
    double margins[TRICKS];
    for (int each = 0; each < race->runners; each++) {
        if (race->is_out[each]) continue;
        Ending ending = ending_after(position, guesser->hands, race->moves[each], dice);
        race->totals[each] += margins[each] = margin(&ending, position->table.turn);
        for (int other = 0; other < each; other++) {
            if (race->is_out[other]) continue;
            double gap = margins[each] - margins[other];
            race->squared_gaps[other][each] = race->squared_gaps[each][other] += gap * gap;
        }
    }
    race->guesses++;
}

int master_move(const Position *position, int effort) {
    const Table *table = &position->table;
    Cards hand = position->known[table->turn];
    Race race = {0};
    if (is_calling(position)) {
        if (!effort) return likely_call(table->rules, hand);
        enter_calls(&race, table->rules);
    } else {
        enter_cards(&race, table, hand);
    }
    int left = race.runners, work = WORK / 100 * effort;
    Guesser guesser;
    if (left > 1 && work && !start_guessing(&guesser, position, 0)) return NO_MOVE;
    while (left > 1 && work > 0) {
        for (int guess = 0; guess < HEAT; guess++) run_guess(&race, &guesser);
        work -= HEAT * (GUESS_WORK + left * count(table->live));
        left = drop_stragglers(&race);
    }
    return race.moves[leader(&race)];
}
