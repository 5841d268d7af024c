// A fast copy of house:search, for long runs. Its names and numbers are those of the Python files.
// It has other dice, so it plays as well but not the same.
#pragma once

#include "position.h"

// What a seat has noticed of the others' leads in a match.
typedef struct {
    int chances[SEATS], passes[SEATS];
} Habits;

int champion_move(const Position *position, const Habits *habits);
void notice_habits(const Position *finished, Habits *habits);
