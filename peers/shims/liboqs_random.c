/* Takes the place of liboqs's own randomness, which makes a system call for each draw. */
#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *out, size_t length);

void OQS_randombytes(uint8_t *out, size_t length) {
    randombytes(out, length);
}
