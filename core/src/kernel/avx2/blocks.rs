//! Transposes small blocks of elements in registers.

use core::arch::x86_64::*;

use super::stream::LINE;
use crate::kernel::axes::{Cursor, Grid};

/// The bytes in half a register. A block is one such lane high and two wide.
pub(super) const LANE: usize = 16;

/// [`blocks`] for elements of `width` bytes: 1, 2, 4 or 8.
#[inline]
pub(super) fn blocks_of(width: usize) -> unsafe fn(&Grid, Cursor, bool) {
    match width {
        1 => blocks::<16>,
        2 => blocks::<8>,
        4 => blocks::<4>,
        _ => blocks::<2>,
    }
}

/// Transposes a grid with at least `N` rows and columns, where `N` elements fill a lane. Blocks at
/// a ragged edge step back and overlap their neighbours.
///
/// # Safety
///
/// As for a [`GridKernel`](crate::kernel::axes::GridKernel), with rows that ascend in the source.
#[target_feature(enable = "avx2")]
unsafe fn blocks<const N: usize>(grid: &Grid, at: Cursor, prefetch: bool) {
    let Grid { cols, rows, .. } = *grid;
    // How many columns the upper lanes are ahead of the lower.
    let upper = N.min(cols.extent - N);
    let (last_col, last_row) = (cols.extent - N - upper, rows.extent - N);
    let mut col = 0;
    while col < last_col + 2 * N {
        let strip = at.along(cols, col.min(last_col));
        if prefetch {
            // The processor does not follow this many streams by itself.
            for k in 0..2 * N {
                _mm_prefetch::<_MM_HINT_T1>(strip.along(cols, k).src.wrapping_add(2 * LINE).cast());
            }
        }
        let mut row = 0;
        while row < rows.extent {
            let mut low = strip.along(rows, row.min(last_row));
            let mut dst = low.dst;
            let mut lanes = [_mm256_setzero_si256(); N];
            for lane in &mut lanes {
                // SAFETY: `N` rows of two of the block's columns, contiguous in the source.
                *lane = unsafe {
                    _mm256_loadu2_m128i(low.along(cols, upper).src.cast(), low.src.cast())
                };
                low = low.along(cols, 1);
            }
            for _ in 0..N.ilog2() {
                lanes = riffle(lanes);
            }
            for &lane in &lanes {
                // SAFETY: `N + upper` columns of one of the block's rows, contiguous in the
                // destination.
                unsafe {
                    if upper == N {
                        _mm256_storeu_si256(dst.cast(), lane);
                    } else {
                        _mm256_storeu2_m128i(dst.add(upper * (LANE / N)).cast(), dst.cast(), lane);
                    }
                }
                dst = dst.wrapping_offset(rows.dst);
            }
            row += N;
        }
        col += 2 * N;
    }
}

/// Interleaves the elements of the first half of the registers with those of the second. Doing so
/// log2(`N`) times transposes the `N` by `N` elements in each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn riffle<const N: usize>(lanes: [__m256i; N]) -> [__m256i; N] {
    let mut out = lanes;
    for k in 0..N / 2 {
        let (a, b) = (lanes[k], lanes[k + N / 2]);
        (out[2 * k], out[2 * k + 1]) = match N {
            16 => (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)),
            8 => (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)),
            4 => (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
            _ => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
        };
    }
    out
}
