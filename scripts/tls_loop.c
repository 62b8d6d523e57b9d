/* The second opinion of check_tls_rates.py: a plain loop of handshakes, which shares no code with
 * csrc/tls. Arguments: the group, and PEM files of the chain, its key and the root. It prints the
 * server's and the client's handshakes a second. */
#include <openssl/ssl.h>
#include <stdio.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **arguments) {
    SSL_CTX *contexts[2] = {SSL_CTX_new(TLS_client_method()), SSL_CTX_new(TLS_server_method())};
    if (count != 5 || !SSL_CTX_use_certificate_chain_file(contexts[1], arguments[2]) ||
        !SSL_CTX_use_PrivateKey_file(contexts[1], arguments[3], SSL_FILETYPE_PEM) ||
        !SSL_CTX_load_verify_locations(contexts[0], arguments[4], NULL))
        return 1;
    for (int side = 0; side < 2; side++)
        if (!SSL_CTX_set1_groups_list(contexts[side], arguments[1]) ||
            !SSL_CTX_set_ciphersuites(contexts[side], "TLS_AES_128_GCM_SHA256"))
            return 1;
    SSL_CTX_set_verify(contexts[0], SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_num_tickets(contexts[1], 0);

    double seconds[2] = {0, 0}, handshakes = 0;
    for (; seconds[0] + seconds[1] < 1; handshakes++) {
        BIO *ends[2];
        SSL *sides[2];
        BIO_new_bio_pair(&ends[0], 1 << 15, &ends[1], 1 << 15);
        for (int turn = 0; turn < 4; turn++) {
            const int side = turn % 2;
            const double began = now();
            if (turn < 2) {
                sides[side] = SSL_new(contexts[side]);
                SSL_set_bio(sides[side], ends[side], ends[side]);
            }
            if (((side ? SSL_accept : SSL_connect)(sides[side]) == 1) != (turn >= 2))
                return 1;
            seconds[side] += now() - began;
        }
        for (int side = 0; side < 2; side++) {
            const double began = now();
            SSL_free(sides[side]);
            seconds[side] += now() - began;
        }
    }
    printf("%f %f\n", handshakes / seconds[1], handshakes / seconds[0]);
    return 0;
}
