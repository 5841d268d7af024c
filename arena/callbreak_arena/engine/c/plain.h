// Rules of thumb, much like those of house:steady.
#pragma once

#include "rules.h"

Cards plain_card(const Table *table, Cards hand, Cards legal);
