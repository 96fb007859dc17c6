//! The inner kernel for a grid whose columns are contiguous in the destination and whose rows are
//! contiguous in the source: blocks are transposed in registers, tile by tile.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::stream::{LINE, stream_runs};
use crate::kernel::axes::{Axis, Cursor, Grid, GridKernel};
use crate::kernel::{Path, moves};

/// The bytes in half a register. A block is one such lane high and two wide.
const LANE: usize = 16;
const TILE_ROWS: usize = 64;
/// The bytes in a row of a tile.
const TILE_WIDTH: usize = 256;
/// The last tile of a row or a column takes in a remainder that is smaller than a block.
const SCRATCH_ROWS: usize = TILE_ROWS + LANE;
const SCRATCH_WIDTH: usize = TILE_WIDTH + LINE;

#[repr(align(64))]
struct Scratch([MaybeUninit<u8>; SCRATCH_ROWS * SCRATCH_WIDTH]);

/// The kernel for `grid` in a copy of `bytes` bytes, if it fits, and whether it streams.
pub(in crate::kernel) fn transpose_kernel(grid: &Grid, bytes: usize) -> Option<(GridKernel, bool)> {
    let Grid { width, cols, rows } = *grid;
    let side = cols.extent.min(rows.extent);
    let pays = side * width >= LANE && side >= 4 && cols.extent * rows.extent >= 128;
    if !width.is_power_of_two() || cols.dst != width as isize || !pays {
        return None;
    }
    let streams = bytes >= 8 << 20 && cols.extent * width >= 2 * TILE_WIDTH;
    Some((if streams { streamed } else { cached }, streams))
}

unsafe fn streamed(grid: &Grid, at: Cursor) {
    // SAFETY: the caller's promise, which includes the fence.
    unsafe { tiles(grid, at, Some(stream_runs)) }
}

unsafe fn cached(grid: &Grid, at: Cursor) {
    // Rows this far apart compete for a few sets of the cache, so each is written in one go.
    let conflicts = grid.rows.dst % 512 == 0 && grid.cols.extent * grid.width > LINE;
    // SAFETY: the caller's promise.
    unsafe {
        tiles(
            grid,
            at,
            conflicts.then_some(moves::kernel(LINE + 1, Path::Avx2)),
        )
    }
}

/// Walks the grid in tiles. With a `drain`, each is gathered in a scratch buffer, and that kernel
/// copies its rows out.
unsafe fn tiles(grid: &Grid, mut at: Cursor, drain: Option<GridKernel>) {
    let Grid {
        width,
        cols,
        mut rows,
    } = *grid;
    if rows.src < 0 {
        at = at.along(rows, rows.extent - 1);
        (rows.dst, rows.src) = (-rows.dst, -rows.src);
    }
    let blocks: GridKernel = match width {
        1 => blocks::<16>,
        2 => blocks::<8>,
        4 => blocks::<4>,
        _ => blocks::<2>,
    };
    let shift = width.trailing_zeros();
    let (side, tile_cols) = (LANE >> shift, TILE_WIDTH >> shift);
    // Cutting at cache lines of the destination spares the tiles from sharing them.
    let first_cols = tile_cols - ((at.dst.addr() % LINE) >> shift);
    let mut scratch = Scratch([MaybeUninit::uninit(); SCRATCH_ROWS * SCRATCH_WIDTH]);
    let scratch: *mut u8 = scratch.0.as_mut_ptr().cast();

    let mut row = 0;
    while row < rows.extent {
        let height = cut(rows.extent - row, TILE_ROWS, side);
        let mut col = 0;
        while col < cols.extent {
            let len = cut(
                cols.extent - col,
                if col == 0 { first_cols } else { tile_cols },
                LINE >> shift,
            );
            let mut tile = Grid { width, cols, rows }.resized(height, len);
            let corner = at.along(rows, row).along(cols, col);
            if let Some(drain) = drain {
                tile.rows.dst = SCRATCH_WIDTH as isize;
                let staged = Grid {
                    width: len * width,
                    cols: Axis {
                        extent: height,
                        dst: rows.dst,
                        src: tile.rows.dst,
                    },
                    rows: Axis::UNIT,
                };
                // SAFETY: the tile is a part of the grid, holds a block, and fits the scratch
                // buffer. The drain reads just what was written there.
                unsafe {
                    blocks(
                        &tile,
                        Cursor {
                            dst: scratch,
                            ..corner
                        },
                    );
                    drain(
                        &staged,
                        Cursor {
                            src: scratch,
                            ..corner
                        },
                    );
                }
            } else {
                // SAFETY: the tile is a part of the grid, and holds a block.
                unsafe { blocks(&tile, corner) };
            }
            col += len;
        }
        row += height;
    }
}

/// Takes `wanted` of what is `left`, or all of it if no more than `least` would remain.
#[inline]
fn cut(left: usize, wanted: usize, least: usize) -> usize {
    if left <= wanted + least { left } else { wanted }
}

/// Transposes a grid with at least `N` rows and columns, where `N` elements fill a lane. Blocks at
/// a ragged edge step back and overlap their neighbours.
#[target_feature(enable = "avx2")]
unsafe fn blocks<const N: usize>(grid: &Grid, at: Cursor) {
    let Grid { cols, rows, .. } = *grid;
    // How many columns the upper lanes are ahead of the lower.
    let upper = N.min(cols.extent - N);
    let (last_col, last_row) = (cols.extent - N - upper, rows.extent - N);
    let mut col = 0;
    while col < last_col + 2 * N {
        let strip = at.along(cols, col.min(last_col));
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
