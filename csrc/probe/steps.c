/* Single-stepping one call, from the function's first instruction through its return. The CPU's
 * trap flag raises SIGTRAP after each instruction, which needs no right to ptrace. */
#define _GNU_SOURCE
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

#include "probe.h"

#define TRAP_FLAG 0x100
#define MOST_CHANGES (1 << 26)
/* Each word of state has a number, as in constant_time/traces.py. The first 16 are the general
 * registers, in the order of their encoding. A vector register has 8 words. */
enum { RIP = 16, MASKS = 24, VECTORS = 32, WORDS = VECTORS + 32 * 8 };
static const int GENERAL[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                              REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};

/* The parts of the XSAVE area in a signal's frame (Intel's manual, volume 1, chapter 13). */
enum { XMM = 1, YMM_HIGH = 2, OPMASK = 5, ZMM_HIGH = 6, ZMM_16_TO_31 = 7 };
#define XMM_OFFSET 160
#define KERNEL_MAGIC_OFFSET 464
#define PARTS_IN_USE_OFFSET 512
static unsigned part_offsets[ZMM_16_TO_31 + 1];

/* Before instruction `step`, a word has a new value. Every word starts at 0. */
typedef struct {
    uint32_t step, word;
    uint64_t value;
} change;

static change *changes;
static size_t change_count;
static uint64_t state[WORDS], first_instruction, stack_at_entry;
static uint32_t step;
static bool notes_vectors;

static void note(unsigned word, uint64_t value) {
    if (state[word] == value)
        return;
    if (change_count == MOST_CHANGES)
        fail("it runs too long to be traced: over %u instructions", step);
    state[word] = value;
    changes[change_count++] = (change){step, word, value};
}

/* A part holds `width` words of each of `count` registers. One that is not in use is all zero. */
static void note_part(const uint8_t *area, unsigned part, unsigned first, unsigned count,
                      unsigned width) {
    const bool extended = *(const uint32_t *)(area + KERNEL_MAGIC_OFFSET) == FP_XSTATE_MAGIC1;
    const bool in_use = extended ? area[PARTS_IN_USE_OFFSET] >> part & 1 : part == XMM;
    const uint64_t *words = (const uint64_t *)(area + part_offsets[part]);
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < width; j++)
            note(first + 8 * i + j, in_use ? *words++ : 0);
}

static void note_state(const mcontext_t *machine) {
    const uint8_t *area = (const uint8_t *)machine->fpregs;
    for (unsigned word = 0; word <= RIP; word++)
        note(word, (uint64_t)machine->gregs[GENERAL[word]]);
    note_part(area, OPMASK, MASKS, 1, 8);
    if (notes_vectors) {
        note_part(area, XMM, VECTORS, 16, 2);
        note_part(area, YMM_HIGH, VECTORS + 2, 16, 2);
        note_part(area, ZMM_HIGH, VECTORS + 4, 16, 4);
        note_part(area, ZMM_16_TO_31, VECTORS + 16 * 8, 16, 8);
    }
    step++;
}

/* The last state that it notes is the one after the return. */
static void on_trap(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    const uint64_t next = (uint64_t)machine->gregs[REG_RIP];
    const uint64_t stack = (uint64_t)machine->gregs[REG_RSP];
    if (step == 0 && next != first_instruction)
        return;
    if (step == 0)
        stack_at_entry = stack;
    note_state(machine);
    if (stack == stack_at_entry + 8)
        machine->gregs[REG_EFL] &= ~TRAP_FLAG;
    else if (ends_client_request((const uint8_t *)next))
        declarations_serve((const uintptr_t *)machine->gregs[REG_RAX]);
}

static void trace_row(const subject *s, size_t row) {
    char name[32];
    changes = shared_memory(MOST_CHANGES * sizeof *changes);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    subject_load(s, row, true);
    declarations_begin(row == 0);
    __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" ::"i"(TRAP_FLAG) : "cc", "memory");
    subject_require_success(s, subject_run(s));
    if (step == 0)
        fail("this machine does not single-step");
    snprintf(name, sizeof name, "%zu", row);
    subject_answer(s, name, changes, change_count * sizeof *changes);
}

void watch_steps(const subject *s, bool with_vectors) {
    unsigned ignored;
    part_offsets[XMM] = XMM_OFFSET;
    for (unsigned part = YMM_HIGH; part <= ZMM_16_TO_31; part++)
        __get_cpuid_count(0xd, part, &ignored, &part_offsets[part], &ignored, &ignored);
    first_instruction = s->key ? (uintptr_t)subject_run : (uintptr_t)s->function;
    notes_vectors = with_vectors;

    /* A first call may set things up. Each row then starts from the same heap and stack. */
    subject_load(s, 0, true);
    subject_require_success(s, subject_run(s));
    for (size_t row = 0; row < s->header.rows; row++) {
        start_child(trace_row, s, row);
        /* The other rows need what the first declares, and then run side by side. */
        if (row == 0 || row == s->header.rows - 1)
            await_children();
    }
    declarations_answer(s);
}
