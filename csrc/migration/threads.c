/* Many threads at once. Time is the system's clock: a cycle counter stops while its thread waits
 * for a CPU, and that wait is what we measure. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "step.h"

/* Classic McEliece keeps megabytes on the stack. */
#define STACK_BYTES (32u << 20)
#define MOST_BLOCKS 10
#define NOT_YET (UINT64_MAX / 2)

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    size_t absent;
    bool called_off;
    uint64_t lead_ns, window_ns;
    /* Threads that have yet to wake from the barrier, and to leave the window. */
    atomic_size_t asleep, counting;
    atomic_uint_least64_t opens;
} trial;

typedef struct {
    pthread_t handle;
    pqb_thread *thread;
    trial *trial;
} runner;

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

#ifdef __linux__
static int pin(size_t cpu) {
    cpu_set_t *set = CPU_ALLOC(cpu + 1);
    if (!set) {
        return ENOMEM;
    }
    CPU_ZERO_S(CPU_ALLOC_SIZE(cpu + 1), set);
    CPU_SET_S(cpu, CPU_ALLOC_SIZE(cpu + 1), set);
    const int error = pthread_setaffinity_np(pthread_self(), CPU_ALLOC_SIZE(cpu + 1), set);
    CPU_FREE(set);
    return error;
}
#define current_cpu sched_getcpu
#else
#define pin(cpu) ENOSYS
#define current_cpu() (-1)
#endif

/* The barrier: macOS has no pthread_barrier_t, and this one can be called off. */
static void await_all(trial *t) {
    pthread_mutex_lock(&t->mutex);
    if (t->absent && --t->absent == 0) {
        pthread_cond_broadcast(&t->released);
    }
    while (t->absent) {
        pthread_cond_wait(&t->released, &t->mutex);
    }
    pthread_mutex_unlock(&t->mutex);
}

static size_t take_steps(pqb_thread *own, size_t at, size_t count) {
    while (count--) {
        own->status |= take_step(&own->steps[at]) != 0;
        at = at + 1 == own->step_count ? 0 : at + 1;
    }
    return at;
}

static size_t count_units(pqb_thread *own, size_t at, trial *t) {
    size_t in_block = 0, blocks = 0;
    uint64_t block_began = 0, began = now(), closes = NOT_YET;
    /* On a crowded CPU, waking takes several of the scheduler's slices. */
    if (--t->asleep == 0) {
        t->opens = now() + t->lead_ns;
    }
    for (uint64_t ended; began < closes; began = ended) {
        at = take_steps(own, at, own->unit_steps);
        ended = now();
        const uint64_t opens = t->opens;
        closes = opens + t->window_ns;
        if (began >= opens && ended <= closes) {
            own->units += 1;
            block_began = in_block++ ? block_began : began;
        } else if (ended > opens) {
            const uint64_t from = began > opens ? began : opens;
            const uint64_t to = ended < closes ? ended : closes;
            own->units += (double)(to - from) / (double)(ended - began);
        }
        if (in_block == own->block_units && blocks < MOST_BLOCKS) {
            const double mean = (double)(ended - block_began) / (double)in_block;
            own->quickest_ns = blocks++ && own->quickest_ns < mean ? own->quickest_ns : mean;
            in_block = 0;
        }
    }
    return at;
}

static void *run(void *argument) {
    const runner *r = argument;
    trial *t = r->trial;
    /* A copy: neighbours in the array would share cache lines. */
    pqb_thread own = *r->thread;
    own.units = own.quickest_ns = 0;
    own.status = own.cpu >= 0 && pin((size_t)own.cpu) ? 2 : 0;
    size_t at = take_steps(&own, 0, own.first_step);
    await_all(t);
    if (!t->called_off) {
        at = count_units(&own, at, t);
        /* A thread that left early would speed up the last unit of the others. */
        for (--t->counting; t->counting;) {
            at = take_steps(&own, at, 1);
        }
    }
    take_steps(&own, at, (own.step_count - at) % own.unit_steps);
    own.last_cpu = current_cpu();
    *r->thread = own;
    return NULL;
}

int pqb_run_threads(pqb_thread *threads, size_t count, uint64_t lead_ns, uint64_t window_ns) {
    trial t = {.mutex = PTHREAD_MUTEX_INITIALIZER,
               .released = PTHREAD_COND_INITIALIZER,
               .absent = count,
               .lead_ns = lead_ns,
               .window_ns = window_ns,
               .asleep = count,
               .counting = count,
               .opens = NOT_YET};
    runner *runners = calloc(count, sizeof *runners);
    pthread_attr_t attributes;
    if (!runners || pthread_attr_init(&attributes)) {
        free(runners);
        return ENOMEM;
    }
    int error = pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 0;
    while (!error && started < count) {
        runner *r = &runners[started];
        r->thread = &threads[started];
        r->trial = &t;
        error = pthread_create(&r->handle, &attributes, run, r);
        started += !error;
    }
    if (error) {
        pthread_mutex_lock(&t.mutex);
        t.absent = 0;
        t.called_off = true;
        pthread_cond_broadcast(&t.released);
        pthread_mutex_unlock(&t.mutex);
    }
    while (started) {
        pthread_join(runners[--started].handle, NULL);
    }
    pthread_attr_destroy(&attributes);
    free(runners);
    return error;
}
