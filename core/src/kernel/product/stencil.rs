//! Sums of a few terms for each element of the result, as in a depthwise convolution.
//!
//! Such a product uses each element too seldom to repay packing. So vectors run along the result,
//! and each term is loaded from where it lies.

use super::origins::Origins;
use super::tiled::even_part;
use crate::Arithmetic;
use crate::kernel::vector::vectorized;
use crate::kernel::{Source, Target, copy};
use crate::plan::loops::{each_offset, loop_at, loops_from, move_inward, positions};
use crate::plan::product::{LEFT, OUT, ProductPlan, RIGHT, Step, Walk};
use crate::shape::List;
use alloc::vec::Vec;

/// The most terms of a sum.
pub const MOST_TERMS: usize = 1024;
/// The fewest elements that gain from a vector.
const LEAST_RUN: usize = 4;
/// The elements of a side that are staged at a time, so that they stay in the first-level cache.
const STAGED: usize = 8 * MOST_TERMS;

/// Writes each element of the result, for the whole batch.
///
/// # Safety
/// As for [`super::multiply`], and each sum has from 1 to [`MOST_TERMS`] terms.
pub unsafe fn multiply<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>) {
    let mut kept = plan.kept();
    if let Some(long) = kept.iter().position(|axis| axis.extent >= LEAST_RUN) {
        move_inward(&mut kept, long, 0);
    }
    let (run, lines) = (loop_at(&kept, 0), loop_at(&kept, 1));
    // The first side is loaded by vectors. The second may repeat one element along the run.
    let order = match run.strides[LEFT] {
        0 => [RIGHT, LEFT],
        _ => [LEFT, RIGHT],
    };
    let repeats = run.strides[order[1]] == 0;
    let stages = [
        run.strides[order[0]] != 1,
        !repeats && run.strides[order[1]] != 1,
    ];

    let count = positions(&plan.inner);
    let mut most = [run.extent, lines.extent];
    if stages.contains(&true) {
        most[0] = even_part(run.extent, STAGED / count);
        most[1] = even_part(lines.extent, STAGED / count / most[0]);
    }
    let mut sides = [0, 1].map(|side| Side::new(order[side], stages[side], lines, most, count));
    let offsets =
        |(number, term): (usize, [isize; 4])| sides.each_ref().map(|side| side.term(number, term));
    let terms = Vec::from_iter(Walk::new(&plan.inner).enumerate().map(offsets));

    each_offset(loops_from(&kept, 2), [0; 4], &mut |outer| {
        for first in (0..run.extent).step_by(most[0]) {
            let run = run.with_extent(most[0].min(run.extent - first));
            for first_line in (0..lines.extent).step_by(most[1]) {
                let lines = lines.with_extent(most[1].min(lines.extent - first_line));
                let at = origins.offset(lines.advance(run.advance(outer, first), first_line));
                let block = Block {
                    out: at.out,
                    // SAFETY: these loops from this place are a part of the caller's plan, and are
                    // no longer than `most`.
                    sides: sides
                        .each_mut()
                        .map(|side| unsafe { side.read(at, [run, lines], &plan.inner) }),
                    run,
                    lines,
                    terms: &terms,
                };
                // SAFETY: the block is a part of the caller's result. Its sides have been staged
                // unless they are contiguous along the run, or are the one that repeats.
                unsafe {
                    match repeats {
                        true => block.multiply::<true>(),
                        false => block.multiply::<false>(),
                    }
                }
            }
        }
    });
}

/// One side of the product, which is copied a block at a time if it is strided along the run.
struct Side<T> {
    operand: usize,
    /// Empty unless the side is staged. It holds each line of each term.
    copy: Vec<T>,
    /// The strides of a line and of a term in the copy.
    strides: [usize; 2],
    /// The address and the extents of what the copy holds. Filters often stay for many blocks.
    holds: (*const T, [usize; 2]),
}

impl<T: Arithmetic> Side<T> {
    fn new(
        operand: usize,
        is_staged: bool,
        lines: Step,
        [len, height]: [usize; 2],
        terms: usize,
    ) -> Self {
        let strides = match lines.strides[operand] {
            0 => [0, len],
            _ => [len, len * height],
        };
        let room = if is_staged { strides[1] * terms } else { 0 };
        Self {
            operand,
            copy: alloc::vec![T::default(); room],
            strides,
            holds: (core::ptr::null(), [0; 2]),
        }
    }

    /// The offset of the term with this `number` and these offsets in the operands.
    fn term(&self, number: usize, offsets: [isize; 4]) -> isize {
        match self.copy.is_empty() {
            true => offsets[self.operand],
            false => (number * self.strides[1]).cast_signed(),
        }
    }

    /// The address of a block, and the stride of its lines.
    ///
    /// # Safety
    /// From `at`, the loops reach only elements of this side, and fit the room that it was made with.
    unsafe fn read(
        &mut self,
        at: Origins<T>,
        [run, lines]: [Step; 2],
        inner: &[Step],
    ) -> (*const T, isize) {
        let from = if self.operand == LEFT {
            at.left
        } else {
            at.right
        };
        if self.copy.is_empty() {
            return (from, lines.strides[self.operand]);
        }
        let [line, mut term] = self.strides;
        let lines = if line == 0 { Step::ONCE } else { lines };
        let wanted = (from, [run.extent, lines.extent]);
        if core::mem::replace(&mut self.holds, wanted) != wanted {
            let (mut extents, mut to, mut strides) = (List::new(), List::new(), List::new());
            let mut push = |axis: Step, stride: usize| {
                extents.push(axis.extent);
                to.push(stride.cast_signed());
                strides.push(axis.strides[self.operand]);
            };
            push(run, 1);
            push(lines, line);
            for &axis in inner {
                push(axis, term);
                term *= axis.extent;
            }
            let target = Target {
                ptr: self.copy.as_mut_ptr().cast(),
                strides: &to,
            };
            let source = Source {
                ptr: from.cast(),
                strides: &strides,
            };
            // SAFETY: the caller guarantees the source, and that the copy has a place of its own
            // for each element. `MOST_TERMS` leaves room for ten inner loops at most.
            unsafe { copy(size_of::<T>(), &extents, target, source) };
        }
        (self.copy.as_ptr(), line.cast_signed())
    }
}

/// Some lines of the result.
struct Block<'a, T> {
    out: *mut T,
    /// The address of each side, and the stride of its lines.
    sides: [(*const T, isize); 2],
    run: Step,
    lines: Step,
    /// The offset of each term in each side.
    terms: &'a [[isize; 2]],
}

impl<T: Arithmetic> Block<'_, T> {
    /// # Safety
    /// The block describes elements of the operands. Along the run the first side is contiguous, and
    /// so is the second unless it `REPEATS` one element.
    unsafe fn multiply<const REPEATS: bool>(&self) {
        vectorized(
            #[inline(always)]
            // SAFETY: the caller gives the same promises, and no piece is longer than the run.
            || unsafe {
                match self.run.extent {
                    32.. => self.by_pieces::<32, REPEATS>(),
                    8.. => self.by_pieces::<8, REPEATS>(),
                    LEAST_RUN.. => self.by_pieces::<LEAST_RUN, REPEATS>(),
                    _ => self.by_pieces::<1, REPEATS>(),
                }
            },
        );
    }

    /// Finishes `N` elements at a time.
    ///
    /// # Safety
    /// As for [`multiply`](Self::multiply), and the run has at least `N` elements.
    #[inline(always)]
    unsafe fn by_pieces<const N: usize, const REPEATS: bool>(&self) {
        let (len, stride) = (self.run.extent, self.run.strides[OUT]);
        for line in 0..self.lines.extent.cast_signed() {
            let [first, second] = self
                .sides
                .map(|(side, stride)| side.wrapping_offset(line * stride));
            let out = self.out.wrapping_offset(line * self.lines.strides[OUT]);
            for piece in 0..len.div_ceil(N) {
                // The last piece overlaps the one before it, so that it stays within the run.
                let start = (piece * N).min(len - N);
                let first = first.wrapping_add(start);
                let second = if REPEATS {
                    second
                } else {
                    second.wrapping_add(start)
                };
                let mut sums = [T::default(); N];
                for &[in_first, in_second] in self.terms {
                    for (lane, sum) in sums.iter_mut().enumerate() {
                        let own = if REPEATS { 0 } else { lane };
                        // SAFETY: the caller guarantees these elements for each term.
                        *sum += unsafe {
                            *first.offset(in_first).add(lane) * *second.offset(in_second).add(own)
                        };
                    }
                }
                let out = out.wrapping_offset(start.cast_signed() * stride);
                // SAFETY: these are elements of the run in the result.
                unsafe {
                    if stride == 1 {
                        out.cast::<[T; N]>().write(sums);
                    } else {
                        for (lane, sum) in (0..).zip(sums) {
                            out.offset(lane * stride).write(sum);
                        }
                    }
                }
            }
        }
    }
}
