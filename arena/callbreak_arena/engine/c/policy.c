#include "policy.h"

_Alignas(64) int16_t card_weights[SITUATIONS][FEATURES][UNITS] = {
#include "card_weights.inc"
};

// Eight numbers that the processor adds at once.
typedef int16_t Eight __attribute__((vector_size(16), may_alias));

typedef struct {
    Eight pro[2], contra[2];
} Sums;

static inline Sums added(Sums sums, int situation, const int *features, int how_many) {
    for (int each = 0; each < how_many; each++) {
        const Eight *row = (const Eight *)card_weights[situation][features[each]];
        sums.pro[0] += row[0];
        sums.pro[1] += row[1];
        sums.contra[0] += row[2];
        sums.contra[1] += row[3];
    }
    return sums;
}

static inline Eight positive(Eight sums) { return sums & (sums > 0); }

static inline int worth(Sums sums) {
    Eight net = positive(sums.pro[0]) + positive(sums.pro[1]) - positive(sums.contra[0]) -
                positive(sums.contra[1]);
    return net[0] + net[1] + net[2] + net[3] + net[4] + net[5] + net[6] + net[7];
}

void judge_cards(const Table *table, Cards hand, Cards cards, int worths[TRICKS]) {
    int situation = table->place ? FOLLOWING : LEADING, features[OF_SEAT];
    describe_seat(table, hand, features);
    Sums of_table = added((Sums){0}, situation, features, OF_SEAT);
    if (table->place) {
        describe_trick(table, hand, features);
        of_table = added(of_table, situation, features, OF_TRICK);
    }
    while (cards) {
        int suit = suit_of(cards);
        describe_suit(table, hand, suit, features);
        Sums of_suit = added(of_table, situation, features, OF_SUIT);
        EACH_CARD (card, cards & whole_suit(suit)) {
            describe_card(table, hand, card, features);
            *worths++ = worth(added(of_suit, situation, features, OF_CARD));
        }
        cards &= ~whole_suit(suit);
    }
}
