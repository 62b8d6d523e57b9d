/* The timers of aarch64. Include timer.h instead. */
#include <stdint.h>

/* One tick may be 40 ns or more. */
enum { TIMER_SHORTEST_SAMPLE = 1 };

static inline void timer_drain_stores(void) {
    __asm__ volatile("dsb ish" ::: "memory");
}

/* The barriers keep the timed instructions from starting before a read or ending after one. */
#define TIMER_READ(value, name)                                                                    \
    __asm__ volatile("isb\n\tmrs %0, " name "\n\tisb" : "=r"(value)::"memory")

static inline uint64_t timer_ticks(void) {
    uint64_t ticks;
    TIMER_READ(ticks, "cntvct_el0");
    return ticks;
}

/* Linux numbers the cycle counter 31, and gives us a general counter when that one is taken. */
static inline uint64_t timer_counter(uint32_t index) {
    uint64_t count = 0;
    if (__builtin_expect(index == 31, 1)) {
        TIMER_READ(count, "pmccntr_el0");
        return count;
    }
    /* A register's number is part of the instruction. */
    /* clang-format off */
#define COUNTER(n) case n: TIMER_READ(count, "pmevcntr" #n "_el0"); break;
    switch (index) {
        COUNTER(0)  COUNTER(1)  COUNTER(2)  COUNTER(3)  COUNTER(4)  COUNTER(5)  COUNTER(6)
        COUNTER(7)  COUNTER(8)  COUNTER(9)  COUNTER(10) COUNTER(11) COUNTER(12) COUNTER(13)
        COUNTER(14) COUNTER(15) COUNTER(16) COUNTER(17) COUNTER(18) COUNTER(19) COUNTER(20)
        COUNTER(21) COUNTER(22) COUNTER(23) COUNTER(24) COUNTER(25) COUNTER(26) COUNTER(27)
        COUNTER(28) COUNTER(29) COUNTER(30)
    }
#undef COUNTER
    /* clang-format on */
    return count;
}
