//! The inner kernel for a grid whose columns are contiguous in the destination and whose rows are
//! contiguous in the source. It cuts the grid into tiles, which `blocks` transposes in registers.

use super::grid::Grid;
use super::{blocks, runs, stream};
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{Isa, LANE, VectorSet, prefetch_far};
use crate::plan::loops::{CACHE_LINE, Pair, positions};
use core::mem::MaybeUninit;

/// The rows and columns of a tile of one-byte elements. A tile of wider elements has fewer of them,
/// so that it takes about as many bytes.
const TILE_ROWS: usize = 64;
const TILE_COLS: usize = 256;

/// A buffer for one tile. It has extra room because the last tile of a row or a column also takes
/// any small remainder.
#[repr(align(64))]
struct Scratch {
    _bytes: [u8; (TILE_ROWS + LANE) * (TILE_COLS + CACHE_LINE)],
}

/// Where the transposed elements of a tile go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    /// Straight to the destination.
    Direct,
    /// Through a scratch buffer, so that each row of the destination is written in one go.
    Staged,
    /// Through the scratch buffer, and from there to the destination with stores that bypass the
    /// cache.
    Streamed,
    /// Through the scratch buffer, for several grids at once. Each grid writes only a short piece
    /// of each row of the destination, and this many outer loops continue the row. The pieces are
    /// collected side by side in the buffer, and written out together.
    Pieces(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Transpose {
    set: VectorSet,
    route: Route,
}

impl Transpose {
    /// Whether the kernel can copy `grid`, and is faster on it than plain moves.
    pub fn fits(grid: &Grid) -> bool {
        let Grid { width, cols, rows } = *grid;
        let side = cols.extent.min(rows.extent);
        let is_crossed = grid.writes_whole_rows() && rows.src().unsigned_abs() == width;
        let holds_block = blocks::least_side(width).is_some_and(|least| side >= least.max(4));
        is_crossed && holds_block && cols.extent * rows.extent >= 128
    }

    /// The kernel for a `grid` that [fits](Self::fits), inside the `outer` loops.
    pub fn new(set: VectorSet, grid: &Grid, outer: &[Pair]) -> Self {
        let row = grid.cols.extent * grid.width;
        let bytes = row * grid.rows.extent * positions(outer);
        // Rows that are a multiple of 512 bytes apart map to only a few sets of the cache, and so
        // evict each other.
        let rows_compete = grid.rows.dst() % 512 == 0;
        let (mut pieces, mut whole_row) = (0, row);
        while pieces < outer.len() && outer[pieces].dst() == whole_row.cast_signed() {
            (pieces, whole_row) = (pieces + 1, whole_row * outer[pieces].extent);
        }
        let route = if rows_compete && row <= TILE_COLS / 2 && pieces > 0 {
            Route::Pieces(pieces)
        } else if set.streams() && bytes >= 8 << 20 && row >= 8 * CACHE_LINE {
            Route::Streamed
        } else if rows_compete && row > CACHE_LINE {
            Route::Staged
        } else {
            Route::Direct
        };
        Self { set, route }
    }

    /// How many of the outer loops the kernel runs itself.
    pub fn depth(self) -> usize {
        match self.route {
            Route::Pieces(depth) => depth,
            _ => 0,
        }
    }

    #[inline]
    pub fn streams(self) -> bool {
        self.route == Route::Streamed
    }

    /// # Safety
    ///
    /// `grid` and `outer` are what the kernel was made for. At each position of the loops that it
    /// [runs itself](Self::depth), the grid meets [the contract](crate::kernel#the-contract). If it
    /// streams, [`fence`](crate::kernel::vector::fence) is called before the destination is used.
    pub unsafe fn run(self, isa: Isa, grid: &Grid, outer: &[Pair], mut at: Addresses) {
        debug_assert!(Self::fits(grid));
        let mut grid = *grid;
        if grid.rows.src() < 0 {
            at = at.along(grid.rows, grid.rows.extent - 1);
            grid.rows = Pair::new(grid.rows.extent, -grid.rows.dst(), -grid.rows.src());
        }
        let mut scratch = MaybeUninit::<Scratch>::uninit();
        let scratch = scratch.as_mut_ptr().cast::<u8>();
        // SAFETY: the caller guarantees that the grid meets the contract at each position of the
        // loops that this runs, and that a fence follows if it streams. The rows now ascend in the
        // source.
        unsafe {
            match self.route {
                Route::Pieces(depth) => self.pieces(isa, &grid, &outer[..depth], at, scratch),
                _ => self.tiles(isa, &grid, at, scratch),
            }
        }
    }

    /// Transposes the grid tile by tile. It finishes all the rows of one band of columns before it
    /// starts the next band. Each column may lie in its own page of the source, and the processor
    /// can cache the addresses of only so many pages.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run), with rows that ascend in the source and a [`Scratch`].
    unsafe fn tiles(self, isa: Isa, grid: &Grid, at: Addresses, scratch: *mut u8) {
        let Grid { width, cols, rows } = *grid;
        // An element of 3 or 6 bytes counts as 4 or 8, which only makes the tiles smaller.
        let shift = width.next_power_of_two().trailing_zeros();
        let elements = |bytes: usize| bytes >> shift;
        // Streaming stores are fastest on long rows, and long rows also suffer less when rows evict
        // each other from the cache. So those two routes get tiles with more bytes in each row.
        let (tile_rows, tile_cols) = match self.route {
            Route::Streamed => (elements(TILE_ROWS), TILE_COLS),
            Route::Staged if width > 1 => (elements(2 * TILE_ROWS), TILE_COLS / 2),
            _ => (TILE_ROWS, elements(TILE_COLS)),
        };
        let (pitch, least_rows) = (tile_cols * width + CACHE_LINE, LANE.div_ceil(width));

        // Shorten the first band so that the others start on a cache line of the destination. Two
        // tiles then do not have to write the same line.
        let (mut col, mut wanted) = (0, tile_cols - elements(at.dst.addr() % CACHE_LINE));
        while col < cols.extent {
            let len = cut(cols.extent - col, wanted, elements(CACHE_LINE));
            let mut row = 0;
            while row < rows.extent {
                let height = cut(rows.extent - row, tile_rows, least_rows);
                let (tile, corner) = (
                    grid.resized(height, len),
                    at.along(rows, row).along(cols, col),
                );
                row += height;
                if !self.streams() {
                    fetch_lines(&tile, corner);
                }
                if self.route == Route::Direct {
                    // SAFETY: the tile is a part of the grid, and holds a block.
                    unsafe { blocks::copy(self.set, &tile, corner, false) };
                    continue;
                }
                debug_assert!(len * width <= pitch && height * pitch <= size_of::<Scratch>());
                let (inward, outward) = through_scratch(&tile, pitch, len * width);
                let staged = Addresses {
                    src: scratch,
                    ..corner
                };
                // SAFETY: the caller guarantees that the grid meets the contract, and the tile is a
                // part of it that fits the scratch buffer. The second copy reads just what the
                // first wrote there.
                unsafe {
                    blocks::copy(
                        self.set,
                        &inward,
                        Addresses {
                            dst: scratch,
                            ..corner
                        },
                        self.streams(),
                    );
                    if self.streams() {
                        stream::copy(self.set, &outward, staged);
                    } else {
                        runs::copy(isa, &outward, staged);
                    }
                }
            }
            (col, wanted) = (col + len, tile_cols);
        }
    }

    /// Transposes `grid` at each position of `pieces`, so that each cache line of the destination is
    /// written in one go.
    ///
    /// # Safety
    ///
    /// As for [`tiles`](Self::tiles).
    unsafe fn pieces(
        self,
        isa: Isa,
        grid: &Grid,
        pieces: &[Pair],
        at: Addresses,
        scratch: *mut u8,
    ) {
        const PITCH: usize = TILE_COLS + CACHE_LINE;
        let piece = grid.cols.extent * grid.width;
        let whole_row = piece * positions(pieces);
        let mut row = 0;
        while row < grid.rows.extent {
            let height = cut(grid.rows.extent - row, TILE_ROWS, LANE.div_ceil(grid.width));
            let (tile, corner) = (
                grid.resized(height, grid.cols.extent),
                at.along(grid.rows, row),
            );
            // `drained` bytes of each row have been written to the destination, and `waiting` more
            // are in the scratch buffer.
            let (mut drained, mut waiting) = (0, 0);
            corner.walk(pieces, |at| {
                debug_assert!(waiting + piece <= PITCH && height * PITCH <= size_of::<Scratch>());
                let dst = scratch.wrapping_add(waiting);
                waiting += piece;
                let (inward, outward) = through_scratch(&tile, PITCH, waiting);
                // SAFETY: the tile is a part of the grid and holds a block, and a piece has room.
                unsafe { blocks::copy(self.set, &inward, Addresses { dst, ..at }, false) };
                if waiting + piece > TILE_COLS || drained + waiting == whole_row {
                    let dst = corner.dst.wrapping_add(drained);
                    // SAFETY: it reads just what was written since the last time, and those pieces
                    // lie side by side in the destination.
                    unsafe { runs::copy(isa, &outward, Addresses { dst, src: scratch }) };
                    (drained, waiting) = (drained + waiting, 0);
                }
            });
            row += height;
        }
    }
}

/// Prefetches the destination of a tile whose rows are far apart. The processor cannot predict
/// those addresses, and would wait for the cache line of each store in turn, which takes up to five
/// times as long.
///
/// For elements of 3 or 6 bytes it prefetches the source too. They take so many instructions to
/// transpose that the processor does not look far enough ahead by itself.
#[inline]
fn fetch_lines(tile: &Grid, corner: Addresses) {
    let fetch = |first: *const u8, (count, stride): (usize, isize), bytes: usize| {
        for k in 0..if stride.unsigned_abs() >= 1024 {
            count
        } else {
            0
        } {
            let start = first.wrapping_offset(stride * k.cast_signed());
            for line in 0..(start.addr() % CACHE_LINE + bytes).div_ceil(CACHE_LINE) {
                prefetch_far(start.wrapping_add(line * CACHE_LINE));
            }
        }
    };
    let Grid { width, cols, rows } = *tile;
    fetch(corner.dst, (rows.extent, rows.dst()), cols.extent * width);
    if !width.is_power_of_two() {
        fetch(corner.src, (cols.extent, cols.src()), rows.extent * width);
    }
}

/// The two grids that copy `tile` through the scratch buffer. The first transposes it into rows
/// that are `pitch` bytes apart. The second copies `width` bytes of each of those rows to the
/// destination.
#[inline]
fn through_scratch(tile: &Grid, pitch: usize, width: usize) -> (Grid, Grid) {
    let inward = Grid {
        rows: tile.rows.with_dst(pitch.cast_signed()),
        ..*tile
    };
    let outward = Grid {
        width,
        cols: tile.rows.with_src(pitch.cast_signed()),
        rows: Pair::ONCE,
    };
    (inward, outward)
}

/// The length of the next tile. That is `wanted`, unless no more than `least` would then be left
/// over, in which case the tile takes all that is `left`.
#[inline]
fn cut(left: usize, wanted: usize, least: usize) -> usize {
    if left <= wanted + least { left } else { wanted }
}
