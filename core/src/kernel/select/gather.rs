//! Copies the positions of one axis that a list of indices names.

use crate::kernel::addresses::Addresses;
use crate::kernel::contract::{Source, Target};
use crate::kernel::copy::copier::{Copier, Usage};
use crate::kernel::vector::{Isa, MaskedStores, prefetch, prefetch_far, vectorized};
use crate::plan::loops::{CACHE_LINE, Loops, Order, Pair, loop_at, loops_from};

/// How many rows are copied together, so that each index is loaded once for all of them.
const BAND: usize = 4;
/// The bytes of the longest run that is moved a cache line at a time.
const MOST_LINES: usize = 32 * CACHE_LINE;

/// `dst[.., j, ..] = src[.., indices[j], ..]` on `axis`. The extents are the destination's.
///
/// # Safety
///
/// [The contract](crate::kernel#the-contract). `extents[axis]` is `indices.len()`, and every index
/// is a position of the source's axis.
pub(crate) unsafe fn gather(
    size: usize,
    extents: &[usize],
    dst: Target,
    src: Source,
    axis: usize,
    indices: &[usize],
) {
    debug_assert!(dst.is_valid(size, extents) && src.strides.len() == extents.len());
    debug_assert_eq!(extents[axis], indices.len());
    if size == 0 || extents.contains(&0) {
        return;
    }
    let loop_of = |k: usize| Pair::scaled(size, extents[k], dst.strides[k], src.strides[k]);
    let along = loop_of(axis);
    // If only a few positions are gathered and they are close together in the destination, as
    // channels are, it is faster to copy all the elements for one index before going on to the
    // next.
    let by_planes = indices.len() == 1 || (indices.len() <= 4 && along.dst().unsigned_abs() <= 4);
    // An item is what one index selects at one position of the outer loops.
    let (mut item, mut outer) = (Copier::of_run(size), Loops::new());
    for other in (0..extents.len()).rev().filter(|&k| k != axis).map(loop_of) {
        if by_planes || other.dst().unsigned_abs() < along.dst().unsigned_abs() {
            item.add(other);
        } else {
            outer.push(other);
        }
    }
    item.prepare(Usage::Repeated);
    outer.arrange(Order::RowMajor);

    let picks = IndexedRows {
        along,
        indices,
        rows: loop_at(&outer, 0),
    };
    let (run, isa, (dst, src)) = (item.as_run(), Isa::current(), (dst.ptr, src.ptr));
    let is_dense = run == Some(along.dst().cast_unsigned());
    // SAFETY: each call copies the items at one position of the outer loops, all in bounds.
    Addresses { dst, src }.walk(loops_from(&outer, 1), |at| unsafe {
        match (run, isa.line_mover()) {
            (Some(1), _) => picks.words::<u8, 8>(is_dense, at),
            (Some(2), _) => picks.words::<u16, 4>(is_dense, at),
            (Some(4), _) => picks.words::<u32, 4>(is_dense, at),
            (Some(8), _) => picks.words::<u64, 2>(is_dense, at),
            (Some(width @ CACHE_LINE..=MOST_LINES), Some(set)) => set.enable(
                #[inline(always)]
                move || picks.lines(width, at),
            ),
            (Some(width @ 512..), _) => picks.long_runs(width, at),
            (Some(width), _) => picks.each(at, |at| at.move_bytes(0, width)),
            (None, _) => picks.each(at, |at| item.run(at)),
        }
    });
}

/// The same indices, applied in each of several rows.
///
/// The unsafe methods need each position and its index to lead to a run of the given width, in the
/// destination and in the source.
#[derive(Clone, Copy)]
struct IndexedRows<'a> {
    along: Pair,
    indices: &'a [usize],
    rows: Pair,
}

impl IndexedRows<'_> {
    /// Calls `visit` with each position, at its index in the source.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each(self, mut row: Addresses, mut visit: impl FnMut(Addresses)) {
        for _ in 0..self.rows.extent {
            let mut at = row;
            for &index in self.indices {
                visit(at.offset(0, self.offset_of(index)));
                at = at.offset(self.along.dst(), 0);
            }
            row = row.along(self.rows, 1);
        }
    }

    #[inline]
    fn offset_of(self, index: usize) -> isize {
        self.along.src().wrapping_mul(index.cast_signed())
    }

    /// Gathers runs that have the size of one `W`. If they lie side by side in the destination
    /// (`is_dense`), it collects `N` of them in a register for each store, and loads each index
    /// once for a [`BAND`] of rows.
    #[inline(never)]
    unsafe fn words<W: Copy + Default, const N: usize>(
        mut self,
        is_dense: bool,
        mut at: Addresses,
    ) {
        let (groups, _) = self.indices.as_chunks::<N>();
        if is_dense && !groups.is_empty() {
            let (rows, bands) = (self.rows, self.rows.extent / BAND);
            // SAFETY: the caller guarantees that each position and its index lead to a `W`. These
            // are `N` neighbouring positions, in rows that exist.
            vectorized(
                #[inline(always)]
                move || unsafe {
                    for band in 0..bands {
                        let band = at.along(rows, band * BAND);
                        for (number, &group) in groups.iter().enumerate() {
                            self.group::<W, N>(band, number * N, group);
                        }
                        // The last group ends at the last index, and may overlap the group before
                        // it.
                        if let Some(&last) = self.indices.last_chunk() {
                            self.group::<W, N>(band, self.indices.len() - N, last);
                        }
                    }
                },
            );
            (at, self.rows.extent) = (at.along(rows, bands * BAND), rows.extent % BAND);
        }
        // SAFETY: the caller guarantees that each position and its index lead to a `W`.
        self.each(at, |at| unsafe { at.move_bytes(0, size_of::<W>()) });
    }

    /// Copies the `N` positions from `first` on, which have these `indices`, in a [`BAND`] of rows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn group<W: Copy + Default, const N: usize>(
        self,
        band: Addresses,
        first: usize,
        indices: [usize; N],
    ) {
        for row in 0..BAND {
            let (row, mut words) = (band.along(self.rows, row), [W::default(); N]);
            // SAFETY: the caller guarantees that each position and its index lead to a `W`, and
            // that the positions lie side by side in the destination.
            unsafe {
                for (word, index) in words.iter_mut().zip(indices) {
                    *word = row
                        .src
                        .offset(self.offset_of(index))
                        .cast::<W>()
                        .read_unaligned();
                }
                row.dst
                    .cast::<W>()
                    .add(first)
                    .cast::<[W; N]>()
                    .write_unaligned(words);
            }
            // These loads are scattered, so the processor cannot tell from them that the next band
            // of rows will be needed.
            prefetch(
                row.along(self.rows, BAND)
                    .src
                    .wrapping_offset(self.offset_of(indices[0])),
            );
        }
    }

    /// Gathers long runs, and prefetches the start of each while it copies the one before.
    unsafe fn long_runs(self, width: usize, at: Addresses) {
        let mut position = 0;
        self.each(at, |run| {
            // The processor prefetches within a run by itself, but cannot predict where the next
            // run starts.
            let next = if position + 1 < self.indices.len() {
                position + 1
            } else {
                0
            };
            let jump = self.offset_of(self.indices[next].wrapping_sub(self.indices[position]));
            for line in 0..4 {
                prefetch_far(
                    run.src
                        .wrapping_offset(jump)
                        .wrapping_add(line * CACHE_LINE),
                );
            }
            position = next;
            // SAFETY: the caller guarantees that each position and its index lead to `width` bytes.
            unsafe { run.move_bytes(0, width) };
        });
    }

    /// Gathers runs of 1 to 32 cache lines, with one instruction for each line.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn lines(self, width: usize, at: Addresses) {
        debug_assert!((CACHE_LINE..=MOST_LINES).contains(&width));
        let last = width - CACHE_LINE;
        // SAFETY: no move ends after the one at `last`.
        self.each(at, #[inline(always)] |run| unsafe {
            // The processor cannot predict the address of the next run, so it should reach that
            // load as early as it can. The moves are unrolled, since a loop would put more
            // instructions in between.
            macro_rules! move_lines {
                ($($nth:literal)*) => {$(
                    if $nth * CACHE_LINE >= last {
                        return run.move_bytes(last, CACHE_LINE);
                    }
                    run.move_bytes($nth * CACHE_LINE, CACHE_LINE);
                )*};
            }
            move_lines!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
        });
    }
}
