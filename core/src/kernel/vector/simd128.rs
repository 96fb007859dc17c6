//! WebAssembly's vectors. A module cannot detect them, so the build must enable `simd128`.

pub use super::absent::{Masking, Wide, fence, prefetch, prefetch_far};
use super::interface::{LANE, Vectors};
use core::arch::wasm32::*;

pub type Narrow = Simd128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd128(());

impl Vectors for Simd128 {
    type Vector = v128;
    type OneLane = Self;

    const NAME: &'static str = "simd128";
    const LANES: usize = 1;
    /// Stable Rust has no inline assembly for this target.
    const SKIPS_GAPS: bool = false;

    #[inline(always)]
    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn one_lane(self) -> Self {
        self
    }

    #[inline(always)]
    fn enable_with<A, R>(self, argument: A, f: impl FnOnce(A) -> R) -> R {
        f(argument)
    }

    #[inline(always)]
    fn splat(self, bytes: [u8; LANE]) -> v128 {
        // SAFETY: the array is a vector's worth of bytes.
        unsafe { self.load(bytes.as_ptr()) }
    }

    #[inline(always)]
    fn or(self, a: v128, b: v128) -> v128 {
        v128_or(a, b)
    }

    #[inline(always)]
    fn shuffle(self, bytes: v128, indices: v128) -> v128 {
        u8x16_swizzle(bytes, indices)
    }

    #[inline(always)]
    fn interleave(self, width: usize, a: v128, b: v128) -> [v128; 2] {
        match width {
            1 => [
                u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
            ],
            2 => [
                u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
                u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b),
            ],
            4 => [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)],
            _ => [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)],
        }
    }

    #[inline(always)]
    unsafe fn pick(self, base: *const u8, [offset, _]: [isize; 2], indices: v128) -> v128 {
        // SAFETY: without `SKIPS_GAPS`, the caller promises that all 16 bytes can be read.
        self.shuffle(unsafe { self.load(base.wrapping_offset(offset)) }, indices)
    }
}
