/* keccak_permute_four: four states, one in each 64-bit element of a register. Each round reads one
 * copy of them and writes the other: the caller's, or ours on the stack. */
#include "backend/assembly.inc"

/* The pointers aim at the middle of a copy, which gives the shortest instructions. */
#define MIDDLE (32 * 12)
#define FROM(i) 32 * (i) - MIDDLE(%rdi)
#define TO(i) 32 * (i) - MIDDLE(%rsi)
#define CONSTANT (%rax)
#include "round.inc"

function keccak_permute_four
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $(32 * 25), %rsp
    and $-32, %rsp
    add $(MIDDLE), %rdi
    lea MIDDLE(%rsp), %rsi
.irp x, 0, 1, 2, 3, 4
    vmovdqa FROM(\x), %ymm\x
.irp y, 1, 2, 3, 4
    vpxor FROM(\x + 5 * \y), %ymm\x, %ymm\x
.endr
.endr
    lea keccak_round_rows(%rip), %rax
    lea 32 * 24(%rax), %rdx
1:  keccak_round
    xchg %rdi, %rsi
    add $32, %rax
    cmp %rdx, %rax
    jne 1b
    vzeroupper
    leave
    .cfi_def_cfa %rsp, 8
    ret
end_function keccak_permute_four

/* A rotation by whole bytes is one shuffle, where any other takes two shifts and an OR. */
    READ_ONLY_DATA(keccak_permute_four)
    .p2align 5
by_8:
    .quad 0x0605040302010007, 0x0e0d0c0b0a09080f, 0x0605040302010007, 0x0e0d0c0b0a09080f
by_56:
    .quad 0x0007060504030201, 0x080f0e0d0c0b0a09, 0x0007060504030201, 0x080f0e0d0c0b0a09
keccak_round_rows:
    round_constant_rows
