//! Follows the plan of a reduction, and hands contiguous runs of elements to the running results.

use crate::kernel::addresses::Addresses;
use crate::kernel::copy::copier::Usage;
use crate::kernel::stage::{Buffer, Stage, pack, turn_around};
use crate::plan::cut::Cut;
use crate::plan::loops::{Loop, Loops, Pair, each_offset, loop_at, loops_from};
use crate::plan::reduce::{Heading, LONG_RUN, Reduction, STAGED_BYTES, TILE};
use crate::plan::zip::pitch;
use crate::shape::List;

/// Contiguous runs of `len` elements, at each turn of a loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    /// The first element of the first run.
    pub first: *const u8,
    pub len: usize,
    /// The number within its tile of the result that this element goes into, and its position.
    pub result: usize,
    pub position: usize,
    /// How far the position moves from one element of a run to the next.
    pub step: usize,
    /// Over the results, the positions and the elements.
    pub rows: Loop<3>,
}

/// The running results of a tile, whatever their type.
///
/// The unsafe methods need `runs` to be initialized, aligned elements of the type that is reduced.
pub(super) trait Accumulator {
    /// Starts again, with `len` results of no elements.
    fn reset(&mut self, len: usize);

    /// Adds each run to its one result.
    unsafe fn along(&mut self, runs: &Runs);

    /// Adds each run to as many neighbouring results. The runs follow each other in position.
    unsafe fn across(&mut self, runs: &Runs);

    /// Writes the result of each run, which has one to four elements and is followed by the next.
    /// `out` is aligned and has room for the tile's results, of which these are some.
    unsafe fn pixels(&mut self, runs: &Runs, out: *mut u8);

    /// Writes the results to `out`, which is aligned and has room for them.
    unsafe fn finish(&mut self, out: *mut u8);
}

/// The two sides of a reduction.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    /// Of the result and of the element at index 0.
    pub origin: Addresses,
    pub result_size: usize,
    pub element_size: usize,
}

/// The unsafe methods need the plan's loops to lead from `ends` to the elements and to the results,
/// which are aligned and meet [the contract](crate::kernel#the-contract). The accumulator is for
/// their types.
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
    /// Its turns of the last kept loop that it has.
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

    /// Makes `results` those of one slab of one tile.
    pub unsafe fn accumulate(&mut self, tile: usize, slab: usize, results: &mut dyn Accumulator) {
        if self.plan.heading == Heading::Pixels {
            // These need no running results, so `deliver` does all the work.
            return;
        }
        let (tile, reduced) = (self.place(tile), self.plan.slab(slab));
        results.reset(self.plan.tile.inner * tile.part);
        // SAFETY: the caller's promise.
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
        // SAFETY: the caller's promise, and `out` has room for the tile's results, side by side.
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

    /// Calls `visit` with runs of the source itself.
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
        // The first loop of one side makes the runs, and the loop that follows it in memory the rows.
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
        /// `pitch` may make each row an eighth longer.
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
