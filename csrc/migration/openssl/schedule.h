/* One side's transcript and key schedule (RFC 8446, 7.1), with no pre-shared key. */
#ifndef MIGRATION_SCHEDULE_H
#define MIGRATION_SCHEDULE_H

#include "symmetric.h"

enum role { CLIENT, SERVER };

typedef struct {
    symmetric symmetric;
    EVP_MD_CTX *transcript, *snapshot;
    /* The same in every handshake. */
    uint8_t empty_hash[HASH_BYTES], early_salt[HASH_BYTES];
    uint8_t handshake_secret[HASH_BYTES];
    /* Traffic secrets, by the role that sends. */
    uint8_t handshake[2][HASH_BYTES], application[2][HASH_BYTES];
} schedule;

int schedule_init(schedule *s);
int transcript_begin(schedule *s);
int transcript_add(schedule *s, const uint8_t *message, size_t length);
int transcript_hash(schedule *s, uint8_t hash[HASH_BYTES]);
/* After ServerHello. */
int derive_handshake_secrets(schedule *s, const uint8_t *shared, size_t length);
/* After the server's Finished. */
int derive_application_secrets(schedule *s);
/* The body of a Finished message, over the transcript so far. */
int finished_mac(schedule *s, uint8_t mac[HASH_BYTES], enum role sender);

#endif
