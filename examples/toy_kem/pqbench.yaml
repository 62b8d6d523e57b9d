name: toy
description: Diffie-Hellman modulo a 61-bit prime, with no security
sources: [toy.c]
schemes:
  Toy-DH:
    sizes: {public_key: 8, secret_key: 8, ciphertext: 8, shared_secret: 8}
    symbols: {keygen: crypto_kem_keypair, encaps: crypto_kem_enc, decaps: crypto_kem_dec}
