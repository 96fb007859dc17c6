//! The two things that AVX-512 adds for us: masked stores, and moves of a whole cache line.

use super::arch::*;
use super::ssse3::Ssse3;
use crate::kernel::vector::interface::{MaskedStores, Vectors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512 {
    one_lane: Ssse3<true>,
    /// Whether the processor keeps its clock speed while it uses 64-byte vectors. Those that are
    /// too old to have VBMI2 slow down.
    keeps_clock: bool,
}

impl MaskedStores for Avx512 {
    type OneLane = Ssse3<true>;

    const NAME: &'static str = "avx512";

    #[inline]
    fn detect() -> Option<Self> {
        let one_lane = Ssse3::detect().filter(|_| has!("avx512f", "avx512bw", "avx512vl"))?;
        // The tests run every kernel that the processor can, whether or not it gains there.
        let keeps_clock = cfg!(test) || has!("avx512vbmi2");
        Some(Self {
            one_lane,
            keeps_clock,
        })
    }

    #[inline(always)]
    fn one_lane(self) -> Ssse3<true> {
        self.one_lane
    }

    #[inline(always)]
    fn moves_lines(self) -> bool {
        self.keeps_clock
    }

    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn enabled<R>(f: impl FnOnce() -> R) -> R {
            f()
        }
        // SAFETY: `self` proves that the processor has these.
        unsafe { enabled(f) }
    }

    #[inline(always)]
    unsafe fn store_some(self, dst: *mut u8, mask: u16, bytes: __m128i) {
        // SAFETY: the caller guarantees that the bytes in `mask` can be written, and `self` proves
        // that the processor has the instruction.
        unsafe { _mm_mask_storeu_epi8(dst.cast(), mask, bytes) }
    }
}
