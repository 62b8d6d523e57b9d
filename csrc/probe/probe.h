/* The probe: a program that loads a measured library and watches calls into it. */
#ifndef PROBE_H
#define PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_ARGUMENTS 8

/* The function that is watched; then, for a call on a prepared key, those that see to the key. */
enum { WATCHED, KEY_SIZE, PREPARE, RELEASE, FUNCTIONS };

/* The start of a subject's file, as inspection/monitor.py writes it. The mask of the secret bits,
 * the rows of inputs and the functions' symbols follow; that of an absent one is empty. The arena
 * holds every buffer, the inputs first. */
typedef struct {
    int64_t table_indices[FUNCTIONS]; /* or -1, if the library exports the symbol */
    uint64_t key_argument;            /* the one that is prepared, if there is a PREPARE */
    uint64_t arguments[MOST_ARGUMENTS];
    uint64_t pointers; /* a bit for each argument that is an offset in the arena */
    uint64_t input_bytes, arena_bytes, rows;
    uint64_t coins_offset, coins_bytes; /* what randombytes gives */
    uint64_t returns_status;
} subject_header;

/* The room for a prepared key, which stands in the place of the key's bytes. */
typedef struct {
    int (*prepare)(void *, const uint8_t *);
    void (*release)(void *);
    const uint8_t *bytes;
    size_t size;
    bool is_held;
    _Alignas(64) uint8_t room[];
} prepared_key;

/* One function, and the inputs to call it with. */
typedef struct {
    subject_header header;
    const char *path;
    void *function, *coins;
    const uint8_t *secret_mask, *rows;
    uint8_t *arena;
    prepared_key *key; /* or NULL */
} subject;

/* subject.c */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *shared_memory(size_t bytes);
void *private_memory(size_t bytes);
void start_child(void (*work)(const subject *, size_t), const subject *s, size_t row);
/* Ends the probe if one of them failed. */
void await_children(void);
subject subject_open(void *library, const char *path);
/* Takes the inputs from a row, or else from row 0. Both ways touch the same memory. */
void subject_load(const subject *s, size_t row, bool take_row);
/* Prepares the loaded row's key, if the function takes it so. Returns the status of that, or 0. */
int subject_prepare(const subject *s);
/* The function alone, after subject_prepare: this is what is counted. */
int subject_call(const subject *s);
/* Both, so that the checks of answers and of constant time cover the preparation too. */
int subject_run(const subject *s);
void subject_require_success(const subject *s, int status);
/* Writes the file <path>.<name>. */
void subject_answer(const subject *s, const char *name, const void *bytes, size_t length);

/* declarations.c: holding fixed what the code declares public. */
void declarations_open(void);
/* Before each call. Declared bytes are recorded, or else overwritten with the recorded ones. */
void declarations_begin(bool record);
void declarations_serve(const uintptr_t *request);
void declarations_answer(const subject *s);
bool ends_client_request(const uint8_t *instruction);
/* Rewrites every client request in the loaded libraries as a call that serves it. */
void declarations_divert(void);

/* The modes. */
void watch_memcheck(const subject *s);
void watch_steps(const subject *s, bool with_vectors);
void watch_time(const subject *s);
/* These two give each subject a process, so that none depends on those before it. */
void watch_blocks(const subject *s);
void watch_callgrind(const subject *s);

#endif
