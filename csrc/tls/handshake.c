#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdbool.h>
#include <stdlib.h>

#include "tls.h"

struct pqb_suite {
    SSL_CTX *client, *server;
    SSL_SESSION *session; /* to resume, or NULL */
};

struct pqb_connection {
    const pqb_suite *suite;
    SSL *client, *server;
    BIO *to_server, *to_client;
};

static SSL_CTX *new_context(const SSL_METHOD *method, const char *group) {
    SSL_CTX *context = SSL_CTX_new(method);
    if (!context || !SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) ||
        !SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") ||
        !SSL_CTX_set1_groups_list(context, group))
        return NULL;
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
#ifdef SSL_OP_NO_TX_CERTIFICATE_COMPRESSION
    /* Only some builds have it, and it would make their bytes differ. */
    SSL_CTX_set_options(context, SSL_OP_NO_TX_CERTIFICATE_COMPRESSION |
                                     SSL_OP_NO_RX_CERTIFICATE_COMPRESSION);
#endif
    return context;
}

static SSL *open_side(SSL_CTX *context, BIO *in, BIO *out) {
    SSL *ssl = SSL_new(context);
    if (!ssl || !BIO_up_ref(in) || !BIO_up_ref(out))
        return NULL;
    SSL_set_bio(ssl, in, out);
    return ssl;
}

/* A side that is freed without a shutdown spoils its session. */
static void close_side(SSL *ssl) {
    SSL_set_shutdown(ssl, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
    SSL_free(ssl);
}

static bool awaits_answer(SSL *ssl, int result) {
    return SSL_get_error(ssl, result) == SSL_ERROR_WANT_READ;
}

static bool finishes(const pqb_connection *self, SSL *ssl) {
    return SSL_do_handshake(ssl) == 1 && SSL_session_reused(ssl) == (self->suite->session != NULL);
}

int pqb_client_hello(pqb_connection *self) {
    SSL *ssl = self->client = open_side(self->suite->client, self->to_client, self->to_server);
    return !ssl || !SSL_set_tlsext_host_name(ssl, SERVER_NAME) ||
           (self->suite->session && !SSL_set_session(ssl, self->suite->session)) ||
           !awaits_answer(ssl, SSL_connect(ssl));
}

int pqb_server_respond(pqb_connection *self) {
    SSL *ssl = self->server = open_side(self->suite->server, self->to_server, self->to_client);
    return !ssl || !awaits_answer(ssl, SSL_accept(ssl));
}

int pqb_client_finish(pqb_connection *self) {
    const bool succeeded = finishes(self, self->client);
    close_side(self->client);
    return !succeeded;
}

int pqb_server_accept(pqb_connection *self) {
    const bool succeeded = finishes(self, self->server);
    close_side(self->server);
    return !succeeded;
}

int pqb_describe_handshake(pqb_connection *self, char *text, size_t size) {
    ERR_clear_error();
    if (pqb_client_hello(self))
        return -1;
    const int hello = (int)BIO_pending(self->to_server);
    if (pqb_server_respond(self))
        return -1;
    const int answer = (int)BIO_pending(self->to_client);
    if (!finishes(self, self->client))
        return -1;
    const EVP_PKEY *key = X509_get0_pubkey(SSL_get0_peer_certificate(self->client));
    snprintf(text, size, "%s %s %d %d %d %d",
             SSL_group_to_name(self->client, (int)SSL_get_negotiated_group(self->client)),
             EVP_PKEY_get0_type_name(key), EVP_PKEY_get_bits(key), hello, answer,
             (int)BIO_pending(self->to_server));
    close_side(self->client);
    return pqb_server_accept(self);
}

int pqb_new_connection(pqb_connection **made, const pqb_suite *suite) {
    pqb_connection *self = *made = malloc(sizeof *self);
    if (!self)
        return -1;
    *self = (pqb_connection){suite, NULL, NULL, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem())};
    return !self->to_server || !self->to_client;
}

/* A full handshake, after which the client reads its ticket. */
static int obtain_session(pqb_suite *suite) {
    pqb_connection *first;
    uint8_t byte;
    if (pqb_new_connection(&first, suite) || pqb_client_hello(first) || pqb_server_respond(first) ||
        !finishes(first, first->client) || pqb_server_accept(first) ||
        !awaits_answer(first->client, SSL_read(first->client, &byte, 1)))
        return -1;
    suite->session = SSL_get1_session(first->client);
    close_side(first->client);
    return !suite->session || !SSL_SESSION_is_resumable(suite->session);
}

int pqb_new_suite(pqb_suite **made, const pqb_chain *chain, const pqb_chain *trusted,
                  const char *group, size_t resumed) {
    pqb_suite *self = *made = calloc(1, sizeof *self);
    ERR_clear_error(); /* SSL_get_error would take an earlier failure for its own */
    if (!self || !(self->client = new_context(TLS_client_method(), group)) ||
        !(self->server = new_context(TLS_server_method(), group)))
        return -1;
    SSL_CTX_set_verify(self->client, SSL_VERIFY_PEER, NULL);
    return !X509_STORE_add_cert(SSL_CTX_get_cert_store(self->client), trusted->root) ||
           !X509_VERIFY_PARAM_set1_host(SSL_CTX_get0_param(self->client), SERVER_NAME, 0) ||
           !SSL_CTX_use_certificate(self->server, chain->leaf) ||
           !SSL_CTX_use_PrivateKey(self->server, chain->leaf_key) ||
           !SSL_CTX_add1_chain_cert(self->server, chain->intermediate) ||
           (resumed && obtain_session(self)) || !SSL_CTX_set_num_tickets(self->server, 0);
}
