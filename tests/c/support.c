#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "support.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* ASan does not see NEON's structured loads and stores, and is too slow under emulation. */
#ifdef __aarch64__
#define GUARD_PAGES 1
#else
#define GUARD_PAGES 0
#endif

static struct {
    uint8_t *start;
    size_t mapped;
} blocks[64];
static size_t block_count;
static uint64_t digest;

uint32_t random_below(uint32_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 32) * bound >> 32);
}

/* Ends at a page that cannot be read or written. */
static uint8_t *before_guard_page(size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (size + page - 1) / page * page;
    uint8_t *start =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && mprotect(start + usable, page, PROT_NONE) == 0);
    blocks[block_count].start = start;
    blocks[block_count++].mapped = usable + page;
    return start + usable - size;
}

static uint8_t *new_block(size_t size, size_t alignment) {
    CHECK(block_count < sizeof blocks / sizeof *blocks);
    if (GUARD_PAGES)
        return before_guard_page(size);
    uint8_t *start = alignment == 1 ? malloc(size) : aligned_alloc(alignment, size);
    CHECK(start != NULL);
    return blocks[block_count++].start = start;
}

uint8_t *new_bytes(size_t length) {
    uint8_t *bytes = new_block(length + 1, 1) + 1;
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)random_below(256);
    return bytes;
}

void *new_aligned(size_t size) {
    return memset(new_block(size, size % 64 ? 8 : 64), 0x55, size);
}

poly *new_polys(size_t count) {
    return new_aligned(count * sizeof(poly));
}

void release_all(void) {
    for (; block_count > 0; block_count--) {
        if (GUARD_PAGES)
            munmap(blocks[block_count - 1].start, blocks[block_count - 1].mapped);
        else
            free(blocks[block_count - 1].start);
    }
}

sponge_kind kind_of(unsigned index) {
    const sponge_kind kinds[KINDS] = {SHAKE128, SHAKE256, SHA3_256, SHA3_512};
    return kinds[index % KINDS];
}

int mod_q(int64_t x) {
    return (int)((x % Q + Q) % Q);
}

int read_field(const uint8_t *bytes, int index, int d) {
    int value = 0;
    for (int bit = 0; bit < d; bit++)
        value |= (bytes[(index * d + bit) / 8] >> (index * d + bit) % 8 & 1) << bit;
    return value;
}

void write_field(uint8_t *bytes, int index, int d, int value) {
    for (int bit = 0; bit < d; bit++)
        bytes[(index * d + bit) / 8] |= (uint8_t)((value >> bit & 1) << (index * d + bit) % 8);
}

static void record(unsigned value) {
    digest = (digest + value + 1) * 0x9e3779b97f4a7c15u;
    digest ^= digest >> 29;
}

void record_bytes(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        record(bytes[i]);
}

void record_mod_q(const poly *f, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < 256; j++)
            record((unsigned)mod_q(f[i].coeffs[j]));
}

void print_record(const char *name) {
    CHECK(digest != 0);
    printf("%s %016" PRIx64 "\n", name, digest);
    digest = 0;
    release_all();
}
