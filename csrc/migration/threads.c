/* Many threads at once. Time is the system's clock: a cycle counter stops while its thread waits
 * for a CPU, and that wait is what we measure. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "step.h"

/* Classic McEliece keeps megabytes on the stack. */
#define STACK_BYTES (32u << 20)
#define MOST_BLOCKS 10

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    size_t absent;
    /* Both 0 if a thread could not be made. */
    uint64_t opens, closes;
    uint64_t lead_ns, window_ns;
    atomic_size_t counting;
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
        t->opens = now() + t->lead_ns;
        t->closes = t->opens + t->window_ns;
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

static size_t count_units(pqb_thread *own, size_t at, uint64_t opens, uint64_t closes) {
    size_t in_block = 0, blocks = 0;
    uint64_t block_began = 0;
    for (uint64_t began = now(), ended; began < closes; began = ended) {
        at = take_steps(own, at, own->unit_steps);
        ended = now();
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
    if (t->closes) {
        at = count_units(&own, at, t->opens, t->closes);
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
    trial t = {PTHREAD_MUTEX_INITIALIZER,
               PTHREAD_COND_INITIALIZER,
               count,
               0,
               0,
               lead_ns,
               window_ns,
               count};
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
