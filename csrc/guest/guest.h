/* The guest: a program for 64-bit Arm that runs under qemu, and makes calls into a library. */
#ifndef GUEST_H
#define GUEST_H

/* The table of blocks has 2^TABLE_BITS entries. */
#define TABLE_BITS 20

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

/* A basic block that has been reached. dispatch.S knows this layout. */
typedef struct {
    const uint32_t *address, *copy;
    uint64_t runs, length;
} block;

/* blocks.c */
extern block table[1 << TABLE_BITS];
extern block *reached[];
extern size_t reached_count;
void blocks_open(void);
block *find_block(const uint32_t *address);

/* dispatch.S. Calling counted_call stands for calling counted_function, from copies of its blocks.
 * It sets the other three. */
void counted_call(void);
extern void *counted_function;
extern const uint32_t *return_address;
extern uintptr_t entry_stack, lowest_stack;
/* Where each copy ends: x16 holds the next address, and the true x16 and x17 lie below sp. */
void dispatch(void);
#endif

#endif
