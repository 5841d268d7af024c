// Trains the engine's weights from nothing, by self-play. `scripts/train-engine` runs it.
//
// At each real choice in a deal, every sensible card is played out with the policy as it stands.
// The network learns to predict the differences between their margins. The playouts know where the
// cards lie, but each seat in them sees only its own hand, and so does the network.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "calls.h"
#include "choices.h"
#include "endings.h"
#include "policy.h"

enum { BATCH = 2048, MOST_FEATURES = OF_SEAT + OF_TRICK + OF_SUIT + OF_CARD };

// Adam's step at the start, in points. It falls to nothing by the last deal.
static const float FIRST_STEP = 0.003f;
static const float SHRINKING = 0.03f;
// Cards within about this many points of the best count most, since only they are ever played.
static const float FOCUS = 0.4f;
// A feature that was seen less often than this gets no weights.
static const long RARE = 200;

typedef struct {
    float weights[UNITS], slopes[UNITS], mean_slopes[UNITS], mean_squares[UNITS];
    long uses;
} Row;

static Row rows[SITUATIONS][FEATURES];
static float shares[SHARES];
static Dice dice = {1};
static long choices;

static void take_step(float step) {
    float warmth = 1 - powf(0.995f, (float)(choices / BATCH + 1));
    for (int situation = 0; situation < SITUATIONS; situation++) {
        for (int feature = 0; feature < FEATURES; feature++) {
            Row *row = &rows[situation][feature];
            for (int unit = 0; unit < UNITS; unit++) {
                float slope = row->slopes[unit], *weight = &row->weights[unit];
                row->slopes[unit] = 0;
                row->mean_slopes[unit] += 0.1f * (slope - row->mean_slopes[unit]);
                row->mean_squares[unit] += 0.005f * (slope * slope - row->mean_squares[unit]);
                // The 1 keeps a rare feature from taking full steps on noise.
                float size = sqrtf(row->mean_squares[unit] / warmth) + 1;
                *weight += step * (row->mean_slopes[unit] / size - SHRINKING * *weight);
                card_weights[situation][feature][unit] = (int16_t)rintf(*weight * ONE_POINT);
            }
        }
    }
}

typedef struct {
    int features[MOST_FEATURES], described;
    float sums[UNITS], worth, margin, focus;
} Trial;

static Trial try_card(const Position *position, const Cards hands[SEATS], Cards card) {
    const Table *table = &position->table;
    Cards hand = hands[table->turn] & table->live;
    Trial trial = {.described = MOST_FEATURES - (table->place ? 0 : OF_TRICK)};
    describe_seat(table, hand, trial.features);
    describe_suit(table, hand, suit_of(card), trial.features + OF_SEAT);
    describe_card(table, hand, card, trial.features + OF_SEAT + OF_SUIT);
    if (table->place) describe_trick(table, hand, trial.features + MOST_FEATURES - OF_TRICK);
    for (int each = 0; each < trial.described; each++) {
        const Row *row = &rows[table->place ? FOLLOWING : LEADING][trial.features[each]];
        for (int unit = 0; unit < UNITS; unit++) trial.sums[unit] += row->weights[unit];
    }
    for (int unit = 0; unit < UNITS; unit++)
        trial.worth += (unit < UNITS / 2 ? 1.0f : -1.0f) * fmaxf(trial.sums[unit], 0);
    Ending ending = ending_after(position, hands, number_of(card), dice);
    trial.margin = (float)margin(&ending, table->turn);
    return trial;
}

static void learn_from(const Trial *trial, int situation, float error) {
    float slopes[UNITS];
    for (int unit = 0; unit < UNITS; unit++)
        slopes[unit] = trial->sums[unit] <= 0 ? 0 : unit < UNITS / 2 ? error : -error;
    for (int each = 0; each < trial->described; each++) {
        Row *row = &rows[situation][trial->features[each]];
        for (int unit = 0; unit < UNITS; unit++) row->slopes[unit] += slopes[unit];
        row->uses++;
    }
}

static void learn_cards(const Position *position, const Cards hands[SEATS], Cards cards) {
    Trial trials[TRICKS];
    int tried = 0;
    float best = -INFINITY, all_focus = 0, shared_error = 0;
    EACH_CARD (card, cards) {
        trials[tried] = try_card(position, hands, card);
        best = fmaxf(best, trials[tried++].worth);
    }
    for (Trial *trial = trials; trial < trials + tried; trial++) {
        all_focus += trial->focus = 0.1f + expf((trial->worth - best) / FOCUS);
        shared_error += trial->focus * (trial->margin - trial->worth);
    }
    for (Trial *trial = trials; trial < trials + tried; trial++) {
        float error = trial->margin - trial->worth - shared_error / all_focus;
        learn_from(trial, position->table.place ? FOLLOWING : LEADING, trial->focus * error);
    }
}

static void learn_tricks(Cards hand, int won, float step) {
    int parts[SHARES_OF_A_HAND];
    describe_hand(hand, parts);
    float error = (float)won;
    for (int each = 0; each < SHARES_OF_A_HAND; each++) error -= shares[parts[each]];
    for (int each = 0; each < SHARES_OF_A_HAND; each++) {
        shares[parts[each]] += step * error;
        trick_weights[parts[each]] = (int16_t)rintf(shares[parts[each]] * ONE_TRICK);
    }
}

// Mostly the standard rules, often those of pagat, and now and then any others.
static Rules some_rules(void) {
    Rules rules = {1, 8, BEAT_ALWAYS, VOID_TRUMP, 1, TRICKS, 0, 0, true, true, 0};
    int kind = roll_below(&dice, 20);
    if (kind < 3)
        return (Rules){2,     12, BEAT_WHEN_TRUMPING, VOID_TRUMP_IF_WINNING, 0, 1, 8, 130, false,
                       false, 0};
    if (kind < 4)
        rules.when_void = VOID_TRUMP_IF_WINNING;
    else if (kind < 6) {
        rules.must_beat = roll_below(&dice, 3);
        rules.when_void = roll_below(&dice, 3);
        if (!roll_below(&dice, 3)) rules.max_extra_tricks = roll_below(&dice, 4);
    }
    return rules;
}

// `left` is the part of the training that is still to come.
static void learn_deal(float left) {
    static Position position;
    Rules rules = some_rules();
    Cards hands[SEATS];
    deal_afresh(&rules, hands, &dice);
    Table *table = &position.table;
    *table = new_table(&rules, 0);
    for (int seat = 0; seat < SEATS; seat++) {
        double call = exact_call(&rules, hands[seat]) + roll_fraction(&dice) - roll_fraction(&dice);
        table->calls[seat] = within((int)call, rules.min_call, rules.max_call);
        position.styles[seat] = roll_below(&dice, 8) ? LEARNT : PLAIN;
    }
    while (table->live) {
        Cards hand = hands[table->turn] & table->live;
        Cards cards = sensible_cards(table, distinct_cards(table, legal_cards(table, hand)));
        Style style = position.styles[table->turn];
        if (style == LEARNT && several(cards)) {
            learn_cards(&position, hands, cards);
            if (++choices % BATCH == 0) take_step(FIRST_STEP * left);
        }
        play(table, choose_in_style(table, hand, style == LEARNT ? LOOSE : style, &dice));
    }
    for (int seat = 0; seat < SEATS && !tricks_can_hurt(&rules); seat++)
        learn_tricks(hands[seat], table->won[seat], 0.01f * left * left);
}

static FILE *weights_file(const char *path, const char *about) {
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(1);
    }
    fprintf(file, "// Written by scripts/train-engine. %s\n", about);
    return file;
}

static void write_group(FILE *file, const char *name, int first, int size) {
    for (int situation = 0; situation < SITUATIONS; situation++) {
        for (int each = 0; each < size; each++) {
            if (rows[situation][first + each].uses < RARE) continue;
            fprintf(file, "[%s][%s + %d] = {", situation ? "FOLLOWING" : "LEADING", name, each);
            for (int unit = 0; unit < UNITS; unit++)
                fprintf(file, unit ? ",%d" : "%d", card_weights[situation][first + each][unit]);
            fprintf(file, "},\n");
        }
    }
}

static void write_weights(void) {
    FILE *file = weights_file("card_weights.inc", "See policy.h.");
#define WRITE_GROUP(name, size) write_group(file, #name, name, size);
    FEATURE_GROUPS(WRITE_GROUP)
    fclose(file);
    file = weights_file("trick_weights.inc", "See calls.h.");
    for (int each = 0; each < SHARES; each++)
        fprintf(file, "%4d,%s", trick_weights[each], each % 8 == 7 ? "\n" : "");
    fclose(file);
}

int main(int arguments, char **argument) {
    long deals = arguments == 2 ? atol(argument[1]) : 0;
    if (deals < 1) {
        fprintf(stderr, "Give the number of deals to learn from.\n");
        return 2;
    }
    for (int each = 0; each < SHARES; each++) trick_weights[each] = 0;
    for (int situation = 0; situation < SITUATIONS; situation++)
        for (int feature = 0; feature < FEATURES; feature++)
            for (int unit = 0; unit < UNITS; unit++)
                rows[situation][feature].weights[unit] = (float)(roll_fraction(&dice) - 0.5) / 16;
    take_step(0);
    for (long deal = 0; deal < deals; deal++) learn_deal(1 - (float)deal / (float)deals);
    write_weights();
    printf("Learnt from %ld choices in %ld deals.\n", choices, deals);
}
