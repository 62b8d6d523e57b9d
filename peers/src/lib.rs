//! libcrux and graviola behind the C signatures that the harness calls.
#![cfg_attr(not(feature = "graviola"), no_std)]

use core::mem::{align_of, size_of};

#[cfg(feature = "graviola")]
mod graviola;
#[cfg(feature = "libcrux-mldsa")]
mod mldsa;
#[cfg(feature = "libcrux-mlkem")]
mod mlkem;

/// Views bytes as a peer's wrapper of a byte array. Its constructor would copy them.
fn view<Wrapper, const N: usize>(bytes: &[u8; N]) -> &Wrapper {
    const { assert!(size_of::<Wrapper>() == N && align_of::<Wrapper>() == 1) };
    unsafe { &*bytes.as_ptr().cast() }
}

#[cfg(not(feature = "graviola"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    extern "C" {
        fn abort() -> !;
    }
    unsafe { abort() }
}
