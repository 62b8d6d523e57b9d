/* Reading the timer. Inline, so that a sample holds no call but the ones that it times. */
#ifndef HARNESS_TIMER_H
#define HARNESS_TIMER_H

#include <stdint.h>

/* Each gives timer_drain_stores, timer_ticks, timer_counter and TIMER_SHORTEST_SAMPLE. */
#if defined(__x86_64__)
#include "timer_x86.h"
#elif defined(__aarch64__)
#include "timer_arm.h"
#else
#error "the harness supports x86-64 and aarch64 only"
#endif

#ifdef __linux__
#include <linux/perf_event.h>

/* The kernel's page for the cycle counter, or NULL while the timer counts ticks. */
extern const volatile struct perf_event_mmap_page *timer_cycle_page;

/* perf_event_open(2): the kernel changes `lock` whenever it moves the counter. */
static inline uint64_t timer_cycles(const volatile struct perf_event_mmap_page *page) {
    uint64_t count;
    uint32_t sequence;
    do {
        sequence = page->lock;
        uint32_t index = page->index;
        count = (uint64_t)page->offset;
        if (index != 0) {
            unsigned unused_bits = 64u - page->pmc_width;
            count += (uint64_t)((int64_t)(timer_counter(index - 1) << unused_bits) >> unused_bits);
        }
    } while (page->lock != sequence);
    return count;
}

static inline uint64_t timer_now(void) {
    return timer_cycle_page ? timer_cycles(timer_cycle_page) : timer_ticks();
}
#else
static inline uint64_t timer_now(void) {
    return timer_ticks();
}
#endif

#endif
