/* Calls under Valgrind's Memcheck, which then reports each branch and address that depends on an
 * undefined bit. The secrets are marked undefined. */
#include <stdlib.h>

#include "declassify.h"
#include "probe.h"

#define VALGRIND_COUNT_ERRORS 0x1201
#define MEMCHECK_GET_UNDEFINED_BITS MEMCHECK_REQUEST(8)
#define MEMCHECK_SET_UNDEFINED_BITS MEMCHECK_REQUEST(9)

static void transfer(uintptr_t request, const void *memory, const void *bits, size_t length) {
    if (client_request(request, (uintptr_t)memory, (uintptr_t)bits, length) != 1)
        fail("Memcheck does not answer");
}

/* If no output is undefined, Memcheck lost sight of the secrets, and its silence means nothing. */
static bool secrets_reach_outputs(const subject *s) {
    const size_t length = s->header.arena_bytes - s->header.input_bytes;
    uint8_t *bits = calloc(length + 1, 1), any = 0;
    transfer(MEMCHECK_GET_UNDEFINED_BITS, s->arena + s->header.input_bytes, bits, length);
    for (size_t i = 0; i < length; i++)
        any |= bits[i];
    free(bits);
    return any != 0;
}

void watch_memcheck(const subject *s) {
    struct {
        uint64_t errors, followed, status;
    } answer = {0, true, 0};
    const uint64_t errors_before = client_request(VALGRIND_COUNT_ERRORS, 0, 0, 0);
    for (size_t row = 0; row < s->header.rows; row++) {
        DECLASSIFY(s->arena, s->header.arena_bytes);
        subject_load(s, row, true);
        transfer(MEMCHECK_SET_UNDEFINED_BITS, s->arena, s->secret_mask, s->header.input_bytes);
        int status = subject_run(s);
        DECLASSIFY(&status, sizeof status);
        answer.status |= s->header.returns_status && status != 0;
        answer.followed &= secrets_reach_outputs(s);
    }
    answer.errors = client_request(VALGRIND_COUNT_ERRORS, 0, 0, 0) - errors_before;
    subject_answer(s, "memcheck", &answer, sizeof answer);
}
