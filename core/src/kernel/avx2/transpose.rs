//! The inner kernel for a grid whose columns are contiguous in the destination and whose rows are
//! contiguous in the source: blocks are transposed in registers, tile by tile.
//!
//! Each unsafe function here is a [`GridKernel`], or says what it needs.

use core::cell::Cell;
use core::mem::MaybeUninit;

use super::blocks::{LANE, blocks_of};
use super::stream::{LINE, stream_runs};
use crate::kernel::Path;
use crate::kernel::axes::{Axis, Cursor, Grid, GridKernel};
use crate::kernel::moves::{self, vectors_avx2};
use crate::kernel::walk::walk;

/// A tile of bytes. For wider elements, it shrinks to as many bytes.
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

/// Rows this far apart compete for a few sets of the cache.
#[inline]
fn rows_compete(grid: &Grid) -> bool {
    grid.rows.dst % 512 == 0
}

unsafe fn cached(grid: &Grid, at: Cursor) {
    let conflicts = rows_compete(grid) && grid.cols.extent * grid.width > LINE;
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
unsafe fn tiles(grid: &Grid, at: Cursor, route: Route) {
    let (Grid { width, cols, rows }, at) = ascending(grid, at);
    let blocks = blocks_of(width);
    let elements = |bytes: usize| bytes >> width.trailing_zeros();
    // Memory takes long rows best, and so does a cache whose sets the rows compete for.
    let (tile_rows, tile_cols, drain): (_, _, GridKernel) = match route {
        Route::Streamed => (elements(TILE_ROWS), TILE_COLS, stream_runs),
        Route::Staged if width > 1 => (elements(2 * TILE_ROWS), TILE_COLS / 2, vectors_avx2),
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

/// How many of the `outer` axes [`transpose_pieces`] should take. It pays if `grid` writes only a
/// short piece of each row of the destination, and those axes carry the row on.
pub(in crate::kernel) fn piece_axes(grid: &Grid, outer: &[Axis]) -> usize {
    let mut row = grid.cols.extent * grid.width;
    if row > TILE_COLS / 2 || !rows_compete(grid) {
        return 0;
    }
    let carries_on = |axis: &&Axis| {
        let fits = axis.dst == row as isize;
        row *= axis.extent;
        fits
    };
    outer.iter().take_while(carries_on).count()
}

/// Transposes `grid` at each position of `pieces`. They are laid side by side in a scratch buffer,
/// so that each cache line of the destination is written in one go.
///
/// # Safety
///
/// As for a [`GridKernel`] at each position. [`transpose_kernel`] fits the grid, and [`piece_axes`]
/// counted the `pieces`.
pub(in crate::kernel) unsafe fn transpose_pieces(grid: &Grid, pieces: &[Axis], at: Cursor) {
    const PITCH: usize = TILE_COLS + LINE;
    let (grid, at) = ascending(grid, at);
    let (blocks, piece) = (blocks_of(grid.width), grid.cols.extent * grid.width);
    let whole_row = pieces.iter().fold(piece, |bytes, axis| bytes * axis.extent);
    let mut scratch = MaybeUninit::<Scratch>::uninit();
    let scratch = scratch.as_mut_ptr().cast::<u8>();

    let mut row = 0;
    while row < grid.rows.extent {
        let height = cut(grid.rows.extent - row, TILE_ROWS, LANE / grid.width);
        let mut tile = grid.resized(height, grid.cols.extent);
        let outward = Axis {
            src: PITCH as isize,
            ..tile.rows
        };
        tile.rows.dst = PITCH as isize;
        let corner = at.along(grid.rows, row);
        // The bytes of each row that have gone on to the destination.
        let drained = Cell::new(0);
        walk(pieces, corner, &|at| {
            let (start, from) = (at.dst.addr() - corner.dst.addr(), drained.get());
            let dst = scratch.wrapping_add(start - from);
            // SAFETY: the tile is a part of the grid and holds a block, and a piece has room.
            unsafe { blocks(&tile, Cursor { dst, ..at }, false) };
            let width = start + piece - from;
            if width + piece > TILE_COLS || from + width == whole_row {
                let rows = Grid {
                    width,
                    cols: outward,
                    rows: Axis::UNIT,
                };
                let dst = corner.dst.wrapping_add(from);
                // SAFETY: it reads just what was written since the last time, and those pieces
                // lie side by side in the destination.
                unsafe {
                    moves::kernel(width, Path::current())(&rows, Cursor { dst, src: scratch })
                };
                drained.set(from + width);
            }
        });
        row += height;
    }
}

/// The same elements, with the rows in the order of their addresses in the source.
#[inline]
fn ascending(grid: &Grid, mut at: Cursor) -> (Grid, Cursor) {
    let mut rows = grid.rows;
    if rows.src < 0 {
        at = at.along(rows, rows.extent - 1);
        (rows.dst, rows.src) = (-rows.dst, -rows.src);
    }
    (Grid { rows, ..*grid }, at)
}

/// Takes `wanted` of what is `left`, or all of it if no more than `least` would remain.
#[inline]
fn cut(left: usize, wanted: usize, least: usize) -> usize {
    if left <= wanted + least { left } else { wanted }
}
