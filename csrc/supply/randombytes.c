/* The randomness of other people's code: first the bytes that the gate feeds it, then a seeded
 * stream that costs a few cycles, so that no system call is timed. It protects nothing.
 * Each thread has a stream of its own, and writes nothing that another reads unless it is fed. */
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* timing/library.py fills this in, while no other thread draws. */
__attribute__((visibility("default"))) struct {
    const uint8_t *next; /* null unless it is being fed */
    size_t left;
    size_t drawn; /* while it was fed */
    uint64_t seed;
} pqb_coins;

/* A shared library reaches thread-local data through a call, which the thread that loaded it is
 * spared. Its counter has two cache lines to itself, as they are fetched in pairs. */
static struct {
    _Alignas(128) uint64_t counter;
} first_stream;
static uintptr_t first_thread;

static uintptr_t this_thread(void) {
#if defined(__x86_64__) && defined(__linux__)
    uintptr_t self;
    __asm__("mov %%fs:0, %0" : "=r"(self));
    return self;
#else
    return (uintptr_t)pthread_self();
#endif
}

__attribute__((constructor)) static void note_first_thread(void) {
    first_thread = this_thread();
}

/* SplitMix64 (Steele, Lea and Flood). */
static const uint64_t STEP = 0x9e3779b97f4a7c15;

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* Each further thread starts at a scattered place in the one cycle of 2^64 words. */
__attribute__((noinline)) static uint64_t *later_stream(void) {
    static uint64_t threads;
    static _Thread_local uint64_t counter;
    if (!counter)
        counter = mix(__atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED));
    return &counter;
}

/* It serves callers that expect no result just as well. */
static int draw(uint8_t *out, size_t length) {
    if (pqb_coins.next) {
        pqb_coins.drawn += length;
        for (; length && pqb_coins.left; length--, pqb_coins.left--) {
            *out++ = *pqb_coins.next++;
        }
    }
    uint64_t *stream = this_thread() == first_thread ? &first_stream.counter : later_stream();
    const uint64_t seed = pqb_coins.seed;
    uint64_t counter = *stream + seed;
    for (; length >= 8; length -= 8, out += 8) {
        uint64_t word = mix(counter += STEP);
        memcpy(out, &word, 8);
    }
    while (length--) {
        *out++ = (uint8_t)mix(counter += STEP);
    }
    *stream = counter - seed;
    return 0;
}

/* The weak name stands in for a missing function; the linker's --wrap replaces one that is there.
 */
#define SUPPLY(name)                                                                               \
    int name(uint8_t *, size_t) __attribute__((weak, alias("draw")));                              \
    int __wrap_##name(uint8_t *, size_t) __attribute__((alias("draw")))

SUPPLY(randombytes);
SUPPLY(PQCLEAN_randombytes);
