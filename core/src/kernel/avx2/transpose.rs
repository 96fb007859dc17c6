//! The inner kernel for a grid whose columns are contiguous in the destination and whose rows are
//! contiguous in the source: blocks are transposed in registers, tile by tile.
//!
//! Each unsafe function here is a [`GridKernel`], or says what it needs.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::stream::{LINE, stream_runs};
use crate::kernel::axes::{Axis, Cursor, Grid, GridKernel};
use crate::kernel::moves::vectors_avx2;

/// The bytes in half a register. A block is one such lane high and two wide.
const LANE: usize = 16;
/// A tile of bytes. For wider elements, one of the two shrinks.
const TILE_ROWS: usize = 64;
const TILE_COLS: usize = 256;

/// Room for a tile, and for the remainders that the last tile of a column or a row takes in.
#[repr(align(64))]
struct Scratch {
    _bytes: [u8; (TILE_ROWS + LANE) * (TILE_COLS + LINE)],
}

/// The kernel for `grid` in a copy of `bytes` bytes, if it fits, and whether it streams.
pub(in crate::kernel) fn transpose_kernel(grid: &Grid, bytes: usize) -> Option<(GridKernel, bool)> {
    let Grid { width, cols, rows } = *grid;
    let side = cols.extent.min(rows.extent);
    let pays = side * width >= LANE && side >= 4 && cols.extent * rows.extent >= 128;
    if !width.is_power_of_two() || cols.dst != width as isize || !pays {
        return None;
    }
    let streams = bytes >= 8 << 20 && cols.extent * width >= 8 * LINE;
    Some((if streams { streamed } else { cached }, streams))
}

/// Where the transposed elements of a tile go first.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Direct,
    /// Through a scratch buffer, so that each row of the destination is written in one go.
    Staged,
    /// As `Staged`, and on past the cache.
    Streamed,
}

unsafe fn streamed(grid: &Grid, at: Cursor) {
    // SAFETY: the caller's promise, which includes the fence.
    unsafe { tiles(grid, at, Route::Streamed) }
}

unsafe fn cached(grid: &Grid, at: Cursor) {
    // Rows this far apart compete for a few sets of the cache.
    let conflicts = grid.rows.dst % 512 == 0 && grid.cols.extent * grid.width > LINE;
    // SAFETY: the caller's promise.
    unsafe {
        tiles(
            grid,
            at,
            if conflicts {
                Route::Staged
            } else {
                Route::Direct
            },
        )
    }
}

/// A [`GridKernel`] that walks the grid in tiles, down one band of columns after another: each
/// column may be a page of the source, and the processor remembers only so many.
unsafe fn tiles(grid: &Grid, mut at: Cursor, route: Route) {
    let Grid {
        width,
        cols,
        mut rows,
    } = *grid;
    if rows.src < 0 {
        at = at.along(rows, rows.extent - 1);
        (rows.dst, rows.src) = (-rows.dst, -rows.src);
    }
    let blocks = match width {
        1 => blocks::<16>,
        2 => blocks::<8>,
        4 => blocks::<4>,
        _ => blocks::<2>,
    };
    let elements = |bytes: usize| bytes >> width.trailing_zeros();
    // Memory takes long rows best.
    let (tile_rows, tile_cols, drain): (_, _, GridKernel) = match route {
        Route::Streamed => (elements(TILE_ROWS), TILE_COLS, stream_runs),
        _ => (TILE_ROWS, elements(TILE_COLS), vectors_avx2),
    };
    let mut scratch = MaybeUninit::<Scratch>::uninit();
    let (scratch, pitch) = (
        scratch.as_mut_ptr().cast::<u8>(),
        (tile_cols * width + LINE) as isize,
    );

    // Cutting at cache lines of the destination spares the tiles from sharing them.
    let (mut col, mut wanted) = (0, tile_cols - elements(at.dst.addr() % LINE));
    while col < cols.extent {
        let len = cut(cols.extent - col, wanted, elements(LINE));
        let mut row = 0;
        while row < rows.extent {
            let height = cut(rows.extent - row, tile_rows, elements(LANE));
            let mut tile = Grid { width, cols, rows }.resized(height, len);
            let corner = at.along(rows, row).along(cols, col);
            if route == Route::Direct {
                // SAFETY: the tile is a part of the grid, and holds a block.
                unsafe { blocks(&tile, corner, false) };
            } else {
                let outward = Grid {
                    width: len * width,
                    cols: Axis {
                        src: pitch,
                        ..tile.rows
                    },
                    rows: Axis::UNIT,
                };
                tile.rows.dst = pitch;
                // SAFETY: as above, and the tile fits the scratch buffer. The drain reads just what
                // was written there, in rows that are longer than a cache line.
                unsafe {
                    blocks(
                        &tile,
                        Cursor {
                            dst: scratch,
                            ..corner
                        },
                        route == Route::Streamed,
                    );
                    drain(
                        &outward,
                        Cursor {
                            src: scratch,
                            ..corner
                        },
                    );
                }
            }
            row += height;
        }
        (col, wanted) = (col + len, tile_cols);
    }
}

/// Takes `wanted` of what is `left`, or all of it if no more than `least` would remain.
#[inline]
fn cut(left: usize, wanted: usize, least: usize) -> usize {
    if left <= wanted + least { left } else { wanted }
}

/// Transposes a grid with at least `N` rows and columns, where `N` elements fill a lane. Blocks at
/// a ragged edge step back and overlap their neighbours.
///
/// # Safety
///
/// As for a [`GridKernel`], with rows that ascend in the source.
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
