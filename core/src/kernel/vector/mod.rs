//! The instruction sets, behind one small interface. Only this folder knows the target's
//! architecture.
//!
//! Each target names up to three sets: `Narrow` with vectors of 16 bytes, `Wide` with 32, and
//! `Masking`, which can store some bytes of a vector and leave the rest. A set that the target
//! lacks is `Absent`, which has no values, so the compiler removes the code that would use it.
//!
//! # Adding an instruction set
//!
//! 1. Add a file here. Define a token type that only its `detect` function can make, and implement
//!    `Vectors` (`interface.rs`) for it. `neon.rs` is a short example. If `pick` cannot be written
//!    in assembly, set `SKIPS_GAPS` to false.
//! 2. Export the token as `Narrow` if its vectors have 16 bytes, or as `Wide` if they have 32. For
//!    whatever the target lacks, re-export the stand-in from `absent.rs`.
//! 3. Add the target to the `cfg_select!` in this file. No kernel needs to change. For products,
//!    also implement `Floats`, as `neon_fused.rs` does.
//! 4. Add the target to `.ci/targets`. The kernel tests run once for each instruction set that the
//!    processor has. Name the new set in the environment variable `RANKWISE_ISA`, and they fail if
//!    it is not detected.

mod absent;
#[cfg(feature = "matmul")]
pub(crate) mod floats;
mod interface;
mod isa;
mod ones;

// Miri gets no vectors, because it cannot run inline assembly. Nor do 64-bit targets with 32-bit
// pointers, because our assembly expects an address to fill its register.
core::cfg_select! {
    miri => {
        use absent as target;
        #[cfg(feature = "matmul")]
        pub(crate) use floats::unfused as fused;
    }
    all(
        any(target_arch = "x86", all(target_arch = "x86_64", target_pointer_width = "64")),
        target_feature = "sse2",
    ) => {
        mod x86;
        use x86 as target;
        #[cfg(feature = "matmul")]
        pub(crate) use x86::fused;
    }
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little",
        target_pointer_width = "64",
    ) => {
        mod neon;
        use neon as target;
        #[cfg(feature = "matmul")]
        #[path = "neon_fused.rs"]
        pub(crate) mod fused;
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        mod simd128;
        use simd128 as target;
        #[cfg(feature = "matmul")]
        pub(crate) use floats::unfused as fused;
    }
    _ => {
        use absent as target;
        #[cfg(feature = "matmul")]
        pub(crate) use floats::unfused as fused;
    }
}

pub(crate) use interface::{CLEARED, LANE, MaskedStores, Vectors};
pub use isa::Isa;
pub(crate) use isa::{VectorSet, vectorized, vectorized_into, with_vectors};
pub(crate) use ones::ONES;
pub(crate) use target::{Masking, fence, prefetch, prefetch_far};
