/* Written by scripts/generate_tables.py; edit that instead. */
/* clang-format off */

.macro load_state
    ldp x2, x3, [x0, #0 * 8]
    ror x2, x2, #42
    ror x3, x3, #20
    ldp x4, x5, [x0, #2 * 8]
    ror x4, x4, #63
    ldp x6, x7, [x0, #4 * 8]
    ror x6, x6, #14
    ror x7, x7, #7
    ldp x8, x9, [x0, #6 * 8]
    ror x8, x8, #20
    ror x9, x9, #45
    ldp x10, x11, [x0, #8 * 8]
    ror x10, x10, #21
    ror x11, x11, #17
    ldp x12, x13, [x0, #10 * 8]
    ror x12, x12, #41
    ror x13, x13, #26
    ldp x14, x15, [x0, #12 * 8]
    ror x14, x14, #4
    ror x15, x15, #8
    ldp x16, x17, [x0, #14 * 8]
    ror x16, x16, #60
    ror x17, x17, #27
    ldp x19, x20, [x0, #16 * 8]
    ror x19, x19, #14
    ror x20, x20, #50
    ldp x21, x22, [x0, #18 * 8]
    ror x21, x21, #35
    ror x22, x22, #35
    ldp x23, x24, [x0, #20 * 8]
    ror x23, x23, #18
    ror x24, x24, #34
    ldp x25, x26, [x0, #22 * 8]
    ror x25, x25, #39
    ror x26, x26, #19
    ldr x27, [x0, #24 * 8]
    ror x27, x27, #42
.endm

.macro store_state
    ror x2, x2, #22
    ror x3, x3, #44
    stp x2, x3, [x0, #0 * 8]
    ror x4, x4, #1
    stp x4, x5, [x0, #2 * 8]
    ror x6, x6, #50
    ror x7, x7, #57
    stp x6, x7, [x0, #4 * 8]
    ror x8, x8, #44
    ror x9, x9, #19
    stp x8, x9, [x0, #6 * 8]
    ror x10, x10, #43
    ror x11, x11, #47
    stp x10, x11, [x0, #8 * 8]
    ror x12, x12, #23
    ror x13, x13, #38
    stp x12, x13, [x0, #10 * 8]
    ror x14, x14, #60
    ror x15, x15, #56
    stp x14, x15, [x0, #12 * 8]
    ror x16, x16, #4
    ror x17, x17, #37
    stp x16, x17, [x0, #14 * 8]
    ror x19, x19, #50
    ror x20, x20, #14
    stp x19, x20, [x0, #16 * 8]
    ror x21, x21, #29
    ror x22, x22, #29
    stp x21, x22, [x0, #18 * 8]
    ror x23, x23, #46
    ror x24, x24, #30
    stp x23, x24, [x0, #20 * 8]
    ror x25, x25, #25
    ror x26, x26, #45
    stp x25, x26, [x0, #22 * 8]
    ror x27, x27, #22
    str x27, [x0, #24 * 8]
.endm

.macro load_lane
    ldr x2, [x0, #0 * ROW_BYTES]
    ror x2, x2, #42
    ldr x3, [x0, #1 * ROW_BYTES]
    ror x3, x3, #20
    ldr x4, [x0, #2 * ROW_BYTES]
    ror x4, x4, #63
    ldr x5, [x0, #3 * ROW_BYTES]
    ldr x6, [x0, #4 * ROW_BYTES]
    ror x6, x6, #14
    ldr x7, [x0, #5 * ROW_BYTES]
    ror x7, x7, #7
    ldr x8, [x0, #6 * ROW_BYTES]
    ror x8, x8, #20
    ldr x9, [x0, #7 * ROW_BYTES]
    ror x9, x9, #45
    ldr x10, [x0, #8 * ROW_BYTES]
    ror x10, x10, #21
    ldr x11, [x0, #9 * ROW_BYTES]
    ror x11, x11, #17
    ldr x12, [x0, #10 * ROW_BYTES]
    ror x12, x12, #41
    ldr x13, [x0, #11 * ROW_BYTES]
    ror x13, x13, #26
    ldr x14, [x0, #12 * ROW_BYTES]
    ror x14, x14, #4
    ldr x15, [x0, #13 * ROW_BYTES]
    ror x15, x15, #8
    ldr x16, [x0, #14 * ROW_BYTES]
    ror x16, x16, #60
    ldr x17, [x0, #15 * ROW_BYTES]
    ror x17, x17, #27
    ldr x19, [x0, #16 * ROW_BYTES]
    ror x19, x19, #14
    ldr x20, [x0, #17 * ROW_BYTES]
    ror x20, x20, #50
    ldr x21, [x0, #18 * ROW_BYTES]
    ror x21, x21, #35
    ldr x22, [x0, #19 * ROW_BYTES]
    ror x22, x22, #35
    ldr x23, [x0, #20 * ROW_BYTES]
    ror x23, x23, #18
    ldr x24, [x0, #21 * ROW_BYTES]
    ror x24, x24, #34
    ldr x25, [x0, #22 * ROW_BYTES]
    ror x25, x25, #39
    ldr x26, [x0, #23 * ROW_BYTES]
    ror x26, x26, #19
    ldr x27, [x0, #24 * ROW_BYTES]
    ror x27, x27, #42
.endm

.macro store_lane
    ror x2, x2, #22
    str x2, [x0, #0 * ROW_BYTES]
    ror x3, x3, #44
    str x3, [x0, #1 * ROW_BYTES]
    ror x4, x4, #1
    str x4, [x0, #2 * ROW_BYTES]
    str x5, [x0, #3 * ROW_BYTES]
    ror x6, x6, #50
    str x6, [x0, #4 * ROW_BYTES]
    ror x7, x7, #57
    str x7, [x0, #5 * ROW_BYTES]
    ror x8, x8, #44
    str x8, [x0, #6 * ROW_BYTES]
    ror x9, x9, #19
    str x9, [x0, #7 * ROW_BYTES]
    ror x10, x10, #43
    str x10, [x0, #8 * ROW_BYTES]
    ror x11, x11, #47
    str x11, [x0, #9 * ROW_BYTES]
    ror x12, x12, #23
    str x12, [x0, #10 * ROW_BYTES]
    ror x13, x13, #38
    str x13, [x0, #11 * ROW_BYTES]
    ror x14, x14, #60
    str x14, [x0, #12 * ROW_BYTES]
    ror x15, x15, #56
    str x15, [x0, #13 * ROW_BYTES]
    ror x16, x16, #4
    str x16, [x0, #14 * ROW_BYTES]
    ror x17, x17, #37
    str x17, [x0, #15 * ROW_BYTES]
    ror x19, x19, #50
    str x19, [x0, #16 * ROW_BYTES]
    ror x20, x20, #14
    str x20, [x0, #17 * ROW_BYTES]
    ror x21, x21, #29
    str x21, [x0, #18 * ROW_BYTES]
    ror x22, x22, #29
    str x22, [x0, #19 * ROW_BYTES]
    ror x23, x23, #46
    str x23, [x0, #20 * ROW_BYTES]
    ror x24, x24, #30
    str x24, [x0, #21 * ROW_BYTES]
    ror x25, x25, #25
    str x25, [x0, #22 * ROW_BYTES]
    ror x26, x26, #45
    str x26, [x0, #23 * ROW_BYTES]
    ror x27, x27, #22
    str x27, [x0, #24 * ROW_BYTES]
.endm

.macro round_without_iota
    stp x2, x6, [sp, #PARKED]
    eor x2, x2, x7, ror #35
    eor x28, x3, x8
    eor x30, x25, x4, ror #40
    eor x0, x5, x10, ror #43
    eor x6, x27, x6, ror #28
    eor x2, x2, x12, ror #1
    eor x28, x28, x13, ror #58
    eor x30, x30, x9, ror #58
    eor x0, x0, x15, ror #56
    eor x6, x6, x11, ror #25
    eor x2, x2, x17, ror #15
    eor x28, x28, x19, ror #6
    eor x30, x30, x14, ror #35
    eor x0, x0, x21, ror #29
    eor x6, x6, x16, ror #46
    eor x2, x2, x23, ror #24
    eor x28, x28, x24, ror #50
    eor x30, x30, x20, ror #53
    eor x0, x0, x26, ror #45
    eor x6, x6, x22, ror #7
    eor x1, x6, x28, ror #21
    eor x28, x28, x0, ror #19
    eor x0, x0, x2, ror #21
    eor x2, x30, x2, ror #62
    eor x30, x6, x30, ror #4
    eor x6, x0, x27, ror #22
    eor x27, x2, x24, ror #6
    eor x24, x30, x10, ror #22
    eor x10, x2, x19, ror #26
    eor x19, x1, x7, ror #35
    eor x7, x30, x5, ror #43
    eor x5, x30, x21, ror #8
    eor x21, x28, x20, ror #34
    eor x20, x2, x13, ror #14
    eor x13, x28, x9, ror #39
    eor x9, x1, x12, ror #1
    eor x12, x2, x3, ror #20
    eor x3, x2, x8, ror #20
    eor x8, x0, x11, ror #47
    eor x11, x28, x25, ror #45
    eor x25, x0, x16, ror #4
    eor x16, x1, x23, ror #24
    eor x23, x28, x4, ror #21
    eor x4, x28, x14, ror #16
    eor x14, x30, x15, ror #35
    eor x15, x0, x22, ror #29
    eor x22, x30, x26, ror #24
    eor x26, x1, x17, ror #15
    ldr x17, [sp, #PARKED + 8]
    eor x17, x0, x17, ror #50
    ldr x2, [sp, #PARKED + 0]
    eor x2, x1, x2
    bic x0, x2, x6, ror #28
    bic x1, x3, x2, ror #42
    bic x28, x4, x3, ror #43
    bic x30, x5, x4, ror #1
    eor x2, x2, x28, ror #43
    eor x3, x3, x30, ror #20
    bic x28, x6, x5, ror #14
    eor x4, x4, x28, ror #49
    eor x5, x5, x0, ror #22
    eor x6, x6, x1, ror #58
    bic x0, x7, x11, ror #54
    bic x1, x8, x7, ror #13
    bic x28, x9, x8, ror #25
    bic x30, x10, x9, ror #40
    eor x7, x7, x28, ror #26
    eor x8, x8, x30, ror #63
    bic x28, x11, x10, ror #60
    eor x9, x9, x28, ror #28
    eor x10, x10, x0, ror #14
    eor x11, x11, x1, ror #61
    bic x0, x12, x16, ror #45
    bic x1, x13, x12, ror #49
    bic x28, x14, x13, ror #42
    bic x30, x15, x14, ror #4
    eor x12, x12, x28, ror #37
    eor x13, x13, x30, ror #18
    bic x28, x16, x15, ror #52
    eor x14, x14, x28, ror #8
    eor x15, x15, x0, ror #31
    eor x16, x16, x1, ror #34
    bic x0, x17, x22, ror #56
    bic x1, x19, x17, ror #51
    bic x28, x20, x19, ror #36
    bic x30, x21, x20, ror #49
    eor x17, x17, x28, ror #41
    eor x19, x19, x30, ror #43
    bic x28, x22, x21
    eor x20, x20, x28, ror #15
    eor x21, x21, x0, ror #8
    eor x22, x22, x1, ror #21
    bic x0, x23, x27, ror #40
    bic x1, x24, x23, ror #16
    bic x28, x25, x24, ror #5
    bic x30, x26, x25, ror #44
    eor x23, x23, x28, ror #43
    eor x24, x24, x30, ror #15
    bic x28, x27, x26, ror #23
    eor x25, x25, x28, ror #61
    eor x26, x26, x0, ror #1
    eor x27, x27, x1, ror #8
.endm

.macro iota_from_x1
    eor x2, x2, x1, ror #42
.endm
