/* What an x86 CPU is and can run, from CPUID and XGETBV: /proc/cpuinfo is wrong under an emulator.
 * On Arm only the system knows, and pqbench/system.py asks it. */
#include "pqbench.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <stdio.h>
#include <string.h>

enum { EAX, EBX, ECX, EDX };
/* The register state that the system must save for an extension to be usable (XCR0). */
enum { NO_STATE = 0, YMM_STATE = 0x06, ZMM_STATE = 0xe6 };

static const struct feature {
    const char *name;
    unsigned leaf, reg, bit, state;
} FEATURES[] = {
    {"ssse3", 1, ECX, 9, NO_STATE},          {"fma", 1, ECX, 12, YMM_STATE},
    {"sse4.1", 1, ECX, 19, NO_STATE},        {"sse4.2", 1, ECX, 20, NO_STATE},
    {"movbe", 1, ECX, 22, NO_STATE},         {"popcnt", 1, ECX, 23, NO_STATE},
    {"aes", 1, ECX, 25, NO_STATE},           {"avx", 1, ECX, 28, YMM_STATE},
    {"f16c", 1, ECX, 29, YMM_STATE},         {"hypervisor", 1, ECX, 31, NO_STATE},
    {"bmi1", 7, EBX, 3, NO_STATE},           {"avx2", 7, EBX, 5, YMM_STATE},
    {"bmi2", 7, EBX, 8, NO_STATE},           {"avx512f", 7, EBX, 16, ZMM_STATE},
    {"avx512dq", 7, EBX, 17, ZMM_STATE},     {"avx512ifma", 7, EBX, 21, ZMM_STATE},
    {"avx512cd", 7, EBX, 28, ZMM_STATE},     {"avx512bw", 7, EBX, 30, ZMM_STATE},
    {"avx512vl", 7, EBX, 31, ZMM_STATE},     {"avx512vbmi", 7, ECX, 1, ZMM_STATE},
    {"avx512vbmi2", 7, ECX, 6, ZMM_STATE},   {"gfni", 7, ECX, 8, NO_STATE},
    {"avx512vnni", 7, ECX, 11, ZMM_STATE},   {"avx512bitalg", 7, ECX, 12, ZMM_STATE},
    {"pclmulqdq", 1, ECX, 1, NO_STATE},      {"adx", 7, EBX, 19, NO_STATE},
    {"lzcnt", 0x80000001, ECX, 5, NO_STATE}, {"invariant-tsc", 0x80000007, EDX, 8, NO_STATE},
};

static int has_bit(unsigned leaf, unsigned reg, unsigned bit) {
    unsigned r[4];
    return __get_cpuid_count(leaf, 0, &r[EAX], &r[EBX], &r[ECX], &r[EDX]) && (r[reg] >> bit & 1);
}

static unsigned saved_state(void) {
    unsigned low = 0, high;
    if (has_bit(1, ECX, 27)) { /* OSXSAVE */
        __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    }
    return low;
}

void pqb_cpu_features(char *features, size_t size) {
    unsigned state = saved_state();
#ifdef __APPLE__
    state |= state & YMM_STATE ? ZMM_STATE : NO_STATE; /* macOS turns it on at its first use */
#endif
    features[0] = '\0';
    for (size_t i = 0; i < sizeof FEATURES / sizeof *FEATURES; i++) {
        const struct feature *f = &FEATURES[i];
        if (has_bit(f->leaf, f->reg, f->bit) && (state & f->state) == f->state) {
            size_t used = strlen(features);
            snprintf(features + used, size - used, "%s ", f->name);
        }
    }
}

void pqb_cpu_identity(char *identity, size_t size) {
    unsigned maker[4] = {0}, r[4] = {0};
    __get_cpuid(0, &r[EAX], &maker[0], &maker[2], &maker[1]);
    __get_cpuid(1, &r[EAX], &r[EBX], &r[ECX], &r[EDX]);
    unsigned family = r[EAX] >> 8 & 0xf, model = r[EAX] >> 4 & 0xf;
    model += family >= 6 ? r[EAX] >> 12 & 0xf0 : 0;
    family += family == 0xf ? r[EAX] >> 20 & 0xff : 0;
    snprintf(identity, size, "%s %u %u %u", (const char *)maker, family, model, r[EAX] & 0xf);
}

void pqb_cpu_name(char *name, size_t size) {
    unsigned brand[13] = {0};
    for (unsigned i = 0; i < 3; i++) {
        unsigned *r = &brand[4 * i];
        __get_cpuid(0x80000002 + i, &r[EAX], &r[EBX], &r[ECX], &r[EDX]);
    }
    snprintf(name, size, "%s", (const char *)brand);
}
#endif
