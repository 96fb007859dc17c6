//! Vectors of 32 bytes on x86.

use super::arch::*;
use super::ssse3::Ssse3;
use crate::kernel::vector::interface::{LANE, Vectors};
use crate::kernel::vector::ones::ONES;
use core::arch::asm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(Ssse3<true>);

impl Vectors for Avx2 {
    type Vector = __m256i;
    type OneLane = Ssse3<true>;

    const NAME: &'static str = "avx2";
    const LANES: usize = 2;
    const STREAMS: bool = true;

    #[inline]
    fn detect() -> Option<Self> {
        Ssse3::<true>::detect().map(Self)
    }

    #[inline(always)]
    fn one_lane(self) -> Ssse3<true> {
        self.0
    }

    #[inline(always)]
    fn enable_with<A, R>(self, argument: A, f: impl FnOnce(A) -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn enabled<A, R>(argument: A, f: impl FnOnce(A) -> R) -> R {
            f(argument)
        }
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { enabled(argument, f) }
    }

    #[inline(always)]
    fn splat(self, bytes: [u8; LANE]) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_broadcastsi128_si256(self.0.splat(bytes)) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn shuffle(self, bytes: __m256i, indices: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_shuffle_epi8(bytes, indices) }
    }

    #[inline(always)]
    fn interleave(self, width: usize, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            match width {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        }
    }

    #[inline(always)]
    fn pack_words(self, words: __m256i, keep: u8) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            // The permutation needs each position in a 32-bit word of its own, but reads only the
            // low bits of that word. So a shuffle within lanes can spread the bytes out, which is
            // cheaper than widening them.
            let ones = _mm256_set1_epi64x(ONES[usize::from(keep)].cast_signed());
            let positions = _mm256_shuffle_epi8(ones, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            _mm256_permutevar8x32_epi32(words, positions)
        }
    }

    #[inline(always)]
    unsafe fn load_lanes(self, low: *const u8, high: *const u8) -> __m256i {
        // SAFETY: the caller guarantees that 16 bytes can be read at each address, and `self`
        // proves that the processor has AVX2.
        unsafe { _mm256_loadu2_m128i(high.cast(), low.cast()) }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, low: *mut u8, high: *mut u8, bytes: __m256i) {
        // SAFETY: the caller guarantees that 16 bytes can be written at each address, and `self`
        // proves that the processor has AVX2.
        unsafe {
            self.0.store(low, _mm256_castsi256_si128(bytes));
            self.0.store(high, _mm256_extracti128_si256::<1>(bytes));
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn pick(self, base: *const u8, [low, high]: [isize; 2], indices: __m256i) -> __m256i {
        let bytes;
        // SAFETY: the caller guarantees that the 16 bytes of each lane lie within one allocation,
        // and that those which `indices` name can be read. No others leave the assembly.
        unsafe {
            asm!(
                "vmovdqu {bytes:x}, [{base} + {low}]",
                "vinserti128 {bytes}, {bytes}, [{base} + {high}], 1",
                "vpshufb {bytes}, {bytes}, {indices}",
                bytes = out(ymm_reg) bytes,
                indices = in(ymm_reg) indices,
                base = in(reg) base,
                low = in(reg) low,
                high = in(reg) high,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        bytes
    }

    #[inline(always)]
    unsafe fn stream(self, dst: *mut u8, bytes: __m256i) {
        // SAFETY: the caller guarantees that `dst` is aligned and has room for a vector, and that a
        // fence follows. `self` proves that the processor has AVX2.
        unsafe { _mm256_stream_si256(dst.cast(), bytes) }
    }
}
