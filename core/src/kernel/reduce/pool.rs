//! Follows [the plan](crate::plan::pool) of a reduction over windows. It does not know the element
//! type, and so is compiled only once.

use super::passes::{Lines, Passes};
use crate::kernel::addresses::Addresses;
use crate::kernel::copy::copier::Usage;
use crate::kernel::stage::{Buffer, Stage};
use crate::kernel::threads::{Threads, each_share};
use crate::plan::loops::{Pair, each_offset, loop_at, loops_from, positions};
use crate::plan::pool::{LINES_BYTES, MOST_TERMS, Pooling};
use crate::plan::reduce::{Request, SLAB};
use crate::shape::List;
use core::ops::Range;

/// A cell of this many bytes fills vectors by itself.
const LONG_CELL: usize = 32;

/// Writes all the results if the request is for windows, and returns whether it was.
///
/// # Safety
///
/// The request describes aligned elements at `src` and results at `dst`, which meet
/// [the contract](crate::kernel#the-contract). The passes are for their types.
pub(crate) unsafe fn pool(
    request: &Request,
    passes: &Passes,
    threads: Threads,
    (dst, src): (*mut u8, *const u8),
) -> bool {
    let Some(plan) = Pooling::new(request, passes.sizes[1], passes.most_terms) else {
        return false;
    };
    let origin = Addresses { dst, src };
    let job = &Job {
        plan: &plan,
        passes,
        origin,
    };
    let blocks = plan.block.count(&plan.kept);
    let len = positions(&plan.kept) * plan.cell * positions(&plan.reduced);
    let each = blocks.div_ceil(threads.shares(len, SLAB));
    // SAFETY: the caller's guarantees are passed on, and each block is in only one share.
    let share = |number: usize| unsafe { job.run(number * each..blocks.min((number + 1) * each)) };
    match blocks.div_ceil(each) {
        1 => share(0),
        shares => each_share(shares, &share),
    }
    true
}

struct Job<'a> {
    plan: &'a Pooling,
    passes: &'a Passes,
    origin: Addresses,
}

// SAFETY: the elements are `Sync` scalars that are only read. The results are written only by `run`,
// whose callers give each block to one thread.
unsafe impl Sync for Job<'_> {}

impl Job<'_> {
    /// # Safety
    ///
    /// As for [`pool`]. The blocks exist, and no other thread writes their results meanwhile.
    unsafe fn run(&self, blocks: Range<usize>) {
        let (plan, passes) = (self.plan, self.passes);
        let Pooling { cell, step, .. } = *plan;
        let [element_size, size, result_size] = passes.sizes;
        let bytes = |count: usize| (count * size).cast_signed();
        let (mut joined, mut sorted) = (Buffer::<LINES_BYTES>::new(), Buffer::<LINES_BYTES>::new());
        let (joined, sorted, mut sorter) = (joined.start(), sorted.start(), Stage::new());

        // The second pass needs the same term of neighbouring results to lie side by side. Short
        // cells do so only once they are sorted into a plane for each place within a step.
        let is_sorted = step > 1 && cell * size < LONG_CELL;
        let planes = if is_sorted { step } else { 1 };
        let plane = LINES_BYTES / size / planes;
        let (mut to_lines, mut to_cells, mut lines) = ([0; MOST_TERMS], [0; MOST_TERMS], 0);
        each_offset(&plan.reduced[1..], plan.reduced.start, &mut |[_, line]| {
            to_lines[lines] = line * element_size.cast_signed();
            lines += 1;
        });
        let (window, gap) = (plan.window().extent, plan.window().src().cast_unsigned());
        for (nth, shift) in to_cells[..window].iter_mut().enumerate() {
            *shift = bytes(nth % planes * plane + nth / planes * gap);
        }
        let count = window * lines;
        if is_sorted {
            let lines = plan.block.len() / plan.block.loops(&plan.kept, plan.block.part)[0].extent;
            // SAFETY: the lines of a block fit the buffer. The first pass leaves out their ends,
            // which the copy that sorts them needs to be initialized.
            unsafe { joined.write_bytes(0, lines * plan.pitch * size) };
        }

        for number in blocks {
            let ([result, element], part) = plan.block.locate(&plan.kept, plan.kept.start, number);
            let at = self.origin.offset(
                result * result_size.cast_signed(),
                element * element_size.cast_signed(),
            );
            let block = plan.block.loops(&plan.kept, part);
            let (along, mut inward, mut outward) = (block[0], List::new(), List::new());
            let mut len = along.extent * cell;
            if step > planes {
                let (dst, src) = ((cell * result_size).cast_signed(), bytes(step * cell));
                outward.push(Pair::new(along.extent, dst, src));
                len = cell;
            }
            let mut filled = plan.pitch;
            for rows in &block[1..] {
                let src = rows.src() * element_size.cast_signed();
                let dst = rows.dst() * result_size.cast_signed();
                inward.push(Pair::new(rows.extent, bytes(filled), src));
                outward.push(Pair::new(rows.extent, dst, bytes(filled / planes)));
                filled *= rows.extent;
            }
            assert!(filled * size <= LINES_BYTES);
            let each_line =
                |pass: unsafe fn(&Lines), at: Addresses, len, loops: &[Pair], shifts| {
                    let rows = loop_at(loops, 0);
                    // SAFETY: the plan's windows cover their lines in the source, and the caller
                    // guarantees that those can be read and the results written. The lines fit the
                    // buffer, where the second pass reads only cells that the first has written.
                    at.walk(loops_from(loops, 1), |at| unsafe {
                        pass(&Lines {
                            at,
                            len,
                            rows,
                            shifts,
                            count,
                        });
                    });
                };
            let (into_buffer, span) = (Addresses { dst: joined, ..at }, plan.span(along.extent));
            each_line(passes.first, into_buffer, span, &inward, &to_lines[..lines]);
            let mut src = joined;
            if is_sorted {
                let hops = filled / (step * cell);
                let loops = |list: &mut List<Pair>| {
                    list.push(Pair::new(hops, bytes(cell), bytes(step * cell)));
                    list.push(Pair::new(step, bytes(plane), bytes(cell)));
                };
                let at = Addresses { dst: sorted, src };
                // SAFETY: the lines are initialized in full, and each plane has room for its share.
                unsafe { sorter.copy((cell * size, Usage::Repeated), [hops, 1], at, &loops) };
                src = sorted;
            }
            let from_buffer = Addresses { src, ..at };
            each_line(
                passes.second,
                from_buffer,
                len,
                &outward,
                &to_cells[..window],
            );
        }
    }
}
