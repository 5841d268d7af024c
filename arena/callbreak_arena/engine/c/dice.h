// Seeded random numbers, by the SplitMix64 method. They are the same on every machine.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Dice;

static inline uint64_t roll(Dice *dice) {
    uint64_t bits = dice->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

// Makes all later rolls depend on a fact.
static inline void stir(Dice *dice, uint64_t fact) { dice->state = roll(dice) ^ fact; }

static inline int roll_below(Dice *dice, int limit) {
    return (int)(((roll(dice) >> 32) * (uint64_t)limit) >> 32);
}

// Above 0 and below 1.
static inline double roll_fraction(Dice *dice) {
    return ((double)(uint32_t)(roll(dice) >> 32) + 0.5) / 4294967296.0;
}

// Close to e to the power of -x, for x from 0 up. A C library's `exp` differs between machines.
static inline double decay(double x) {
    double root = 1 / (1 + x / 16);
    root *= root;
    root *= root;
    root *= root;
    return root * root;
}
