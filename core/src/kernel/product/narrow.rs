//! Products of `f32` with weights that are stored in fewer bits, or with scales.
//!
//! The weights are never converted all at once. For a few rows that happens in registers, and
//! otherwise a block at a time.

use super::origins::Origins;
use super::shares::in_shares;
use super::thin::{self, Operands, aligned};
use super::tiled::{Tiled, even_part};
use super::weights::Weights;
use crate::kernel::threads::Threads;
use crate::kernel::vector::floats::with_floats;
use crate::plan::loops::{Loops, each_offset, positions};
use crate::plan::product::{LEFT, Matrices, OUT, Offsets, ProductPlan, RIGHT, Step};
use alloc::vec::Vec;

/// The most weights that are converted in one run.
const MOST_RUN: usize = 512;
/// The weights in a block, which stays in the second-level cache until it is used.
const BLOCK: usize = 48 << 10;

/// Writes each element of the result. The `right` of `origins` is not used.
///
/// # Safety
/// As for [`super::multiply`], with `weights` as the right side and its scales. The terms take one
/// loop at most.
pub unsafe fn multiply(
    threads: Threads,
    plan: &ProductPlan,
    origins: Origins<f32>,
    weights: &Weights,
) {
    let mut plan = *plan;
    plan.batch_outer_columns();
    in_shares(threads, &plan, &|plan| {
        let mut buffer = Vec::new();
        if positions(&plan.inner) == 0 {
            // SAFETY: the caller guarantees the result, and no side is read for an empty sum.
            unsafe { super::choice::multiply(Threads::One, plan, origins) };
        } else if let Some(kind) = weights.direct
            && thin::suits(plan)
        {
            each_offset(&plan.batches, plan.start, &mut |at| {
                // SAFETY: this is one product of the caller's plan, which suits.
                unsafe { weights.multiply_thin(kind, plan, origins.offset(at), at, &mut buffer) };
            });
        } else {
            with_floats!(|v| {
                let mut blocks = Blocks {
                    weights,
                    buffers: Default::default(),
                    tiled: Tiled::new(&v),
                };
                each_offset(&plan.batches, plan.start, &mut |at| {
                    // SAFETY: this is one product of the caller's plan.
                    unsafe { blocks.multiply(plan, origins, at) };
                });
            });
        }
    });
}

struct Blocks<'a> {
    weights: &'a Weights,
    /// For a block of converted weights, and for the kernel that takes a few rows.
    buffers: [Vec<f32>; 2],
    tiled: Tiled<'a, f32>,
}

impl Blocks<'_> {
    /// Writes the product that starts at the offsets `start`.
    ///
    /// # Safety
    /// As for [`multiply`]. The sum has terms, and the columns take one loop at most.
    unsafe fn multiply(&mut self, plan: &ProductPlan, origins: Origins<f32>, start: Offsets) {
        let Matrices { columns, inner, .. } = plan.innermost();
        // A block keeps the order of the weights' memory, so that it is converted by vectors.
        let key = |axis: Step| (axis.extent == 1, axis.strides[RIGHT].unsigned_abs());
        let runs_along_terms = key(inner) <= key(columns);
        let [run, lines] = if runs_along_terms {
            [inner, columns]
        } else {
            [columns, inner]
        };
        let len = even_part(run.extent, MOST_RUN);
        let height = even_part(lines.extent, BLOCK / len);

        let mut part = *plan;
        let [block, thin_buffer] = &mut self.buffers;
        for first_line in (0..lines.extent).step_by(height) {
            let lines = lines.with_extent(height.min(lines.extent - first_line));
            for first in (0..run.extent).step_by(len) {
                let run = run.with_extent(len.min(run.extent - first));
                let at = run.advance(lines.advance(start, first_line), first);
                let block = aligned(block, lines.extent * run.extent);
                for (line, reals) in block.chunks_exact_mut(run.extent).enumerate() {
                    // SAFETY: this is a run of weights in the caller's plan.
                    unsafe { self.weights.convert(lines.advance(at, line), run, reals) };
                }

                let (along_run, along_lines) = (in_block(run, 1), in_block(lines, run.extent));
                let adds;
                (part.inner, part.columns, adds) = match runs_along_terms {
                    true => (along_run, along_lines, first > 0),
                    false => (along_lines, along_run, first_line > 0),
                };
                let origins = Origins {
                    right: block.as_ptr(),
                    ..origins.offset(at)
                };
                // SAFETY: this is a part of the caller's plan, whose right side is the block. The
                // block with the first terms of these columns has come before any that adds.
                unsafe {
                    if thin::suits(&part) {
                        thin::multiply(&part, Operands::unscaled(origins, adds), thin_buffer);
                    } else {
                        self.tiled.multiply(&part, origins, adds);
                    }
                }
            }
        }
    }
}

/// `axis`, with a block that has this `stride` in place of the weights.
fn in_block(axis: Step, stride: usize) -> Loops<4> {
    let strides = [
        axis.strides[OUT],
        axis.strides[LEFT],
        stride.cast_signed(),
        0,
    ];
    let mut loops = Loops::new();
    loops.push(Step { strides, ..axis });
    loops
}
