// Not part of our crate: it is appended to a copy of graviola's mlkem768.rs, for the private fields.
// graviola makes a decapsulation key only from its seed, and pqbench's keys come as bytes.
// No timed call runs this code.

impl DecapKey {
    /// The key that `keygen_internal` made, from its encoding. None if FIPS 203's check fails.
    pub fn load(dk: &[u8; K * 768 + 96]) -> Option<Self> {
        let (dk_pke, rest) = dk.split_first_chunk()?;
        let (ek, rest) = rest.split_first_chunk()?;
        let (h_ek, z) = rest.split_first_chunk()?;
        let ek_pke = EncapKey::from_bytes(ek).ok()?;
        let mut hash = sha3::Sha3_256Context::new();
        hash.update(ek);
        (hash.finish() == *h_ek).then_some(Self {
            transpose_a_hat: Coeffs::sample_poly_transposed(&ek_pke.rho, None),
            ek_pke,
            dk_pke: *dk_pke,
            h_ek: *h_ek,
            z: z.try_into().ok()?,
        })
    }
}
