/* The cryptography of a full TLS 1.3 handshake (RFC 8446) with TLS_AES_128_GCM_SHA256. A hello is a
 * random value and a key share; a certificate is a public key and the authority's signature. The
 * two sides only ever meet each other, so a message that decrypts is taken to be well formed. */
#include "records.h"
#include "signer.h"

#define RANDOM_BYTES 32
#define SHARE_AT (RECORD_HEADER + MESSAGE_HEADER + RANDOM_BYTES)
#define MOST_SHARED_BYTES 64
#define SIGNED_PADDING 64
#define SIGNED_CONTEXT "TLS 1.3, server CertificateVerify"
#define SIGNED_BYTES (SIGNED_PADDING + sizeof SIGNED_CONTEXT + HASH_BYTES)

typedef struct {
    pqb_signer *authority, *server, *trusted_authority, *presented_server;
    uint8_t authority_key[MOST_SIGNER_KEY_BYTES];
    uint8_t certificate[MESSAGE_HEADER + MOST_SIGNER_KEY_BYTES + MOST_SIGNATURE_BYTES];
} identity;

typedef struct {
    pqb_party *party;
    schedule keys;
    uint8_t shared[MOST_SHARED_BYTES], text[MOST_RECORD_BYTES];
} side;

struct pqb_session {
    identity *identity;
    side client, server;
};

static identity *certify(pqb_signer *const signers[4]) {
    identity *id = allocate_apart(sizeof *id);
    if (!id) {
        return NULL;
    }
    *id = (identity){signers[0], signers[1], signers[2], signers[3], {0}, {0}};
    uint8_t *key = id->certificate + MESSAGE_HEADER;
    size_t key_bytes = id->server->public_key_bytes, signature_bytes;
    if (id->authority->keygen(id->authority, id->authority_key) ||
        id->trusted_authority->load(id->trusted_authority, id->authority_key) ||
        id->server->keygen(id->server, key) ||
        id->authority->sign(id->authority, key + key_bytes, &signature_bytes, key, key_bytes)) {
        return NULL;
    }
    frame_message(id->certificate, CERTIFICATE, key_bytes + signature_bytes);
    return id;
}

int pqb_new_session(pqb_session **made, pqb_party *client, pqb_party *server,
                    pqb_signer *const signers[4], const pqb_session *like) {
    pqb_session *s = *made = allocate_apart(sizeof *s);
    if (!s || client->sizes.secret > MOST_SHARED_BYTES) {
        return -1;
    }
    s->client.party = client;
    s->server.party = server;
    s->identity = like ? like->identity : certify(signers);
    return !s->identity || schedule_init(&s->client.keys) || schedule_init(&s->server.keys);
}

/* Completes a record whose key share is in place. */
static int send_hello(side *own, uint8_t *record, uint8_t type, size_t share_bytes) {
    const size_t body = RANDOM_BYTES + share_bytes;
    uint8_t *message = frame_record(record, HANDSHAKE, MESSAGE_HEADER + body);
    frame_message(message, type, body);
    return pqb_openssl_coins(message + MESSAGE_HEADER, RANDOM_BYTES) ||
           add_message(&own->keys, message);
}

static int content_to_sign(side *own, uint8_t content[SIGNED_BYTES]) {
    memset(content, ' ', SIGNED_PADDING);
    memcpy(content + SIGNED_PADDING, SIGNED_CONTEXT, sizeof SIGNED_CONTEXT);
    return transcript_hash(&own->keys, content + SIGNED_BYTES - HASH_BYTES);
}

static int check_finished(side *own, const uint8_t *message, enum role sender) {
    uint8_t mac[HASH_BYTES];
    return finished_mac(&own->keys, mac, sender) ||
           CRYPTO_memcmp(mac, message + MESSAGE_HEADER, HASH_BYTES);
}

int pqb_client_hello(pqb_session *session, uint8_t *out) {
    side *own = &session->client;
    return transcript_begin(&own->keys) || pqb_keygen(own->party, out + SHARE_AT) ||
           send_hello(own, out, CLIENT_HELLO, own->party->sizes.public_key);
}

int pqb_server_respond(pqb_session *session, uint8_t *out, const uint8_t *in) {
    side *own = &session->server;
    const identity *id = session->identity;
    const size_t certificate_bytes = MESSAGE_HEADER + body_length(id->certificate);
    uint8_t content[SIGNED_BYTES], *verify = own->text + certificate_bytes;
    size_t signature_bytes;
    memcpy(own->text, id->certificate, certificate_bytes);
    if (transcript_begin(&own->keys) || add_message(&own->keys, in + RECORD_HEADER) ||
        pqb_load_and_encaps(own->party, out + SHARE_AT, own->shared, in + SHARE_AT) ||
        send_hello(own, out, SERVER_HELLO, own->party->sizes.ciphertext) ||
        derive_handshake_secrets(&own->keys, own->shared, own->party->sizes.secret) ||
        add_message(&own->keys, own->text) || content_to_sign(own, content) ||
        id->server->sign(id->server, verify + MESSAGE_HEADER, &signature_bytes, content,
                         SIGNED_BYTES)) {
        return -1;
    }
    uint8_t *finished = frame_message(verify, CERTIFICATE_VERIFY, signature_bytes);
    const size_t length = (size_t)(frame_message(finished, FINISHED, HASH_BYTES) - own->text);
    return add_message(&own->keys, verify) ||
           finished_mac(&own->keys, finished + MESSAGE_HEADER, SERVER) ||
           add_message(&own->keys, finished) || derive_application_secrets(&own->keys) ||
           seal_record(&own->keys, SERVER, out + RECORD_HEADER + record_length(out), own->text,
                       length);
}

int pqb_client_finish(pqb_session *session, uint8_t *out, const uint8_t *in) {
    side *own = &session->client;
    if (pqb_decaps(own->party, own->shared, in + SHARE_AT) ||
        add_message(&own->keys, in + RECORD_HEADER) ||
        derive_handshake_secrets(&own->keys, own->shared, own->party->sizes.secret) ||
        open_record(&own->keys, SERVER, own->text, in + RECORD_HEADER + record_length(in))) {
        return -1;
    }
    pqb_signer *authority = session->identity->trusted_authority;
    pqb_signer *server = session->identity->presented_server;
    const size_t key_bytes = server->public_key_bytes;
    const uint8_t *key = own->text + MESSAGE_HEADER, *verify = key + body_length(own->text);
    const uint8_t *finished = verify + MESSAGE_HEADER + body_length(verify);
    uint8_t content[SIGNED_BYTES], reply[MESSAGE_HEADER + HASH_BYTES + 1];
    frame_message(reply, FINISHED, HASH_BYTES);
    return authority->verify(authority, key + key_bytes, body_length(own->text) - key_bytes, key,
                             key_bytes) ||
           server->load(server, key) || add_message(&own->keys, own->text) ||
           content_to_sign(own, content) ||
           server->verify(server, verify + MESSAGE_HEADER, body_length(verify), content,
                          SIGNED_BYTES) ||
           add_message(&own->keys, verify) || check_finished(own, finished, SERVER) ||
           add_message(&own->keys, finished) || derive_application_secrets(&own->keys) ||
           finished_mac(&own->keys, reply + MESSAGE_HEADER, CLIENT) ||
           seal_record(&own->keys, CLIENT, out, reply, sizeof reply - 1);
}

int pqb_server_accept(pqb_session *session, const uint8_t *in) {
    side *own = &session->server;
    return open_record(&own->keys, CLIENT, own->text, in) || check_finished(own, own->text, CLIENT);
}

int pqb_session_secrets(const pqb_session *session, uint8_t *secrets) {
    memcpy(secrets, session->client.keys.application, 2 * HASH_BYTES);
    memcpy(secrets + 2 * HASH_BYTES, session->server.keys.application, 2 * HASH_BYTES);
    memcpy(secrets + 4 * HASH_BYTES, session->client.shared, session->client.party->sizes.secret);
    return 0;
}

int pqb_public_key_core(pqb_session *session) {
    side *client = &session->client, *server = &session->server;
    const identity *id = session->identity;
    const size_t length = client->party->sizes.secret;
    uint8_t *signature = server->text + MOST_RECORD_BYTES / 2;
    size_t signature_bytes;
    return pqb_keygen(client->party, client->text) ||
           pqb_load_and_encaps(server->party, server->text, server->shared, client->text) ||
           id->server->sign(id->server, signature, &signature_bytes, server->shared, length) ||
           pqb_decaps(client->party, client->shared, server->text) ||
           id->presented_server->load(id->presented_server, id->certificate + MESSAGE_HEADER) ||
           id->presented_server->verify(id->presented_server, signature, signature_bytes,
                                        client->shared, length);
}
