/* The timers of x86-64. Include timer.h instead. */
#include <stdint.h>

/* What two reads take, roughly. */
enum { TIMER_SHORTEST_SAMPLE = 64 };

static inline void timer_drain_stores(void) {
    __asm__ volatile("mfence" ::: "memory");
}

/* The fences keep the timed instructions from starting before a read or ending after one. */
static inline uint64_t timer_ticks(void) {
    uint32_t low, high;
    __asm__ volatile("lfence\n\trdtsc\n\tlfence" : "=a"(low), "=d"(high)::"memory");
    return (uint64_t)high << 32 | low;
}

static inline uint64_t timer_counter(uint32_t index) {
    uint32_t low, high;
    __asm__ volatile("lfence\n\trdpmc\n\tlfence" : "=a"(low), "=d"(high) : "c"(index) : "memory");
    return (uint64_t)high << 32 | low;
}
