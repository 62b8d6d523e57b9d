/* Steps under Valgrind's Callgrind, which instruments nothing until now: start-up stays out. */
#include <stdio.h>

#include "declassify.h"
#include "step.h"

#define CALLGRIND(number, argument)                                                                \
    client_request((uintptr_t)'C' << 24 | (uintptr_t)'T' << 16 | (number), argument, 0, 0)
enum { TOGGLE_COLLECT = 2, DUMP_STATS_AT, START_INSTRUMENTATION, STOP_INSTRUMENTATION };

int pqb_simulate(const pqb_step *steps, const size_t *calls, size_t count) {
    int status = 0;
    CALLGRIND(START_INSTRUMENTATION, 0);
    for (size_t i = 0; i < count; i++) {
        char label[24];
        snprintf(label, sizeof label, "%zu", i);
        if (calls[i] > 1) {
            status |= take_step(&steps[i]);
        }
        CALLGRIND(TOGGLE_COLLECT, 0);
        for (size_t call = 0; call < calls[i]; call++) {
            status |= take_step(&steps[i]);
        }
        CALLGRIND(TOGGLE_COLLECT, 0);
        CALLGRIND(DUMP_STATS_AT, (uintptr_t)label);
    }
    CALLGRIND(STOP_INSTRUMENTATION, 0);
    return status;
}
