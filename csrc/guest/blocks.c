/* Copies of basic blocks, made as a call first reaches each. A copy leaves the registers, the flags
 * and the stack as its original would, return addresses too, and ends in the dispatcher.
 * This runs amid the library's code, so it must use no vector register and no C library. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "guest.h"
#include "probe/probe.h"

#define MOST_BLOCKS (1 << (TABLE_BITS - 1))
#define CODE_WORDS (1 << 23)
#define LARGEST_PAGE 65536
#define X16 16
#define LINK 30
#define SAVE_X16_X17 0xA93F47F0    /* stp x16, x17, [sp, -16] */
#define RESTORE_X16_X17 0xA97F47F0 /* ldp x16, x17, [sp, -16] */

block table[1 << TABLE_BITS];
block *reached[MOST_BLOCKS];
size_t reached_count;
void *counted_function;
const uint32_t *return_address;
uintptr_t entry_stack, lowest_stack;

/* Within a branch's reach of the dispatcher. */
static _Alignas(LARGEST_PAGE) uint32_t code[CODE_WORDS];
static uint32_t *end = code;

void blocks_open(void) {
    if (mprotect(code, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        fail("it needs executable memory: %s", strerror(errno));
}

static void emit(uint32_t word) {
    if (end == code + CODE_WORDS)
        fail("it runs too much code to be followed");
    *end++ = word;
}

static int64_t signed_field(uint32_t word, int lowest_bit, int bits) {
    return (int32_t)(word << (32 - lowest_bit - bits)) >> (32 - bits);
}

/* movz, then three movk */
static void set(uint32_t reg, uintptr_t value) {
    for (uint32_t part = 0; part < 4; part++)
        emit((part ? 0xF2800000 : 0xD2800000) | part << 21 | (value >> 16 * part & 0xFFFF) << 5 |
             reg);
}

static void branch(void (*target)(void)) {
    emit(0x14000000 | (((uintptr_t)target - (uintptr_t)end) >> 2 & 0x3FFFFFF));
}

static void go(const uint32_t *address) {
    emit(SAVE_X16_X17);
    set(X16, (uintptr_t)address);
    branch(dispatch);
}

/* `at` branches on a condition, by an offset of `bits` bits. */
static void go_either_way(const uint32_t *at, int bits) {
    uint32_t *test = end;
    emit(*at & ~(((1u << bits) - 1) << 5));
    go(at + 1);
    *test |= (uint32_t)(end - test) << 5;
    go(at + signed_field(*at, 5, bits));
}

static void load_literal(const uint32_t *at) {
    /* ldr w, x; ldrsw; prfm; ldr s, d, q: each from the address in a register */
    static const uint32_t loads[8] = {0xB9400000, 0xF9400000, 0xB9800000, 0xF9800000,
                                      0xBD400000, 0xFD400000, 0x3DC00000};
    const uint32_t target = *at & 31, spare = target == X16 ? X16 + 1 : X16;
    emit(0xF81F03E0 | spare); /* stur spare, [sp, -16] */
    set(spare, (uintptr_t)(at + signed_field(*at, 5, 19)));
    emit(loads[*at >> 30 | (*at >> 24 & 4)] | spare << 5 | target);
    emit(0xF85F03E0 | spare); /* ldur */
}

static void cloned(void) {
    fail("it starts a thread or a process, which cannot be followed");
}

/* A second thread would share the dispatcher's counts. */
static void refuse_system_call(uint32_t number) {
    emit(SAVE_X16_X17);
    emit(0xD1000110 | number << 10); /* sub x16, x8, number */
    emit(0xB5000050);                /* cbnz x16, past the branch */
    branch(cloned);
    emit(RESTORE_X16_X17);
}

/* add, sub and `and` into sp, and the loads and stores that first move it */
static bool may_lower_stack(uint32_t word) {
    return (word & 0x3F80001F) == 0x1100001F || (word & 0x3FE0001F) == 0x0B20001F ||
           (word & 0x7F80001F) == 0x1200001F || (word & 0x3B8003E0) == 0x298003E0 ||
           (word & 0x3B200FE0) == 0x38000FE0;
}

/* Whether the instruction changes the flow, and so ends its block. */
static bool copy_branch(const uint32_t *at) {
    const uint32_t word = *at;
    if ((word & 0x7C000000) == 0x14000000) { /* b, bl */
        if (word >> 31)
            set(LINK, (uintptr_t)(at + 1));
        go(at + signed_field(word, 0, 26));
    } else if (word >> 24 == 0x54 || (word & 0x7E000000) == 0x34000000) { /* b.cond, cbz, cbnz */
        go_either_way(at, 19);
    } else if ((word & 0x7E000000) == 0x36000000) { /* tbz, tbnz */
        go_either_way(at, 14);
    } else if ((word & 0xFF9FFC1F) == 0xD61F0000) { /* br, blr, ret */
        emit(SAVE_X16_X17);
        emit(0xAA0003E0 | (word >> 5 & 31) << 16 | X16); /* mov */
        if (word >> 21 & 1)
            set(LINK, (uintptr_t)(at + 1));
        branch(dispatch);
    } else if (word >> 25 == 0x6B) {
        fail("it branches through a signed pointer, which cannot be followed");
    } else {
        return false;
    }
    return true;
}

/* Whether the block ends with it. */
static bool copy_other(const uint32_t *at) {
    const uint32_t word = *at;
    if ((word & 0x1F000000) == 0x10000000) { /* adr, adrp */
        const uintptr_t unit = word >> 31 ? 4096 : 1;
        const int64_t offset = signed_field(word, 5, 19) * 4 + (word >> 29 & 3);
        set(word & 31, ((uintptr_t)at / unit + offset) * unit);
    } else if ((word & 0x3B000000) == 0x18000000) {
        load_literal(at);
    } else {
        if ((word & 0xFFE0001F) == 0xD4000001) { /* svc */
            refuse_system_call(220);             /* clone */
            refuse_system_call(435);             /* clone3 */
        }
        emit(word);
    }
    /* The dispatcher notes the depth of the stack. What follows a trap need not be code. */
    const bool ends = may_lower_stack(word) || word >> 24 == 0xD4 || word >> 16 == 0;
    if (ends)
        go(at + 1);
    return ends;
}

block *find_block(const uint32_t *address) {
    const size_t mask = (1 << TABLE_BITS) - 1;
    size_t slot = (uintptr_t)address >> 2 & mask;
    while (table[slot].address && table[slot].address != address)
        slot = (slot + 1) & mask;
    block *found = &table[slot];
    if (found->address)
        return found;
    if (reached_count == MOST_BLOCKS)
        fail("it runs too much code to be followed");

    uint32_t *copy = end;
    emit(RESTORE_X16_X17);
    if (address == return_address) {
        set(LINK, (uintptr_t)address);
        emit(0xD65F03C0); /* ret, to the caller's own code */
    } else {
        const uint32_t *at = address;
        while (!copy_branch(at) && !copy_other(at))
            at++;
        found->length = at + 1 - address;
        reached[reached_count++] = found;
    }
    __builtin___clear_cache((char *)copy, (char *)end);
    found->address = address;
    found->copy = copy;
    return found;
}
