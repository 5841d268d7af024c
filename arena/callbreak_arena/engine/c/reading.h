// Turns a question into a position, and trusts none of its numbers.
#pragma once

#include "question.h"

// False if the question is out of range or breaks the rules.
bool read_position(const Question *question, Position *position);
// For the seat to move. A card is legal only if that seat's hand is known.
bool is_legal(const Position *position, int move);
// How many places of a list are used.
int length_of(const int32_t *list, int places);
