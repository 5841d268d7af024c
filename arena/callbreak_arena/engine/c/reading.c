#include "reading.h"

static bool is_within(int value, int least, int most) { return least <= value && value <= most; }

static bool are_possible(const Rules *rules) {
    return is_within(rules->min_call, 1, TRICKS) &&
           is_within(rules->max_call, rules->min_call, TRICKS) &&
           is_within(rules->must_beat, BEAT_ALWAYS, BEAT_NEVER) &&
           is_within(rules->when_void, VOID_TRUMP, VOID_FREE) &&
           is_within(rules->extra_trick, -1000, 1000) &&
           is_within(rules->max_extra_tricks, 0, TRICKS) &&
           is_within(rules->bonus_points, 0, 10000);
}

// No card, if the number is not that of one of these.
static Cards card_among(int number, Cards cards) {
    return is_within(number, 0, 63) ? card_numbered(number) & cards : 0;
}

int length_of(const int32_t *list, int places) {
    int length = 0;
    while (length < places && list[length] != NO_MOVE) length++;
    return length;
}

bool is_legal(const Position *position, int move) {
    const Table *table = &position->table;
    if (is_calling(position))
        return is_within(move, table->rules->min_call, table->rules->max_call);
    return card_among(move, legal_cards(table, position->known[table->turn])) != 0;
}

static bool read_moves(const Question *question, Position *position) {
    const Table *table = &position->table;
    for (int each = 0, calls = length_of(question->calls, SEATS); each < calls; each++) {
        if (!is_legal(position, question->calls[each])) return false;
        add_call(position, question->calls[each]);
    }
    for (int each = 0, cards = length_of(question->played, DECK_SIZE); each < cards; each++) {
        Cards card = card_among(question->played[each], table->live & ~table->lacks[table->turn]);
        if (!card || is_calling(position)) return false;
        add_card(position, card);
    }
    return true;
}

static bool read_hands(const Question *question, Position *position) {
    Cards left = position->table.live;
    for (int seat = 0; seat < SEATS; seat++) {
        int size = length_of(question->hands[seat], TRICKS);
        if (size && size != TRICKS - position->turns[seat]) return false;
        for (int each = 0; each < size; each++) {
            Cards card = card_among(question->hands[seat][each], left);
            if (!card || card & position->table.lacks[seat]) return false;
            position->known[seat] |= card;
            left ^= card;
        }
    }
    return true;
}

bool read_position(const Question *question, Position *position) {
    if (!are_possible(&question->rules) || !is_within(question->dealer, 0, SEATS - 1)) return false;
    position->table = new_table(&question->rules, question->dealer);
    position->dealer = question->dealer;
    for (int seat = 0; seat < SEATS; seat++) {
        if (!is_within(question->styles[seat], 0, STYLES - 1)) return false;
        position->styles[seat] = (Style)question->styles[seat];
        position->known[seat] = 0;
        position->turns[seat] = 0;
    }
    return read_moves(question, position) && read_hands(question, position);
}
