#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

#define LARGEST_KEY (1 << 22) /* as in timing/keys.py */

typedef uintptr_t word;

/* As in supply/randombytes.c. */
typedef struct {
    const uint8_t *next;
    size_t left;
} coins;

void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    _exit(1);
}

static void *map(size_t bytes, int protection, int flags, int file) {
    void *memory = mmap(NULL, bytes, protection, flags | MAP_NORESERVE, file, 0);
    if (memory == MAP_FAILED)
        fail("mmap: %s", strerror(errno));
    return memory;
}

void *shared_memory(size_t bytes) {
    return map(bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
}

void *private_memory(size_t bytes) {
    return map(bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

void start_child(void (*work)(const subject *, size_t), const subject *s, size_t row) {
    const pid_t child = fork();
    if (child < 0)
        fail("fork: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work(s, row);
        _exit(0);
    }
}

void await_children(void) {
    for (int status; wait(&status) > 0;) {
        if (WIFSIGNALED(status))
            fail("it crashed: %s", strsignal(WTERMSIG(status)));
        if (status != 0)
            _exit(1);
    }
}

static void *find_function(void *library, const char *symbol, int64_t table_index) {
    void **table = dlsym(library, "pqb_functions");
    void *function = table_index < 0 ? dlsym(library, symbol) : table[table_index];
    if (!function)
        fail("it does not export %s", symbol);
    return function;
}

static void open_key(subject *s, void *const *functions) {
    const size_t size = ((size_t (*)(void))functions[KEY_SIZE])();
    if (size > LARGEST_KEY)
        fail("its prepared key takes %zu bytes", size);
    uint64_t *argument = &s->header.arguments[s->header.key_argument];
    s->key = private_memory(sizeof *s->key + size + 64); /* a spare line, as for other buffers */
    s->key->prepare = functions[PREPARE];
    s->key->release = functions[RELEASE];
    s->key->bytes = (const uint8_t *)*argument;
    s->key->size = size;
    *argument = (word)s->key->room;
}

subject subject_open(void *library, const char *path) {
    const int file = open(path, O_RDONLY);
    if (file < 0)
        fail("%s: %s", path, strerror(errno));
    const subject_header *header = map(lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file);
    close(file);

    subject s = {.header = *header, .path = path, .coins = dlsym(library, "pqb_coins")};
    s.secret_mask = (const uint8_t *)(header + 1);
    s.rows = s.secret_mask + header->input_bytes;
    const char *symbol = (const char *)s.rows + header->rows * header->input_bytes;
    void *functions[FUNCTIONS];
    for (size_t i = 0; i < FUNCTIONS; i++, symbol += strlen(symbol) + 1)
        functions[i] = *symbol ? find_function(library, symbol, header->table_indices[i]) : NULL;
    s.function = functions[WATCHED];

    s.arena = private_memory(header->arena_bytes);
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (header->pointers >> i & 1)
            s.header.arguments[i] += (word)s.arena;
    if (functions[PREPARE])
        open_key(&s, functions);
    return s;
}

static void clear_key(prepared_key *key) {
    if (key->is_held && key->release)
        key->release(key->room);
    key->is_held = false;
    memset(key->room, 0, key->size);
}

static void feed_coins(const subject *s) {
    if (s->coins)
        *(coins *)s->coins = (coins){s->arena + s->header.coins_offset, s->header.coins_bytes};
}

void subject_load(const subject *s, size_t row, bool take_row) {
    const uint64_t *first = (const uint64_t *)s->rows;
    const uint64_t *other = (const uint64_t *)(s->rows + row * s->header.input_bytes);
    uint64_t *inputs = (uint64_t *)s->arena, mask = -(uint64_t)take_row;
    __asm__("" : "+r"(mask)); /* keeps the compiler from making it a branch */
    for (size_t i = 0, words = s->header.input_bytes / 8; i < words; i++)
        inputs[i] = first[i] ^ (mask & (first[i] ^ other[i]));
    if (s->key)
        clear_key(s->key);
    feed_coins(s);
}

int subject_prepare(const subject *s) {
    if (!s->key)
        return 0;
    const int status = s->key->prepare(s->key->room, s->key->bytes);
    s->key->is_held = status == 0;
    feed_coins(s);
    return status;
}

int subject_run(const subject *s) {
    const int status = subject_prepare(s);
    return status ? status : subject_call(s);
}

int subject_call(const subject *s) {
    const uint64_t *a = s->header.arguments;
    int (*function)(word, word, word, word, word, word, word, word) = s->function;
    return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

void subject_require_success(const subject *s, int status) {
    if (s->header.returns_status && status != 0)
        fail("it returned the error %d", status);
}

void subject_answer(const subject *s, const char *name, const void *bytes, size_t length) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%s", s->path, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        fail("%s: %s", path, strerror(errno));
}
