//! Transposes small blocks of elements in registers.
//!
//! A *lane* is 16 bytes, and a vector has one lane or two. A block has as many rows as a lane has
//! elements, and as many columns as a vector has elements. Elements of 3, 6 or 12 bytes, such as
//! pixels, are spread out to 4, 8 or 16 bytes while they are in a register.

use super::grid::Grid;
use super::runs;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{CLEARED, Isa, LANE, VectorSet, Vectors, prefetch_far, with_vectors};
use crate::plan::loops::{CACHE_LINE, Pair};

/// The side on which neighbouring blocks follow each other in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sweep {
    AlongSource,
    AlongDestination,
}

/// Memory to prefetch while a grid is transposed: `count` stretches of `bytes`, `pitch` bytes apart.
#[derive(Clone, Copy)]
pub(super) struct Stretches {
    pub first: *const u8,
    pub pitch: isize,
    pub bytes: usize,
    pub count: usize,
}

impl Stretches {
    pub const NONE: Self = Self {
        first: core::ptr::null(),
        pitch: 0,
        bytes: 0,
        count: 0,
    };

    /// Prefetches up to `count` of the stretches, and keeps the rest.
    #[inline(always)]
    pub fn fetch(&mut self, count: usize) {
        for _ in 0..count.min(self.count) {
            let mut line = self.first.map_addr(|first| first & !(CACHE_LINE - 1));
            while line < self.first.wrapping_add(self.bytes) {
                prefetch_far(line);
                line = line.wrapping_add(CACHE_LINE);
            }
            self.first = self.first.wrapping_offset(self.pitch);
            self.count -= 1;
        }
    }
}

/// Elements that are spread out do not fill a vector, so each load and store also touches up to
/// this many of the elements that follow. Reading those is harmless, and so is writing them if they
/// are written again afterwards. But there must be such elements, so the last rows and columns of
/// a grid are left to [`copy_margins`].
#[inline]
pub(super) fn margin(width: usize) -> usize {
    match width {
        3 => 3,
        6 => 2,
        12 => 1,
        _ => 0,
    }
}

/// The rows of a block, which is also the fewest columns that [`copy`] takes. It is `None` if
/// elements of `width` bytes cannot be transposed.
#[inline]
pub(super) fn side(width: usize) -> Option<usize> {
    matches!(width, 1..=4 | 6 | 8 | 12).then(|| LANE / width.next_power_of_two())
}

/// Transposes a grid, and meanwhile prefetches what is `ahead`.
///
/// # Safety
///
/// The grid's columns are contiguous in the destination, its rows are contiguous and ascend in the
/// source, and there are at least [`side`] of each. It meets
/// [the contract](crate::kernel#the-contract) even with a [`margin`] of further rows in the source,
/// and of further columns in the destination. Those columns are left with any bytes.
pub(super) unsafe fn copy(
    set: VectorSet,
    grid: &Grid,
    at: Addresses,
    sweep: Sweep,
    ahead: &[Stretches; 2],
) {
    debug_assert!(grid.writes_whole_rows() && grid.rows.src() == grid.width.cast_signed());
    debug_assert!(side(grid.width).is_some_and(|n| n <= grid.cols.extent.min(grid.rows.extent)));
    let of_width = match grid.width {
        1 => of_width::<1, 16>,
        2 => of_width::<2, 8>,
        3 => of_width::<3, 4>,
        4 => of_width::<4, 4>,
        6 => of_width::<6, 2>,
        8 => of_width::<8, 2>,
        _ => of_width::<12, 1>,
    };
    // SAFETY: the caller's guarantees are passed on, to the kernel for the grid's width.
    unsafe { of_width(set, grid, at, sweep, ahead) }
}

/// Copies the [`margin`] of rows and columns that follows `inside`, one element at a time.
///
/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract) with its margins.
pub(super) unsafe fn copy_margins(inside: &Grid, at: Addresses) {
    let (Grid { width, cols, rows }, margin) = (*inside, margin(inside.width));
    if margin > 0 {
        // The right margin is only a few columns wide, so its loops are swapped to make the longer
        // one the inner loop.
        let right = Grid {
            cols: rows,
            rows: cols.with_extent(margin),
            width,
        };
        let bottom = inside.resized(margin, cols.extent + margin);
        // SAFETY: these are the margins.
        unsafe {
            runs::copy(Isa::PORTABLE, &right, at.along(cols, cols.extent));
            runs::copy(Isa::PORTABLE, &bottom, at.along(rows, rows.extent));
        }
    }
}

/// # Safety
///
/// As for [`copy`], where a lane holds `N` elements of `WIDTH` bytes.
unsafe fn of_width<const WIDTH: usize, const N: usize>(
    set: VectorSet,
    grid: &Grid,
    at: Addresses,
    sweep: Sweep,
    ahead: &[Stretches; 2],
) {
    // SAFETY: the caller's guarantees are passed on, with vectors that the columns fill.
    with_vectors!(set, |v| unsafe {
        if fills(v, grid.cols.extent, N) {
            blocks::<_, WIDTH, N>(v, grid, at, sweep, *ahead);
        } else {
            blocks::<_, WIDTH, N>(v.one_lane(), grid, at, sweep, *ahead);
        }
    });
}

/// Whether `cols` columns fill a vector whose lanes have `in_lane` each.
#[inline(always)]
fn fills<V: Vectors>(_: V, cols: usize, in_lane: usize) -> bool {
    V::LANES == 1 || cols >= V::LANES * in_lane
}

/// Transposes the grid block by block. If an extent is not a multiple of the block's, the last
/// block is moved back to end at the edge, and so overlaps its neighbour.
///
/// # Safety
///
/// As for [`of_width`], with at least `N` columns for each lane.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn blocks<V: Vectors, const WIDTH: usize, const N: usize>(
    v: V,
    grid: &Grid,
    at: Addresses,
    sweep: Sweep,
    mut ahead: [Stretches; 2],
) {
    let Grid { cols, rows, .. } = *grid;
    let is_spread = WIDTH * N < LANE;
    let spread = v.splat(const { respace(WIDTH, LANE / N, N) });
    let mut gather = v.splat(const { respace(LANE / N, WIDTH, N) });
    if is_spread {
        // If the compiler knew these indices, it would merge the shuffles into slower ones.
        gather = core::hint::black_box(gather);
    }
    let in_blocks = |axis: Pair, side: usize| {
        let step = Pair::scaled(side, axis.extent.div_ceil(side), axis.dst(), axis.src());
        (step, axis.advance([0, 0], axis.extent - side))
    };
    let (down, across) = (in_blocks(rows, N), in_blocks(cols, V::LANES * N));
    let ((inner, [last_dst, last_src]), (outer, last_strip)) = match sweep {
        Sweep::AlongSource => (down, across),
        Sweep::AlongDestination => (across, down),
    };
    // Prefetches stall if many come at once, so each strip of blocks does its share of them.
    let share = |stretches: &Stretches| match stretches.count {
        0 => 0,
        count => count.div_ceil(outer.extent),
    };
    let shares = [share(&ahead[0]), share(&ahead[1])];
    for strip in 0..outer.extent {
        ahead[0].fetch(shares[0]);
        ahead[1].fetch(shares[1]);
        let mut block = match strip + 1 < outer.extent {
            true => at.along(outer, strip),
            false => at.offset(last_strip[0], last_strip[1]),
        };
        let last = block.offset(last_dst, last_src);
        for left in (0..inner.extent).rev() {
            let Addresses { mut dst, mut src } = if left == 0 { last } else { block };
            let mut vectors = [spread; N];
            for vector in &mut vectors {
                let upper = src.wrapping_offset(cols.src().wrapping_mul(N.cast_signed()));
                // SAFETY: each lane is `N` rows of one of the block's columns, and some of the
                // margin.
                let loaded = unsafe { v.load_lanes(src, upper) };
                *vector = if is_spread && N > 1 {
                    v.shuffle(loaded, spread)
                } else {
                    loaded
                };
                src = src.wrapping_offset(cols.src());
            }
            for _ in 0..N.ilog2() {
                vectors = riffle(v, vectors);
            }
            for &vector in &vectors {
                let mut row = vector;
                if is_spread && N > 1 {
                    row = v.shuffle(row, gather);
                }
                if is_spread && V::LANES > 1 {
                    // Each lane now has three words of elements.
                    row = v.pack_words(row, 0b0111_0111);
                }
                // SAFETY: this is one of the block's rows, and at most the margin after it.
                unsafe { v.store(dst, row) };
                dst = dst.wrapping_offset(rows.dst());
            }
            block = block.along(inner, 1);
        }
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
