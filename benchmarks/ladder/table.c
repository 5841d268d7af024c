/* Call Break under the standard rules, between heuristic bots, fast enough to find their true
 * order. It is no rule book: table.py has the project's referee check its matches move by move.
 *
 * A card is 16 * suit + rank, with spades as suit 0 and the two as rank 0. Cards are bits of a set.
 */
#include <stdint.h>

typedef uint64_t Cards;
#define BIT(card) (1ULL << (card))
#define SUIT(suit) (0x1fffULL << 16 * (suit))
#define SPADES SUIT(0)
#define DECK 0x1fff1fff1fff1fffULL
#define FACES 0x1e001e001e001e00ULL
#define COUNT __builtin_popcountll
enum { JACK = 9, QUEEN, KING, ACE, ROUNDS = 5, MIN_CALL_TOTAL = 8, MAX_LOW_CALL_REDEALS = 3 };

typedef struct { /* Style in table.py says what each means. */
    double lean, misjudgement, carelessness;
    int remembers, notes_voids, ducks, draws_trumps;
} Style;

typedef struct {
    Cards hands[4], gone, lacks[4];
    int turn, played, led, best;
} Deal;

/* Every deal's four hands and every call or card, in order. */
typedef struct {
    int deal_count, move_count;
    Cards hands[256][4];
    int moves[512];
} Record;

static uint64_t draw(uint64_t *state) { /* SplitMix64 */
    uint64_t z = *state += 0x9e3779b97f4a7c15ULL;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
    return z ^ z >> 31;
}

static double chance(uint64_t *dice) { return (draw(dice) >> 11) * 0x1p-53; }
static int lowest(Cards cards) { return __builtin_ctzll(cards); }
static int highest(Cards cards) { return 63 - __builtin_clzll(cards); }

static void shuffle(Cards hands[4], uint64_t *cards) {
    int deck[52];
    for (int i = 0; i < 52; i++) deck[i] = i / 13 * 16 + i % 13;
    for (int seat = 0; seat < 4; seat++) hands[seat] = 0;
    for (int left = 52; left; left--) {
        int pick = draw(cards) % left;
        hands[left % 4] |= BIT(deck[pick]);
        deck[pick] = deck[left - 1];
    }
}

static int is_thrown_in(const Cards hands[4]) {
    for (int seat = 0; seat < 4; seat++)
        if (!(hands[seat] & SPADES) || !(hands[seat] & FACES)) return 1;
    return 0;
}

static Cards beating(int best) {
    return (SUIT(best / 16) & -BIT(best + 1)) | (best >= 16 ? SPADES : 0);
}

static Cards legal_cards(const Deal *deal) {
    Cards hand = deal->hands[deal->turn];
    if (!deal->played) return hand;
    Cards bound = hand & SUIT(deal->led) ?: hand & SPADES ?: hand;
    return bound & beating(deal->best) ?: bound;
}

/* The bots. They see their own hand and the cards that were played, and nothing else. */

static double count_tricks(Cards hand) {
    static const double side_honours[3][7] = {/* queen, king and ace, by the suit's length */
        {0, 0, .1, .3, .2, .1, 0}, {0, .1, .7, .7, .6, .4, .2}, {0, 1, 1, 1, .9, .8, .6}};
    static const double spade_honours[4] = {.5, .7, .9, 1}, trumping[3] = {1.5, .9, .35};
    int spades = COUNT(hand & SPADES), small = spades;
    double tricks = 0, chances = 0;
    for (int rank = JACK; rank <= ACE; rank++)
        if (hand & BIT(rank) && spades > ACE - rank) tricks += spade_honours[rank - JACK], small--;
    for (int suit = 1; suit < 4; suit++) {
        int length = COUNT(hand & SUIT(suit));
        if (length < 3) chances += trumping[length];
        for (int rank = QUEEN; rank <= ACE; rank++)
            if (hand & BIT(16 * suit + rank))
                tricks += side_honours[rank - QUEEN][length < 6 ? length : 6];
    }
    double long_spades = spades > 3 ? spades - 3.5 : 0;
    if (long_spades > small) long_spades = small;
    if (chances > small - long_spades) chances = small - long_spades;
    return tricks + long_spades + .8 * chances;
}

static int choose_call(const Style *style, Cards hand, uint64_t *dice) {
    int call = count_tricks(hand) + style->lean + style->misjudgement * (2 * chance(dice) - 1);
    return call < 1 ? 1 : call > 8 ? 8 : call;
}

/* The cards that should still head the trick after the seats behind have played. */
static Cards holding_up(const Style *style, const Deal *deal) {
    if (deal->played == 3) return DECK;
    Cards out = DECK & ~deal->hands[deal->turn] & ~(style->remembers ? deal->gone : 0), sure = 0;
    for (int suit = 0; suit < 4; suit++)
        sure |= out & SUIT(suit) ? SUIT(suit) & -BIT(highest(out & SUIT(suit))) : SUIT(suit);
    if (deal->played && deal->led) sure |= SPADES;
    for (int step = 1; style->notes_voids && step < 4 - deal->played; step++) {
        Cards lacks = deal->lacks[(deal->turn + step) % 4];
        if (!(lacks & SPADES)) sure &= ~lacks;
    }
    return sure;
}

static int cheapest(Cards cards) {
    int cheap = lowest(cards & ~SPADES ?: cards);
    for (int suit = 2; suit < 4; suit++)
        if (cards & SUIT(suit) && lowest(cards & SUIT(suit)) % 16 < cheap % 16)
            cheap = lowest(cards & SUIT(suit));
    return cheap;
}

static int choose_lead(const Style *style, Cards hand, Cards sure) {
    if (hand & sure & ~SPADES) return highest(hand & sure);
    if (hand & sure && (style->draws_trumps || !(hand & ~SPADES))) return highest(hand & sure);
    Cards shortest = 0;
    for (int suit = 1; suit < 4; suit++) {
        Cards held = hand & SUIT(suit);
        if (held && (!shortest || COUNT(held) < COUNT(shortest))) shortest = held;
    }
    return lowest(shortest ?: hand);
}

static int choose_card(const Style *style, const Deal *deal, uint64_t *dice) {
    Cards legal = legal_cards(deal);
    if (!(legal & (legal - 1))) return lowest(legal);
    if (chance(dice) < style->carelessness) {
        for (int skip = draw(dice) % COUNT(legal); skip; skip--) legal &= legal - 1;
        return lowest(legal);
    }
    Cards sure = holding_up(style, deal);
    if (!deal->played) return choose_lead(style, legal, sure);
    Cards heading = legal & beating(deal->best);
    if (heading & sure) return cheapest(heading & sure);
    return heading && !style->ducks ? highest(heading) : cheapest(legal);
}

/* The match. */

static void play_tricks(const Style *styles[4], Deal *deal, int won[4], uint64_t *dice,
                        Record *record) {
    for (int trick = 0; trick < 13; trick++) {
        int winner = deal->turn;
        for (deal->played = 0; deal->played < 4; deal->played++) {
            int seat = deal->turn, card = choose_card(styles[seat], deal, dice);
            if (!deal->played) deal->led = card / 16, deal->best = card;
            if (BIT(card) & beating(deal->best)) deal->best = card, winner = seat;
            if (card / 16 != deal->led)
                deal->lacks[seat] |= SUIT(deal->led) | (card >= 16 ? SPADES : 0);
            deal->hands[seat] ^= BIT(card);
            deal->gone |= BIT(card);
            deal->turn = (seat + 1) % 4;
            record->moves[record->move_count++] = card;
        }
        won[deal->turn = winner]++;
    }
}

static void deal_until_calls_stand(const Style *styles[4], Deal *deal, int calls[4],
                                   uint64_t cards, uint64_t *dice, Record *record) {
    for (int low_calls = 0;;) {
        shuffle(deal->hands, &cards);
        for (int seat = 0; seat < 4; seat++)
            record->hands[record->deal_count][seat] = deal->hands[seat];
        record->deal_count++;
        if (is_thrown_in(deal->hands)) continue;
        int total = 0;
        for (int step = 0; step < 4; step++) {
            int seat = (deal->turn + step) % 4;
            total += calls[seat] = choose_call(styles[seat], deal->hands[seat], dice);
            record->moves[record->move_count++] = calls[seat];
        }
        if (total >= MIN_CALL_TOTAL || low_calls++ == MAX_LOW_CALL_REDEALS) return;
    }
}

/* `cards` seeds the deals and `dice` the bots' whims. Seat 3 deals first. Totals are in tenths. */
void play_match(const Style *styles[4], uint64_t cards, uint64_t dice, int totals[4],
                Record *record) {
    record->deal_count = record->move_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Deal deal = {.turn = round % 4};
        int calls[4], won[4] = {0};
        deal_until_calls_stand(styles, &deal, calls, draw(&cards), &dice, record);
        play_tricks(styles, &deal, won, &dice, record);
        for (int seat = 0; seat < 4; seat++) {
            int spare = won[seat] - calls[seat];
            totals[seat] += spare < 0 ? -10 * calls[seat] : 10 * calls[seat] + spare;
        }
    }
}
