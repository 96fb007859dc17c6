//! From index tensors and masks to lists of positions, and the shapes that they give.

use crate::__private::{check_rank, shape_of, with_room};
use crate::{DynRank, Error, Integer, Shape, TensorRef};
use alloc::vec::Vec;
use core::ops::Range;

/// The position of `index`, which counts from the end if it is negative.
#[inline]
pub fn position(op: &'static str, axis: usize, index: i128, extent: usize) -> Result<usize, Error> {
    let from_start = if index < 0 {
        index + extent as i128
    } else {
        index
    };
    match usize::try_from(from_start) {
        Ok(position) if position < extent => Ok(position),
        _ => Err(Error::IndexOutOfBounds {
            op,
            axis,
            index,
            extent,
        }),
    }
}

/// The position of each of `indices` on an axis of `extent`, in row-major order.
pub fn positions<I: Integer, X: Shape>(
    op: &'static str,
    axis: usize,
    indices: &TensorRef<I, X>,
    extent: usize,
) -> Result<Vec<usize>, Error> {
    let mut positions = with_room(op, indices.len())?;
    for index in indices.iter() {
        positions.push(position(op, axis, index.widen(), extent)?);
    }
    Ok(positions)
}

/// The shape of `extents` with `new` in place of `axes`.
pub fn spliced<O: Shape>(
    op: &'static str,
    extents: &[usize],
    axes: Range<usize>,
    new: &[usize],
) -> Result<O, Error> {
    let rank = extents.len() - axes.len() + new.len();
    check_rank::<O>(op, rank)?;
    let mut result = [0; DynRank::MAX];
    let (before, rest) = result[..rank].split_at_mut(axes.start);
    before.copy_from_slice(&extents[..axes.start]);
    rest[..new.len()].copy_from_slice(new);
    rest[new.len()..].copy_from_slice(&extents[axes.end..]);
    shape_of(op, &result[..rank])
}
