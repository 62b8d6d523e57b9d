name: toy-signature
sources: [toy.c]
schemes:
  Toy-Lamport:
    sizes: {public_key: 512, secret_key: 512, signature: 256}
    symbols: {keygen: crypto_sign_keypair, sign: crypto_sign_signature, verify: crypto_sign_verify}
