// What the learnt policy sees: the table and its own hand, and never a hidden card.
//
// Each fact has a group of features, of which exactly one is true. A feature is the number of a
// row of weights. After a change here, run `scripts/train-engine`.
#pragma once

#include "rules.h"

// Each group, with its size. facts.c says what it means.
#define FEATURE_GROUPS(GROUP)                                                                      \
    GROUP(NEED, 8)                                                                                 \
    GROUP(ROOM, 7)                                                                                 \
    GROUP(CALL, 6)                                                                                 \
    GROUP(DUTIES, 3 * 3)                                                                           \
    GROUP(TRICKS_LEFT, 13)                                                                         \
    GROUP(SPADE_COUNTS, 7 * 9)                                                                     \
    GROUP(SPADE_HONOURS, 8)                                                                        \
    GROUP(SIDE_WINNERS, 5)                                                                         \
    GROUP(SHORTEST_SIDE, 4)                                                                        \
    GROUP(RIVALS, 3 * 6 * 2)                                                                       \
    GROUP(PLACE, 3 * 3 * 2)                                                                        \
    GROUP(WINNERS_NEED, 6)                                                                         \
    GROUP(LED_OUT, 2 * 8)                                                                          \
    GROUP(LED_VOIDS, 3 * 3)                                                                        \
    GROUP(SHAPE, 2 * 5 * 11)                                                                       \
    GROUP(HONOURS, 2 * 16 * 4)                                                                     \
    GROUP(LAST_LEADER, 2 * 5)                                                                      \
    GROUP(STANDING, 2 * 5 * 5)                                                                     \
    GROUP(PICK, 2 * 8 * 4)                                                                         \
    GROUP(ROLE, 3 * 2 * 4)                                                                         \
    GROUP(THREATS, 2 * 4 * 4 * 4)

#define NUMBER_GROUP(name, size) name, name##_LAST = name + (size) - 1,
enum { FEATURE_GROUPS(NUMBER_GROUP) FEATURES };

// How many features each function below writes.
enum { OF_SEAT = 12, OF_TRICK = 4, OF_SUIT = 3, OF_CARD = 4 };

void describe_seat(const Table *table, Cards hand, int features[OF_SEAT]);
// Only for a trick that has been led.
void describe_trick(const Table *table, Cards hand, int features[OF_TRICK]);
void describe_suit(const Table *table, Cards hand, int suit, int features[OF_SUIT]);
void describe_card(const Table *table, Cards hand, Cards card, int features[OF_CARD]);
