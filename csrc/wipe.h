/* Overwrites secrets before a call returns, in a build with -DPQB_WIPE only. Our variants leave it
 * out; that build measures what it would cost them, beside peers that wipe. Like theirs, it covers
 * named buffers, and not what the compiler spills. */
#ifndef WIPE_H
#define WIPE_H

#include <string.h>

#ifdef PQB_WIPE
static inline void wipe_bytes(void *bytes, size_t length) {
    memset(bytes, 0, length);
    __asm__ volatile("" ::"r"(bytes) : "memory"); /* or the compiler would drop the stores */
}
#define WIPE(object) wipe_bytes(&(object), sizeof(object))
#else
#define WIPE(object) ((void)0)
#endif

#endif
