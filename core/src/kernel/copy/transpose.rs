//! The inner kernel for a grid whose columns are contiguous in the destination and whose rows are
//! contiguous in the source. It cuts the grid into tiles, which `blocks` transposes in registers.

use super::blocks::{self, Stretches, Sweep};
use super::grid::Grid;
use super::{runs, stream};
use crate::kernel::addresses::Addresses;
use crate::kernel::stage::Buffer;
use crate::kernel::vector::{Isa, LANE, VectorSet};
use crate::plan::loops::{CACHE_LINE, Pair, positions};

/// The bytes of the buffer for one tile. The first and the last tile of a row or a column also take
/// any small remainder, so this is more than most tiles need.
const SCRATCH: usize = 32 << 10;
/// A copy of this many bytes does not stay in the caches, with its source and its destination.
const UNCACHED: usize = 12 << 20;
/// The most bytes of a row that [`Route::Pieces`] collects.
const PIECES: usize = 256;

/// The way that the elements of a tile take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    /// Straight to the destination.
    Direct(Sweep),
    /// Copied to a scratch buffer as they are, and transposed from there. Each cache line of both
    /// sides is then used in one go, before others can evict it.
    Staged,
    /// Transposed into the scratch buffer, and from there to the destination with stores that
    /// bypass the cache.
    Streamed,
    /// Transposed into the scratch buffer, for several grids at once. Each grid writes only a short
    /// piece of each row of the destination, and this many outer loops continue the row. The pieces
    /// are collected side by side in the buffer, and written out together.
    Pieces(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Transpose {
    set: VectorSet,
    route: Route,
    /// Whether the destination and the source are likely to come from memory, and so are worth
    /// prefetching. On what is in the last cache, that costs more than it saves.
    is_far: [bool; 2],
}

impl Transpose {
    /// Whether the kernel can copy `grid`, and is faster on it than plain moves.
    pub fn fits(grid: &Grid) -> bool {
        let Grid { width, cols, rows } = *grid;
        let is_crossed = grid.writes_whole_rows() && rows.src().unsigned_abs() == width;
        let least = blocks::side(width).map(|side| (side + blocks::margin(width)).max(4));
        let holds_block = least.is_some_and(|least| least <= cols.extent.min(rows.extent));
        is_crossed && holds_block && cols.extent * rows.extent >= 128
    }

    /// The kernel for a `grid` that [fits](Self::fits), inside the `outer` loops.
    pub fn new(set: VectorSet, grid: &Grid, outer: &[Pair]) -> Self {
        let Grid { width, cols, rows } = *grid;
        let (row, column) = (cols.extent * width, rows.extent * width);
        let bytes = row * rows.extent * positions(outer);
        // A band that a zip stages is small, but its strides show the size of the whole tensor.
        let spans = [
            rows.extent * rows.dst().unsigned_abs(),
            cols.extent * cols.src().unsigned_abs(),
        ];
        let is_far = spans.map(|span| bytes >= UNCACHED || span >= (UNCACHED / 2).max(2 * bytes));
        // Rows or columns that are a multiple of 512 bytes apart map to only a few sets of the
        // cache, and so evict each other.
        let (rows_compete, cols_compete) = (rows.dst() % 512 == 0, cols.src() % 512 == 0);
        let (mut pieces, mut whole_row) = (0, row);
        while pieces < outer.len() && outer[pieces].dst() == whole_row.cast_signed() {
            (pieces, whole_row) = (pieces + 1, whole_row * outer[pieces].extent);
        }
        let streams = set.streams() && bytes >= 16 << 20 && row >= 8 * CACHE_LINE;
        let route = if rows_compete && row <= PIECES / 2 && pieces > 0 {
            Route::Pieces(pieces)
        } else if blocks::margin(width) > 0 {
            // These take so many instructions that a second pass costs more than it saves.
            Route::Direct(Sweep::AlongSource)
        } else if streams && width > 1 {
            Route::Streamed
        } else if rows_compete && row > CACHE_LINE {
            match cols_compete && column > CACHE_LINE {
                true => Route::Staged,
                false => Route::Direct(Sweep::AlongDestination),
            }
        } else if cols.src() % 1024 == 0 && column > CACHE_LINE && width < 4 {
            // A block of such small elements has more columns than a set of the cache has lines.
            Route::Staged
        } else {
            Route::Direct(Sweep::AlongSource)
        };
        Self { set, route, is_far }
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
        let (mut scratch, margin) = (Buffer::<SCRATCH>::new(), blocks::margin(grid.width));
        // SAFETY: the caller guarantees that the grid meets the contract at each position of the
        // loops that this runs, and that a fence follows if it streams. The rows now ascend in the
        // source.
        unsafe {
            if let Route::Pieces(depth) = self.route {
                return self.pieces(isa, &grid, &outer[..depth], at, scratch.start());
            }
            let inside = grid.resized(grid.rows.extent - margin, grid.cols.extent - margin);
            self.tiles(isa, &inside, at, scratch.start());
            blocks::copy_margins(&inside, at);
        }
    }

    /// The rows and the columns of a tile of elements of `width` bytes.
    fn tile_size(self, width: usize) -> (usize, usize) {
        // An element of 3 bytes counts as 4, and so on, which only makes the tiles smaller.
        let in_lines = |lines: usize| (lines * CACHE_LINE) >> width.next_power_of_two().ilog2();
        match self.route {
            Route::Staged => (in_lines(3), 128),
            Route::Direct(Sweep::AlongDestination) => (in_lines(4), 128),
            // Memory is fastest on long rows.
            Route::Streamed => (in_lines(1), in_lines(16).min(256)),
            _ if self.is_far[1] && width == 1 => (in_lines(1), 512),
            _ => (in_lines(4).min(128), 256),
        }
    }

    /// Transposes the grid tile by tile. It finishes all the rows of one band of columns before it
    /// starts the next band. Each column may lie in its own page of the source, and the processor
    /// can cache the addresses of only so many pages.
    ///
    /// # Safety
    ///
    /// As for [`blocks::copy`], with [`SCRATCH`] bytes. If it streams, a fence follows.
    unsafe fn tiles(self, isa: Isa, grid: &Grid, at: Addresses, scratch: *mut u8) {
        let Grid { width, cols, rows } = *grid;
        let (tile_rows, tile_cols) = self.tile_size(width);
        let least = LANE >> width.next_power_of_two().ilog2();
        // Shorten the first tiles so that the others start on a cache line. Two tiles then do not
        // have to use the same line.
        let first = |wanted: usize, address: usize| {
            let past_line = (address % CACHE_LINE) >> width.next_power_of_two().ilog2();
            let short = wanted - past_line;
            if short < least { short + wanted } else { short }
        };
        let first_height = cut(rows.extent, first(tile_rows, at.src.addr()), least);
        let first_len = cut(cols.extent, first(tile_cols, at.dst.addr()), least);
        let (mut row, mut col, mut tile) = (0, 0, grid.resized(first_height, first_len));
        while col < cols.extent {
            let (this, corner) = (tile, at.along(rows, row).along(cols, col));
            row += tile.rows.extent;
            tile.rows.extent = cut(rows.extent - row, tile_rows, least);
            if row == rows.extent {
                (row, col) = (0, col + tile.cols.extent);
                tile = grid.resized(first_height, cut(cols.extent - col, tile_cols, least));
            }
            let ahead = self.ahead(isa, &tile, at.along(rows, row).along(cols, col));
            // SAFETY: the tile is a part of the grid, and holds a block. Whatever follows it is
            // either the grid's margin or a later tile.
            unsafe { self.tile(isa, &this, corner, &ahead, scratch) };
        }
    }

    /// What to prefetch of the `next` tile, in the destination and in the source.
    fn ahead(self, isa: Isa, next: &Grid, at: Addresses) -> [Stretches; 2] {
        let Grid { width, cols, rows } = *next;
        // Processors with AVX-512 wait for the line of each store in turn if the rows are far
        // apart, even in the last cache. That takes up to five times as long.
        let stalls = isa.masking.is_some() && rows.dst().unsigned_abs() >= 1024;
        let wants_dst = (self.is_far[0] || stalls) && !self.streams() && cols.extent > 0;
        // Of so many columns that compete for the cache, few would stay until they are used.
        let wants_src = self.is_far[1] && !(self.streams() && cols.src() % 2048 == 0);
        [
            Stretches {
                first: at.dst,
                pitch: rows.dst(),
                bytes: cols.extent * width,
                count: if wants_dst { rows.extent } else { 0 },
            },
            Stretches {
                first: at.src,
                pitch: cols.src(),
                bytes: rows.extent * width,
                count: if wants_src { cols.extent } else { 0 },
            },
        ]
    }

    /// # Safety
    ///
    /// As for [`tiles`](Self::tiles), for one of the tiles.
    unsafe fn tile(
        self,
        isa: Isa,
        tile: &Grid,
        at: Addresses,
        ahead: &[Stretches; 2],
        scratch: *mut u8,
    ) {
        let Grid { width, cols, rows } = *tile;
        let (into_scratch, from_scratch) = (
            Addresses { dst: scratch, ..at },
            Addresses { src: scratch, ..at },
        );
        // SAFETY: the caller's guarantees are passed on. A tile that goes through the scratch buffer
        // fits it and has no margin, and the second copy reads just what the first wrote there.
        unsafe {
            match self.route {
                Route::Staged => {
                    let column = rows.extent * width;
                    let pitch = column.next_multiple_of(2 * LANE);
                    assert!(blocks::margin(width) == 0 && cols.extent * pitch <= SCRATCH);
                    let inward = Grid {
                        width: column,
                        cols: cols.with_dst(pitch.cast_signed()),
                        rows: Pair::ONCE,
                    };
                    runs::copy(isa, &inward, into_scratch);
                    let cols = cols.with_src(pitch.cast_signed());
                    let outward = Grid { cols, ..*tile };
                    let sweep = Sweep::AlongDestination;
                    blocks::copy(self.set, &outward, from_scratch, sweep, ahead);
                }
                Route::Streamed => {
                    let row = cols.extent * width;
                    let pitch = row.next_multiple_of(CACHE_LINE) | CACHE_LINE;
                    assert!(blocks::margin(width) == 0 && rows.extent * pitch <= SCRATCH);
                    let (inward, outward) = through_scratch(tile, pitch, row);
                    blocks::copy(self.set, &inward, into_scratch, Sweep::AlongSource, ahead);
                    stream::copy(self.set, &outward, from_scratch);
                }
                Route::Direct(sweep) => blocks::copy(self.set, tile, at, sweep, ahead),
                Route::Pieces(_) => unreachable!("pieces are not cut into tiles"),
            }
        }
    }

    /// Transposes `grid` at each position of `pieces`, so that each cache line of the destination is
    /// written in one go.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run), with rows that ascend in the source and [`SCRATCH`] bytes.
    unsafe fn pieces(
        self,
        isa: Isa,
        grid: &Grid,
        pieces: &[Pair],
        at: Addresses,
        scratch: *mut u8,
    ) {
        const PITCH: usize = PIECES + CACHE_LINE;
        let margin = blocks::margin(grid.width);
        let piece = grid.cols.extent * grid.width;
        let whole_row = piece * positions(pieces);
        let mut row = 0;
        while row < grid.rows.extent {
            let height = cut(grid.rows.extent - row, 64, LANE);
            let (tile, corner) = (
                grid.resized(height, grid.cols.extent),
                at.along(grid.rows, row),
            );
            // `drained` bytes of each row have been written to the destination, and `waiting` more
            // are in the scratch buffer.
            let (mut drained, mut waiting) = (0, 0);
            corner.walk(pieces, |at| {
                debug_assert!(waiting + piece <= PITCH && height * PITCH <= SCRATCH);
                let dst = scratch.wrapping_add(waiting);
                waiting += piece;
                let (inward, outward) = through_scratch(&tile, PITCH, waiting);
                let inside = inward.resized(height - margin, grid.cols.extent - margin);
                let (at, ahead) = (Addresses { dst, ..at }, [Stretches::NONE; 2]);
                // SAFETY: the tile is a part of the grid, and holds a block and its margins. A piece
                // has room.
                unsafe {
                    blocks::copy(self.set, &inside, at, Sweep::AlongSource, &ahead);
                    blocks::copy_margins(&inside, at);
                }
                if waiting + piece > PIECES || drained + waiting == whole_row {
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
