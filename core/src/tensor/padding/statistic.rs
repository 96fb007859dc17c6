//! Borders that repeat a statistic of the elements along their axis.

use super::blocks::each_block;
use crate::layout::permutation;
use crate::rounding::round_ties_even;
use crate::{DynRank, Keep, Number, Reshape, Scalar, Split, Tensor, TensorRef, ViewMut};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Reduces an axis that is not empty to an extent of 1. The `Vec` is scratch.
pub type Statistic<T> = fn(&TensorRef<T, DynRank>, usize, &mut Vec<T>) -> Tensor<T, DynRank>;

/// Fills each border of `axis` with the statistic of as many elements as `lengths` gives for it.
pub fn fill<T: Number>(
    statistic: Statistic<T>,
    lengths: Option<(usize, usize)>,
    padded: &mut TensorRef<T, DynRank>,
    axis: usize,
    (before, after): (usize, usize),
    scratch: &mut Vec<T>,
) {
    let extent = padded.extent(axis) - before - after;
    let (mut front, rest) = padded.view_mut().split_at(axis, before);
    let (inside, mut back) = rest.split_at(axis, extent);
    let (first, last) = lengths.unwrap_or((extent, extent));
    let mut of = |range| statistic(&inside.view().slice_axis(axis, range), axis, scratch);
    if first.min(last) >= extent {
        let values = of(0..extent);
        front.assign(&values);
        return back.assign(&values);
    }
    if before > 0 {
        front.assign(&of(0..first.min(extent)));
    }
    if after > 0 {
        back.assign(&of(extent.saturating_sub(last)..extent));
    }
}

pub fn mean<T: Number>(part: &TensorRef<T, DynRank>, axis: usize) -> Tensor<T, DynRank> {
    part.mean_axis(Keep(axis))
        .map(|mean| nearest(mean.cast_to()))
}

/// `scratch` has room for at least one lane, and does not grow.
pub fn median<T: Number>(
    part: &TensorRef<T, DynRank>,
    axis: usize,
    scratch: &mut Vec<T>,
) -> Tensor<T, DynRank> {
    let (len, last) = (part.extent(axis), part.rank() - 1);
    let order: Vec<_> = (0..=last)
        .filter(|&other| other != axis)
        .chain([axis])
        .collect();
    let lanes = part.permute(permutation::<DynRank, DynRank>(&order));
    let mut medians = Vec::with_capacity(part.len() / len);
    each_block(lanes, last, scratch.capacity() / len, &mut |block| {
        scratch.resize(scratch.len().max(block.len()), T::default());
        let copy = &mut scratch[..block.len()];
        let target = ViewMut::from_slice(copy, block.shape());
        target.expect("the lengths agree").assign(&block);
        medians.extend(copy.chunks_exact_mut(len).map(middle));
    });
    let mut extents = part.extents().to_vec();
    extents[axis] = 1;
    Tensor::from_vec(medians, &extents).expect("there is a median for each lane")
}

/// The median of `values`, which it reorders.
fn middle<T: Number>(values: &mut [T]) -> T {
    if let Some(&nan) = values
        .iter()
        .find(|value| value.partial_cmp(value).is_none())
    {
        return nan;
    }
    let order = |a: &T, b: &T| {
        if a < b {
            Ordering::Less
        } else if a > b {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    };
    let len = values.len();
    let (smaller, &mut upper, _) = values.select_nth_unstable_by(len / 2, order);
    if len % 2 == 1 {
        return upper;
    }
    let lower = smaller.iter().fold(
        smaller[0],
        |most, &value| if value > most { value } else { most },
    );
    nearest(f64::midpoint(lower.cast_to(), upper.cast_to()))
}

/// The `T` that is nearest to `value`.
#[inline]
fn nearest<T: Number>(value: f64) -> T {
    T::cast_from_f64(if T::KIND.is_integer() {
        round_ties_even(value)
    } else {
        value
    })
}
