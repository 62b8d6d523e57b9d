/* TLS's framing: a record holds handshake messages, each a type, a length and a body. */
#ifndef MIGRATION_RECORDS_H
#define MIGRATION_RECORDS_H

#include <string.h>

#include "schedule.h"

#define RECORD_HEADER 5
#define MESSAGE_HEADER 4
#define MOST_RECORD_BYTES 16384
enum { HANDSHAKE = 22, APPLICATION_DATA = 23 };
enum { CLIENT_HELLO = 1, SERVER_HELLO, CERTIFICATE = 11, CERTIFICATE_VERIFY = 15, FINISHED = 20 };

/* Writes a record's header, and returns where its content goes. */
static inline uint8_t *frame_record(uint8_t *record, uint8_t type, size_t length) {
    const uint8_t header[] = {type, 3, 3, (uint8_t)(length >> 8), (uint8_t)length};
    return (uint8_t *)memcpy(record, header, RECORD_HEADER) + RECORD_HEADER;
}

/* Writes a message's header, and returns the message's end. */
static inline uint8_t *frame_message(uint8_t *message, uint8_t type, size_t length) {
    const uint8_t header[] = {type, 0, (uint8_t)(length >> 8), (uint8_t)length};
    return (uint8_t *)memcpy(message, header, MESSAGE_HEADER) + MESSAGE_HEADER + length;
}

static inline size_t record_length(const uint8_t *record) {
    return (size_t)record[3] << 8 | record[4];
}

static inline size_t body_length(const uint8_t *message) {
    return (size_t)message[2] << 8 | message[3];
}

static inline int add_message(schedule *s, const uint8_t *message) {
    return transcript_add(s, message, MESSAGE_HEADER + body_length(message));
}

/* `text` needs room for one more byte: the real type of the content. */
static inline int seal_record(schedule *s, enum role sender, uint8_t *record, uint8_t *text,
                              size_t length) {
    text[length++] = HANDSHAKE;
    uint8_t *content = frame_record(record, APPLICATION_DATA, length + TAG_BYTES);
    return protect(&s->symmetric, content, text, length, s->handshake[sender], record,
                   RECORD_HEADER);
}

static inline int open_record(schedule *s, enum role sender, uint8_t text[MOST_RECORD_BYTES],
                              const uint8_t *record) {
    const size_t length = record_length(record) - TAG_BYTES;
    return length > MOST_RECORD_BYTES ||
           unprotect(&s->symmetric, text, record + RECORD_HEADER, length, s->handshake[sender],
                     record, RECORD_HEADER);
}

#endif
