#include "endings.h"

#include "calls.h"

void deal_afresh(const Rules *rules, Cards hands[SEATS], Dice *dice) {
    Cards deck[DECK_SIZE];
    for (bool stands = false; !stands;) {
        int left = 0;
        EACH_CARD (card, DECK) deck[left++] = card;
        stands = true;
        for (int seat = 0; seat < SEATS; seat++) {
            for (hands[seat] = 0; count(hands[seat]) < TRICKS;) {
                int drawn = roll_below(dice, left);
                hands[seat] |= deck[drawn];
                deck[drawn] = deck[--left];
            }
            stands = stands && hand_stands(rules, hands[seat]);
        }
    }
}

static void finish_calls(Table *table, int dealer, const Cards hands[SEATS]) {
    for (int seat = 0; seat < SEATS; seat++)
        if (!table->calls[seat]) table->calls[seat] = likely_call(table->rules, hands[seat]);
    table->turn = seat_after(dealer, 1);
}

static Ending played_out(Table table, const Cards hands[SEATS], const Style styles[SEATS],
                         Dice dice) {
    play_out(&table, hands, styles, &dice);
    Ending ending;
    for (int seat = 0; seat < SEATS; seat++) {
        ending.scores[seat] = (int16_t)score(table.rules, table.calls[seat], table.won[seat]);
        ending.tricks[seat] = (int16_t)table.won[seat];
    }
    return ending;
}

static Ending thrown_in(const Position *position, Dice dice) {
    Table table = new_table(position->table.rules, position->dealer);
    Cards hands[SEATS];
    deal_afresh(table.rules, hands, &dice);
    finish_calls(&table, position->dealer, hands);
    Ending fresh = played_out(table, hands, position->styles, dice);
    const int16_t *scores = fresh.scores;
    int16_t mean = (int16_t)((scores[0] + scores[1] + scores[2] + scores[3]) / SEATS);
    return (Ending){.scores = {mean, mean, mean, mean}};
}

Ending ending_after(const Position *position, const Cards hands[SEATS], int move, Dice dice) {
    Table table = position->table;
    if (is_calling(position)) {
        if (move != NO_MOVE) table.calls[table.turn] = move;
        finish_calls(&table, position->dealer, hands);
        if (!calls_stand(&table)) return thrown_in(position, dice);
    } else if (move != NO_MOVE) {
        play(&table, card_numbered(move));
    }
    return played_out(table, hands, position->styles, dice);
}
