//! The inner kernel for short repeating patterns of small elements. That covers steps, reversals,
//! interleaving, and channels that are picked, dropped or reordered.
//!
//! The module `pattern` works out the shuffles, and defines the terms cell, group and window.

use super::grid::Grid;
use super::pattern::{BytePattern, Gaps};
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{
    Isa, LANE, MaskedStores, Masking, VectorSet, Vectors, prefetch, with_vectors,
};
use crate::plan::loops::{CACHE_LINE, Pair};

/// How many groups one iteration of the main loop copies.
const TURN: usize = 4;
/// How many bytes ahead the source is prefetched when there is no next row to fetch.
const LOOKAHEAD: isize = 768;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shuffle {
    pattern: BytePattern,
    stores: Stores,
}

#[derive(Clone, Copy, Debug)]
enum Stores {
    Whole(VectorSet),
    /// The destination has gaps, so a store writes only the bytes whose bits are set.
    Masked(Masking, u16),
}

impl Shuffle {
    /// The shuffle for runs of `width` bytes along `loops`, if it beats moving each by itself.
    pub fn plan(isa: Isa, width: usize, loops: &[Pair]) -> Option<Self> {
        let set = isa.vectors?;
        let allowed = Gaps {
            in_source: set.skips_gaps(),
            in_destination: isa.masking.is_some(),
        };
        let pattern = BytePattern::find(width, loops, allowed)?;
        let stores = match pattern.stored {
            Some(bits) => Stores::Masked(isa.masking?, bits),
            None => Stores::Whole(set),
        };
        Some(Self { pattern, stores })
    }

    /// How many loops make up a cell. They lie inside the loop over the grid's columns.
    pub fn depth(&self) -> usize {
        self.pattern.depth
    }

    /// Copies a grid of cells, of any extents.
    ///
    /// # Safety
    ///
    /// The cells meet [the contract](crate::kernel#the-contract), and the columns have the strides
    /// that were planned.
    #[inline]
    pub unsafe fn run(&self, grid: &Grid, at: Addresses) {
        // SAFETY: the caller guarantees that the cells meet the contract and have the planned
        // strides. Each arm passes the pattern's number of windows.
        unsafe {
            match self.pattern.windows {
                1 => self.rows::<1>(grid, at),
                2 => self.rows::<2>(grid, at),
                3 => self.rows::<3>(grid, at),
                _ => self.rows::<4>(grid, at),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), and there are this many windows.
    #[inline(never)]
    unsafe fn rows<const WINDOWS: usize>(&self, grid: &Grid, mut row: Addresses) {
        let (Grid { rows, cols, .. }, pattern) = (*grid, &self.pattern);
        debug_assert_eq!(pattern.windows, WINDOWS);
        // Choose what to prefetch. The processor cannot predict the jump to the next row, and
        // within a row its own prefetcher does not run far enough ahead.
        let ahead = match rows.src() {
            next_row if next_row.abs() > cols.src().abs() => next_row,
            0 => LOOKAHEAD * cols.src().signum(),
            // Here the rows are interleaved in the source, so each takes only a few bytes of a
            // cache line. The loop gets through the lines sooner, and must fetch further ahead.
            _ => 4 * LOOKAHEAD * cols.src().signum(),
        };
        let mut done = 0;
        if let Some(last) = cols.extent.checked_sub(pattern.reach) {
            done = last + pattern.group;
            let groups = Groups {
                step: Pair::scaled(
                    pattern.group,
                    last.div_ceil(pattern.group),
                    cols.dst(),
                    cols.src(),
                ),
                last: cols.advance([0, 0], last),
                rows,
                ahead,
            };
            // SAFETY: no group starts after the cell `last`, so each has `reach` cells ahead of it.
            unsafe {
                match self.stores {
                    Stores::Whole(set) => {
                        with_vectors!(set, |v| groups.whole::<_, WINDOWS>(v, pattern, row))
                    }
                    Stores::Masked(set, bits) => set.enable(
                        #[inline(always)]
                        move || {
                            groups.by_lanes::<_, WINDOWS>(
                                set.one_lane(),
                                pattern,
                                row,
                                #[inline(always)]
                                |dst, bytes| set.store_some(dst, bits, bytes),
                            )
                        },
                    ),
                }
            }
        }
        // A 16-byte load or store at the last cells of a row would reach past its end, so those
        // cells are copied byte by byte.
        for _ in 0..if done < cols.extent { rows.extent } else { 0 } {
            for col in done..cols.extent {
                let cell = row.along(cols, col);
                // SAFETY: this is a byte of one of the caller's cells.
                pattern.each_byte(|dst, src| unsafe { cell.offset(dst, src).move_bytes(0, 1) });
            }
            row = row.along(rows, 1);
        }
    }
}

/// Where the groups lie. Each row has one at each iteration of `step`, and then a final one at
/// `last`, which may overlap the one before it.
///
/// The unsafe methods require that the pattern has `WINDOWS` windows, and that from the start of
/// each group at least the pattern's `reach` of cells remain in the row.
#[derive(Clone, Copy)]
struct Groups {
    step: Pair,
    last: [isize; 2],
    rows: Pair,
    /// The distance from a group to the source bytes that are prefetched while it is copied.
    ahead: isize,
}

impl Groups {
    /// Copies the groups to a destination that has no gaps.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn whole<V: Vectors, const WINDOWS: usize>(
        self,
        v: V,
        pattern: &BytePattern,
        at: Addresses,
    ) {
        let lane = v.one_lane();
        // A vector of two lanes is faster than two single lanes only if it can be written with one
        // store, and the pattern has several windows.
        if V::LANES == 1 || WINDOWS == 1 || self.step.dst() != LANE.cast_signed() {
            // SAFETY: the caller guarantees that the pattern has `WINDOWS` windows, and that
            // `reach` cells remain from each group on. Those fill a lane of the destination.
            return unsafe {
                self.by_lanes::<_, WINDOWS>(lane, pattern, at, |dst, bytes| lane.store(dst, bytes))
            };
        }
        let (one, two) = (
            Windows::<_, WINDOWS>::new(lane, pattern),
            Windows::<_, WINDOWS>::new(v, pattern),
        );
        let step = self.step.src();
        // SAFETY: the caller guarantees that `reach` cells remain from each of these groups on.
        // They hold its windows, and fill a lane of the destination.
        self.each::<WINDOWS>(
            at,
            #[inline(always)]
            |at| unsafe {
                let vectors = [
                    two.load(at.src, [0, step]),
                    two.load(at.src, [2 * step, 3 * step]),
                ];
                v.store(at.dst, vectors[0]);
                v.store(at.dst.add(V::BYTES), vectors[1]);
            },
            // SAFETY: the caller guarantees that `reach` cells remain from this group on. They hold
            // its windows, and fill a lane of the destination.
            #[inline(always)]
            |at| unsafe { lane.store(at.dst, one.load(at.src, [0, 0])) },
        );
    }

    /// Copies the groups one lane at a time, and writes each with `store`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn by_lanes<V: Vectors, const WINDOWS: usize>(
        self,
        v: V,
        pattern: &BytePattern,
        at: Addresses,
        store: impl Fn(*mut u8, V::Vector),
    ) {
        let (windows, step) = (Windows::<_, WINDOWS>::new(v, pattern), self.step);
        self.each::<WINDOWS>(
            at,
            #[inline(always)]
            |at| {
                // Do all the loads before the stores. A load has to wait for an earlier store whose
                // address has the same offset within a page, even if the pages differ.
                let mut vectors = [v.splat([0; LANE]); TURN];
                for (nth, vector) in vectors.iter_mut().enumerate() {
                    // SAFETY: the caller guarantees that `reach` cells remain from each group on.
                    *vector = unsafe { windows.load(at.src, [nth.cast_signed() * step.src(), 0]) };
                }
                for (nth, &vector) in vectors.iter().enumerate() {
                    store(at.along(step, nth).dst, vector);
                }
            },
            // SAFETY: the caller guarantees that `reach` cells remain from each group on.
            #[inline(always)]
            |at| store(at.dst, unsafe { windows.load(at.src, [0, 0]) }),
        );
    }

    /// Walks the groups of each row. It calls `turn` once for each [`TURN`] groups, with the
    /// address of the first, and `single` for each group that is left over.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each<const WINDOWS: usize>(
        self,
        mut row: Addresses,
        turn: impl Fn(Addresses),
        single: impl Fn(Addresses),
    ) {
        for _ in 0..self.rows.extent {
            let mut at = row;
            for _ in 0..self.step.extent / TURN {
                turn(at);
                for k in 0..WINDOWS {
                    prefetch(
                        at.src
                            .wrapping_offset(self.ahead)
                            .wrapping_add(k * CACHE_LINE),
                    );
                }
                // A store also has to wait for its cache line, so prefetch the destination too.
                prefetch(at.dst.wrapping_add(4 * CACHE_LINE));
                at = at.along(self.step, TURN);
            }
            for _ in 0..self.step.extent % TURN {
                single(at);
                at = at.along(self.step, 1);
            }
            single(row.offset(self.last[0], self.last[1]));
            row = row.along(self.rows, 1);
        }
    }
}

/// A pattern's windows, ready in registers.
struct Windows<V: Vectors, const COUNT: usize> {
    v: V,
    starts: [isize; COUNT],
    indices: [V::Vector; COUNT],
}

impl<V: Vectors, const COUNT: usize> Windows<V, COUNT> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(v: V, pattern: &BytePattern) -> Self {
        let (mut starts, mut indices) = ([0; COUNT], [v.splat([0; LANE]); COUNT]);
        for k in 0..COUNT {
            (starts[k], indices[k]) = (pattern.starts[k], v.splat(pattern.indices[k]));
        }
        Self { v, starts, indices }
    }

    /// Loads and shuffles one group for each lane, ready to be stored. The group of a lane starts
    /// at `base` plus that lane's offset.
    ///
    /// # Safety
    ///
    /// From the start of each group, at least the pattern's `reach` of cells remain in the row. All
    /// the windows lie within those cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load(&self, base: *const u8, offsets: [isize; 2]) -> V::Vector {
        let mut bytes = self.v.splat([0; LANE]);
        for k in 0..COUNT {
            let window = base.wrapping_offset(self.starts[k]);
            // SAFETY: the caller guarantees that each window lies within the cells of the row. The
            // indices name only bytes of elements, and the source has no gaps unless the set skips
            // them.
            bytes = self.v.or(bytes, unsafe {
                self.v.pick(window, offsets, self.indices[k])
            });
        }
        bytes
    }
}
