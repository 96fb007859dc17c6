//! Layouts whose strides come from outside, and the checks that make them valid.

use super::{StridedLayout, check_size};
use crate::Error;
use crate::shape::{DynRank, Shape, same_rank};

impl<S: Shape> StridedLayout<S> {
    /// A layout that meets rule 1 of the invariant.
    pub fn strided(op: &'static str, shape: S, strides: &[isize]) -> Result<Self, Error> {
        let extents = shape.extents();
        same_rank(op, extents.len(), strides.len())?;
        check_size(op, &extents)?;
        Self::from_fn(op, extents.len(), |axis| (extents[axis], strides[axis]))
    }

    /// Checks rule 2 of the invariant, for a first element at `first` in a buffer of `len` elements.
    pub fn check_within(&self, op: &'static str, first: usize, len: usize) -> Result<(), Error> {
        check_within(op, &self.extents(), self.strides(), first, len)
    }

    /// Checks rule 3 of the invariant, that no two indices share an element.
    pub fn check_distinct(&self, op: &'static str) -> Result<(), Error> {
        check_distinct(op, &self.extents(), self.strides())
    }
}

fn check_within(
    op: &'static str,
    extents: &[usize],
    strides: &[isize],
    first: usize,
    len: usize,
) -> Result<(), Error> {
    // A buffer of zero-sized elements can be longer than `isize::MAX`, but the offsets into it must
    // still fit `isize`.
    let len = len.min(isize::MAX.unsigned_abs());
    let outside = |offset| Err(Error::OutsideBuffer { op, offset, len });
    if extents.contains(&0) {
        return if first <= len {
            Ok(())
        } else {
            outside(first as i128)
        };
    }
    // By rule 1 the steps add up to less than 2^63, so these sums fit `i128`.
    let (mut lowest, mut highest) = (first as i128, first as i128);
    for (&extent, &stride) in extents.iter().zip(strides) {
        let reach = (extent as i128 - 1) * stride as i128;
        lowest += reach.min(0);
        highest += reach.max(0);
    }
    if lowest < 0 {
        outside(lowest)
    } else if highest >= len as i128 {
        outside(highest)
    } else {
        Ok(())
    }
}

fn check_distinct(op: &'static str, extents: &[usize], strides: &[isize]) -> Result<(), Error> {
    if extents.contains(&0) {
        return Ok(());
    }
    let order = |axis: usize| (strides[axis].unsigned_abs(), DynRank::MAX - axis);
    for axis in (0..extents.len()).filter(|&axis| extents[axis] > 1) {
        let min = (0..extents.len())
            .filter(|&inner| order(inner) < order(axis))
            .map(|inner| (extents[inner] - 1).saturating_mul(strides[inner].unsigned_abs()))
            .fold(1, usize::saturating_add);
        let stride = strides[axis];
        if stride.unsigned_abs() < min {
            return Err(Error::Aliased {
                op,
                axis,
                stride,
                min,
            });
        }
    }
    Ok(())
}
