/* The library behind the classical, handshake and threads experiments. Every argument is a word,
 * so that the harness can call and time any function here. Each returns 0 on success. A pqb_new_
 * function stores its object in *made; objects last until the process ends. */
#ifndef MIGRATION_H
#define MIGRATION_H

#include <stddef.h>
#include <stdint.h>

typedef struct pqb_party pqb_party;
typedef struct pqb_signer pqb_signer;
typedef struct pqb_envelope pqb_envelope;
typedef struct pqb_session pqb_session;
typedef void (*pqb_function)(void);
typedef int (*pqb_coin_source)(uint8_t *coins, size_t count);

typedef struct {
    size_t public_key, secret_key, ciphertext, secret;
} pqb_kem_sizes;

typedef struct {
    int (*function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    uintptr_t arguments[4];
} pqb_step;

/* One thread's work, and then what it did. A unit is `unit_steps` steps. */
typedef struct {
    const pqb_step *steps;
    size_t step_count, unit_steps, first_step;
    /* Units in one block of the minimum of means. */
    size_t block_units;
    /* Negative: anywhere. */
    int64_t cpu;

    /* A unit that straddles an end of the window counts in part. */
    double units;
    /* The mean time of a unit in the quickest block; 0 if no block ended in the window. */
    double quickest_ns;
    int64_t last_cpu, status;
} pqb_thread;

#pragma GCC visibility push(default)

/* ---- A party to a key exchange. It keeps its own private key, and one peer's public key. ---- */

/* `functions` are keygen, encaps and decaps. They get coins as a last argument, which those with
 * NIST's API ignore. Without a `source`, the coins come from a quick generator of the party's. */
int pqb_new_kem(pqb_party **made, const pqb_function functions[3], const pqb_kem_sizes *sizes,
                pqb_coin_source source);
/* Keys, ciphertexts and secrets are the first party's, then the second's. */
int pqb_new_hybrid(pqb_party **made, pqb_party *first, pqb_party *second);
int pqb_party_sizes(const pqb_party *party, pqb_kem_sizes *sizes);
int pqb_keygen(pqb_party *party, uint8_t *public_key);
/* The key must stay where it is while the party uses it. */
int pqb_load(pqb_party *party, const uint8_t *public_key);
int pqb_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret);
int pqb_load_and_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret,
                        const uint8_t *public_key);
int pqb_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext);

/* Starts the threads at a barrier. `lead_ns` after the last has woken comes a window of
 * `window_ns`, in which each counts its work. All work on until all have left the window, and stop
 * after their last step. */
int pqb_run_threads(pqb_thread *threads, size_t count, uint64_t lead_ns, uint64_t window_ns);

/* Under Callgrind: each step `calls[i]` times, after one more if that is over 1; a dump each. */
int pqb_simulate(const pqb_step *steps, const size_t *calls, size_t count);

/* ---- The rest needs OpenSSL 3. ---- */

int pqb_openssl_version(char *text, size_t size);
int pqb_openssl_coins(uint8_t *coins, size_t count);

/* The ciphertext is a fresh public key. `curve` is P-256, P-384 or X25519. */
int pqb_new_ecdh(pqb_party **made, const char *curve);
/* The bare multiplication, with the party's own key and the one that it loaded or last received. */
int pqb_ecdh_derive(pqb_party *party, uint8_t *secret);
/* RSASVE of SP 800-56B. The public key is the modulus; the exponent is 65537. */
int pqb_new_rsa(pqb_party **made, size_t bits);
/* In place of pqb_keygen. The primes are big-endian, and half as long as the modulus. */
int pqb_rsa_from_primes(pqb_party *party, uint8_t *public_key, const uint8_t *p, const uint8_t *q);

/* Hybrid encryption: the KEM's ciphertext, then ChaCha20-Poly1305 under keys from its secret. */
int pqb_new_envelope(pqb_envelope **made, pqb_party *party);
int pqb_seal(pqb_envelope *envelope, uint8_t *sealed, const uint8_t *message, size_t length);
int pqb_open(pqb_envelope *envelope, uint8_t *message, const uint8_t *sealed, size_t length);

/* `functions` are keygen, sign_prepared, verify and prepare_sign, as in pqbench.h. A library that
 * has no prepared keys gives sign as the second, and NULL as the last. */
int pqb_new_mldsa(pqb_signer **made, const pqb_function functions[4], size_t public_key_bytes,
                  size_t secret_key_bytes, size_t prepared_bytes);
/* Both with SHA-256. */
int pqb_new_rsa_pss(pqb_signer **made, size_t bits);
int pqb_new_ecdsa(pqb_signer **made, const char *curve);

/* One client and one server. `signers` are the authority, the server, and the client's view of
 * each; a session makes their keys and the certificate, unless it takes them from `like`. */
int pqb_new_session(pqb_session **made, pqb_party *client, pqb_party *server,
                    pqb_signer *const signers[4], const pqb_session *like);
/* The handshake's steps, in order. Each reads the last one's records, and writes its own. */
int pqb_client_hello(pqb_session *session, uint8_t *out);
int pqb_server_respond(pqb_session *session, uint8_t *out, const uint8_t *in);
int pqb_client_finish(pqb_session *session, uint8_t *out, const uint8_t *in);
int pqb_server_accept(pqb_session *session, const uint8_t *in);
/* The client's two application secrets, the server's two, and the key exchange's secret. */
int pqb_session_secrets(const pqb_session *session, uint8_t *secrets);
/* Only a key exchange, one signature and its verification, by both sides in one call. */
int pqb_public_key_core(pqb_session *session);

#pragma GCC visibility pop

#endif
