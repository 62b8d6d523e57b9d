/* The timed loop. It passes every argument as a word, which the ABI allows for pointers and
 * integers alike, so one loop serves any function. */
#include <string.h>

#include "caches.h"
#include "pqbench.h"
#include "timer.h"

typedef uintptr_t word;
#define INLINE static inline __attribute__((always_inline))

INLINE int call(void (*f)(void), const word *a, size_t arity) {
    if (arity <= 2) {
        return ((int (*)(word, word))f)(a[0], a[arity - 1]);
    }
    if (arity <= 4) {
        return ((int (*)(word, word, word, word))f)(a[0], a[1], a[2], a[arity - 1]);
    }
    word w[8] = {0};
    for (size_t i = 0; i < arity && i < 8; i++) {
        w[i] = a[i];
    }
    return ((int (*)(word, word, word, word, word, word, word, word))f)(w[0], w[1], w[2], w[3],
                                                                        w[4], w[5], w[6], w[7]);
}

int pqb_call(void (*function)(void), const uintptr_t *arguments, size_t arity) {
    return call(function, arguments, arity);
}

/* A chain of multiplications, which starts only when the calls have ended. */
INLINE void delay(size_t rounds) {
    uint64_t x = timer_ticks();
    do {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    } while (--rounds);
}

INLINE uint64_t time_batch_of(const pqb_cell *cell, size_t arity, size_t slot, size_t batch,
                              int *status) {
    void (*function)(void) = cell->function;
    const word *first = cell->arguments, *end = first + cell->slots * arity;
    const word *row = first + slot * arity;
    size_t rounds = cell->delay;
    int results = 0;
    timer_drain_stores();
    uint64_t start = timer_now();
    do {
        results |= call(function, row, arity);
        row = row + arity == end ? first : row + arity;
    } while (--batch);
    if (__builtin_expect(rounds != 0, 0)) {
        delay(rounds);
    }
    uint64_t elapsed = timer_now() - start;
    *status |= results;
    return elapsed;
}

static void restore_inputs(const pqb_cell *cell, size_t slot, size_t batch) {
    for (size_t i = 0; i < batch; i++) {
        memcpy((char *)cell->overwritten + i * cell->slot_bytes,
               (const char *)cell->pristine + (slot + i) % cell->pristine_slots * cell->slot_bytes,
               cell->slot_bytes);
    }
}

static void disturb(const pqb_cell *cell, size_t slot) {
    const pqb_cell *other = cell->preceding;
    if (other) {
        call(other->function, other->arguments + slot % other->slots * other->arity, other->arity);
    }
    if (cell->span_count) {
        caches_flush(cell->spans, cell->span_count);
    }
}

/* Not inlined: the warm-up then trains the very branches that the samples take. */
__attribute__((noinline)) static uint64_t time_batch(const pqb_cell *cell, size_t slot,
                                                     size_t batch, int is_sample, int *status) {
    if (cell->slot_bytes) {
        restore_inputs(cell, slot, batch);
    }
    if (is_sample) {
        disturb(cell, slot);
    }
    slot = cell->slot_bytes ? 0 : slot % cell->slots;
    switch (cell->arity) { /* a constant arity leaves no test in the loop */
    case 1:
        return time_batch_of(cell, 1, slot, batch, status);
    case 2:
        return time_batch_of(cell, 2, slot, batch, status);
    case 3:
        return time_batch_of(cell, 3, slot, batch, status);
    case 4:
        return time_batch_of(cell, 4, slot, batch, status);
    default:
        return time_batch_of(cell, cell->arity, slot, batch, status);
    }
}

int pqb_sample(const pqb_cell *cell, size_t first_slot, size_t batch, uint64_t warm_up,
               uint64_t *elapsed, size_t count, pqb_probe *before, pqb_probe *after) {
    int status = 0;
    void *shift = __builtin_alloca(cell->stack_offset + 1);
    __asm__ volatile("" ::"r"(shift) : "memory");

    /* The warm-up takes inputs past the samples' own, so that it teaches the branch predictor
     * nothing about them. It is bounded, in case the counter stops. */
    size_t slot = first_slot + count * batch;
    for (uint64_t spent = 0; spent < warm_up; slot += batch) {
        spent += time_batch(cell, slot, batch, 0, &status) + TIMER_SHORTEST_SAMPLE;
        /* Halfway: wide vectors have lowered the clock by now, and the rest undoes the probe. */
        if (before && spent >= warm_up / 2) {
            pqb_probe_before(before);
            before = NULL;
        }
    }
    if (before) {
        pqb_probe_before(before);
    }
    for (size_t i = 0; i < count; i++) {
        elapsed[i] = time_batch(cell, first_slot + i * batch, batch, 1, &status);
    }
    if (after) {
        pqb_probe_after(after);
    }
    return status;
}
