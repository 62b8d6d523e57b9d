#include <openssl/x509v3.h>
#include <stdlib.h>

#include "signatures/signatures.h"
#include "tls.h"

#define DAY (24 * 60 * 60)

static int add_extension(X509 *certificate, X509 *issuer, int name, const char *value) {
    X509V3_CTX context;
    X509V3_set_ctx(&context, issuer, certificate, NULL, NULL, 0);
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, name, value);
    const int added = extension && X509_add_ext(certificate, extension, -1);
    X509_EXTENSION_free(extension);
    return added;
}

static int set_subject(X509 *certificate, const char *common_name) {
    X509_NAME *name = X509_NAME_new();
    const int succeeded = name &&
                          X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                                     (const uint8_t *)common_name, -1, -1, 0) &&
                          X509_set_subject_name(certificate, name);
    X509_NAME_free(name);
    return succeeded;
}

/* Without an `issuer`, it signs itself. NULL on failure. */
static X509 *certify(EVP_PKEY *key, const char *name, int is_leaf, X509 *issuer,
                     EVP_PKEY *issuer_key) {
    X509 *made = X509_new();
    issuer = issuer ? issuer : made;
    const char *digest = digest_of(issuer_key);
    const int succeeded =
        made && X509_set_version(made, X509_VERSION_3) &&
        ASN1_INTEGER_set(X509_get_serialNumber(made), 1 + is_leaf + (issuer != made)) &&
        X509_gmtime_adj(X509_getm_notBefore(made), -DAY) &&
        X509_gmtime_adj(X509_getm_notAfter(made), DAY) && set_subject(made, name) &&
        X509_set_issuer_name(made, X509_get_subject_name(issuer)) && X509_set_pubkey(made, key) &&
        add_extension(made, issuer, NID_basic_constraints,
                      is_leaf ? "critical,CA:FALSE" : "critical,CA:TRUE") &&
        add_extension(made, issuer, NID_key_usage,
                      is_leaf ? "critical,digitalSignature" : "critical,keyCertSign") &&
        add_extension(made, issuer, NID_subject_key_identifier, "hash") &&
        add_extension(made, issuer, NID_authority_key_identifier, "keyid") &&
        (!is_leaf || add_extension(made, issuer, NID_subject_alt_name, "DNS:" SERVER_NAME)) &&
        X509_sign(made, issuer_key, digest ? EVP_get_digestbyname(digest) : NULL);
    /* As if read from a file: one that was built here would be encoded anew for every handshake. */
    X509 *loaded = succeeded ? X509_dup(made) : NULL;
    X509_free(made);
    return loaded;
}

int pqb_new_chain(pqb_chain **made, const char *signature) {
    pqb_chain *self = *made = calloc(1, sizeof *self);
    EVP_PKEY *root = generate_key(signature), *intermediate = generate_key(signature);
    return !self || !root || !intermediate || !(self->leaf_key = generate_key(signature)) ||
           !(self->root = certify(root, "Root", 0, NULL, root)) ||
           !(self->intermediate = certify(intermediate, "Intermediate", 0, self->root, root)) ||
           !(self->leaf =
                 certify(self->leaf_key, SERVER_NAME, 1, self->intermediate, intermediate));
}
