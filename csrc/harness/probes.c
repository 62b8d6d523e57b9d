/* Probes of the core, taken beside each visit's samples: see docs/method.md. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "pqbench.h"
#include "timer.h"

#ifdef __x86_64__
/* Times `rounds` rounds of a loop. Its body may use a register as %1. */
#define TIMED_LOOP(name, rounds, body)                                                             \
    static uint64_t name(void) {                                                                   \
        uint64_t left = rounds, x = 3, start = timer_now();                                        \
        __asm__ volatile(".p2align 6\n1:\n" body "\ndec %0\njnz 1b" : "+r"(left), "+r"(x)::"cc");  \
        return timer_now() - start;                                                                \
    }

/* 12,000 cycles, whoever shares the core: each multiplication waits 3 cycles for the last. */
TIMED_LOOP(time_multiplications, 200, ".rept 20\nimul %1, %1\n.endr")
/* 12,000 cycles too. Some cores fold additions of a constant, but none those of a register. */
TIMED_LOOP(time_additions, 600, ".rept 20\nadd %1, %1\n.endr")
/* 38,000 operations, as fast as the front end delivers them; a busy sibling takes up to half of
 * that. No-ops of one byte would be too dense for some cores' caches of decoded operations. */
TIMED_LOOP(time_nops, 400, ".rept 94\n.byte 0x0f, 0x1f, 0x00\n.endr")
#else
/* The latency of Arm's multiplier differs from core to core. */
#define time_multiplications() 0
#define time_additions() 0
#define time_nops() 0
#endif

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void pqb_probe_before(pqb_probe *probe) {
    /* Asking for the thread's time enters the kernel, which may switch threads on its way out.
     * That is before the samples, so the wall clock is read afterwards. */
    probe->thread_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    probe->wall_ns = nanoseconds(CLOCK_MONOTONIC);
    probe->clock = time_multiplications();
    probe->front_end = time_nops();
}

void pqb_probe_after(pqb_probe *probe) {
    probe->front_end = time_nops();
    probe->clock = time_multiplications();
    probe->wall_ns = nanoseconds(CLOCK_MONOTONIC);
    probe->thread_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t pqb_probe_additions(void) {
    return time_additions();
}
