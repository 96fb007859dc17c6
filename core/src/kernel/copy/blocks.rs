//! Transposes small blocks of elements in registers.
//!
//! A *lane* is 16 bytes, and a vector has one lane or two. A block has as many rows as a lane has
//! elements, and as many columns as a vector has elements. Elements of 3 or 6 bytes, such as
//! pixels, are spread out to 4 or 8 bytes while they are in a register.

use super::grid::Grid;
use super::runs;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{CLEARED, Isa, LANE, VectorSet, Vectors, prefetch_far, with_vectors};
use crate::plan::loops::CACHE_LINE;

/// The fewest rows and columns that [`copy`] needs for elements of `width` bytes, or `None` if it
/// cannot transpose elements of that width.
#[inline]
pub(super) fn least_side(width: usize) -> Option<usize> {
    matches!(width, 1..=4 | 6 | 8).then(|| LANE.div_ceil(width))
}

/// Transposes a grid. If `fetch_ahead` is set, it also prefetches the source bytes that follow each
/// column, which the next tile will need.
///
/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract). Its columns are contiguous in the
/// destination, its rows are contiguous and ascend in the source, and there are at least
/// [`least_side`] of each.
pub(super) unsafe fn copy(set: VectorSet, grid: &Grid, at: Addresses, fetch_ahead: bool) {
    debug_assert!(grid.writes_whole_rows() && grid.rows.src() == grid.width.cast_signed());
    debug_assert!(
        least_side(grid.width).is_some_and(|least| least <= grid.cols.extent.min(grid.rows.extent))
    );
    // SAFETY: the caller guarantees that the grid meets the contract, has contiguous columns in the
    // destination and contiguous rows in the source, and is at least one block on each side.
    unsafe {
        match grid.width {
            1 => of_width::<1, 16>(set, grid, at, fetch_ahead),
            2 => of_width::<2, 8>(set, grid, at, fetch_ahead),
            3 => of_width::<3, 4>(set, grid, at, fetch_ahead),
            4 => of_width::<4, 4>(set, grid, at, fetch_ahead),
            6 => of_width::<6, 2>(set, grid, at, fetch_ahead),
            _ => of_width::<8, 2>(set, grid, at, fetch_ahead),
        }
    }
}

/// # Safety
///
/// As for [`copy`], where a lane holds `N` elements of `WIDTH` bytes.
#[inline(never)]
unsafe fn of_width<const WIDTH: usize, const N: usize>(
    set: VectorSet,
    grid: &Grid,
    at: Addresses,
    fetch_ahead: bool,
) {
    // Elements of 3 or 6 bytes do not fill a lane, so each load and store also touches the elements
    // that follow. Reading those is harmless, and so is writing them, because they are written
    // again afterwards. But there must be such elements. So the last few rows and columns are left
    // as a margin, which is copied one element at a time.
    let margin = LANE.div_ceil(WIDTH) - N;
    let (rows, cols) = (grid.rows.extent - margin, grid.cols.extent - margin);
    let inside = &grid.resized(rows, cols);
    // SAFETY: this is a part of the grid that holds a block, and the margin follows it.
    with_vectors!(set, |v| unsafe {
        blocks::<_, WIDTH, N>(v, inside, at, fetch_ahead)
    });
    if margin > 0 {
        // The right margin is only a few columns wide, so its loops are swapped to make the longer
        // one the inner loop.
        let right = Grid {
            cols: grid.rows.with_extent(rows),
            rows: grid.cols.with_extent(margin),
            width: WIDTH,
        };
        let bottom = grid.resized(margin, grid.cols.extent);
        // SAFETY: these are the rest of the grid.
        unsafe {
            runs::copy(Isa::PORTABLE, &right, at.along(grid.cols, cols));
            runs::copy(Isa::PORTABLE, &bottom, at.along(grid.rows, rows));
        }
    }
}

/// Transposes the grid block by block. If an extent is not a multiple of the block's, the last
/// block is moved back to end at the edge, and so overlaps its neighbour.
///
/// # Safety
///
/// As for [`of_width`], with at least `N` rows and columns. A whole lane can be read or written at
/// the last `N` elements of each.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn blocks<V: Vectors, const WIDTH: usize, const N: usize>(
    v: V,
    grid: &Grid,
    at: Addresses,
    fetch_ahead: bool,
) {
    let Grid { cols, rows, .. } = *grid;
    let is_spread = WIDTH * N < LANE;
    let spread = v.splat(const { respace(WIDTH, LANE / N, N) });
    let gather = v.splat(const { respace(LANE / N, WIDTH, N) });
    // In a vector of two lanes, the upper lane works this many columns ahead of the lower one.
    let upper = (V::LANES - 1) * N.min(cols.extent - N);
    let (last_col, last_row) = (cols.extent - N - upper, rows.extent - N);
    let mut col = 0;
    while col < cols.extent {
        let strip = at.along(cols, col.min(last_col));
        if fetch_ahead {
            // Each column is a separate stream of reads, and the processor's own prefetcher cannot
            // track this many.
            for k in 0..V::LANES * N {
                prefetch_far(strip.along(cols, k).src.wrapping_add(2 * CACHE_LINE));
            }
        }
        let mut row = 0;
        while row < rows.extent {
            let mut low = strip.along(rows, row.min(last_row));
            let mut dst = low.dst;
            let mut vectors = [spread; N];
            for vector in &mut vectors {
                // SAFETY: each lane is `N` rows of one of the block's columns.
                let loaded = unsafe { v.load_lanes(low.src, low.along(cols, upper).src) };
                *vector = if is_spread {
                    v.shuffle(loaded, spread)
                } else {
                    loaded
                };
                low = low.along(cols, 1);
            }
            for _ in 0..N.ilog2() {
                vectors = riffle(v, vectors);
            }
            for &vector in &vectors {
                // SAFETY: each lane is `N` columns of one of the block's rows.
                unsafe {
                    if is_spread {
                        v.store_lanes(dst, dst.add(upper * WIDTH), v.shuffle(vector, gather));
                    } else if upper == (V::LANES - 1) * N {
                        v.store(dst, vector);
                    } else {
                        v.store_lanes(dst, dst.add(upper * WIDTH), vector);
                    }
                }
                dst = dst.wrapping_offset(rows.dst());
            }
            row += N;
        }
        col += V::LANES * N;
    }
}

/// Interleaves the elements of the first half of the vectors with those of the second. Doing so
/// log2(`N`) times transposes the `N` by `N` elements in each lane.
#[cfg_attr(not(debug_assertions), inline(always))]
fn riffle<V: Vectors, const N: usize>(v: V, vectors: [V::Vector; N]) -> [V::Vector; N] {
    let mut out = vectors;
    for k in 0..N / 2 {
        [out[2 * k], out[2 * k + 1]] = v.interleave(LANE / N, vectors[k], vectors[k + N / 2]);
    }
    out
}

/// The shuffle indices that change the spacing of `count` elements from `from` bytes to `to` bytes.
const fn respace(from: usize, to: usize, count: usize) -> [u8; LANE] {
    let (mut indices, mut byte) = ([CLEARED; LANE], 0);
    while byte < count * to {
        if byte % to < from {
            indices[byte] = (byte / to * from + byte % to) as u8;
        }
        byte += 1;
    }
    indices
}
