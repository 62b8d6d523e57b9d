/* Counting how often each basic block runs. The call runs from copies of its blocks, which
 * inspection/counts/translation.py makes on demand, and each copy ends in the dispatcher below. The
 * CPU runs the copies itself, so any instruction set will do, at nearly its usual speed. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe.h"

#define SLOTS (1 << 18) /* as in the dispatcher's mask */
#define COPY_BYTES (1 << 26)
#define STACK_WORDS (1 << 20)
#define PAINT 0x9e3779b97f4a7c15

typedef struct {
    uint64_t address;
    const void *copy;
    uint64_t runs, padding;
} block;

/* The copies reach this through the gs segment, which Linux leaves to programs. */
struct {
    uint64_t rax, scratch;
    void (*dispatch)(void);
    uint64_t lowest_stack;
    /* Sums of rcx around each string instruction with a rep prefix. */
    uint64_t rounds_before, rounds_after;
} shared;

block blocks[SLOTS];
void *counted_function;
uint64_t *stack_top;
static block *in_order[SLOTS / 2];
static size_t block_count;
static uint8_t *copies;
static size_t copied_bytes;
static int questions, replies;

void enter_copies(void), leave_copies(void), dispatch(void);
/* The dispatcher gets the next address in rax, and the call's own rax in `shared`. It must leave
 * alone the flags, the vector registers, and the red zone below the stack pointer. */
__asm__(".lcomm caller_rsp, 8; .lcomm own_rsp, 8; .lcomm own_rcx, 8; .lcomm own_rdx, 8\n"
        ".lcomm own_flags, 8; .lcomm next_copy, 8\n"
        ".pushsection .text\n"
        "leave_copies: mov caller_rsp(%rip), %rsp; ret\n"
        "enter_copies: mov %rsp, caller_rsp(%rip); mov %rsp, %r10; mov stack_top(%rip), %rsp\n"
        "push 16(%r10); push 8(%r10); lea leave_copies(%rip), %r10; push %r10\n"
        "mov counted_function(%rip), %rax\n"
        "dispatch: mov %rcx, own_rcx(%rip); mov %rdx, own_rdx(%rip); mov %rax, %rdx\n"
        "lahf; seto %al; mov %eax, own_flags(%rip)\n"
        "1: lea blocks(%rip), %rax; mov %edx, %ecx; shl $5, %ecx\n"
        "2: and $(32 << 18) - 1, %ecx; cmpq $0, 8(%rax, %rcx); je 4f\n"
        "cmp %rdx, (%rax, %rcx); je 3f; add $32, %ecx; jmp 2b\n"
        "3: incq 16(%rax, %rcx); mov 8(%rax, %rcx), %rax; mov %rax, next_copy(%rip)\n"
        "mov own_flags(%rip), %eax; add $127, %al; sahf\n"
        "mov shared(%rip), %rax; mov own_rcx(%rip), %rcx; mov own_rdx(%rip), %rdx\n"
        "jmp *next_copy(%rip)\n"
        "4: mov %rsp, own_rsp(%rip); mov caller_rsp(%rip), %rsp\n"
        "push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10; push %r11\n"
        "lea (%rax, %rcx), %rdi; mov %rdx, %rsi; call copy_block\n"
        "pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx\n"
        "mov own_rsp(%rip), %rsp; jmp 1b\n"
        ".popsection");

/* Not through the C library, which may use vector registers or set errno. */
static void transfer(long call, int file, void *bytes, size_t length) {
    for (long done; length; bytes = (char *)bytes + done, length -= (size_t)done) {
        __asm__ volatile("syscall"
                         : "=a"(done)
                         : "a"(call), "D"(file), "S"(bytes), "d"(length)
                         : "rcx", "r11", "memory");
        if (done == -EINTR)
            done = 0;
        else if (done <= 0)
            fail("it closed a file of the probe");
    }
}

void copy_block(block *free_slot, uint64_t address) {
    uint64_t length = 0;
    transfer(SYS_write, questions, &address, sizeof address);
    transfer(SYS_read, replies, &length, sizeof length);
    if (!length || block_count == SLOTS / 2 || length > COPY_BYTES - copied_bytes)
        fail("it runs too much code to be counted");
    transfer(SYS_read, replies, copies + copied_bytes, length);
    free_slot->address = address;
    free_slot->copy = copies + copied_bytes;
    in_order[block_count++] = free_slot;
    copied_bytes += length;
}

static void prepare(void) {
    copies = private_memory(COPY_BYTES);
    if (mprotect(copies, COPY_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        fail("the system lets no program make code (%s). Allow that: SELinux calls it execmem",
             strerror(errno));
    questions = open("questions", O_WRONLY);
    replies = open("replies", O_RDONLY);
    if (questions < 0 || replies < 0 || syscall(SYS_arch_prctl, ARCH_SET_GS, &shared) != 0)
        fail("the probe cannot begin to count: %s", strerror(errno));
    shared.dispatch = dispatch;
    const uintptr_t way_out = (uintptr_t)leave_copies;
    blocks[way_out % SLOTS] = (block){.address = way_out, .copy = (const void *)way_out};
}

/* The answer, in words. For each row: its string rounds, the number of blocks so far, and the runs
 * of each. Then the blocks' addresses, and the peak of the stack in bytes. */
static void count_rows(const subject *s, size_t unused) {
    (void)unused;
    subject_load(s, 0, true); /* a first call may set things up */
    subject_require_success(s, subject_run(s));
    prepare();

    uint64_t *const stack = private_memory(STACK_WORDS * sizeof *stack);
    for (size_t i = 0; i < STACK_WORDS; i++)
        stack[i] = PAINT;
    stack_top = stack + STACK_WORDS;
    /* Below the two arguments and the return address. */
    const uint64_t at_entry = shared.lowest_stack = (uintptr_t)(stack_top - 3);
    subject diverted = *s;
    counted_function = s->function;
    diverted.function = enter_copies;

    uint64_t *const answer = private_memory((s->header.rows + 1) * SLOTS * sizeof *answer);
    uint64_t *end = answer;
    for (size_t row = 0; row < s->header.rows; row++) {
        subject_load(s, row, true);
        subject_require_success(s, subject_prepare(s));
        shared.rounds_before = shared.rounds_after = 0;
        subject_require_success(s, subject_call(&diverted));
        *end++ = shared.rounds_before - shared.rounds_after;
        *end++ = block_count;
        for (size_t i = 0; i < block_count; in_order[i++]->runs = 0)
            *end++ = in_order[i]->runs;
    }
    for (size_t i = 0; i < block_count; i++)
        *end++ = in_order[i]->address;
    const uint64_t *written = stack;
    while (*written == PAINT && (uintptr_t)written < shared.lowest_stack)
        written++;
    *end++ = at_entry - (uintptr_t)written;
    subject_answer(s, "blocks", answer, (size_t)(end - answer) * sizeof *answer);
}

void watch_blocks(const subject *s) {
    start_child(count_rows, s, 0);
    await_children();
}
