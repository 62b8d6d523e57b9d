/* guest LIBRARY SUBJECT
 * For each byte on standard input, it reads the file SUBJECT (probe/probe.h) afresh and makes its
 * calls. Replies are 64-bit words on standard output, beginning with a 0 once the library is
 * loaded. 'a' (answer): for each call, its status, then the arena. 'c' (count):  for each call, the
 * instructions so far and its bytes of stack. Then the number of blocks; and for each, its address,
 * runs and length, then its instructions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "guest.h"
#include "probe/probe.h"

#define UNWRITTEN 0xA5
#define PAGE 4096

static FILE *replies;

static void reply(int64_t word) {
    fwrite(&word, sizeof word, 1, replies);
}

static void answer(const subject *s) {
    const subject_header *h = &s->header;
    for (size_t row = 0; row < h->rows; row++) {
        memset(s->arena + h->input_bytes, UNWRITTEN, h->arena_bytes - h->input_bytes);
        subject_load(s, row, true);
        reply(subject_run(s));
        fwrite(s->arena, 1, h->arena_bytes, replies);
        fflush(replies);
    }
}

static void count(subject s) {
    /* memset takes another path for another alignment, which the environment must not choose. */
    void *shift = __builtin_alloca((uintptr_t)&s % PAGE + 1);
    __asm__ volatile("" ::"r"(shift) : "memory");
    /* Lazy binding and set-up happen in this call, which is not counted. */
    subject_load(&s, 0, true);
    subject_run(&s);

    counted_function = s.function;
    s.function = counted_call;
    for (size_t i = 0; i < reached_count; i++)
        reached[i]->runs = 0;
    for (size_t row = 0; row < s.header.rows; row++) {
        subject_load(&s, row, true);
        subject_require_success(&s, subject_prepare(&s));
        subject_require_success(&s, subject_call(&s));
        uint64_t instructions = 0;
        for (size_t i = 0; i < reached_count; i++)
            instructions += reached[i]->runs * reached[i]->length;
        reply(instructions);
        reply(entry_stack - lowest_stack);
        fflush(replies);
    }
    reply(reached_count);
    for (size_t i = 0; i < reached_count; i++) {
        reply((uintptr_t)reached[i]->address);
        reply(reached[i]->runs);
        reply(reached[i]->length);
        fwrite(reached[i]->address, sizeof(uint32_t), reached[i]->length, replies);
    }
}

int main(int word_count, char **words) {
    if (word_count != 3)
        fail("usage: guest LIBRARY SUBJECT\n");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* What the library prints must stay out of the replies. */
    replies = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    void *library = dlopen(words[1], RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!library)
        fail("it does not load: %s", dlerror());
    reply(0);
    fflush(replies);
    for (int request; (request = getchar()) != EOF; fflush(replies)) {
        const subject s = subject_open(library, words[2]);
        if (request == 'c') {
            blocks_open();
            count(s);
        } else {
            answer(&s);
        }
        munmap((subject_header *)s.secret_mask - 1,
               sizeof s.header + (1 + s.header.rows) * s.header.input_bytes);
        munmap(s.arena, s.header.arena_bytes);
        if (s.key)
            munmap(s.key, sizeof *s.key + s.key->size);
    }
    return 0;
}
