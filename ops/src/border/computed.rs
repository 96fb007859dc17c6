//! The pad modes that do arithmetic.

use super::statistic;
use crate::rounding::is_integer;
use crate::rounding::round_ties_even;
use crate::{DynRank, Error, Keep, Number, Reduce, Reshape, Split, Tensor, TensorRef, zip};

/// The modes of `np.pad` that compute new values, for [`PadBy`](super::PadBy).
///
/// | Mode | `1 2 6` padded by 2 |
/// |---|---|
/// | `Maximum(None)` | `6 6` `1 2 6` `6 6` |
/// | `Minimum(Some((1, 2)))` | `1 1` `1 2 6` `2 2` |
/// | `Mean(None)` | `3 3` `1 2 6` `3 3` |
/// | `Median(None)` | `2 2` `1 2 6` `2 2` |
/// | `LinearRamp(5, 0)` | `5 3` `1 2 6` `3 0` |
/// | `OddReflect` | `-4 0` `1 2 6` `10 11` |
/// | `OddSymmetric` | `0 1` `1 2 6` `6 10` |
///
/// A statistic takes NumPy's `stat_length`. `None` is the whole axis, and `Some((before, after))`
/// is how many of the nearest elements count on each side. A NaN among them gives NaN.
///
/// As in NumPy, an integer mean or median is rounded to the nearest, with ties to even, an integer
/// ramp is rounded down, and an odd reflection wraps on overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ComputedPad<T> {
    /// The largest element along the axis.
    Maximum(Option<(usize, usize)>),
    /// The smallest element along the axis.
    Minimum(Option<(usize, usize)>),
    /// The mean along the axis.
    Mean(Option<(usize, usize)>),
    /// The middle element along the axis, or the mean of the two in the middle.
    Median(Option<(usize, usize)>),
    /// A straight line from the nearest element to these outermost values, before and after.
    LinearRamp(T, T),
    /// Twice the nearest element, minus what [`Reflect`](crate::PadMode::Reflect) gives. It
    /// continues a slope.
    OddReflect,
    /// Twice the nearest element, minus what [`Symmetric`](crate::PadMode::Symmetric) gives.
    OddSymmetric,
}

impl<T> ComputedPad<T> {
    /// Refuses a statistic of no elements on a side that needs one.
    pub(super) fn check(
        &self,
        op: &'static str,
        axis: usize,
        widths: (usize, usize),
    ) -> Result<(), Error> {
        let (Self::Maximum(lengths)
        | Self::Minimum(lengths)
        | Self::Mean(lengths)
        | Self::Median(lengths)) = self
        else {
            return Ok(());
        };
        match (lengths, widths) {
            (Some((0, _)), (1.., _)) | (Some((_, 0)), (_, 1..)) => Err(Error::TooSmall {
                op,
                axis,
                what: "length of the statistic",
                value: 0,
                min: 1,
            }),
            _ => Ok(()),
        }
    }
}

/// Fills both borders of `axis`. There is at least one element between them.
pub fn fill<T: Number>(
    mode: ComputedPad<T>,
    padded: &mut TensorRef<T, DynRank>,
    axis: usize,
    widths @ (before, after): (usize, usize),
) {
    let (statistic, lengths): (statistic::Statistic<T>, _) = match mode {
        ComputedPad::Maximum(lengths) => (|part, axis| part.max_axis(Keep(axis)), lengths),
        ComputedPad::Minimum(lengths) => (|part, axis| part.min_axis(Keep(axis)), lengths),
        ComputedPad::Mean(lengths) => (statistic::mean, lengths),
        ComputedPad::Median(lengths) => (statistic::median, lengths),
        ComputedPad::LinearRamp(first, last) => {
            ramp(padded, axis, before, first);
            return ramp(&mut padded.view_mut().flip(axis), axis, after, last);
        }
        ComputedPad::OddReflect | ComputedPad::OddSymmetric => {
            let (extent, skip) = (
                padded.extent(axis),
                (mode == ComputedPad::OddReflect).into(),
            );
            let mut front = padded.view_mut().slice_axis(axis, ..extent - after);
            reflect_odd(&mut front, axis, before, skip);
            let mut back = padded.view_mut().slice_axis(axis, before..).flip(axis);
            return reflect_odd(&mut back, axis, after, skip);
        }
    };
    statistic::fill(statistic, lengths, padded, axis, widths);
}

/// Fills the first `width` positions of `axis` with a line from `start` to the element after them.
fn ramp<T: Number>(padded: &mut TensorRef<T, DynRank>, axis: usize, width: usize, start: T) {
    if width == 0 {
        return;
    }
    let (mut border, inside) = padded.view_mut().split_at(axis, width);
    let (start, count) = (start.cast_to::<f64>(), width as f64);
    let mut rises = (inside.slice_axis(axis, ..1)).map(|edge| edge.cast_to::<f64>() - start);
    let mut extents = [1; DynRank::MAX];
    extents[axis] = width;
    let mut positions =
        Tensor::<f64, DynRank>::from_fn(&extents[..border.rank()], |at| at[axis] as f64);
    // Follow NumPy's order of operations. If any of the ramps is flat, it divides the positions by
    // the width, and otherwise it divides the rises. The two can differ in the last bit, and that
    // can change an integer result, which is rounded down.
    let any_is_flat = rises.as_slice().contains(&0.0);
    let divided = if any_is_flat {
        &mut positions
    } else {
        &mut rises
    };
    divided
        .as_mut_slice()
        .iter_mut()
        .for_each(|value| *value /= count);
    zip((&rises, &positions)).map_into(&mut border, |(rise, position)| {
        let value = position * rise + start;
        if !is_integer::<T>() {
            return T::cast_from_f64(value);
        }
        let nearest = round_ties_even(value);
        T::cast_from_f64(if nearest > value {
            nearest - 1.0
        } else {
            nearest
        })
    });
}

/// Fills the first `width` positions of `axis` with the rest, mirrored through its first element.
/// `skip` is 1 to leave that element out of the mirror image, and otherwise 0.
fn reflect_odd<T: Number>(
    padded: &mut TensorRef<T, DynRank>,
    axis: usize,
    mut width: usize,
    skip: usize,
) {
    let period = padded.extent(axis) - width - skip;
    while width > 0 {
        let (border, known) = padded.view_mut().split_at(axis, width);
        let known = known.into_view();
        let edge = known.slice_axis(axis, ..1);
        if period == 0 {
            return { border }.assign(&edge);
        }
        // If the border is wider than the inside, it is filled in several rounds. Each round
        // mirrors what is known so far, in a whole number of periods.
        let len = width.min((known.extent(axis) - skip) / period * period);
        let mirrored = known.slice_axis(axis, skip..skip + len).flip(axis);
        width -= len;
        let mut nearest = border.slice_axis(axis, width..);
        zip((edge, mirrored)).map_into(&mut nearest, |(edge, value)| {
            match (edge.as_integer(), value.as_integer()) {
                (Some(edge), Some(value)) => T::cast_from_i64((2 * edge - value) as i64),
                _ => edge + edge - value,
            }
        });
    }
}
