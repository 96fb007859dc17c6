//! Borders that repeat a statistic of the elements along their axis.

use crate::__private::permutation;
use crate::rounding::{is_integer, round_ties_even};
use crate::{DynRank, Keep, Number, Reduce, Reshape, Scalar, Split, Tensor, TensorRef};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Reduces an axis that is not empty to an extent of 1.
pub type Statistic<T> = fn(&TensorRef<T, DynRank>, usize) -> Tensor<T, DynRank>;

/// Fills each border of `axis` with the statistic of as many elements as `lengths` gives for it.
pub fn fill<T: Number>(
    statistic: Statistic<T>,
    lengths: Option<(usize, usize)>,
    padded: &mut TensorRef<T, DynRank>,
    axis: usize,
    (before, after): (usize, usize),
) {
    let extent = padded.extent(axis) - before - after;
    let (mut front, rest) = padded.view_mut().split_at(axis, before);
    let (inside, mut back) = rest.split_at(axis, extent);
    let (first, last) = lengths.unwrap_or((extent, extent));
    let of = |range| statistic(&inside.view().slice_axis(axis, range), axis);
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

pub fn median<T: Number>(part: &TensorRef<T, DynRank>, axis: usize) -> Tensor<T, DynRank> {
    let others = (0..part.rank()).filter(|&other| other != axis);
    let order: Vec<_> = others.chain([axis]).collect();
    let mut lanes = part
        .permute(permutation::<DynRank, DynRank>(&order))
        .to_vec();
    let medians = lanes
        .chunks_exact_mut(part.extent(axis))
        .map(middle)
        .collect();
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
    T::cast_from_f64(if is_integer::<T>() {
        round_ties_even(value)
    } else {
        value
    })
}
