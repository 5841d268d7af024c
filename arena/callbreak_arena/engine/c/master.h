// house:master. It races its moves on the same guesses, for the best margin over its rivals.
#pragma once

#include "endings.h"

// The work is counted in cards played out, not in time, so one seed gives one match. `effort` is a
// percentage of the usual work. Returns NO_MOVE if no deal fits the position.
int master_move(const Position *position, int effort);
