// Plays sets natively. `python -m benchmarks.engine` builds it and reads what it prints.
//
// Arguments: the hero, its three rivals, the first seed, the number of sets, the rounds, and the
// numbers of `Rules`. A player is "search", "plain", or the master's effort in percent. In a set
// the hero takes each seat in turn, on the same deals. Each match prints a line: the hero's total,
// its rivals' mean total, and the hero's milliseconds a deal.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "calls.h"
#include "champion.h"
#include "guesses.h"
#include "master.h"

enum { CHAMPION = -1, PLAIN_PLAYER = -2, MOST_REDEALS = 3 };

typedef struct {
    int players[SEATS], totals[SEATS];
    Habits habits;
    double odds_of_plain[SEATS], ms[SEATS];
} Match;

static int move_of(Match *match, Position *position, const Cards hands[SEATS]) {
    const Table *table = &position->table;
    int me = table->turn, player = match->players[me];
    Cards hand = hands[me] & table->live;
    for (int seat = 0; seat < SEATS; seat++) {
        position->known[seat] = seat == me ? hand : 0;
        position->styles[seat] = seat != me && match->odds_of_plain[seat] > 1 ? PLAIN : LEARNT;
    }
    if (player == CHAMPION) return champion_move(position, &match->habits);
    if (player == PLAIN_PLAYER)
        return is_calling(position) ? likely_call(table->rules, hand)
                                    : number_of(choose_in_style(table, hand, PLAIN, NULL));
    clock_t began = player ? clock() : 0;
    int move = master_move(position, player);
    if (player) match->ms[me] += 1000.0 * (double)(clock() - began) / CLOCKS_PER_SEC;
    return move;
}

static void play_round(Match *match, const Rules *rules, int dealer, Dice dice) {
    static Position position;
    Cards hands[SEATS];
    int redeals = 0;
    do {
        deal_afresh(rules, hands, &dice);
        position = (Position){.table = new_table(rules, dealer), .dealer = dealer};
        while (is_calling(&position)) add_call(&position, move_of(match, &position, hands));
    } while (!calls_stand(&position.table) && redeals++ < MOST_REDEALS);
    while (position.table.live)
        add_card(&position, card_numbered(move_of(match, &position, hands)));
    notice_habits(&position, &match->habits);
    for (int seat = 0; seat < SEATS; seat++) {
        match->totals[seat] += score(rules, position.table.calls[seat], position.table.won[seat]);
        position.styles[seat] = PLAIN;
        match->odds_of_plain[seat] *= play_fit(&position, seat, 0, 0);
        position.styles[seat] = LEARNT;
        match->odds_of_plain[seat] /= play_fit(&position, seat, 0, 0);
    }
}

static int player_named(const char *name) {
    return !strcmp(name, "search") ? CHAMPION : !strcmp(name, "plain") ? PLAIN_PLAYER : atoi(name);
}

int main(int arguments, char **argument) {
    int32_t numbers[sizeof(Rules) / sizeof(int32_t)];
    if (arguments != 6 + (int)(sizeof numbers / sizeof *numbers)) return 2;
    for (int each = 6; each < arguments; each++) numbers[each - 6] = atoi(argument[each]);
    Rules rules;
    memcpy(&rules, numbers, sizeof rules);
    int seed = atoi(argument[3]), sets = atoi(argument[4]), rounds = atoi(argument[5]);
    for (int number = 0; number < SEATS * sets; number++) {
        Match match = {.odds_of_plain = {1, 1, 1, 1}};
        int hero = number % SEATS, *totals = match.totals;
        for (int seat = 0; seat < SEATS; seat++)
            match.players[seat] = player_named(argument[seat == hero ? 1 : 2]);
        Dice dice = {(uint64_t)(seed + number / SEATS)};
        for (int round = 0; round < rounds; round++)
            play_round(&match, &rules, round % SEATS, (Dice){roll(&dice)});
        int rivals = totals[0] + totals[1] + totals[2] + totals[3] - totals[hero];
        printf("%.1f %.3f %.2f\n", totals[hero] / 10.0, rivals / 30.0, match.ms[hero] / rounds);
    }
}
