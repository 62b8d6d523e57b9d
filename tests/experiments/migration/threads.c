/* The threaded harness on real ML-KEM, for ThreadSanitizer. With an argument, two threads share a
 * party: a race that it must find. */
#include <stdio.h>

#include "migration/migration.h"
#include "pqbench.h"

#define THREADS 6
#define STEP(function, ...)                                                                        \
    (pqb_step) {                                                                                   \
        (int (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t))(pqb_function) function, {            \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static struct {
    uint8_t key[1184], ciphertext[1088], sent[32], received[32];
    pqb_step steps[3];
} desks[THREADS];

int main(int count, char **arguments) {
    (void)arguments;
    const pqb_function calls[] = {(pqb_function)pqb_mlkem_keygen,
                                  (pqb_function)pqb_mlkem_encaps_checked,
                                  (pqb_function)pqb_mlkem_decaps};
    const pqb_kem_sizes sizes = {1184, 2400, 1088, 32};
    pqb_thread threads[THREADS];
    pqb_party *owner, *sender = NULL;
    for (size_t i = 0; i < THREADS; i++) {
        if (pqb_new_kem(&owner, calls, &sizes, NULL) ||
            ((!sender || count == 1) && pqb_new_kem(&sender, calls, &sizes, NULL))) {
            return 1;
        }
        const uintptr_t key = (uintptr_t)desks[i].key, ciphertext = (uintptr_t)desks[i].ciphertext;
        pqb_step *steps = desks[i].steps;
        steps[0] = STEP(pqb_keygen, (uintptr_t)owner, key);
        steps[1] =
            STEP(pqb_load_and_encaps, (uintptr_t)sender, ciphertext, (uintptr_t)desks[i].sent, key);
        steps[2] = STEP(pqb_decaps, (uintptr_t)owner, (uintptr_t)desks[i].received, ciphertext);
        threads[i] = (pqb_thread){steps, 3, 3, i % 3, 1, -1, 0, 0, 0, 0};
    }
    int status = pqb_run_threads(threads, THREADS, 1000000, 100000000);
    for (size_t i = 0; i < THREADS; i++) {
        status |= threads[i].status || threads[i].units <= 0 ||
                  __builtin_memcmp(desks[i].sent, desks[i].received, 32);
    }
    puts(status ? "failed" : "agreed");
    return status;
}
