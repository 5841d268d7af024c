// Cards as bits. A card is one bit, and a hand is the sum of its cards.
//
// Each suit has 16 bits: diamonds, clubs, hearts and then spades. A higher card is a higher bit,
// so within a suit `mine > others` says that the best card is mine. A card's *number* is the place
// of its bit: 0 for the two of diamonds, and 60 for the ace of spades.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Cards;

enum { SEATS = 4, SUITS = 4, TRICKS = 13, DECK_SIZE = 52, SPADE_SUIT = 3 };

#define DECK ((Cards)0x1FFF1FFF1FFF1FFF)
#define SPADES ((Cards)0x1FFF << 48)
#define FACES ((Cards)0x1E001E001E001E00)

static inline int count(Cards cards) { return __builtin_popcountll(cards); }
static inline bool several(Cards cards) { return (cards & (cards - 1)) != 0; }
static inline Cards card_numbered(int number) { return (Cards)1 << number; }
static inline int number_of(Cards card) { return __builtin_ctzll(card); }
static inline int rank_of(Cards card) { return number_of(card) & 15; }
static inline int suit_of(Cards card) { return number_of(card) >> 4; }
static inline Cards whole_suit(int suit) { return (Cards)0x1FFF << (16 * suit); }

// Each of these gives no card for no cards.
static inline Cards lowest(Cards cards) { return cards & -cards; }
static inline Cards highest(Cards cards) {
    return cards & card_numbered(63 - __builtin_clzll(cards | 1));
}

// The cards of its own suit that are above a card.
static inline Cards above(Cards card) { return whole_suit(suit_of(card)) & -(card << 1); }

static inline int seat_after(int seat, int steps) { return (seat + steps) & 3; }
static inline int at_most(int value, int most) { return value < most ? value : most; }
static inline int at_least(int value, int least) { return value > least ? value : least; }
// Keep both steps unconditional. LLVM 22 drops the lower bound of `low ? least : at_most(...)`.
static inline int within(int value, int least, int most) {
    return at_most(at_least(value, least), most);
}

#define EACH_CARD(card, cards)                                                                     \
    for (Cards card##_rest = (cards), card; (card = lowest(card##_rest)); card##_rest ^= card)
