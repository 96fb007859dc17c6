//! Vectors of 16 bytes on x86.

use super::arch::*;
use crate::kernel::vector::interface::{LANE, Vectors};
use core::arch::asm;

/// The instructions of SSSE3. With `VEX` they are written in the newer encoding that AVX2 uses.
/// Code that also uses AVX2 needs that, because processors stall when the two encodings are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ssse3<const VEX: bool>(());

impl<const VEX: bool> Vectors for Ssse3<VEX> {
    type Vector = __m128i;
    type OneLane = Self;

    const NAME: &'static str = "ssse3";
    const LANES: usize = 1;
    const STREAMS: bool = true;

    #[inline]
    #[allow(clippy::if_same_then_else, reason = "without `std`, both can be the constant `false`")]
    fn detect() -> Option<Self> {
        (if VEX { has!("avx2") } else { has!("ssse3") }).then_some(Self(()))
    }

    #[inline(always)]
    fn one_lane(self) -> Self {
        self
    }

    #[inline(always)]
    fn enable_with<A, R>(self, argument: A, f: impl FnOnce(A) -> R) -> R {
        #[target_feature(enable = "ssse3")]
        fn enabled<A, R>(argument: A, f: impl FnOnce(A) -> R) -> R {
            f(argument)
        }
        // SAFETY: `self` proves that the processor has SSSE3.
        unsafe { enabled(argument, f) }
    }

    #[inline(always)]
    fn splat(self, bytes: [u8; LANE]) -> __m128i {
        bytemuck::cast(bytes)
    }

    #[inline(always)]
    fn or(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves that the processor has SSSE3.
        unsafe { _mm_or_si128(a, b) }
    }

    #[inline(always)]
    fn shuffle(self, bytes: __m128i, indices: __m128i) -> __m128i {
        // SAFETY: `self` proves that the processor has SSSE3.
        unsafe { _mm_shuffle_epi8(bytes, indices) }
    }

    #[inline(always)]
    fn interleave(self, width: usize, a: __m128i, b: __m128i) -> [__m128i; 2] {
        // SAFETY: `self` proves that the processor has SSSE3.
        unsafe {
            match width {
                1 => [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)],
                2 => [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)],
                4 => [_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)],
                _ => [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)],
            }
        }
    }

    #[inline(always)]
    unsafe fn pick(self, base: *const u8, [offset, _]: [isize; 2], indices: __m128i) -> __m128i {
        let bytes;
        macro_rules! pick {
            ($load:literal, $shuffle:literal) => {
                asm!(
                    $load,
                    $shuffle,
                    bytes = out(xmm_reg) bytes,
                    indices = in(xmm_reg) indices,
                    base = in(reg) base,
                    offset = in(reg) offset,
                    options(pure, readonly, nostack, preserves_flags),
                )
            };
        }
        // SAFETY: the caller guarantees that the 16 bytes lie within one allocation, and that those
        // which `indices` name can be read. `self` proves that the processor has the instructions.
        unsafe {
            if VEX {
                pick!("vmovdqu {bytes}, [{base} + {offset}]", "vpshufb {bytes}, {bytes}, {indices}");
            } else {
                pick!("movdqu {bytes}, [{base} + {offset}]", "pshufb {bytes}, {indices}");
            }
        }
        bytes
    }

    #[inline(always)]
    unsafe fn stream(self, dst: *mut u8, bytes: __m128i) {
        // SAFETY: the caller guarantees that `dst` is aligned and has room for a vector, and that a
        // fence follows.
        unsafe { _mm_stream_si128(dst.cast(), bytes) }
    }
}
