//! The same elements in the same row-major order, under other extents.

use super::{Part, StridedLayout};
use crate::Error;
use crate::shape::{Shape, same_len, spliced};
use core::ops::Range;

impl<S: Shape> StridedLayout<S> {
    /// The same elements under `shape`. Fails if no strides can give them in the same order.
    pub fn reshape<O: Shape>(&self, op: &'static str, shape: O) -> Result<Part<'_, O>, Error> {
        let mut result = StridedLayout::row_major(op, shape)?;
        same_len(op, "elements", self.len(), result.len())?;
        if !self.is_row_major() {
            restride(
                op,
                &self.extents(),
                self.strides(),
                &shape.extents(),
                &mut result.strides,
            )?;
        }
        Ok(result.in_place())
    }

    /// Reshapes the `axes` alone, to `new`.
    pub fn splice<O: Shape>(
        &self,
        op: &'static str,
        axes: Range<usize>,
        new: &[usize],
    ) -> Result<Part<'_, O>, Error> {
        self.reshape(op, spliced(op, &self.extents(), axes, new)?)
    }
}

/// Finds the strides for the extents `new`, which have as many elements as `old`. That number is not 0.
///
/// A run is a group of old axes that follow each other in memory. Starting from the last axis, each
/// new axis divides its extent out of the length of the current run. If that length is not a
/// multiple of the extent, the run takes in the next old axis, which must continue it in memory.
fn restride(
    op: &'static str,
    old: &[usize],
    strides: &[isize],
    new: &[usize],
    out: &mut [isize],
) -> Result<(), Error> {
    let mut unused = (0..old.len()).rev().filter(|&axis| old[axis] != 1);
    let (mut run_len, mut run_stride) = (1_usize, 1_isize);
    for (axis, &extent) in new.iter().enumerate().rev() {
        while !run_len.is_multiple_of(extent) {
            let next = unused.next().expect("the element counts are equal");
            if run_len == 1 {
                run_stride = strides[next];
            } else if run_stride.checked_mul(run_len.cast_signed()) != Some(strides[next]) {
                return Err(Error::NeedsCopy { op, axis: next });
            }
            run_len *= old[next];
        }
        out[axis] = run_stride;
        run_stride = run_stride.wrapping_mul(extent.cast_signed());
        run_len /= extent;
    }
    Ok(())
}
