//! Follows the plan of a reduction, and hands contiguous runs of elements to the running results.

use crate::kernel::addresses::Addresses;
use crate::kernel::copy::copier::Usage;
use crate::kernel::stage::{Buffer, Stage, pack, turn_around};
use crate::plan::cut::Cut;
use crate::plan::loops::{Loop, Loops, Pair, each_offset, loop_at, loops_from};
use crate::plan::reduce::{Heading, LONG_RUN, Reduction, STAGED_BYTES, TILE};
use crate::plan::zip::pitch;
use crate::shape::List;

/// Several contiguous runs of `len` elements, one for each iteration of the loop `rows`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    /// The first element of the first run.
    pub first: *const u8,
    pub len: usize,
    /// The result that this element goes into, counted from the start of the tile.
    pub result: usize,
    /// The position of this element among all those that go into that result.
    pub position: usize,
    /// How far the position moves from one element of a run to the next.
    pub step: usize,
    /// The loop from one run to the next. Its three strides advance `result`, `position` and
    /// `first`.
    pub rows: Loop<3>,
}

/// The running results of a tile, whatever their type.
///
/// The unsafe methods need `runs` to be initialized, aligned elements of the type that is reduced.
pub(super) trait Accumulator {
    /// Starts a new tile of `len` results, to which no elements have been added yet.
    fn reset(&mut self, len: usize);

    /// Adds all the elements of each run to a single result.
    unsafe fn along(&mut self, runs: &Runs);

    /// Adds the elements of each run to as many neighbouring results, one element to each. Each run
    /// has the next position after that of the run before.
    unsafe fn across(&mut self, runs: &Runs);

    /// Reduces each run to a finished result, and writes that. The runs have one to four elements
    /// each, and lie end to end. `out` must be aligned, and have room for all the results of the
    /// tile.
    unsafe fn pixels(&mut self, runs: &Runs, out: *mut u8);

    /// Writes the results to `out`, which is aligned and has room for them.
    unsafe fn finish(&mut self, out: *mut u8);
}

/// Where the elements and the results of a reduction are, and the size of each in bytes.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    /// The addresses of the first result and of the element at index 0.
    pub origin: Addresses,
    pub result_size: usize,
    pub element_size: usize,
}

/// Runs the loops of a plan, and feeds the elements to an [`Accumulator`].
///
/// The unsafe methods require that the plan's loops, starting from `ends`, lead to aligned elements
/// and results which meet [the contract](crate::kernel#the-contract). The accumulator must be one
/// for their types.
pub(super) struct Feeder<'a> {
    plan: &'a Reduction,
    ends: Ends,
    inward: Stage,
    outward: Stage,
}

/// Where a tile lies.
#[derive(Clone, Copy)]
struct Placed {
    at: Addresses,
    /// How many iterations the tile has of the kept loop along which tiles are cut. The last tile
    /// on that loop may have fewer than the others.
    part: usize,
}

impl<'a> Feeder<'a> {
    #[inline]
    pub fn new(plan: &'a Reduction, ends: Ends) -> Self {
        Self {
            plan,
            ends,
            inward: Stage::new(),
            outward: Stage::new(),
        }
    }

    fn place(&self, tile: usize) -> Placed {
        let Reduction { kept, .. } = self.plan;
        debug_assert!(tile < self.plan.tiles() && self.plan.tile.len() <= TILE);
        let ([result, element], part) = self.plan.tile.locate(kept, kept.start, tile);
        let Ends {
            origin,
            result_size,
            element_size,
        } = self.ends;
        let at = origin.offset(
            result * result_size.cast_signed(),
            element * element_size.cast_signed(),
        );
        Placed { at, part }
    }

    /// Resets `results`, and adds the elements of one slab of one tile to them.
    pub unsafe fn accumulate(&mut self, tile: usize, slab: usize, results: &mut dyn Accumulator) {
        if self.plan.heading == Heading::Pixels {
            // Each result is computed from a single run, so there is nothing to accumulate, and
            // `deliver` does all the work.
            return;
        }
        let (tile, reduced) = (self.place(tile), self.plan.slab(slab));
        results.reset(self.plan.tile.inner * tile.part);
        // SAFETY: the caller guarantees that the tile and the slab exist, and that the plan's
        // elements can be read and are of the type that `results` reduces.
        unsafe {
            match (self.plan.staged, self.plan.heading) {
                (Some(block), _) => self.staged(tile, &reduced, block, results),
                (_, Heading::Along) => {
                    self.in_place(tile, &reduced, &mut |runs| results.along(runs))
                }
                _ => self.in_place(tile, &reduced, &mut |runs| results.across(runs)),
            }
        }
    }

    /// Writes the results of a tile, once all its slabs are in `results`.
    pub unsafe fn deliver(&mut self, tile: usize, results: &mut dyn Accumulator) {
        let (plan, tile, size) = (self.plan, self.place(tile), self.ends.result_size);
        let mut buffer = Buffer::<{ TILE * size_of::<u64>() }>::new();
        debug_assert!(size <= size_of::<u64>());
        let is_dense = plan.tile.is_dense(&plan.kept, 0);
        let out = if is_dense {
            tile.at.dst
        } else {
            buffer.start()
        };
        // SAFETY: the caller guarantees that the tile exists, and that nobody else uses its
        // results. `out` has room for them, side by side.
        unsafe {
            match plan.heading {
                Heading::Pixels => {
                    self.in_place(tile, &plan.reduced, &mut |runs| results.pixels(runs, out))
                }
                _ => results.finish(out),
            }
        }
        if !is_dense {
            let loops = |list: &mut List<Pair>| {
                let kept = plan.tile.loops(&plan.kept, tile.part);
                pack(
                    list,
                    kept.iter().map(|axis| (axis.extent, axis.dst())),
                    size,
                    size,
                );
                turn_around(list);
            };
            let at = Addresses {
                src: out,
                ..tile.at
            };
            // SAFETY: it copies what was just written to the tile's places among the results.
            unsafe {
                self.outward
                    .copy((size, Usage::Repeated), [tile.part, 1], at, &loops)
            };
        }
    }

    /// Calls `visit` with runs that lie in the source itself, so that nothing is copied.
    fn in_place(&self, tile: Placed, reduced: &Loops<2>, visit: &mut dyn FnMut(&Runs)) {
        let (mut kept, mut results) = (List::new(), 1);
        for axis in &*self.plan.tile.loops(&self.plan.kept, tile.part) {
            let (extent, strides) = (axis.extent, [results, 0, axis.src()]);
            kept.push(Loop { extent, strides });
            results *= extent.cast_signed();
        }
        let widen = |axis: Pair| Loop {
            extent: axis.extent,
            strides: [0, axis.dst(), axis.src()],
        };
        // Pick two loops. The contiguous one makes the runs, and is the first kept loop or the
        // first reduced loop. The one with the next larger stride makes the rows. The last two
        // numbers say how many kept and reduced loops that uses up.
        let (run, rows, kept_left, reduced_left) = if self.plan.heading == Heading::Across {
            (kept[0], widen(loop_at(reduced, 0)), 1, 1)
        } else if reduced.len() > 1
            && (kept[0].extent == 1 || reduced[1].src() < kept[0].strides[2])
        {
            (widen(reduced[0]), widen(reduced[1]), 0, 2)
        } else {
            (widen(loop_at(reduced, 0)), kept[0], 1, 1)
        };
        debug_assert!(run.strides[2] == 1 || run.extent == 1);
        let mut outer = Loops::new();
        for &axis in loops_from(reduced, reduced_left) {
            outer.push(widen(axis));
        }
        for &axis in &kept[kept_left..] {
            outer.push(axis);
        }
        let size = self.ends.element_size.cast_signed();
        each_offset(
            &outer,
            [0, reduced.start[0], reduced.start[1]],
            &mut |[result, position, element]| {
                visit(&Runs {
                    first: tile.at.src.wrapping_offset(element * size),
                    len: run.extent,
                    result: result.cast_unsigned(),
                    position: position.cast_unsigned(),
                    step: run.strides[1].cast_unsigned(),
                    rows,
                });
            },
        );
    }

    /// Copies the elements to a buffer, a `block` of the reduced loops at a time, and adds them from
    /// there.
    #[inline(never)]
    unsafe fn staged(
        &mut self,
        tile: Placed,
        reduced: &Loops<2>,
        block: Cut,
        results: &mut dyn Accumulator,
    ) {
        /// `pitch` may make each row up to an eighth longer, so the buffer has that much extra
        /// room.
        const BYTES: usize = STAGED_BYTES + STAGED_BYTES / 8;
        let mut buffer = Buffer::<BYTES>::new();
        let (plan, size, first) = (self.plan, self.ends.element_size, buffer.start());
        let (width, is_along) = (plan.tile.inner * tile.part, plan.heading == Heading::Along);
        let step = usize::from(loop_at(reduced, 0).dst() != 0);
        let usage = if plan.tile.len() * block.len() * size > STAGED_BYTES / 4 {
            Usage::Repeated
        } else {
            Usage::Once
        };
        for number in 0..block.count(reduced) {
            let ([position, element], part) = block.locate(reduced, reduced.start, number);
            let (len, count) = if is_along {
                (block.inner * part, width)
            } else {
                (width, block.inner * part)
            };
            let row_bytes = if len < LONG_RUN {
                len * size
            } else {
                pitch(len * size)
            };
            debug_assert!(count * row_bytes <= BYTES);
            let loops = |list: &mut List<Pair>| {
                let (kept, reduced) = (
                    plan.tile.loops(&plan.kept, tile.part),
                    block.loops(reduced, part),
                );
                let (inner, outer) = if is_along {
                    (reduced, kept)
                } else {
                    (kept, reduced)
                };
                let in_source = |axis: &Pair| (axis.extent, axis.src());
                pack(list, inner.iter().map(in_source), size, size);
                pack(list, outer.iter().map(in_source), size, row_bytes);
            };
            let src = tile.at.src.wrapping_offset(element * size.cast_signed());
            let next_row = (row_bytes >> size.trailing_zeros()).cast_signed();
            let runs = Runs {
                first,
                len,
                result: 0,
                position: position.cast_unsigned(),
                step,
                rows: Loop {
                    extent: count,
                    strides: if is_along {
                        [1, 0, next_row]
                    } else {
                        [0, step.cast_signed(), next_row]
                    },
                },
            };
            // SAFETY: the block is the caller's elements, the buffer has room for it, and the runs
            // are what was copied there.
            unsafe {
                self.inward.copy(
                    (size, usage),
                    [tile.part, part],
                    Addresses { dst: first, src },
                    &loops,
                );
                if is_along {
                    results.along(&runs);
                } else {
                    results.across(&runs);
                }
            }
        }
    }
}
