//! Copies several views end to end into one new tensor.

use super::engine::{Engine, Serial};
use crate::shape::{resolve_axis, same_extent, same_rank, shape_of, to_extent};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, View};
use crate::{Element, Error, Shape, Span};

/// The `count` views `part(0)`, `part(1)` and so on, joined along `axis`, for an operation
/// called `op`.
pub fn concatenate<'a, T: Element, S: Shape, O: Shape>(
    op: &'static str,
    axis: usize,
    count: usize,
    part: impl Fn(usize) -> Result<View<'a, T, S>, Error>,
) -> Result<Tensor<T, O>, Error> {
    let first = part(0)?.extents();
    resolve_axis(op, axis as i128, first.len())?;
    let checked = |number| {
        let view = part(number)?;
        same_rank(op, first.len(), view.rank())?;
        let mut others = (0..first.len()).filter(|&other| other != axis);
        others.try_for_each(|other| same_extent(op, other, first[other], view.extents()[other]))?;
        Ok((view, view.extents()[axis]))
    };
    let total = (0..count).try_fold(0, |total, number| {
        to_extent(op, axis, total as i128 + checked(number)?.1 as i128)
    })?;
    let mut extents = S::axes(0);
    extents[..first.len()].copy_from_slice(&first);
    extents[axis] = total;

    let write = |new: Raw<T, O>| {
        let mut written = 0;
        // Checked again, because safety cannot rest on `part` giving the same views twice.
        for number in 0..count {
            let (view, len) = checked(number)?;
            let place =
                new.part(|layout| layout.narrow_axis::<S>(op, axis, Span::window(written, len)))?;
            // SAFETY: the extents are equal, and the new elements are nobody else's.
            unsafe { Serial::copy(&place, &view.raw) };
            written += len;
        }
        same_extent(op, axis, total, written)
    };
    // SAFETY: `write` succeeds only if the parts cover the axis from end to end.
    unsafe { Tensor::build(op, shape_of(op, &extents[..first.len()])?, write) }
}
