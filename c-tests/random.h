/* A linear congruential generator, so that random tests are reproducible on every C library. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

/* Each thread has its own sequence. Assign to this to seed it. */
static _Thread_local uint64_t random_state;

/* Returns a value in [0, limit). */
static inline unsigned get_random_integer(unsigned limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (random_state >> 33) % limit;
}

static inline float get_random_float(float low, float high) {
    return low + (high - low) * (get_random_integer(1 << 16) / 65536.f);
}

#endif
