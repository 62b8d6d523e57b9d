#include "schedule.h"

static const uint8_t zeros[HASH_BYTES];

int schedule_init(schedule *s) {
    uint8_t early[HASH_BYTES];
    return symmetric_init(&s->symmetric, "AES-128-GCM") || !(s->transcript = EVP_MD_CTX_new()) ||
           !(s->snapshot = EVP_MD_CTX_new()) || transcript_begin(s) ||
           transcript_hash(s, s->empty_hash) ||
           hmac(&s->symmetric, early, zeros, zeros, HASH_BYTES) ||
           expand_label(&s->symmetric, s->early_salt, HASH_BYTES, early, "derived", s->empty_hash);
}

int transcript_begin(schedule *s) {
    return !EVP_DigestInit_ex2(s->transcript, s->symmetric.sha256, NULL);
}

int transcript_add(schedule *s, const uint8_t *message, size_t length) {
    return !EVP_DigestUpdate(s->transcript, message, length);
}

int transcript_hash(schedule *s, uint8_t hash[HASH_BYTES]) {
    return !EVP_MD_CTX_copy_ex(s->snapshot, s->transcript) ||
           !EVP_DigestFinal_ex(s->snapshot, hash, NULL);
}

static int derive_pair(schedule *s, uint8_t pair[2][HASH_BYTES], const uint8_t *secret,
                       const char *client_label, const char *server_label) {
    uint8_t hash[HASH_BYTES];
    return transcript_hash(s, hash) ||
           expand_label(&s->symmetric, pair[CLIENT], HASH_BYTES, secret, client_label, hash) ||
           expand_label(&s->symmetric, pair[SERVER], HASH_BYTES, secret, server_label, hash);
}

int derive_handshake_secrets(schedule *s, const uint8_t *shared, size_t length) {
    return hmac(&s->symmetric, s->handshake_secret, s->early_salt, shared, length) ||
           derive_pair(s, s->handshake, s->handshake_secret, "c hs traffic", "s hs traffic");
}

int derive_application_secrets(schedule *s) {
    uint8_t salt[HASH_BYTES], master[HASH_BYTES];
    return expand_label(&s->symmetric, salt, HASH_BYTES, s->handshake_secret, "derived",
                        s->empty_hash) ||
           hmac(&s->symmetric, master, salt, zeros, HASH_BYTES) ||
           derive_pair(s, s->application, master, "c ap traffic", "s ap traffic");
}

int finished_mac(schedule *s, uint8_t mac[HASH_BYTES], enum role sender) {
    uint8_t key[HASH_BYTES], hash[HASH_BYTES];
    return expand_label(&s->symmetric, key, HASH_BYTES, s->handshake[sender], "finished", NULL) ||
           transcript_hash(s, hash) || hmac(&s->symmetric, mac, key, hash, HASH_BYTES);
}
