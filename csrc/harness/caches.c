/* Flushing the caches, and reading memory to find its bandwidth. */
#include "caches.h"

/* Where lines are longer, each is flushed or read more than once. */
enum { LINE = 64, STACK_BYTES = 256 * 1024 };

#ifdef __x86_64__
#include <cpuid.h>

enum { CLFLUSHOPT_BIT = 23 };

/* Intel's clflush waits for the one before, which makes a large library slow to flush. */
static int has_clflushopt(void) {
    static int known = -1; /* CPUID is slow in a guest */
    if (known < 0) {
        unsigned a, b, c, d;
        known = __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b >> CLFLUSHOPT_BIT & 1);
    }
    return known;
}

static void flush(uintptr_t start, size_t size) {
    int unordered = has_clflushopt();
    for (uintptr_t line = start & ~(uintptr_t)(LINE - 1); line < start + size; line += LINE) {
        if (unordered) {
            __asm__ volatile("clflushopt (%0)" ::"r"(line) : "memory");
        } else {
            __asm__ volatile("clflush (%0)" ::"r"(line) : "memory");
        }
    }
}

static void await_flushes(void) {
    __asm__ volatile("mfence" ::: "memory");
}
#else
/* Arm's instruction cache does not follow the data caches, so it needs a flush of its own. */
static void flush(uintptr_t start, size_t size) {
    for (uintptr_t line = start & ~(uintptr_t)(LINE - 1); line < start + size; line += LINE) {
        __asm__ volatile("dc civac, %0\n\tic ivau, %0" ::"r"(line) : "memory");
    }
}

static void await_flushes(void) {
    __asm__ volatile("dsb sy\n\tisb" ::: "memory");
}
#endif

void caches_flush(const pqb_span *spans, size_t count) {
    char stack[STACK_BYTES];
    for (size_t i = 0; i < count; i++) {
        flush(spans[i].start, spans[i].size);
    }
    flush((uintptr_t)stack, sizeof stack);
    await_flushes();
}

void pqb_read_lines(const volatile uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i += LINE) {
        (void)bytes[i];
    }
}
