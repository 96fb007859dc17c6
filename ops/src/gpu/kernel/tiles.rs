//! Lays the loops of a block out as a grid, and cuts that into a tile for each workgroup.
//!
//! The loops that are innermost in the target make the grid's *columns*, and the other loops make
//! its *rows*. An element's offset is the offset of its column plus the offset of its row. Turning
//! an index into an offset takes divisions, so a workgroup does that once for each column and each
//! row of its tile. Each element then costs only an addition.

use super::blocks::{Axis, Block, COLUMN, SOURCE, TARGET};
use super::conversion::Table;
use super::reading::Reading;
use crate::__ops::{Extension, Loop, PadWindow, Segment};
use crate::gpu::shader::source::{Format, Route, STAGED_ELEMENTS, THREADS, Variant};
use alloc::{vec, vec::Vec};

/// The most words that a thread writes in a tile that does not go through workgroup memory.
const WORDS_PER_THREAD: usize = 16;
/// The number of threads that access memory together, on most devices.
const WARP: usize = 32;
/// The smallest number of bytes that a device fetches from memory.
const SECTOR: usize = 32;
/// A grid gets at least this many columns and rows, if its loops allow.
const ENOUGH: usize = 64;
/// `transposed_loop` ignores loops that are shorter than this, such as one over the channels of a
/// pixel.
const LONG_LOOP: usize = 8;
/// If at least this many elements of 1 or 2 bytes are contiguous in the target, each thread writes
/// a whole word of them. Otherwise a thread may write just one element at a time.
const LONG_STRETCH: usize = 16;

/// One dispatch.
#[derive(Debug)]
pub struct Grid {
    block: Block,
    /// How many of the block's loops make the columns.
    column_loops: usize,
    /// The number of columns in a row before `fold_long_rows` cut it into pieces.
    row_len: usize,
    /// The number of columns and of rows in a tile.
    tile: [usize; 2],
    /// How many neighbouring elements a thread writes as one word.
    lanes: usize,
    pub route: Route,
}

fn positions(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.turns.extent).product()
}

fn source_step(axis: &Axis) -> usize {
    axis.turns.strides[SOURCE].unsigned_abs()
}

/// Divides `count` evenly into the fewest parts of at most `most`, and returns the size of a part.
fn share(count: usize, most: usize) -> usize {
    count.div_ceil(count.div_ceil(most))
}

/// Detects a transpose, in which neighbours in the target are at least `SECTOR` bytes apart in the
/// source. Returns the index of the long loop with the smallest nonzero stride in the source, if
/// that stride is less than a sector.
fn transposed_loop(axes: &[Axis], source_bytes: usize) -> Option<usize> {
    let mut long = (0..axes.len()).filter(|&index| axes[index].turns.extent >= LONG_LOOP);
    let bytes = |index: usize| source_step(&axes[index]) * source_bytes;
    if bytes(long.next()?) < SECTOR {
        return None;
    }
    long.filter(|&index| (1..SECTOR).contains(&bytes(index)))
        .min_by_key(|&index| bytes(index))
}

impl Grid {
    pub fn new(mut block: Block, format: Format) -> Self {
        let axes = &mut block.axes;
        let is_dense = |&index: &usize| {
            axes[index].turns.strides[TARGET] == positions(&axes[..index]).cast_signed()
        };
        let dense_loops = (0..axes.len()).take_while(is_dense).count();
        let transposed = transposed_loop(axes, format.source_bytes());
        let enough = (0..axes.len()).find(|&count| positions(&axes[..count]) >= ENOUGH);
        let mut column_loops = transposed.or(enough).unwrap_or(axes.len());
        if format.per_word() > 1 && positions(&axes[..dense_loops]) >= LONG_STRETCH {
            column_loops = column_loops.min(dense_loops);
        }
        let is_packed = column_loops <= dense_loops;
        let route = match axes[..column_loops] {
            _ if transposed.is_some() => Route::Staged,
            [only] if is_packed && only.window.is_none() && only.turns.strides[SOURCE] == 1 => {
                Route::Runs
            }
            _ => Route::Gathered,
        };

        let row_len = positions(&axes[..column_loops]);
        if route != Route::Staged && positions(&axes[column_loops..]) < ENOUGH {
            fold_long_rows(axes, column_loops);
        }
        // Order the rows by their stride in the source, so that the rows of a tile share cache
        // lines. Subtracting 1 wraps a stride of 0 to the largest key, which puts broadcast loops
        // last.
        axes[column_loops..].sort_by_key(|axis| source_step(axis).wrapping_sub(1));
        let mut grid = Self {
            block,
            column_loops,
            row_len,
            tile: [0; 2],
            lanes: if is_packed { format.per_word() } else { 1 },
            route,
        };
        grid.tile = grid.choose_tile();
        grid
    }

    /// The number of columns and of rows.
    fn size(&self) -> [usize; 2] {
        let (columns, rows) = self.block.axes.split_at(self.column_loops);
        [positions(columns), positions(rows)]
    }

    fn choose_tile(&self) -> [usize; 2] {
        let [columns, rows] = self.size();
        // If the skew varies (see `skew_varies`), `rows_at_once` rounds down to a multiple of
        // `lanes`, so a workgroup needs enough threads for `lanes` rows. A row that begins inside a
        // word may touch one more word, so the tile has to be one word narrower.
        let widest = THREADS - if self.skew_varies() { self.lanes } else { 0 };
        let width = |most: usize| {
            let whole_warps = share(columns, most).next_multiple_of(WARP);
            whole_warps.min(most).min(columns)
        };
        if self.route == Route::Staged {
            // The shader needs a power of two for this height.
            let height = STAGED_ELEMENTS / columns.min(ENOUGH).next_power_of_two();
            let height = height.min(rows.next_power_of_two()).min(THREADS);
            [width((STAGED_ELEMENTS / height).min(widest)), height]
        } else {
            let most_rows = WORDS_PER_THREAD * self.rows_at_once(width(widest));
            [width(widest), share(rows, most_rows.min(THREADS))]
        }
    }

    /// Whether the rows differ in their *skew*, which is the number of elements between the start
    /// of a word of the target and the row's first element.
    fn skew_varies(&self) -> bool {
        let rows = &self.block.axes[self.column_loops..];
        (rows.iter()).any(|axis| {
            !axis.turns.strides[TARGET]
                .unsigned_abs()
                .is_multiple_of(self.lanes)
        })
    }

    /// How many words `width` columns of a row may touch. One thread writes each word.
    fn words_across(&self, width: usize) -> usize {
        let skew = match self.skew_varies() {
            true => self.lanes - 1,
            false => self.block.start[TARGET].unsigned_abs() % self.lanes,
        };
        (width + skew).div_ceil(self.lanes)
    }

    /// How many rows of `width` columns a workgroup writes side by side.
    ///
    /// A thread advances by this many rows, and has to look its columns up again if the new row has
    /// a different skew. Rows that are a multiple of `lanes` apart in one loop have the same skew,
    /// so the count is rounded down to such a multiple.
    fn rows_at_once(&self, width: usize) -> usize {
        let rows = THREADS / self.words_across(width);
        if self.skew_varies() {
            rows - rows % self.lanes
        } else {
            rows
        }
    }

    /// The number of tiles across the grid and down it.
    fn tile_counts(&self) -> [usize; 2] {
        [0, 1].map(|side| self.size()[side].div_ceil(self.tile[side]))
    }

    /// The number of workgroups.
    pub fn tiles(&self) -> u32 {
        self.tile_counts().iter().product::<usize>() as u32
    }

    /// Encodes this dispatch as the words of the struct `Plan` in `plan.wgsl`.
    ///
    /// Offsets and strides are truncated to 32 bits. The shader's wrapping sums of them are still
    /// correct, because every tensor has fewer than 2³¹ bytes.
    pub fn encode(&self, reading: &Reading, variant: Variant, tables: &[Table]) -> Vec<u32> {
        let counts = [
            self.column_loops,
            self.block.axes.len(),
            self.row_len,
            self.lanes,
            self.words_across(self.tile[0]),
            self.rows_at_once(self.tile[0]),
            self.block.is_constant.into(),
        ];
        let mut words = self.block.start.map(|offset| offset as u32).to_vec();
        words.extend(bytemuck::cast::<_, [u32; 2]>(reading.constant));
        let pairs = [self.size(), self.tile, self.tile_counts()];
        words.extend(
            pairs
                .iter()
                .flatten()
                .chain(&counts)
                .map(|&count| count as u32),
        );
        // WGSL aligns the axes to 16 bytes.
        words.resize(words.len().next_multiple_of(4), 0);
        let unused = vec![Axis::plain(Loop::ONCE); variant.loops() - self.block.axes.len()];
        for axis in self.block.axes.iter().chain(&unused) {
            encode_axis(&mut words, axis, reading.border);
        }
        if !self.block.is_constant {
            words.extend(tables.as_flattened());
        }
        // WGSL needs at least one word in the array of tables, and rounds the plan up to 16 bytes.
        words.resize((words.len() + 1).next_multiple_of(4), 0);
        words
    }
}

/// If the outermost loop of the columns is long and not padded, cuts it into pieces that become
/// rows. This is for grids with few rows. A tile computes the offsets of its columns once, and
/// needs many rows to make up for that cost.
fn fold_long_rows(axes: &mut Vec<Axis>, column_loops: usize) {
    let Some(long @ Axis { window: None, .. }) = axes[..column_loops].last_mut() else {
        return;
    };
    if long.turns.extent > THREADS {
        let mut pieces = Loop {
            extent: long.turns.extent.div_ceil(THREADS),
            strides: long.turns.advance([0; 4], THREADS),
        };
        long.turns.extent = THREADS;
        pieces.strides[COLUMN] = positions(&axes[..column_loops]).cast_signed();
        axes.push(Axis::plain(pieces));
    }
}

/// Appends `axis` to `words`, in the layout of the struct `Axis` in `plan.wgsl`.
fn encode_axis(words: &mut Vec<u32>, axis: &Axis, border: Extension) {
    let Loop { extent, strides } = axis.turns;
    let window = axis.window.unwrap_or(PadWindow {
        origin: 0,
        len: extent,
        extent,
    });
    // The shader has room for three segments. That is enough for one period of a border that
    // repeats, and for the whole window if the border has no period.
    let len = window
        .period(border)
        .map_or(extent, |period| period.min(extent));
    let mut segments = PadWindow { len, ..window }.segments(border);
    words.extend(strides.map(|stride| stride as u32));
    for _ in 0..3 {
        words.extend(match segments.next() {
            Some(Segment { start, source, .. }) => {
                let (first, step) = source.unwrap_or_default();
                [
                    start as u32,
                    first as u32,
                    step as u32,
                    source.is_none().into(),
                ]
            }
            None => [u32::MAX; 4],
        });
    }
    debug_assert!(segments.next().is_none());
    words.extend([extent as u32, len as u32, 0, 0]);
}
