/* Real TLS 1.3 handshakes by libssl, with both ends in one process and memory in place of a socket.
 * As in migration.h, every argument is a word, and each function returns 0 on success. */
#ifndef TLS_H
#define TLS_H

#include <openssl/x509.h>
#include <stdint.h>

typedef struct {
    X509 *root, *intermediate, *leaf;
    EVP_PKEY *leaf_key;
} pqb_chain;
typedef struct pqb_suite pqb_suite;
typedef struct pqb_connection pqb_connection;
typedef struct pqb_key_share pqb_key_share;

/* The host that the leaf is for, and that the client asks for. */
#define SERVER_NAME "server.example"

#pragma GCC visibility push(default)

/* Three certificates, whose keys and signatures are all of one scheme: see signatures.h. */
int pqb_new_chain(pqb_chain **made, const char *signature);
/* A server with `chain`, and a client that trusts the root of `trusted`. Both know only `group`.
 * If `resumed`, every handshake resumes one earlier session. No timed handshake issues a ticket. */
int pqb_new_suite(pqb_suite **made, const pqb_chain *chain, const pqb_chain *trusted,
                  const char *group, size_t resumed);
int pqb_new_connection(pqb_connection **made, const pqb_suite *suite);

/* A handshake's steps, in order. Each side makes its SSL object in its first, and frees it in its
 * last, so a connection can then begin again. */
int pqb_client_hello(pqb_connection *);
int pqb_server_respond(pqb_connection *);
int pqb_client_finish(pqb_connection *);
int pqb_server_accept(pqb_connection *);
/* A whole handshake. Writes the group, the type and bits of the server's key, and the bytes of each
 * of the three flights, between spaces. */
int pqb_describe_handshake(pqb_connection *, char *text, size_t size);

/* What a server's ML-KEM does in a handshake: it loads a key from bytes, and encapsulates. */
int pqb_new_key_share(pqb_key_share **made, const char *kem);
int pqb_answer_key_share(pqb_key_share *);

#pragma GCC visibility pop

#endif
