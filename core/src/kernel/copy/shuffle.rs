//! The inner kernel for short repeating patterns: steps, reversals, picked, dropped or reordered
//! channels, and interleaving, for all small elements at once. `pattern` explains its terms.

use super::grid::Grid;
use super::pattern::{BytePattern, Gaps};
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{
    Isa, LANE, MaskedStores, Masking, VectorSet, Vectors, prefetch, with_vectors,
};
use crate::plan::loops::{CACHE_LINE, Pair};

/// The groups that one turn of the main loop copies.
const TURN: usize = 4;
/// How many bytes early a lone row is fetched.
const LOOKAHEAD: isize = 768;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shuffle {
    pattern: BytePattern,
    stores: Stores,
}

#[derive(Clone, Copy, Debug)]
enum Stores {
    Whole(VectorSet),
    /// Only the bytes whose bits are set, because the destination has gaps.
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

    /// How many loops lie inside the grid's columns.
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
        // SAFETY: the caller's promise.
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
        // The processor foresees no jump to another row, and runs too little ahead within one.
        let ahead = match rows.src() {
            next_row if next_row.abs() > cols.src().abs() => next_row,
            0 => LOOKAHEAD * cols.src().signum(),
            // Rows that are interleaved in the source share its lines, and so get through them sooner.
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
        // The last cells of each row are too near its end for a lane.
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

/// The groups of each row: those at each `step`, and then one at `last` that may overlap them.
///
/// The unsafe methods need each of those groups to have the pattern's `reach` ahead of it, and the
/// pattern to have `WINDOWS` windows.
#[derive(Clone, Copy)]
struct Groups {
    step: Pair,
    last: [isize; 2],
    rows: Pair,
    /// From a group to the source bytes that are fetched meanwhile.
    ahead: isize,
}

impl Groups {
    /// For a destination with no gaps.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn whole<V: Vectors, const WINDOWS: usize>(
        self,
        v: V,
        pattern: &BytePattern,
        at: Addresses,
    ) {
        let lane = v.one_lane();
        // With two stores or one window, a vector of two lanes is slower than two single ones.
        if V::LANES == 1 || WINDOWS == 1 || self.step.dst() != LANE.cast_signed() {
            // SAFETY: the caller's promise, and `reach` cells fill a lane of the destination.
            return unsafe {
                self.by_lanes::<_, WINDOWS>(lane, pattern, at, |dst, bytes| lane.store(dst, bytes))
            };
        }
        let (one, two) = (
            Windows::<_, WINDOWS>::new(lane, pattern),
            Windows::<_, WINDOWS>::new(v, pattern),
        );
        let step = self.step.src();
        // SAFETY: the caller's promise, for each of the groups.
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
            // SAFETY: as above.
            #[inline(always)]
            |at| unsafe { lane.store(at.dst, one.load(at.src, [0, 0])) },
        );
    }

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
                // Loads come first, since one would stall behind a store to its place in another page.
                let mut vectors = [v.splat([0; LANE]); TURN];
                for (nth, vector) in vectors.iter_mut().enumerate() {
                    // SAFETY: the caller's promise.
                    *vector = unsafe { windows.load(at.src, [nth.cast_signed() * step.src(), 0]) };
                }
                for (nth, &vector) in vectors.iter().enumerate() {
                    store(at.along(step, nth).dst, vector);
                }
            },
            // SAFETY: the caller's promise.
            #[inline(always)]
            |at| store(at.dst, unsafe { windows.load(at.src, [0, 0]) }),
        );
    }

    /// Calls `turn` with the first of each [`TURN`] groups, and `single` with each that remains.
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
                // A store needs its line fetched too.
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

    /// The bytes of the group at `base` plus each lane's offset, in their order in the destination.
    ///
    /// # Safety
    ///
    /// Each of those groups has the pattern's `reach` ahead of it, which holds every window.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load(&self, base: *const u8, offsets: [isize; 2]) -> V::Vector {
        let mut bytes = self.v.splat([0; LANE]);
        for k in 0..COUNT {
            let window = base.wrapping_offset(self.starts[k]);
            // SAFETY: the caller's promise. The indices name only bytes of elements, and the source
            // has no gaps unless the set skips them.
            bytes = self.v.or(bytes, unsafe {
                self.v.pick(window, offsets, self.indices[k])
            });
        }
        bytes
    }
}
