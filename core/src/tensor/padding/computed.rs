//! The pad modes that do arithmetic.

use super::blocks::{LANES, each_block};
use super::statistic;
use crate::rounding::round_ties_even;
use crate::tensor::compute::map::for_each_run;
use crate::{
    DynIndex, DynRank, Error, Keep, Number, Reshape, Split, Tensor, TensorRef, ViewMut, zip,
};
use alloc::vec::Vec;

/// The modes of `np.pad` that compute new values, for [`pad`](TensorRef::pad).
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
    /// How many elements of scratch it needs for an axis that has `extent` inside its borders, in a
    /// tensor of `len` elements.
    pub(super) fn room(&self, extent: usize, len: usize) -> usize {
        /// Short lanes are copied this many elements at a time, which is faster than one by one.
        const BLOCK: usize = 1 << 16;
        match *self {
            Self::Median(lengths) => {
                let longest = lengths.map_or(extent, |(first, last)| first.max(last).min(extent));
                longest.max(BLOCK.min(len))
            }
            _ => 0,
        }
    }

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
    scratch: &mut Vec<T>,
) {
    let (statistic, lengths): (statistic::Statistic<T>, _) = match mode {
        ComputedPad::Maximum(lengths) => (|part, axis, _| part.max_axis(Keep(axis)), lengths),
        ComputedPad::Minimum(lengths) => (|part, axis, _| part.min_axis(Keep(axis)), lengths),
        ComputedPad::Mean(lengths) => (|part, axis, _| statistic::mean(part, axis), lengths),
        ComputedPad::Median(lengths) => (statistic::median, lengths),
        ComputedPad::LinearRamp(first, last) => {
            ramp(padded.view_mut(), axis, before, first);
            return ramp(padded.view_mut().flip(axis), axis, after, last);
        }
        ComputedPad::OddReflect => return reflect_odd(padded, axis, widths, 1),
        ComputedPad::OddSymmetric => return reflect_odd(padded, axis, widths, 0),
    };
    each_block(padded.view_mut(), axis, LANES, &mut |mut block| {
        statistic::fill(statistic, lengths, &mut block, axis, widths, scratch);
    });
}

/// Fills the first `width` positions of `axis` with a line from `start` to the element after them.
fn ramp<T: Number>(padded: ViewMut<T, DynRank>, axis: usize, width: usize, start: T) {
    /// The most positions that are listed at a time.
    const POSITIONS: usize = 4096;
    if width == 0 {
        return;
    }
    let (start, count) = (start.cast_to::<f64>(), width as f64);
    let rise = move |edge: T| edge.cast_to::<f64>() - start;
    // Follow NumPy's order of operations. If any of the ramps is flat, it divides the positions by
    // the width, and otherwise it divides the rises. The two can differ in the last bit, and that
    // can change an integer result, which is rounded down.
    let mut any_is_flat = false;
    for_each_run(&padded.view().slice_axis(axis, width..=width), |edges| {
        any_is_flat |= edges.iter().any(|&edge| rise(edge) == 0.0);
    });
    let (per_position, per_rise) = if any_is_flat {
        (count, 1.0)
    } else {
        (1.0, count)
    };
    each_block(padded, axis, LANES, &mut |block| {
        let (mut border, inside) = block.split_at(axis, width);
        let rises = inside
            .slice_axis(axis, ..1)
            .map(|edge| rise(edge) / per_rise);
        for first in (0..width).step_by(POSITIONS) {
            let (part, mut extents) = (first..width.min(first + POSITIONS), [1; DynRank::MAX]);
            extents[axis] = part.len();
            let position = |at: DynIndex| (first + at[axis]) as f64 / per_position;
            let positions = Tensor::<f64, DynRank>::from_fn(&extents[..border.rank()], position);
            let mut part = border.view_mut().slice_axis(axis, part);
            zip((&rises, &positions)).map_into(&mut part, |(rise, position)| {
                rounded_down(position * rise + start)
            });
        }
    });
}

/// `value` as a `T`, rounded down if that is an integer.
#[inline(always)]
fn rounded_down<T: Number>(value: f64) -> T {
    if !T::KIND.is_integer() {
        return T::cast_from_f64(value);
    }
    let nearest = round_ties_even(value);
    T::cast_from_f64(if nearest > value {
        nearest - 1.0
    } else {
        nearest
    })
}

/// Fills both borders of `axis` with the inside, mirrored through its outermost elements. `skip` is
/// 1 to leave those elements out of the mirror image, and otherwise 0.
fn reflect_odd<T: Number>(
    padded: &mut TensorRef<T, DynRank>,
    axis: usize,
    (mut before, mut after): (usize, usize),
    skip: usize,
) {
    let extent = padded.extent(axis);
    let inside = extent - before - after;
    if inside == 1 {
        let (mut front, rest) = padded.view_mut().split_at(axis, before);
        let (edge, mut back) = rest.split_at(axis, 1);
        front.assign(&edge);
        return back.assign(&edge);
    }
    // A border that is wider than the inside is filled in several rounds, each of which mirrors a
    // whole number of periods. The rounds must be NumPy's: where an infinity or an overflow turns
    // into NaN depends on which elements are mirrored through which.
    let period = inside - skip;
    while before > 0 || after > 0 {
        let known = (extent - before - after - skip) / period * period;
        before = mirror(padded.view_mut(), axis, before, known, skip);
        after = mirror(padded.view_mut().flip(axis), axis, after, known, skip);
    }
}

/// Fills the last `most` of the first `width` positions of `axis`, or all if they are fewer, with a
/// mirror image of what follows them. It returns how many are left.
fn mirror<T: Number>(
    padded: ViewMut<T, DynRank>,
    axis: usize,
    width: usize,
    most: usize,
    skip: usize,
) -> usize {
    let len = width.min(most);
    let (border, known) = padded.split_at(axis, width);
    let known = known.into_view();
    let edge = known.slice_axis(axis, ..1);
    let mirrored = known.slice_axis(axis, skip..skip + len).flip(axis);
    let mut nearest = border.slice_axis(axis, width - len..);
    zip((edge, mirrored)).map_into(&mut nearest, |(edge, value)| {
        match (edge.as_integer(), value.as_integer()) {
            (Some(edge), Some(value)) => T::cast_from_i64((2 * edge - value) as i64),
            _ => edge + edge - value,
        }
    });
    width - len
}
