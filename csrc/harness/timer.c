/* Choosing the timer, and probing its step and overhead. */
#define _GNU_SOURCE
#include "timer.h"

#include <errno.h>

#include "pqbench.h"

#ifdef __linux__
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

const volatile struct perf_event_mmap_page *timer_cycle_page;

void pqb_timer_use_ticks(void) {
    if (timer_cycle_page) {
        munmap((void *)timer_cycle_page, (size_t)getpagesize());
        timer_cycle_page = NULL;
    }
}

int pqb_timer_use_cycles(uint32_t pmu) {
    /* Pinned: the counter is ours whenever we run, and is never multiplexed. */
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_CPU_CYCLES,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
#ifdef __aarch64__
    if (pmu) {
        event.type = pmu;
        event.config = 0x11; /* CPU_CYCLES */
    }
    event.config1 = 2; /* asks to read it from user space, which kernel.perf_user_access allows */
#else
    event.config |= (uint64_t)pmu << 32;
#endif
    pqb_timer_use_ticks();
    int descriptor = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, descriptor, 0);
    int error = errno;
    close(descriptor); /* the mapping keeps the event alive */
    if (page == MAP_FAILED) {
        return error;
    }
    timer_cycle_page = page;
    if (!timer_cycle_page->cap_user_rdpmc || timer_cycle_page->index == 0) {
        pqb_timer_use_ticks();
        return EOPNOTSUPP;
    }
    return 0;
}

int pqb_timer_lost_cycles(void) {
    return timer_cycle_page && timer_cycle_page->index == 0;
}
#else
void pqb_timer_use_ticks(void) {}

int pqb_timer_use_cycles(uint32_t pmu) {
    (void)pmu;
    return ENOSYS;
}

int pqb_timer_lost_cycles(void) {
    return 0;
}
#endif

uint64_t pqb_timer_read(void) {
    return timer_now();
}

void pqb_timer_probe(uint64_t *elapsed, size_t count, size_t period) {
    for (size_t i = 0, length = 0; i < count; i++, length = length + 1 < period ? length + 1 : 0) {
        uint64_t start = timer_now();
        for (size_t spin = 0; spin < length; spin++) {
            __asm__ volatile("" : "+r"(spin));
        }
        elapsed[i] = timer_now() - start;
    }
}
