/* Written by scripts/generate_tables.py; edit that instead. */
/* clang-format off */
.macro keccak_round unused=0
    vpaddq %ymm3, %ymm3, %ymm15                              /* L2 */
    vpsrlq $63, %ymm4, %ymm14                                /* H3 */
    vpsrlq $63, %ymm0, %ymm13                                /* H4 */
    vpaddq %ymm4, %ymm4, %ymm12                              /* L3 */
    vpsrlq $63, %ymm1, %ymm11                                /* H0 */
    vpaddq %ymm1, %ymm1, %ymm10                              /* L0 */
    vpxor %ymm2, %ymm12, %ymm12                              /* E3 */
    vpxor %ymm14, %ymm12, %ymm14                             /* D3 */
    vpxor FROM(18), %ymm14, %ymm12                           /* t30 */
    vpsrlq $43, %ymm12, %ymm9                                /* h30 */
    vpxor %ymm4, %ymm10, %ymm10                              /* E0 */
    vpxor %ymm11, %ymm10, %ymm11                             /* D0 */
    vpsrlq $63, %ymm2, %ymm10                                /* H1 */
    vpaddq %ymm0, %ymm0, %ymm8                               /* L4 */
    vpxor %ymm3, %ymm8, %ymm8                                /* E4 */
    vpxor %ymm13, %ymm8, %ymm13                              /* D4 */
    vpxor FROM(24), %ymm13, %ymm8                            /* t40 */
    vpsllq $14, %ymm8, %ymm7                                 /* l40 */
    vpsrlq $63, %ymm3, %ymm6                                 /* H2 */
    vpsllq $21, %ymm12, %ymm12                               /* l30 */
    vpaddq %ymm2, %ymm2, %ymm5                               /* L1 */
    vpxor %ymm1, %ymm15, %ymm15                              /* E2 */
    vpxor %ymm0, %ymm5, %ymm5                                /* E1 */
    vpxor %ymm10, %ymm5, %ymm10                              /* D1 */
    vpxor FROM(6), %ymm10, %ymm5                             /* t10 */
    vpsrlq $50, %ymm8, %ymm8                                 /* h40 */
    vpor %ymm7, %ymm8, %ymm8                                 /* b40 */
    vpsrlq $20, %ymm5, %ymm7                                 /* h10 */
    vpxor FROM(0), %ymm11, %ymm4                             /* t00 */
    vpsllq $44, %ymm5, %ymm5                                 /* l10 */
    vpor %ymm5, %ymm7, %ymm7                                 /* b10 */
    vpor %ymm12, %ymm9, %ymm12                               /* b30 */
    vpandn %ymm8, %ymm12, %ymm9                              /* n20 */
    vpxor FROM(3), %ymm14, %ymm5                             /* t01 */
    vpxor %ymm6, %ymm15, %ymm15                              /* D2 */
    vpxor FROM(12), %ymm15, %ymm6                            /* t20 */
    vpsrlq $21, %ymm6, %ymm3                                 /* h20 */
    vpsllq $43, %ymm6, %ymm6                                 /* l20 */
    vpor %ymm6, %ymm3, %ymm6                                 /* b20 */
    vpsllq $28, %ymm5, %ymm3                                 /* l01 */
    vpandn %ymm12, %ymm6, %ymm2                              /* n10 */
    vpandn %ymm6, %ymm7, %ymm1                               /* n00 */
    vpxor %ymm4, %ymm1, %ymm1                                /* a00 */
    vpxor CONSTANT, %ymm1, %ymm1                             /* iota */
    vpxor %ymm7, %ymm2, %ymm2                                /* a10 */
    vpandn %ymm7, %ymm4, %ymm7                               /* n40 */
    vpsrlq $36, %ymm5, %ymm5                                 /* h01 */
    vpor %ymm3, %ymm5, %ymm5                                 /* b01 */
    vpxor FROM(10), %ymm11, %ymm3                            /* t21 */
    vpsrlq $61, %ymm3, %ymm0                                 /* h21 */
    vmovdqa %ymm1, TO(0)                                     /* s00 */
    vpandn %ymm4, %ymm8, %ymm4                               /* n30 */
    vpxor %ymm12, %ymm4, %ymm12                              /* a30 */
    vpsllq $3, %ymm3, %ymm4                                  /* l21 */
    vpxor FROM(9), %ymm13, %ymm3                             /* t11 */
    vmovdqa %ymm12, TO(3)                                    /* s30 */
    vpxor %ymm6, %ymm9, %ymm9                                /* a20 */
    vpxor %ymm8, %ymm7, %ymm8                                /* a40 */
    vmovdqa %ymm9, TO(2)                                     /* s20 */
    vpxor FROM(16), %ymm10, %ymm7                            /* t31 */
    vpor %ymm4, %ymm0, %ymm6                                 /* b21 */
    vpsllq $45, %ymm7, %ymm4                                 /* l31 */
    vpsrlq $19, %ymm7, %ymm7                                 /* h31 */
    vpsllq $20, %ymm3, %ymm0                                 /* l11 */
    vpsrlq $44, %ymm3, %ymm3                                 /* h11 */
    vpor %ymm0, %ymm3, %ymm3                                 /* b11 */
    vmovdqa %ymm2, TO(1)                                     /* s10 */
    vpxor FROM(22), %ymm15, %ymm0                            /* t41 */
    vpor %ymm4, %ymm7, %ymm7                                 /* b31 */
    vpsrlq $3, %ymm0, %ymm4                                  /* h41 */
    vpsllq $61, %ymm0, %ymm0                                 /* l41 */
    vpor %ymm0, %ymm4, %ymm4                                 /* b41 */
    vpandn %ymm6, %ymm3, %ymm0                               /* n01 */
    vpxor %ymm5, %ymm0, %ymm0                                /* a01 */
    vpxor %ymm0, %ymm1, %ymm1                                /* c01 */
    vmovdqa %ymm0, TO(5)                                     /* s01 */
    vpandn %ymm7, %ymm6, %ymm0                               /* n11 */
    vpxor %ymm3, %ymm0, %ymm0                                /* a11 */
    vpxor %ymm0, %ymm2, %ymm2                                /* c11 */
    vpandn %ymm3, %ymm5, %ymm3                               /* n41 */
    vpxor %ymm4, %ymm3, %ymm3                                /* a41 */
    vmovdqa %ymm8, TO(4)                                     /* s40 */
    vpandn %ymm5, %ymm4, %ymm5                               /* n31 */
    vmovdqa %ymm0, TO(6)                                     /* s11 */
    vpxor %ymm7, %ymm5, %ymm5                                /* a31 */
    vpxor %ymm3, %ymm8, %ymm8                                /* c41 */
    vpandn %ymm4, %ymm7, %ymm7                               /* n21 */
    vpxor FROM(20), %ymm11, %ymm4                            /* t42 */
    vpxor FROM(7), %ymm15, %ymm0                             /* t12 */
    vpxor %ymm5, %ymm12, %ymm12                              /* c31 */
    vpxor %ymm6, %ymm7, %ymm7                                /* a21 */
    vmovdqa %ymm7, TO(7)                                     /* s21 */
    vpxor FROM(1), %ymm10, %ymm6                             /* t02 */
    vmovdqa %ymm5, TO(8)                                     /* s31 */
    vpsllq $6, %ymm0, %ymm5                                  /* l12 */
    vmovdqa %ymm3, TO(9)                                     /* s41 */
    vpsrlq $63, %ymm6, %ymm3                                 /* h02 */
    vpaddq %ymm6, %ymm6, %ymm6                               /* l02 */
    vpsrlq $58, %ymm0, %ymm0                                 /* h12 */
    vpor %ymm6, %ymm3, %ymm6                                 /* b02 */
    vpxor FROM(19), %ymm13, %ymm3                            /* t32 */
    vpxor %ymm7, %ymm9, %ymm9                                /* c21 */
    vpor %ymm5, %ymm0, %ymm7                                 /* b12 */
    vpxor FROM(13), %ymm14, %ymm5                            /* t22 */
    vpsllq $25, %ymm5, %ymm0                                 /* l22 */
    vpsrlq $39, %ymm5, %ymm5                                 /* h22 */
    vpor %ymm0, %ymm5, %ymm5                                 /* b22 */
    vpandn %ymm5, %ymm7, %ymm0                               /* n02 */
    vpxor %ymm6, %ymm0, %ymm0                                /* a02 */
    vpxor %ymm0, %ymm1, %ymm1                                /* c02 */
    vmovdqa %ymm0, TO(10)                                    /* s02 */
    vpsllq $18, %ymm4, %ymm0                                 /* l42 */
    vpsrlq $46, %ymm4, %ymm4                                 /* h42 */
    vpor %ymm0, %ymm4, %ymm4                                 /* b42 */
    vpshufb by_8(%rip), %ymm3, %ymm3                         /* b32 */
    vpandn %ymm3, %ymm5, %ymm0                               /* n12 */
    vpxor %ymm7, %ymm0, %ymm0                                /* a12 */
    vpxor %ymm0, %ymm2, %ymm2                                /* c12 */
    vmovdqa %ymm0, TO(11)                                    /* s12 */
    vpandn %ymm4, %ymm3, %ymm0                               /* n22 */
    vpxor %ymm5, %ymm0, %ymm5                                /* a22 */
    vpxor FROM(5), %ymm11, %ymm0                             /* t13 */
    vpandn %ymm7, %ymm6, %ymm7                               /* n42 */
    vpxor FROM(15), %ymm11, %ymm11                           /* t34 */
    vpxor %ymm4, %ymm7, %ymm7                                /* a42 */
    vmovdqa %ymm7, TO(14)                                    /* s42 */
    vpxor %ymm7, %ymm8, %ymm8                                /* c42 */
    vpandn %ymm6, %ymm4, %ymm7                               /* n32 */
    vpsrlq $23, %ymm11, %ymm6                                /* h34 */
    vpsrlq $28, %ymm0, %ymm4                                 /* h13 */
    vpsllq $36, %ymm0, %ymm0                                 /* l13 */
    vpxor %ymm3, %ymm7, %ymm7                                /* a32 */
    vpxor FROM(11), %ymm10, %ymm3                            /* t23 */
    vpxor FROM(21), %ymm10, %ymm10                           /* t44 */
    vpxor %ymm5, %ymm9, %ymm9                                /* c22 */
    vmovdqa %ymm7, TO(13)                                    /* s32 */
    vpxor %ymm7, %ymm12, %ymm12                              /* c32 */
    vpor %ymm0, %ymm4, %ymm7                                 /* b13 */
    vpsrlq $54, %ymm3, %ymm4                                 /* h23 */
    vpxor FROM(4), %ymm13, %ymm0                             /* t03 */
    vmovdqa %ymm5, TO(12)                                    /* s22 */
    vpsllq $10, %ymm3, %ymm5                                 /* l23 */
    vpsrlq $37, %ymm0, %ymm3                                 /* h03 */
    vpsllq $41, %ymm11, %ymm11                               /* l34 */
    vpor %ymm5, %ymm4, %ymm5                                 /* b23 */
    vpsllq $27, %ymm0, %ymm4                                 /* l03 */
    vpsrlq $62, %ymm10, %ymm0                                /* h44 */
    vpor %ymm11, %ymm6, %ymm11                               /* b34 */
    vpsllq $2, %ymm10, %ymm10                                /* l44 */
    vpxor FROM(17), %ymm15, %ymm6                            /* t33 */
    vpor %ymm4, %ymm3, %ymm4                                 /* b03 */
    vpsrlq $49, %ymm6, %ymm3                                 /* h33 */
    vpsllq $15, %ymm6, %ymm6                                 /* l33 */
    vpor %ymm10, %ymm0, %ymm10                               /* b44 */
    vpandn %ymm5, %ymm7, %ymm0                               /* n03 */
    vpor %ymm6, %ymm3, %ymm6                                 /* b33 */
    vpandn %ymm6, %ymm5, %ymm3                               /* n13 */
    vpxor %ymm4, %ymm0, %ymm0                                /* a03 */
    vpxor %ymm0, %ymm1, %ymm1                                /* c03 */
    vmovdqa %ymm0, TO(15)                                    /* s03 */
    vpxor FROM(23), %ymm14, %ymm0                            /* t43 */
    vpshufb by_56(%rip), %ymm0, %ymm0                        /* b43 */
    vpxor FROM(14), %ymm13, %ymm13                           /* t24 */
    vpxor FROM(2), %ymm15, %ymm15                            /* t04 */
    vpxor %ymm7, %ymm3, %ymm3                                /* a13 */
    vmovdqa %ymm3, TO(16)                                    /* s13 */
    vpxor %ymm3, %ymm2, %ymm3                                /* c13 */
    vpsrlq $25, %ymm13, %ymm2                                /* h24 */
    vpandn %ymm7, %ymm4, %ymm7                               /* n43 */
    vpxor %ymm0, %ymm7, %ymm7                                /* a43 */
    vpandn %ymm4, %ymm0, %ymm4                               /* n33 */
    vpsllq $39, %ymm13, %ymm13                               /* l24 */
    vpandn %ymm0, %ymm6, %ymm0                               /* n23 */
    vpxor %ymm5, %ymm0, %ymm5                                /* a23 */
    vpxor FROM(8), %ymm14, %ymm14                            /* t14 */
    vpxor %ymm6, %ymm4, %ymm6                                /* a33 */
    vpsrlq $9, %ymm14, %ymm4                                 /* h14 */
    vpsllq $62, %ymm15, %ymm0                                /* l04 */
    vpor %ymm13, %ymm2, %ymm13                               /* b24 */
    vpsllq $55, %ymm14, %ymm14                               /* l14 */
    vpor %ymm14, %ymm4, %ymm14                               /* b14 */
    vpandn %ymm13, %ymm14, %ymm4                             /* n04 */
    vpsrlq $2, %ymm15, %ymm15                                /* h04 */
    vpor %ymm0, %ymm15, %ymm15                               /* b04 */
    vpandn %ymm14, %ymm15, %ymm2                             /* n44 */
    vpxor %ymm6, %ymm12, %ymm12                              /* c33 */
    vpandn %ymm10, %ymm11, %ymm0                             /* n24 */
    vmovdqa %ymm5, TO(17)                                    /* s23 */
    vpxor %ymm10, %ymm2, %ymm2                               /* a44 */
    vpandn %ymm15, %ymm10, %ymm10                            /* n34 */
    vpxor %ymm11, %ymm10, %ymm10                             /* a34 */
    vpxor %ymm7, %ymm8, %ymm8                                /* c43 */
    vpxor %ymm15, %ymm4, %ymm15                              /* a04 */
    vpxor %ymm13, %ymm0, %ymm4                               /* a24 */
    vmovdqa %ymm10, TO(23)                                   /* s34 */
    vpxor %ymm15, %ymm1, %ymm0                               /* c04 */
    vpandn %ymm11, %ymm13, %ymm13                            /* n14 */
    vpxor %ymm14, %ymm13, %ymm14                             /* a14 */
    vmovdqa %ymm14, TO(21)                                   /* s14 */
    vpxor %ymm5, %ymm9, %ymm13                               /* c23 */
    vpxor %ymm2, %ymm8, %ymm11                               /* c44 */
    vmovdqa %ymm7, TO(19)                                    /* s43 */
    vmovdqa %ymm6, TO(18)                                    /* s33 */
    vpxor %ymm10, %ymm12, %ymm12                             /* c34 */
    vpxor %ymm14, %ymm3, %ymm1                               /* c14 */
    vmovdqa %ymm15, TO(20)                                   /* s04 */
    vmovdqa %ymm2, TO(24)                                    /* s44 */
    vpxor %ymm4, %ymm13, %ymm2                               /* c24 */
    vmovdqa %ymm4, TO(22)                                    /* s24 */
    vmovdqa %ymm12, %ymm3
    vmovdqa %ymm11, %ymm4
.endm

.macro round_constant_rows
    .quad 0x1, 0x1, 0x1, 0x1
    .quad 0x8082, 0x8082, 0x8082, 0x8082
    .quad 0x800000000000808a, 0x800000000000808a, 0x800000000000808a, 0x800000000000808a
    .quad 0x8000000080008000, 0x8000000080008000, 0x8000000080008000, 0x8000000080008000
    .quad 0x808b, 0x808b, 0x808b, 0x808b
    .quad 0x80000001, 0x80000001, 0x80000001, 0x80000001
    .quad 0x8000000080008081, 0x8000000080008081, 0x8000000080008081, 0x8000000080008081
    .quad 0x8000000000008009, 0x8000000000008009, 0x8000000000008009, 0x8000000000008009
    .quad 0x8a, 0x8a, 0x8a, 0x8a
    .quad 0x88, 0x88, 0x88, 0x88
    .quad 0x80008009, 0x80008009, 0x80008009, 0x80008009
    .quad 0x8000000a, 0x8000000a, 0x8000000a, 0x8000000a
    .quad 0x8000808b, 0x8000808b, 0x8000808b, 0x8000808b
    .quad 0x800000000000008b, 0x800000000000008b, 0x800000000000008b, 0x800000000000008b
    .quad 0x8000000000008089, 0x8000000000008089, 0x8000000000008089, 0x8000000000008089
    .quad 0x8000000000008003, 0x8000000000008003, 0x8000000000008003, 0x8000000000008003
    .quad 0x8000000000008002, 0x8000000000008002, 0x8000000000008002, 0x8000000000008002
    .quad 0x8000000000000080, 0x8000000000000080, 0x8000000000000080, 0x8000000000000080
    .quad 0x800a, 0x800a, 0x800a, 0x800a
    .quad 0x800000008000000a, 0x800000008000000a, 0x800000008000000a, 0x800000008000000a
    .quad 0x8000000080008081, 0x8000000080008081, 0x8000000080008081, 0x8000000080008081
    .quad 0x8000000000008080, 0x8000000000008080, 0x8000000000008080, 0x8000000000008080
    .quad 0x80000001, 0x80000001, 0x80000001, 0x80000001
    .quad 0x8000000080008008, 0x8000000080008008, 0x8000000080008008, 0x8000000080008008
.endm
