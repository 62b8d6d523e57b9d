/* Groups of perf events, read on either side of the timed loop. */
#define _GNU_SOURCE
#include <errno.h>
#include <unistd.h>

#include "pqbench.h"

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>

int pqb_counter_open(uint32_t type, uint64_t config, int leader) {
    struct perf_event_attr event = {.type = type,
                                    .size = sizeof event,
                                    .config = config,
                                    .read_format = PERF_FORMAT_GROUP |
                                                   PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                   PERF_FORMAT_TOTAL_TIME_RUNNING,
                                    .disabled = leader < 0,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    long descriptor = syscall(SYS_perf_event_open, &event, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    return descriptor < 0 ? -errno : (int)descriptor;
}
#else
int pqb_counter_open(uint32_t type, uint64_t config, int leader) {
    (void)type, (void)config, (void)leader;
    return -ENOSYS;
}
#endif

static void read_group(int leader, uint64_t *reading, size_t words) {
    size_t size = words * sizeof *reading;
    if (read(leader, reading, size) != (ssize_t)size) {
        reading[0] = 0;
    }
}

int pqb_count(const pqb_cell *cell, size_t first_slot, size_t batch, uint64_t warm_up,
              uint64_t *elapsed, size_t count, int leader, uint64_t *readings, size_t words) {
    int status = pqb_sample(cell, first_slot + count * batch, batch, warm_up, elapsed, 0, 0, 0);
    read_group(leader, readings, words);
    status |= pqb_sample(cell, first_slot, batch, 0, elapsed, count, 0, 0);
    read_group(leader, readings + words, words);
    return status;
}

void pqb_nothing(void) {}
