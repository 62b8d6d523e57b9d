/* ML-DSA's poly_dot, to include after a back end's inline `dot`, which gets constant shapes. */
void poly_dot(poly *product, const poly *a, const poly *b, size_t columns, size_t rows) {
    ASSERT_BELOW(b, columns, NTT_BOUND);
    size_t row = 0;
    for (; columns == MLDSA_L && row + 2 <= rows; row += 2)
        dot(&product[row], &a[MLDSA_L * row], b, MLDSA_L, 2);
    for (; row < rows; row++) {
        if (columns == 1)
            dot(&product[row], &a[row], b, 1, 1);
        else if (columns == MLDSA_L)
            dot(&product[row], &a[MLDSA_L * row], b, MLDSA_L, 1);
        else
            dot(&product[row], &a[(MLDSA_L + 1) * row], b, MLDSA_L + 1, 1);
    }
    ASSERT_BELOW(product, rows, MLDSA_Q);
}
