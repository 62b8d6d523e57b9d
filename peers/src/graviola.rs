//! graviola's ML-KEM-768, through the `_internal` functions, which take their randomness.

use core::mem::{size_of, MaybeUninit};
use graviola::key_agreement::mlkem768::{Ciphertext, DecapKey, EncapKey, Message};

const EK: usize = 1184;
const DK: usize = 2400;
const C: usize = 1088;

type Out<const N: usize> = MaybeUninit<[u8; N]>;

fn encapsulate(c: &mut Out<C>, secret: &mut Out<32>, key: EncapKey, m: &[u8; 32]) -> i32 {
    let (shared, ciphertext) = key.encaps_internal(Message(*m));
    c.write(*ciphertext.as_ref());
    secret.write(*shared.as_ref());
    0
}

#[export_name = "peer_mlkem768_keygen"]
extern "C" fn keygen(ek: &mut Out<EK>, dk: &mut Out<DK>, seed: &[u8; 64]) -> i32 {
    let bytes = dk.write(DecapKey::keygen_internal(seed).as_bytes());
    // dk ends with ek, H(ek) and z.
    ek.write(bytes[DK - 64 - EK..DK - 64].try_into().unwrap());
    0
}

#[export_name = "peer_mlkem768_encaps"]
extern "C" fn encaps(c: &mut Out<C>, secret: &mut Out<32>, ek: &[u8; EK], m: &[u8; 32]) -> i32 {
    EncapKey::from_bytes(ek).map_or(-1, |key| encapsulate(c, secret, key, m))
}

#[export_name = "peer_mlkem768_encaps_key_size"]
extern "C" fn encaps_key_size() -> usize {
    size_of::<EncapKey>()
}

#[export_name = "peer_mlkem768_decaps_key_size"]
extern "C" fn decaps_key_size() -> usize {
    size_of::<DecapKey>()
}

fn store<Key>(place: &mut MaybeUninit<Key>, key: Option<Key>) -> i32 {
    key.map(|key| place.write(key)).map_or(-1, |_| 0)
}

#[export_name = "peer_mlkem768_prepare_encaps"]
extern "C" fn prepare_encaps(key: &mut MaybeUninit<EncapKey>, ek: &[u8; EK]) -> i32 {
    store(key, EncapKey::from_bytes(ek).ok())
}

#[export_name = "peer_mlkem768_prepare_decaps"]
extern "C" fn prepare_decaps(key: &mut MaybeUninit<DecapKey>, dk: &[u8; DK]) -> i32 {
    store(key, DecapKey::load(dk))
}

/// Encapsulation consumes its key, so a program that keeps one must clone it.
#[export_name = "peer_mlkem768_encaps_prepared"]
extern "C" fn encaps_prepared(
    c: &mut Out<C>,
    secret: &mut Out<32>,
    key: &EncapKey,
    m: &[u8; 32],
) -> i32 {
    encapsulate(c, secret, key.clone(), m)
}

#[export_name = "peer_mlkem768_decaps_prepared"]
extern "C" fn decaps_prepared(secret: &mut Out<32>, c: &[u8; C], key: &DecapKey) -> i32 {
    secret.write(*key.decaps_internal(crate::view::<Ciphertext, C>(c)).as_ref());
    0
}
