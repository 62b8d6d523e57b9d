/* Times single calls of two classes in random order: with row 0's secret, or another row's. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "harness/timer.h"
#include "probe.h"

#define WARM_UP 64
#define FEWEST_SAMPLES 2000
#define MOST_SAMPLES 50000
#define ENOUGH_CPU_TIME (CLOCKS_PER_SEC / 4)

static void stay_on_this_cpu(void) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(sched_getcpu(), &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

static uint32_t time_call(const subject *s, bool is_random) {
    subject_load(s, 1 + (size_t)random() % (s->header.rows - 1), is_random);
    declarations_begin(false);
    timer_drain_stores();
    const uint64_t start = timer_ticks();
    const int status = subject_run(s);
    const uint64_t elapsed = timer_ticks() - start;
    subject_require_success(s, status);
    return elapsed < UINT32_MAX ? (uint32_t)elapsed : UINT32_MAX;
}

void watch_time(const subject *s) {
    static struct {
        uint32_t is_random, ticks;
    } samples[MOST_SAMPLES];
    size_t count = 0;
    stay_on_this_cpu();
    srandom((unsigned)timer_ticks());
    declarations_divert();
    subject_load(s, 0, true);
    subject_run(s); /* A first call may set things up, and declare more than the others. */
    subject_load(s, 0, true);
    declarations_begin(true);
    subject_run(s);

    for (size_t i = 0; i < WARM_UP; i++)
        time_call(s, i & 1);
    const clock_t end = clock() + ENOUGH_CPU_TIME;
    while (count < MOST_SAMPLES && (count % FEWEST_SAMPLES != 0 || !count || clock() < end)) {
        samples[count].is_random = random() & 1;
        samples[count].ticks = time_call(s, samples[count].is_random);
        count++;
    }
    subject_answer(s, "time", samples, count * sizeof *samples);
}
