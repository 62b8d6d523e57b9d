/* Written by scripts/generate_tables.py; edit that instead. */
/* clang-format off */

#ifdef __ARM_FEATURE_SHA3

.macro round_of_three
    stp x2, x6, [sp, #PARKED]
    eor3 v25.16b, v0.16b, v10.16b, v5.16b
    eor x2, x2, x7, ror #35
    eor v26.16b, v1.16b, v11.16b
    eor x28, x3, x8
    eor v26.16b, v26.16b, v6.16b
    eor x30, x25, x4, ror #40
    eor v27.16b, v2.16b, v12.16b
    eor x0, x5, x10, ror #43
    eor v27.16b, v27.16b, v7.16b
    eor x6, x27, x6, ror #28
    eor3 v28.16b, v3.16b, v13.16b, v8.16b
    eor x2, x2, x12, ror #1
    eor v29.16b, v4.16b, v14.16b
    eor x28, x28, x13, ror #58
    eor v29.16b, v29.16b, v9.16b
    eor x30, x30, x9, ror #58
    eor3 v25.16b, v25.16b, v15.16b, v20.16b
    eor x0, x0, x15, ror #56
    eor v26.16b, v26.16b, v16.16b
    eor x6, x6, x11, ror #25
    eor v26.16b, v26.16b, v21.16b
    eor x2, x2, x17, ror #15
    eor v27.16b, v27.16b, v17.16b
    eor x28, x28, x19, ror #6
    eor v27.16b, v27.16b, v22.16b
    eor x30, x30, x14, ror #35
    eor3 v28.16b, v28.16b, v18.16b, v23.16b
    eor x0, x0, x21, ror #29
    eor x6, x6, x16, ror #46
    eor3 v29.16b, v29.16b, v19.16b, v24.16b
    eor x2, x2, x23, ror #24
    rax1 v30.2d, v29.2d, v26.2d
    eor x28, x28, x24, ror #50
    rax1 v26.2d, v26.2d, v28.2d
    eor x30, x30, x20, ror #53
    rax1 v28.2d, v28.2d, v25.2d
    eor x0, x0, x26, ror #45
    rax1 v25.2d, v25.2d, v27.2d
    eor x6, x6, x22, ror #7
    add v31.2d, v29.2d, v29.2d
    eor x1, x6, x28, ror #21
    sri v31.2d, v29.2d, #63
    eor x28, x28, x0, ror #19
    eor v27.16b, v27.16b, v31.16b
    eor x0, x0, x2, ror #21
    xar v29.2d, v2.2d, v26.2d, #2
    eor x2, x30, x2, ror #62
    xar v2.2d, v12.2d, v26.2d, #21
    eor x30, x6, x30, ror #4
    xar v12.2d, v13.2d, v27.2d, #39
    eor x6, x0, x27, ror #22
    eor v19.16b, v19.16b, v28.16b
    eor x27, x2, x24, ror #6
    shl v13.2d, v19.2d, #8
    eor x24, x30, x10, ror #22
    eor x10, x2, x19, ror #26
    sri v13.2d, v19.2d, #56
    eor x19, x1, x7, ror #35
    xar v19.2d, v23.2d, v27.2d, #8
    eor x7, x30, x5, ror #43
    xar v23.2d, v15.2d, v30.2d, #23
    eor x5, x30, x21, ror #8
    xar v15.2d, v3.2d, v27.2d, #36
    eor x21, x28, x20, ror #34
    xar v3.2d, v18.2d, v27.2d, #43
    eor x20, x2, x13, ror #14
    xar v18.2d, v17.2d, v26.2d, #49
    eor x13, x28, x9, ror #39
    xar v17.2d, v11.2d, v25.2d, #54
    eor x9, x1, x12, ror #1
    xar v11.2d, v6.2d, v25.2d, #20
    eor x12, x2, x3, ror #20
    xar v6.2d, v7.2d, v26.2d, #58
    eor x3, x2, x8, ror #20
    xar v7.2d, v10.2d, v30.2d, #61
    eor x8, x0, x11, ror #47
    eor v10.16b, v0.16b, v30.16b
    eor x11, x28, x25, ror #45
    xar v31.2d, v8.2d, v27.2d, #9
    eor x25, x0, x16, ror #4
    xar v8.2d, v16.2d, v25.2d, #19
    eor x16, x1, x23, ror #24
    xar v16.2d, v9.2d, v28.2d, #44
    eor x23, x28, x4, ror #21
    eor x4, x28, x14, ror #16
    xar v9.2d, v22.2d, v26.2d, #3
    eor x14, x30, x15, ror #35
    xar v22.2d, v14.2d, v28.2d, #25
    eor x15, x0, x22, ror #29
    xar v14.2d, v20.2d, v30.2d, #46
    eor x22, x30, x26, ror #24
    eor v4.16b, v4.16b, v28.16b
    eor x26, x1, x17, ror #15
    shl v20.2d, v4.2d, #27
    ldr x17, [sp, #PARKED + 8]
    sri v20.2d, v4.2d, #37
    eor x17, x0, x17, ror #50
    xar v4.2d, v24.2d, v28.2d, #50
    ldr x2, [sp, #PARKED + 0]
    xar v24.2d, v21.2d, v25.2d, #62
    eor x2, x1, x2
    xar v21.2d, v5.2d, v30.2d, #28
    bic x0, x2, x6, ror #28
    xar v5.2d, v1.2d, v25.2d, #63
    bic x1, x3, x2, ror #42
    bcax v0.16b, v10.16b, v2.16b, v11.16b
    bic x28, x4, x3, ror #43
    bic v25.16b, v3.16b, v2.16b
    bic x30, x5, x4, ror #1
    eor v1.16b, v11.16b, v25.16b
    eor x2, x2, x28, ror #43
    bic v25.16b, v4.16b, v3.16b
    eor x3, x3, x30, ror #20
    bic x28, x6, x5, ror #14
    eor v2.16b, v2.16b, v25.16b
    eor x4, x4, x28, ror #49
    bic v25.16b, v10.16b, v4.16b
    eor x5, x5, x0, ror #22
    eor v3.16b, v3.16b, v25.16b
    eor x6, x6, x1, ror #58
    bcax v4.16b, v4.16b, v11.16b, v10.16b
    bic x0, x7, x11, ror #54
    bic v25.16b, v12.16b, v6.16b
    bic x1, x8, x7, ror #13
    eor v10.16b, v5.16b, v25.16b
    bic x28, x9, x8, ror #25
    bic v25.16b, v13.16b, v12.16b
    bic x30, x10, x9, ror #40
    eor v11.16b, v6.16b, v25.16b
    eor x7, x7, x28, ror #26
    bic v25.16b, v14.16b, v13.16b
    eor x8, x8, x30, ror #63
    eor v12.16b, v12.16b, v25.16b
    bic x28, x11, x10, ror #60
    bcax v13.16b, v13.16b, v5.16b, v14.16b
    eor x9, x9, x28, ror #28
    bcax v14.16b, v14.16b, v6.16b, v5.16b
    eor x10, x10, x0, ror #14
    bic v25.16b, v7.16b, v16.16b
    eor x11, x11, x1, ror #61
    eor v5.16b, v15.16b, v25.16b
    bic x0, x12, x16, ror #45
    bic x1, x13, x12, ror #49
    bic v25.16b, v8.16b, v7.16b
    bic x28, x14, x13, ror #42
    eor v6.16b, v16.16b, v25.16b
    bic x30, x15, x14, ror #4
    bic v25.16b, v9.16b, v8.16b
    eor x12, x12, x28, ror #37
    eor v7.16b, v7.16b, v25.16b
    eor x13, x13, x30, ror #18
    bic v25.16b, v15.16b, v9.16b
    bic x28, x16, x15, ror #52
    eor v8.16b, v8.16b, v25.16b
    eor x14, x14, x28, ror #8
    bic v25.16b, v16.16b, v15.16b
    eor x15, x15, x0, ror #31
    eor v9.16b, v9.16b, v25.16b
    eor x16, x16, x1, ror #34
    bic v25.16b, v17.16b, v21.16b
    bic x0, x17, x22, ror #56
    eor v15.16b, v20.16b, v25.16b
    bic x1, x19, x17, ror #51
    bic v25.16b, v18.16b, v17.16b
    bic x28, x20, x19, ror #36
    eor v16.16b, v21.16b, v25.16b
    bic x30, x21, x20, ror #49
    bic v25.16b, v19.16b, v18.16b
    eor x17, x17, x28, ror #41
    eor x19, x19, x30, ror #43
    eor v17.16b, v17.16b, v25.16b
    bic x28, x22, x21
    bic v25.16b, v20.16b, v19.16b
    eor x20, x20, x28, ror #15
    eor v18.16b, v18.16b, v25.16b
    eor x21, x21, x0, ror #8
    bic v25.16b, v21.16b, v20.16b
    eor x22, x22, x1, ror #21
    eor v19.16b, v19.16b, v25.16b
    bic x0, x23, x27, ror #40
    bic v25.16b, v22.16b, v31.16b
    bic x1, x24, x23, ror #16
    eor v20.16b, v29.16b, v25.16b
    bic x28, x25, x24, ror #5
    bic v25.16b, v23.16b, v22.16b
    bic x30, x26, x25, ror #44
    eor v21.16b, v31.16b, v25.16b
    eor x23, x23, x28, ror #43
    bic v25.16b, v24.16b, v23.16b
    eor x24, x24, x30, ror #15
    eor v22.16b, v22.16b, v25.16b
    bic x28, x27, x26, ror #23
    bic v25.16b, v29.16b, v24.16b
    eor x25, x25, x28, ror #61
    eor v23.16b, v23.16b, v25.16b
    eor x26, x26, x0, ror #1
    bcax v24.16b, v24.16b, v31.16b, v29.16b
    eor x27, x27, x1, ror #8
.endm

.macro round_of_four
    stp x2, x6, [sp, #PARKED]
    eor3 v25.16b, v0.16b, v10.16b, v5.16b
    eor x2, x2, x7, ror #35
    eor x28, x3, x8
    eor x30, x25, x4, ror #40
    eor3 v26.16b, v1.16b, v11.16b, v6.16b
    eor x0, x5, x10, ror #43
    eor x6, x27, x6, ror #28
    eor x2, x2, x12, ror #1
    eor3 v27.16b, v2.16b, v12.16b, v7.16b
    eor x28, x28, x13, ror #58
    eor x30, x30, x9, ror #58
    eor3 v28.16b, v3.16b, v13.16b, v8.16b
    eor x0, x0, x15, ror #56
    eor x6, x6, x11, ror #25
    eor x2, x2, x17, ror #15
    eor3 v29.16b, v4.16b, v14.16b, v9.16b
    eor x28, x28, x19, ror #6
    eor x30, x30, x14, ror #35
    eor x0, x0, x21, ror #29
    eor3 v25.16b, v25.16b, v15.16b, v20.16b
    eor x6, x6, x16, ror #46
    eor x2, x2, x23, ror #24
    eor3 v26.16b, v26.16b, v16.16b, v21.16b
    eor x28, x28, x24, ror #50
    eor x30, x30, x20, ror #53
    eor x0, x0, x26, ror #45
    eor3 v27.16b, v27.16b, v17.16b, v22.16b
    eor x6, x6, x22, ror #7
    eor x1, x6, x28, ror #21
    eor x28, x28, x0, ror #19
    eor3 v28.16b, v28.16b, v18.16b, v23.16b
    eor x0, x0, x2, ror #21
    eor x2, x30, x2, ror #62
    eor x30, x6, x30, ror #4
    eor3 v29.16b, v29.16b, v19.16b, v24.16b
    eor x6, x0, x27, ror #22
    eor x27, x2, x24, ror #6
    rax1 v30.2d, v29.2d, v26.2d
    eor x24, x30, x10, ror #22
    eor x10, x2, x19, ror #26
    eor x19, x1, x7, ror #35
    rax1 v26.2d, v26.2d, v28.2d
    eor x7, x30, x5, ror #43
    eor x5, x30, x21, ror #8
    eor x21, x28, x20, ror #34
    rax1 v28.2d, v28.2d, v25.2d
    eor x20, x2, x13, ror #14
    eor x13, x28, x9, ror #39
    rax1 v25.2d, v25.2d, v27.2d
    eor x9, x1, x12, ror #1
    eor x12, x2, x3, ror #20
    eor x3, x2, x8, ror #20
    rax1 v27.2d, v27.2d, v29.2d
    eor x8, x0, x11, ror #47
    eor x11, x28, x25, ror #45
    eor x25, x0, x16, ror #4
    xar v29.2d, v2.2d, v26.2d, #2
    eor x16, x1, x23, ror #24
    eor x23, x28, x4, ror #21
    xar v2.2d, v12.2d, v26.2d, #21
    eor x4, x28, x14, ror #16
    eor x14, x30, x15, ror #35
    eor x15, x0, x22, ror #29
    xar v12.2d, v13.2d, v27.2d, #39
    eor x22, x30, x26, ror #24
    eor x26, x1, x17, ror #15
    ldr x17, [sp, #PARKED + 8]
    xar v13.2d, v19.2d, v28.2d, #56
    eor x17, x0, x17, ror #50
    ldr x2, [sp, #PARKED + 0]
    xar v19.2d, v23.2d, v27.2d, #8
    eor x2, x1, x2
    bic x0, x2, x6, ror #28
    bic x1, x3, x2, ror #42
    xar v23.2d, v15.2d, v30.2d, #23
    bic x28, x4, x3, ror #43
    bic x30, x5, x4, ror #1
    eor x2, x2, x28, ror #43
    xar v15.2d, v3.2d, v27.2d, #36
    eor x3, x3, x30, ror #20
    bic x28, x6, x5, ror #14
    xar v3.2d, v18.2d, v27.2d, #43
    eor x4, x4, x28, ror #49
    eor x5, x5, x0, ror #22
    eor x6, x6, x1, ror #58
    xar v18.2d, v17.2d, v26.2d, #49
    bic x0, x7, x11, ror #54
    bic x1, x8, x7, ror #13
    bic x28, x9, x8, ror #25
    xar v17.2d, v11.2d, v25.2d, #54
    bic x30, x10, x9, ror #40
    eor x7, x7, x28, ror #26
    eor x8, x8, x30, ror #63
    xar v11.2d, v6.2d, v25.2d, #20
    bic x28, x11, x10, ror #60
    eor x9, x9, x28, ror #28
    xar v6.2d, v7.2d, v26.2d, #58
    eor x10, x10, x0, ror #14
    eor x11, x11, x1, ror #61
    bic x0, x12, x16, ror #45
    xar v7.2d, v10.2d, v30.2d, #61
    bic x1, x13, x12, ror #49
    bic x28, x14, x13, ror #42
    bic x30, x15, x14, ror #4
    eor v10.16b, v0.16b, v30.16b
    eor x12, x12, x28, ror #37
    eor x13, x13, x30, ror #18
    xar v31.2d, v8.2d, v27.2d, #9
    bic x28, x16, x15, ror #52
    eor x14, x14, x28, ror #8
    eor x15, x15, x0, ror #31
    xar v8.2d, v16.2d, v25.2d, #19
    eor x16, x16, x1, ror #34
    bic x0, x17, x22, ror #56
    bic x1, x19, x17, ror #51
    xar v16.2d, v9.2d, v28.2d, #44
    bic x28, x20, x19, ror #36
    bic x30, x21, x20, ror #49
    xar v9.2d, v22.2d, v26.2d, #3
    eor x17, x17, x28, ror #41
    eor x19, x19, x30, ror #43
    bic x28, x22, x21
    xar v22.2d, v14.2d, v28.2d, #25
    eor x20, x20, x28, ror #15
    eor x21, x21, x0, ror #8
    eor x22, x22, x1, ror #21
    xar v14.2d, v20.2d, v30.2d, #46
    bic x0, x23, x27, ror #40
    bic x1, x24, x23, ror #16
    xar v20.2d, v4.2d, v28.2d, #37
    bic x28, x25, x24, ror #5
    bic x30, x26, x25, ror #44
    eor x23, x23, x28, ror #43
    xar v4.2d, v24.2d, v28.2d, #50
    eor x24, x24, x30, ror #15
    bic x28, x27, x26, ror #23
    eor x25, x25, x28, ror #61
    xar v24.2d, v21.2d, v25.2d, #62
    eor x26, x26, x0, ror #1
    eor x27, x27, x1, ror #8
    scalar_iota
    xar v21.2d, v5.2d, v30.2d, #28
    stp x2, x6, [sp, #PARKED]
    eor x2, x2, x7, ror #35
    xar v5.2d, v1.2d, v25.2d, #63
    eor x28, x3, x8
    eor x30, x25, x4, ror #40
    eor x0, x5, x10, ror #43
    bcax v0.16b, v10.16b, v2.16b, v11.16b
    eor x6, x27, x6, ror #28
    eor x2, x2, x12, ror #1
    eor x28, x28, x13, ror #58
    bic v25.16b, v3.16b, v2.16b
    eor x30, x30, x9, ror #58
    eor x0, x0, x15, ror #56
    eor v1.16b, v11.16b, v25.16b
    eor x6, x6, x11, ror #25
    eor x2, x2, x17, ror #15
    eor x28, x28, x19, ror #6
    bcax v2.16b, v2.16b, v4.16b, v3.16b
    eor x30, x30, x14, ror #35
    eor x0, x0, x21, ror #29
    eor x6, x6, x16, ror #46
    bic v25.16b, v10.16b, v4.16b
    eor x2, x2, x23, ror #24
    eor x28, x28, x24, ror #50
    eor v3.16b, v3.16b, v25.16b
    eor x30, x30, x20, ror #53
    eor x0, x0, x26, ror #45
    eor x6, x6, x22, ror #7
    bcax v4.16b, v4.16b, v11.16b, v10.16b
    eor x1, x6, x28, ror #21
    eor x28, x28, x0, ror #19
    eor x0, x0, x2, ror #21
    bic v25.16b, v12.16b, v6.16b
    eor x2, x30, x2, ror #62
    eor x30, x6, x30, ror #4
    eor v10.16b, v5.16b, v25.16b
    eor x6, x0, x27, ror #22
    eor x27, x2, x24, ror #6
    eor x24, x30, x10, ror #22
    bcax v11.16b, v6.16b, v13.16b, v12.16b
    eor x10, x2, x19, ror #26
    eor x19, x1, x7, ror #35
    eor x7, x30, x5, ror #43
    bic v25.16b, v14.16b, v13.16b
    eor x5, x30, x21, ror #8
    eor x21, x28, x20, ror #34
    eor v12.16b, v12.16b, v25.16b
    eor x20, x2, x13, ror #14
    eor x13, x28, x9, ror #39
    eor x9, x1, x12, ror #1
    bcax v13.16b, v13.16b, v5.16b, v14.16b
    eor x12, x2, x3, ror #20
    eor x3, x2, x8, ror #20
    eor x8, x0, x11, ror #47
    bic v25.16b, v6.16b, v5.16b
    eor x11, x28, x25, ror #45
    eor x25, x0, x16, ror #4
    eor x16, x1, x23, ror #24
    eor v14.16b, v14.16b, v25.16b
    eor x23, x28, x4, ror #21
    eor x4, x28, x14, ror #16
    bcax v5.16b, v15.16b, v7.16b, v16.16b
    eor x14, x30, x15, ror #35
    eor x15, x0, x22, ror #29
    eor x22, x30, x26, ror #24
    bic v25.16b, v8.16b, v7.16b
    eor x26, x1, x17, ror #15
    ldr x17, [sp, #PARKED + 8]
    eor x17, x0, x17, ror #50
    eor v6.16b, v16.16b, v25.16b
    ldr x2, [sp, #PARKED + 0]
    eor x2, x1, x2
    bcax v7.16b, v7.16b, v9.16b, v8.16b
    bic x0, x2, x6, ror #28
    bic x1, x3, x2, ror #42
    bic x28, x4, x3, ror #43
    bic v25.16b, v15.16b, v9.16b
    bic x30, x5, x4, ror #1
    eor x2, x2, x28, ror #43
    eor x3, x3, x30, ror #20
    eor v8.16b, v8.16b, v25.16b
    bic x28, x6, x5, ror #14
    eor x4, x4, x28, ror #49
    bcax v9.16b, v9.16b, v16.16b, v15.16b
    eor x5, x5, x0, ror #22
    eor x6, x6, x1, ror #58
    bic x0, x7, x11, ror #54
    bic v25.16b, v17.16b, v21.16b
    bic x1, x8, x7, ror #13
    bic x28, x9, x8, ror #25
    bic x30, x10, x9, ror #40
    eor v15.16b, v20.16b, v25.16b
    eor x7, x7, x28, ror #26
    eor x8, x8, x30, ror #63
    bcax v16.16b, v21.16b, v18.16b, v17.16b
    bic x28, x11, x10, ror #60
    eor x9, x9, x28, ror #28
    eor x10, x10, x0, ror #14
    bic v25.16b, v19.16b, v18.16b
    eor x11, x11, x1, ror #61
    bic x0, x12, x16, ror #45
    bic x1, x13, x12, ror #49
    eor v17.16b, v17.16b, v25.16b
    bic x28, x14, x13, ror #42
    bic x30, x15, x14, ror #4
    bcax v18.16b, v18.16b, v20.16b, v19.16b
    eor x12, x12, x28, ror #37
    eor x13, x13, x30, ror #18
    bic x28, x16, x15, ror #52
    bic v25.16b, v21.16b, v20.16b
    eor x14, x14, x28, ror #8
    eor x15, x15, x0, ror #31
    eor x16, x16, x1, ror #34
    eor v19.16b, v19.16b, v25.16b
    bic x0, x17, x22, ror #56
    bic x1, x19, x17, ror #51
    bic x28, x20, x19, ror #36
    bcax v20.16b, v29.16b, v22.16b, v31.16b
    bic x30, x21, x20, ror #49
    eor x17, x17, x28, ror #41
    bic v25.16b, v23.16b, v22.16b
    eor x19, x19, x30, ror #43
    bic x28, x22, x21
    eor x20, x20, x28, ror #15
    eor v21.16b, v31.16b, v25.16b
    eor x21, x21, x0, ror #8
    eor x22, x22, x1, ror #21
    bic x0, x23, x27, ror #40
    bcax v22.16b, v22.16b, v24.16b, v23.16b
    bic x1, x24, x23, ror #16
    bic x28, x25, x24, ror #5
    bic v25.16b, v29.16b, v24.16b
    bic x30, x26, x25, ror #44
    eor x23, x23, x28, ror #43
    eor x24, x24, x30, ror #15
    eor v23.16b, v23.16b, v25.16b
    bic x28, x27, x26, ror #23
    eor x25, x25, x28, ror #61
    eor x26, x26, x0, ror #1
    bcax v24.16b, v24.16b, v31.16b, v29.16b
    eor x27, x27, x1, ror #8
.endm

#else

.macro round_of_three
    eor v25.16b, v0.16b, v10.16b
    stp x2, x6, [sp, #PARKED]
    eor v25.16b, v25.16b, v5.16b
    eor x2, x2, x7, ror #35
    eor v26.16b, v1.16b, v11.16b
    eor v26.16b, v26.16b, v6.16b
    eor x28, x3, x8
    eor v27.16b, v2.16b, v12.16b
    eor x30, x25, x4, ror #40
    eor v27.16b, v27.16b, v7.16b
    eor v28.16b, v3.16b, v13.16b
    eor x0, x5, x10, ror #43
    eor v28.16b, v28.16b, v8.16b
    eor x6, x27, x6, ror #28
    eor v29.16b, v4.16b, v14.16b
    eor v29.16b, v29.16b, v9.16b
    eor x2, x2, x12, ror #1
    eor v25.16b, v25.16b, v15.16b
    eor v25.16b, v25.16b, v20.16b
    eor x28, x28, x13, ror #58
    eor v26.16b, v26.16b, v16.16b
    eor x30, x30, x9, ror #58
    eor v26.16b, v26.16b, v21.16b
    eor v27.16b, v27.16b, v17.16b
    eor x0, x0, x15, ror #56
    eor v27.16b, v27.16b, v22.16b
    eor x6, x6, x11, ror #25
    eor v28.16b, v28.16b, v18.16b
    eor v28.16b, v28.16b, v23.16b
    eor x2, x2, x17, ror #15
    eor v29.16b, v29.16b, v19.16b
    eor x28, x28, x19, ror #6
    eor v29.16b, v29.16b, v24.16b
    add v31.2d, v26.2d, v26.2d
    eor x30, x30, x14, ror #35
    sri v31.2d, v26.2d, #63
    eor x0, x0, x21, ror #29
    eor v30.16b, v29.16b, v31.16b
    add v31.2d, v28.2d, v28.2d
    eor x6, x6, x16, ror #46
    sri v31.2d, v28.2d, #63
    eor x2, x2, x23, ror #24
    eor v26.16b, v26.16b, v31.16b
    add v31.2d, v25.2d, v25.2d
    eor x28, x28, x24, ror #50
    sri v31.2d, v25.2d, #63
    eor x30, x30, x20, ror #53
    eor v28.16b, v28.16b, v31.16b
    add v31.2d, v27.2d, v27.2d
    eor x0, x0, x26, ror #45
    sri v31.2d, v27.2d, #63
    eor x6, x6, x22, ror #7
    eor v25.16b, v25.16b, v31.16b
    add v31.2d, v29.2d, v29.2d
    eor x1, x6, x28, ror #21
    sri v31.2d, v29.2d, #63
    eor v27.16b, v27.16b, v31.16b
    eor x28, x28, x0, ror #19
    eor v2.16b, v2.16b, v26.16b
    eor x0, x0, x2, ror #21
    shl v29.2d, v2.2d, #62
    sri v29.2d, v2.2d, #2
    eor x2, x30, x2, ror #62
    eor v12.16b, v12.16b, v26.16b
    eor x30, x6, x30, ror #4
    shl v2.2d, v12.2d, #43
    sri v2.2d, v12.2d, #21
    eor x6, x0, x27, ror #22
    eor v13.16b, v13.16b, v27.16b
    eor x27, x2, x24, ror #6
    shl v12.2d, v13.2d, #25
    sri v12.2d, v13.2d, #39
    eor x24, x30, x10, ror #22
    ldr q13, [sp, #ROTATE_BY_8]
    eor x10, x2, x19, ror #26
    eor v19.16b, v19.16b, v28.16b
    tbl v13.16b, {v19.16b}, v13.16b
    eor x19, x1, x7, ror #35
    ldr q19, [sp, #ROTATE_BY_56]
    eor x7, x30, x5, ror #43
    eor v23.16b, v23.16b, v27.16b
    tbl v19.16b, {v23.16b}, v19.16b
    eor x5, x30, x21, ror #8
    eor v15.16b, v15.16b, v30.16b
    eor x21, x28, x20, ror #34
    shl v23.2d, v15.2d, #41
    sri v23.2d, v15.2d, #23
    eor x20, x2, x13, ror #14
    eor v3.16b, v3.16b, v27.16b
    eor x13, x28, x9, ror #39
    shl v15.2d, v3.2d, #28
    sri v15.2d, v3.2d, #36
    eor x9, x1, x12, ror #1
    eor v18.16b, v18.16b, v27.16b
    shl v3.2d, v18.2d, #21
    eor x12, x2, x3, ror #20
    sri v3.2d, v18.2d, #43
    eor x3, x2, x8, ror #20
    eor v17.16b, v17.16b, v26.16b
    shl v18.2d, v17.2d, #15
    eor x8, x0, x11, ror #47
    sri v18.2d, v17.2d, #49
    eor x11, x28, x25, ror #45
    eor v11.16b, v11.16b, v25.16b
    shl v17.2d, v11.2d, #10
    eor x25, x0, x16, ror #4
    sri v17.2d, v11.2d, #54
    eor x16, x1, x23, ror #24
    eor v6.16b, v6.16b, v25.16b
    shl v11.2d, v6.2d, #44
    eor x23, x28, x4, ror #21
    sri v11.2d, v6.2d, #20
    eor x4, x28, x14, ror #16
    eor v7.16b, v7.16b, v26.16b
    shl v6.2d, v7.2d, #6
    eor x14, x30, x15, ror #35
    sri v6.2d, v7.2d, #58
    eor x15, x0, x22, ror #29
    eor v10.16b, v10.16b, v30.16b
    shl v7.2d, v10.2d, #3
    eor x22, x30, x26, ror #24
    sri v7.2d, v10.2d, #61
    eor x26, x1, x17, ror #15
    eor v10.16b, v0.16b, v30.16b
    eor v8.16b, v8.16b, v27.16b
    ldr x17, [sp, #PARKED + 8]
    shl v31.2d, v8.2d, #55
    eor x17, x0, x17, ror #50
    sri v31.2d, v8.2d, #9
    eor v16.16b, v16.16b, v25.16b
    ldr x2, [sp, #PARKED + 0]
    shl v8.2d, v16.2d, #45
    sri v8.2d, v16.2d, #19
    eor x2, x1, x2
    eor v9.16b, v9.16b, v28.16b
    bic x0, x2, x6, ror #28
    shl v16.2d, v9.2d, #20
    sri v16.2d, v9.2d, #44
    bic x1, x3, x2, ror #42
    eor v22.16b, v22.16b, v26.16b
    bic x28, x4, x3, ror #43
    shl v9.2d, v22.2d, #61
    sri v9.2d, v22.2d, #3
    bic x30, x5, x4, ror #1
    eor v14.16b, v14.16b, v28.16b
    eor x2, x2, x28, ror #43
    shl v22.2d, v14.2d, #39
    sri v22.2d, v14.2d, #25
    eor x3, x3, x30, ror #20
    eor v20.16b, v20.16b, v30.16b
    bic x28, x6, x5, ror #14
    shl v14.2d, v20.2d, #18
    sri v14.2d, v20.2d, #46
    eor x4, x4, x28, ror #49
    eor v4.16b, v4.16b, v28.16b
    eor x5, x5, x0, ror #22
    shl v20.2d, v4.2d, #27
    sri v20.2d, v4.2d, #37
    eor x6, x6, x1, ror #58
    eor v24.16b, v24.16b, v28.16b
    bic x0, x7, x11, ror #54
    shl v4.2d, v24.2d, #14
    sri v4.2d, v24.2d, #50
    bic x1, x8, x7, ror #13
    eor v21.16b, v21.16b, v25.16b
    bic x28, x9, x8, ror #25
    shl v24.2d, v21.2d, #2
    sri v24.2d, v21.2d, #62
    bic x30, x10, x9, ror #40
    eor v5.16b, v5.16b, v30.16b
    shl v21.2d, v5.2d, #36
    eor x7, x7, x28, ror #26
    sri v21.2d, v5.2d, #28
    eor x8, x8, x30, ror #63
    eor v1.16b, v1.16b, v25.16b
    add v5.2d, v1.2d, v1.2d
    bic x28, x11, x10, ror #60
    sri v5.2d, v1.2d, #63
    eor x9, x9, x28, ror #28
    bic v25.16b, v2.16b, v11.16b
    eor v0.16b, v10.16b, v25.16b
    eor x10, x10, x0, ror #14
    bic v25.16b, v3.16b, v2.16b
    eor x11, x11, x1, ror #61
    eor v1.16b, v11.16b, v25.16b
    bic v25.16b, v4.16b, v3.16b
    bic x0, x12, x16, ror #45
    eor v2.16b, v2.16b, v25.16b
    bic x1, x13, x12, ror #49
    bic v25.16b, v10.16b, v4.16b
    eor v3.16b, v3.16b, v25.16b
    bic x28, x14, x13, ror #42
    bic v25.16b, v11.16b, v10.16b
    bic x30, x15, x14, ror #4
    eor v4.16b, v4.16b, v25.16b
    bic v25.16b, v12.16b, v6.16b
    eor x12, x12, x28, ror #37
    eor v10.16b, v5.16b, v25.16b
    eor x13, x13, x30, ror #18
    bic v25.16b, v13.16b, v12.16b
    eor v11.16b, v6.16b, v25.16b
    bic x28, x16, x15, ror #52
    bic v25.16b, v14.16b, v13.16b
    eor x14, x14, x28, ror #8
    eor v12.16b, v12.16b, v25.16b
    bic v25.16b, v5.16b, v14.16b
    eor x15, x15, x0, ror #31
    eor v13.16b, v13.16b, v25.16b
    bic v25.16b, v6.16b, v5.16b
    eor x16, x16, x1, ror #34
    eor v14.16b, v14.16b, v25.16b
    bic x0, x17, x22, ror #56
    bic v25.16b, v7.16b, v16.16b
    eor v5.16b, v15.16b, v25.16b
    bic x1, x19, x17, ror #51
    bic v25.16b, v8.16b, v7.16b
    bic x28, x20, x19, ror #36
    eor v6.16b, v16.16b, v25.16b
    bic v25.16b, v9.16b, v8.16b
    bic x30, x21, x20, ror #49
    eor v7.16b, v7.16b, v25.16b
    eor x17, x17, x28, ror #41
    bic v25.16b, v15.16b, v9.16b
    eor v8.16b, v8.16b, v25.16b
    eor x19, x19, x30, ror #43
    bic v25.16b, v16.16b, v15.16b
    bic x28, x22, x21
    eor v9.16b, v9.16b, v25.16b
    bic v25.16b, v17.16b, v21.16b
    eor x20, x20, x28, ror #15
    eor v15.16b, v20.16b, v25.16b
    eor x21, x21, x0, ror #8
    bic v25.16b, v18.16b, v17.16b
    eor v16.16b, v21.16b, v25.16b
    eor x22, x22, x1, ror #21
    bic v25.16b, v19.16b, v18.16b
    bic x0, x23, x27, ror #40
    eor v17.16b, v17.16b, v25.16b
    bic v25.16b, v20.16b, v19.16b
    bic x1, x24, x23, ror #16
    eor v18.16b, v18.16b, v25.16b
    bic x28, x25, x24, ror #5
    bic v25.16b, v21.16b, v20.16b
    eor v19.16b, v19.16b, v25.16b
    bic x30, x26, x25, ror #44
    bic v25.16b, v22.16b, v31.16b
    eor v20.16b, v29.16b, v25.16b
    eor x23, x23, x28, ror #43
    bic v25.16b, v23.16b, v22.16b
    eor x24, x24, x30, ror #15
    eor v21.16b, v31.16b, v25.16b
    bic v25.16b, v24.16b, v23.16b
    bic x28, x27, x26, ror #23
    eor v22.16b, v22.16b, v25.16b
    eor x25, x25, x28, ror #61
    bic v25.16b, v29.16b, v24.16b
    eor v23.16b, v23.16b, v25.16b
    eor x26, x26, x0, ror #1
    bic v25.16b, v31.16b, v29.16b
    eor x27, x27, x1, ror #8
    eor v24.16b, v24.16b, v25.16b
.endm

.macro round_of_four
    stp x2, x6, [sp, #PARKED]
    eor v25.16b, v0.16b, v10.16b
    eor x2, x2, x7, ror #35
    eor v25.16b, v25.16b, v5.16b
    eor x28, x3, x8
    eor v26.16b, v1.16b, v11.16b
    eor x30, x25, x4, ror #40
    eor x0, x5, x10, ror #43
    eor v26.16b, v26.16b, v6.16b
    eor x6, x27, x6, ror #28
    eor v27.16b, v2.16b, v12.16b
    eor x2, x2, x12, ror #1
    eor v27.16b, v27.16b, v7.16b
    eor x28, x28, x13, ror #58
    eor x30, x30, x9, ror #58
    eor v28.16b, v3.16b, v13.16b
    eor x0, x0, x15, ror #56
    eor v28.16b, v28.16b, v8.16b
    eor x6, x6, x11, ror #25
    eor v29.16b, v4.16b, v14.16b
    eor x2, x2, x17, ror #15
    eor v29.16b, v29.16b, v9.16b
    eor x28, x28, x19, ror #6
    eor x30, x30, x14, ror #35
    eor v25.16b, v25.16b, v15.16b
    eor x0, x0, x21, ror #29
    eor v25.16b, v25.16b, v20.16b
    eor x6, x6, x16, ror #46
    eor v26.16b, v26.16b, v16.16b
    eor x2, x2, x23, ror #24
    eor x28, x28, x24, ror #50
    eor v26.16b, v26.16b, v21.16b
    eor x30, x30, x20, ror #53
    eor v27.16b, v27.16b, v17.16b
    eor x0, x0, x26, ror #45
    eor v27.16b, v27.16b, v22.16b
    eor x6, x6, x22, ror #7
    eor x1, x6, x28, ror #21
    eor v28.16b, v28.16b, v18.16b
    eor x28, x28, x0, ror #19
    eor v28.16b, v28.16b, v23.16b
    eor x0, x0, x2, ror #21
    eor v29.16b, v29.16b, v19.16b
    eor x2, x30, x2, ror #62
    eor x30, x6, x30, ror #4
    eor v29.16b, v29.16b, v24.16b
    eor x6, x0, x27, ror #22
    add v31.2d, v26.2d, v26.2d
    eor x27, x2, x24, ror #6
    sri v31.2d, v26.2d, #63
    eor x24, x30, x10, ror #22
    eor v30.16b, v29.16b, v31.16b
    eor x10, x2, x19, ror #26
    eor x19, x1, x7, ror #35
    add v31.2d, v28.2d, v28.2d
    eor x7, x30, x5, ror #43
    sri v31.2d, v28.2d, #63
    eor x5, x30, x21, ror #8
    eor v26.16b, v26.16b, v31.16b
    eor x21, x28, x20, ror #34
    eor x20, x2, x13, ror #14
    add v31.2d, v25.2d, v25.2d
    eor x13, x28, x9, ror #39
    sri v31.2d, v25.2d, #63
    eor x9, x1, x12, ror #1
    eor v28.16b, v28.16b, v31.16b
    eor x12, x2, x3, ror #20
    eor x3, x2, x8, ror #20
    add v31.2d, v27.2d, v27.2d
    eor x8, x0, x11, ror #47
    sri v31.2d, v27.2d, #63
    eor x11, x28, x25, ror #45
    eor v25.16b, v25.16b, v31.16b
    eor x25, x0, x16, ror #4
    eor x16, x1, x23, ror #24
    add v31.2d, v29.2d, v29.2d
    eor x23, x28, x4, ror #21
    sri v31.2d, v29.2d, #63
    eor x4, x28, x14, ror #16
    eor v27.16b, v27.16b, v31.16b
    eor x14, x30, x15, ror #35
    eor x15, x0, x22, ror #29
    eor v2.16b, v2.16b, v26.16b
    eor x22, x30, x26, ror #24
    shl v29.2d, v2.2d, #62
    eor x26, x1, x17, ror #15
    sri v29.2d, v2.2d, #2
    ldr x17, [sp, #PARKED + 8]
    eor v12.16b, v12.16b, v26.16b
    eor x17, x0, x17, ror #50
    ldr x2, [sp, #PARKED + 0]
    shl v2.2d, v12.2d, #43
    eor x2, x1, x2
    sri v2.2d, v12.2d, #21
    bic x0, x2, x6, ror #28
    eor v13.16b, v13.16b, v27.16b
    bic x1, x3, x2, ror #42
    bic x28, x4, x3, ror #43
    shl v12.2d, v13.2d, #25
    bic x30, x5, x4, ror #1
    sri v12.2d, v13.2d, #39
    eor x2, x2, x28, ror #43
    ldr q13, [sp, #ROTATE_BY_8]
    eor x3, x3, x30, ror #20
    bic x28, x6, x5, ror #14
    eor v19.16b, v19.16b, v28.16b
    eor x4, x4, x28, ror #49
    tbl v13.16b, {v19.16b}, v13.16b
    eor x5, x5, x0, ror #22
    ldr q19, [sp, #ROTATE_BY_56]
    eor x6, x6, x1, ror #58
    bic x0, x7, x11, ror #54
    eor v23.16b, v23.16b, v27.16b
    bic x1, x8, x7, ror #13
    tbl v19.16b, {v23.16b}, v19.16b
    bic x28, x9, x8, ror #25
    eor v15.16b, v15.16b, v30.16b
    bic x30, x10, x9, ror #40
    shl v23.2d, v15.2d, #41
    eor x7, x7, x28, ror #26
    eor x8, x8, x30, ror #63
    sri v23.2d, v15.2d, #23
    bic x28, x11, x10, ror #60
    eor v3.16b, v3.16b, v27.16b
    eor x9, x9, x28, ror #28
    shl v15.2d, v3.2d, #28
    eor x10, x10, x0, ror #14
    eor x11, x11, x1, ror #61
    sri v15.2d, v3.2d, #36
    bic x0, x12, x16, ror #45
    eor v18.16b, v18.16b, v27.16b
    bic x1, x13, x12, ror #49
    shl v3.2d, v18.2d, #21
    bic x28, x14, x13, ror #42
    bic x30, x15, x14, ror #4
    sri v3.2d, v18.2d, #43
    eor x12, x12, x28, ror #37
    eor v17.16b, v17.16b, v26.16b
    eor x13, x13, x30, ror #18
    shl v18.2d, v17.2d, #15
    bic x28, x16, x15, ror #52
    eor x14, x14, x28, ror #8
    sri v18.2d, v17.2d, #49
    eor x15, x15, x0, ror #31
    eor v11.16b, v11.16b, v25.16b
    eor x16, x16, x1, ror #34
    shl v17.2d, v11.2d, #10
    bic x0, x17, x22, ror #56
    bic x1, x19, x17, ror #51
    sri v17.2d, v11.2d, #54
    bic x28, x20, x19, ror #36
    eor v6.16b, v6.16b, v25.16b
    bic x30, x21, x20, ror #49
    shl v11.2d, v6.2d, #44
    eor x17, x17, x28, ror #41
    sri v11.2d, v6.2d, #20
    eor x19, x19, x30, ror #43
    bic x28, x22, x21
    eor v7.16b, v7.16b, v26.16b
    eor x20, x20, x28, ror #15
    shl v6.2d, v7.2d, #6
    eor x21, x21, x0, ror #8
    sri v6.2d, v7.2d, #58
    eor x22, x22, x1, ror #21
    bic x0, x23, x27, ror #40
    eor v10.16b, v10.16b, v30.16b
    bic x1, x24, x23, ror #16
    shl v7.2d, v10.2d, #3
    bic x28, x25, x24, ror #5
    sri v7.2d, v10.2d, #61
    bic x30, x26, x25, ror #44
    eor x23, x23, x28, ror #43
    eor v10.16b, v0.16b, v30.16b
    eor x24, x24, x30, ror #15
    eor v8.16b, v8.16b, v27.16b
    bic x28, x27, x26, ror #23
    shl v31.2d, v8.2d, #55
    eor x25, x25, x28, ror #61
    eor x26, x26, x0, ror #1
    sri v31.2d, v8.2d, #9
    eor x27, x27, x1, ror #8
    eor v16.16b, v16.16b, v25.16b
    scalar_iota
    shl v8.2d, v16.2d, #45
    stp x2, x6, [sp, #PARKED]
    sri v8.2d, v16.2d, #19
    eor x2, x2, x7, ror #35
    eor x28, x3, x8
    eor v9.16b, v9.16b, v28.16b
    eor x30, x25, x4, ror #40
    shl v16.2d, v9.2d, #20
    eor x0, x5, x10, ror #43
    sri v16.2d, v9.2d, #44
    eor x6, x27, x6, ror #28
    eor x2, x2, x12, ror #1
    eor v22.16b, v22.16b, v26.16b
    eor x28, x28, x13, ror #58
    shl v9.2d, v22.2d, #61
    eor x30, x30, x9, ror #58
    sri v9.2d, v22.2d, #3
    eor x0, x0, x15, ror #56
    eor x6, x6, x11, ror #25
    eor v14.16b, v14.16b, v28.16b
    eor x2, x2, x17, ror #15
    shl v22.2d, v14.2d, #39
    eor x28, x28, x19, ror #6
    sri v22.2d, v14.2d, #25
    eor x30, x30, x14, ror #35
    eor x0, x0, x21, ror #29
    eor v20.16b, v20.16b, v30.16b
    eor x6, x6, x16, ror #46
    shl v14.2d, v20.2d, #18
    eor x2, x2, x23, ror #24
    sri v14.2d, v20.2d, #46
    eor x28, x28, x24, ror #50
    eor v4.16b, v4.16b, v28.16b
    eor x30, x30, x20, ror #53
    eor x0, x0, x26, ror #45
    shl v20.2d, v4.2d, #27
    eor x6, x6, x22, ror #7
    sri v20.2d, v4.2d, #37
    eor x1, x6, x28, ror #21
    eor v24.16b, v24.16b, v28.16b
    eor x28, x28, x0, ror #19
    eor x0, x0, x2, ror #21
    shl v4.2d, v24.2d, #14
    eor x2, x30, x2, ror #62
    sri v4.2d, v24.2d, #50
    eor x30, x6, x30, ror #4
    eor v21.16b, v21.16b, v25.16b
    eor x6, x0, x27, ror #22
    eor x27, x2, x24, ror #6
    shl v24.2d, v21.2d, #2
    eor x24, x30, x10, ror #22
    sri v24.2d, v21.2d, #62
    eor x10, x2, x19, ror #26
    eor v5.16b, v5.16b, v30.16b
    eor x19, x1, x7, ror #35
    eor x7, x30, x5, ror #43
    shl v21.2d, v5.2d, #36
    eor x5, x30, x21, ror #8
    sri v21.2d, v5.2d, #28
    eor x21, x28, x20, ror #34
    eor v1.16b, v1.16b, v25.16b
    eor x20, x2, x13, ror #14
    eor x13, x28, x9, ror #39
    add v5.2d, v1.2d, v1.2d
    eor x9, x1, x12, ror #1
    sri v5.2d, v1.2d, #63
    eor x12, x2, x3, ror #20
    bic v25.16b, v2.16b, v11.16b
    eor x3, x2, x8, ror #20
    eor v0.16b, v10.16b, v25.16b
    eor x8, x0, x11, ror #47
    eor x11, x28, x25, ror #45
    bic v25.16b, v3.16b, v2.16b
    eor x25, x0, x16, ror #4
    eor v1.16b, v11.16b, v25.16b
    eor x16, x1, x23, ror #24
    bic v25.16b, v4.16b, v3.16b
    eor x23, x28, x4, ror #21
    eor x4, x28, x14, ror #16
    eor v2.16b, v2.16b, v25.16b
    eor x14, x30, x15, ror #35
    bic v25.16b, v10.16b, v4.16b
    eor x15, x0, x22, ror #29
    eor v3.16b, v3.16b, v25.16b
    eor x22, x30, x26, ror #24
    eor x26, x1, x17, ror #15
    bic v25.16b, v11.16b, v10.16b
    ldr x17, [sp, #PARKED + 8]
    eor v4.16b, v4.16b, v25.16b
    eor x17, x0, x17, ror #50
    bic v25.16b, v12.16b, v6.16b
    ldr x2, [sp, #PARKED + 0]
    eor x2, x1, x2
    eor v10.16b, v5.16b, v25.16b
    bic x0, x2, x6, ror #28
    bic v25.16b, v13.16b, v12.16b
    bic x1, x3, x2, ror #42
    eor v11.16b, v6.16b, v25.16b
    bic x28, x4, x3, ror #43
    bic v25.16b, v14.16b, v13.16b
    bic x30, x5, x4, ror #1
    eor x2, x2, x28, ror #43
    eor v12.16b, v12.16b, v25.16b
    eor x3, x3, x30, ror #20
    bic v25.16b, v5.16b, v14.16b
    bic x28, x6, x5, ror #14
    eor v13.16b, v13.16b, v25.16b
    eor x4, x4, x28, ror #49
    eor x5, x5, x0, ror #22
    bic v25.16b, v6.16b, v5.16b
    eor x6, x6, x1, ror #58
    eor v14.16b, v14.16b, v25.16b
    bic x0, x7, x11, ror #54
    bic v25.16b, v7.16b, v16.16b
    bic x1, x8, x7, ror #13
    bic x28, x9, x8, ror #25
    eor v5.16b, v15.16b, v25.16b
    bic x30, x10, x9, ror #40
    bic v25.16b, v8.16b, v7.16b
    eor x7, x7, x28, ror #26
    eor v6.16b, v16.16b, v25.16b
    eor x8, x8, x30, ror #63
    bic x28, x11, x10, ror #60
    bic v25.16b, v9.16b, v8.16b
    eor x9, x9, x28, ror #28
    eor v7.16b, v7.16b, v25.16b
    eor x10, x10, x0, ror #14
    bic v25.16b, v15.16b, v9.16b
    eor x11, x11, x1, ror #61
    bic x0, x12, x16, ror #45
    eor v8.16b, v8.16b, v25.16b
    bic x1, x13, x12, ror #49
    bic v25.16b, v16.16b, v15.16b
    bic x28, x14, x13, ror #42
    eor v9.16b, v9.16b, v25.16b
    bic x30, x15, x14, ror #4
    bic v25.16b, v17.16b, v21.16b
    eor x12, x12, x28, ror #37
    eor x13, x13, x30, ror #18
    eor v15.16b, v20.16b, v25.16b
    bic x28, x16, x15, ror #52
    bic v25.16b, v18.16b, v17.16b
    eor x14, x14, x28, ror #8
    eor v16.16b, v21.16b, v25.16b
    eor x15, x15, x0, ror #31
    eor x16, x16, x1, ror #34
    bic v25.16b, v19.16b, v18.16b
    bic x0, x17, x22, ror #56
    eor v17.16b, v17.16b, v25.16b
    bic x1, x19, x17, ror #51
    bic v25.16b, v20.16b, v19.16b
    bic x28, x20, x19, ror #36
    bic x30, x21, x20, ror #49
    eor v18.16b, v18.16b, v25.16b
    eor x17, x17, x28, ror #41
    bic v25.16b, v21.16b, v20.16b
    eor x19, x19, x30, ror #43
    eor v19.16b, v19.16b, v25.16b
    bic x28, x22, x21
    eor x20, x20, x28, ror #15
    bic v25.16b, v22.16b, v31.16b
    eor x21, x21, x0, ror #8
    eor v20.16b, v29.16b, v25.16b
    eor x22, x22, x1, ror #21
    bic v25.16b, v23.16b, v22.16b
    bic x0, x23, x27, ror #40
    eor v21.16b, v31.16b, v25.16b
    bic x1, x24, x23, ror #16
    bic x28, x25, x24, ror #5
    bic v25.16b, v24.16b, v23.16b
    bic x30, x26, x25, ror #44
    eor v22.16b, v22.16b, v25.16b
    eor x23, x23, x28, ror #43
    bic v25.16b, v29.16b, v24.16b
    eor x24, x24, x30, ror #15
    bic x28, x27, x26, ror #23
    eor v23.16b, v23.16b, v25.16b
    eor x25, x25, x28, ror #61
    bic v25.16b, v31.16b, v29.16b
    eor x26, x26, x0, ror #1
    eor v24.16b, v24.16b, v25.16b
    eor x27, x27, x1, ror #8
.endm

#endif
