//! ML-KEM, straight from the AVX2 module: the top-level functions first ask what the CPU has.

use crate::view;
use core::mem::{size_of, MaybeUninit};

type Out<const N: usize> = MaybeUninit<[u8; N]>;

macro_rules! export {
    ($set:ident, $public:ident, $pair:ident, ek: $ek:literal, dk: $dk:literal, c: $c:literal) => {
        mod $set {
            use super::*;
            use libcrux_ml_kem::$set::avx2::{self, unpacked};

            #[export_name = concat!("peer_", stringify!($set), "_keygen")]
            extern "C" fn keygen(ek: &mut Out<$ek>, dk: &mut Out<$dk>, seed: &[u8; 64]) -> i32 {
                let pair = avx2::generate_key_pair(*seed);
                ek.write(*pair.pk());
                dk.write(*pair.sk());
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_encaps")]
            extern "C" fn encaps(
                c: &mut Out<$c>,
                secret: &mut Out<32>,
                ek: &[u8; $ek],
                m: &[u8; 32],
            ) -> i32 {
                let (ciphertext, shared) = avx2::encapsulate(view(ek), *m);
                c.write(ciphertext.into());
                secret.write(shared);
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_decaps")]
            extern "C" fn decaps(secret: &mut Out<32>, c: &[u8; $c], dk: &[u8; $dk]) -> i32 {
                secret.write(avx2::decapsulate(view(dk), view(c)));
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_encaps_checked")]
            extern "C" fn encaps_checked(
                c: &mut Out<$c>,
                secret: &mut Out<32>,
                ek: &[u8; $ek],
                m: &[u8; 32],
            ) -> i32 {
                if avx2::validate_public_key(view(ek)) {
                    encaps(c, secret, ek, m)
                } else {
                    -1
                }
            }

            #[export_name = concat!("peer_", stringify!($set), "_decaps_checked")]
            extern "C" fn decaps_checked(
                secret: &mut Out<32>,
                c: &[u8; $c],
                dk: &[u8; $dk],
            ) -> i32 {
                if avx2::validate_private_key(view(dk), view(c)) {
                    decaps(secret, c, dk)
                } else {
                    -1
                }
            }

            #[export_name = concat!("peer_", stringify!($set), "_encaps_key_size")]
            extern "C" fn encaps_key_size() -> usize {
                size_of::<unpacked::$public>()
            }

            #[export_name = concat!("peer_", stringify!($set), "_prepare_encaps")]
            extern "C" fn prepare_encaps(
                prepared: &mut MaybeUninit<unpacked::$public>,
                ek: &[u8; $ek],
            ) -> i32 {
                if !avx2::validate_public_key(view(ek)) {
                    return -1;
                }
                let key = prepared.write(unpacked::init_public_key());
                unpacked::unpacked_public_key(view(ek), key);
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_encaps_prepared")]
            extern "C" fn encaps_prepared(
                c: &mut Out<$c>,
                secret: &mut Out<32>,
                prepared: &unpacked::$public,
                m: &[u8; 32],
            ) -> i32 {
                let (ciphertext, shared) = unpacked::encapsulate(prepared, *m);
                c.write(ciphertext.into());
                secret.write(shared);
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_decaps_key_size")]
            extern "C" fn decaps_key_size() -> usize {
                size_of::<unpacked::$pair>()
            }

            #[export_name = concat!("peer_", stringify!($set), "_prepare_decaps")]
            extern "C" fn prepare_decaps(
                prepared: &mut MaybeUninit<unpacked::$pair>,
                dk: &[u8; $dk],
            ) -> i32 {
                if !avx2::validate_private_key_only(view(dk)) {
                    return -1;
                }
                let key = prepared.write(unpacked::init_key_pair());
                unpacked::key_pair_from_private_mut(view(dk), key);
                0
            }

            #[export_name = concat!("peer_", stringify!($set), "_decaps_prepared")]
            extern "C" fn decaps_prepared(
                secret: &mut Out<32>,
                c: &[u8; $c],
                prepared: &unpacked::$pair,
            ) -> i32 {
                secret.write(unpacked::decapsulate(prepared, view(c)));
                0
            }
        }
    };
}

export!(mlkem512, MlKem512PublicKeyUnpacked, MlKem512KeyPairUnpacked, ek: 800, dk: 1632, c: 768);
export!(mlkem768, MlKem768PublicKeyUnpacked, MlKem768KeyPairUnpacked, ek: 1184, dk: 2400, c: 1088);
export!(mlkem1024, MlKem1024PublicKeyUnpacked, MlKem1024KeyPairUnpacked, ek: 1568, dk: 3168, c: 1568);
