/* Calls under Valgrind's Callgrind, which collects its events only around each of them. */
#include "declassify.h"
#include "probe.h"

#define CALLGRIND_REQUEST(number) ((uintptr_t)'C' << 24 | (uintptr_t)'T' << 16 | (number))
#define CALLGRIND_TOGGLE_COLLECT CALLGRIND_REQUEST(2)
#define CALLGRIND_DUMP_STATS_AT CALLGRIND_REQUEST(3)
#define PAGE 4096

/* The first row only warms the simulated caches and predictors. */
static void simulate_rows(const subject *s, size_t unused) {
    /* The size of the environment must not choose the stack's cache sets. */
    void *shift = __builtin_alloca((uintptr_t)&unused % PAGE + 1);
    __asm__ volatile("" ::"r"(shift) : "memory");
    for (size_t row = 0; row < s->header.rows; row++) {
        subject_load(s, row, true);
        subject_require_success(s, subject_prepare(s));
        if (row)
            client_request(CALLGRIND_TOGGLE_COLLECT, 0, 0, 0);
        const int status = subject_call(s);
        if (row)
            client_request(CALLGRIND_TOGGLE_COLLECT, 0, 0, 0);
        subject_require_success(s, status);
    }
    client_request(CALLGRIND_DUMP_STATS_AT, (uintptr_t)s->path, 0, 0);
}

void watch_callgrind(const subject *s) {
    start_child(simulate_rows, s, 0);
    await_children();
}
