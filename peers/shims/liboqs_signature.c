/* Gives one of liboqs's verifiers, PEER_VERIFY, the order of arguments that manifests use. */
#include <stddef.h>
#include <stdint.h>

int PEER_VERIFY(const uint8_t *m, size_t m_length, const uint8_t *signature, size_t length,
                const uint8_t *pk);
int pqb_peer_verify(const uint8_t *signature, size_t length, const uint8_t *m, size_t m_length,
                    const uint8_t *pk);

int pqb_peer_verify(const uint8_t *signature, size_t length, const uint8_t *m, size_t m_length,
                    const uint8_t *pk) {
    return PEER_VERIFY(m, m_length, signature, length, pk);
}
