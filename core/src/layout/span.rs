//! Which positions of one axis a range takes, by Rust's rules or by NumPy's.

use crate::Error;
use crate::sealed::Sealed;
use crate::shape::{FAR, Integer, from_start};
use core::ops::{
    Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};

/// Positions along one axis, as a value: any item of [`t!`](crate::t) that keeps its axis.
///
/// Every Rust range of integers converts into one.
///
/// ```
/// use rankwise::{Span, prelude::*};
///
/// let x = Tensor::arange(0, 6, 1);
/// assert_eq!(x.slice_axis(0, 1..4).to_vec(), [1, 2, 3]);
/// assert_eq!(x.slice_axis(0, Span::range(1..4, -1)).to_vec(), [3, 2, 1]);
/// assert_eq!(x.slice_axis(0, Span::numpy(Some(4), Some(1), -1)).to_vec(), [4, 3, 2]);
/// assert_eq!(x.slice_axis(0, Span::window(-3, 2)).to_vec(), [3, 4]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    start: i128,
    /// The end as it was written. A window keeps its length here.
    end: i128,
    step: isize,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Spelling {
    Exclusive,
    Inclusive,
    NumPy,
    Window,
}

/// The positions `start`, `start + step` and so on, `len` in all, each inside the axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: usize,
    pub len: usize,
    pub step: isize,
}

impl Run {
    /// `len` neighbours from `start`.
    #[inline(always)]
    pub fn new(start: usize, len: usize) -> Self {
        Self {
            start,
            len,
            step: 1,
        }
    }

    /// Every `step`th of the positions `low..high`, from their end if `step` is negative.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn over(low: i128, high: i128, step: isize) -> Self {
        let (low, high) = (low as usize, high as usize);
        let len = match step.unsigned_abs() {
            0 | 1 => high.wrapping_sub(low),
            distance => high.wrapping_sub(low).div_ceil(distance),
        };
        let start = if step > 0 {
            low
        } else {
            high.saturating_sub(1)
        };
        Self { start, len, step }
    }
}

impl Span {
    /// The whole axis.
    pub(crate) const WHOLE: Self = Self {
        start: 0,
        end: -1,
        step: 1,
        spelling: Spelling::Inclusive,
    };

    /// `range;step`: a bound past the axis is an error, and a negative step walks the same range
    /// from its end.
    #[inline]
    pub fn range(range: impl RustRange, step: impl Integer) -> Self {
        range.span().with_step(step.widen())
    }

    /// `start:end:step`: bounds clamp to the axis, and a negative step walks down from `start`.
    #[inline]
    pub fn numpy<I: Integer>(start: Option<I>, end: Option<I>, step: I) -> Self {
        let step = step.widen();
        // A bound that is left out is set far past the axis, and clamping then moves it to that end.
        let open_end = if step < 0 { -FAR } else { FAR };
        let start = start.map_or(-open_end, I::widen);
        let end = end.map_or(open_end, I::widen);
        Self {
            start,
            end,
            step: 1,
            spelling: Spelling::NumPy,
        }
        .with_step(step)
    }

    /// `start..+len`.
    #[inline]
    pub fn window(start: impl Integer, len: impl Integer) -> Self {
        Self {
            start: start.widen(),
            end: len.widen(),
            step: 1,
            spelling: Spelling::Window,
        }
    }

    /// A Rust range from its parts. An open end is `..=-1`.
    #[inline]
    pub(crate) fn between(start: i128, end: i128, inclusive: bool, step: i128) -> Self {
        let spelling = if inclusive {
            Spelling::Inclusive
        } else {
            Spelling::Exclusive
        };
        Self {
            start: start.widen(),
            end: end.widen(),
            step: 1,
            spelling,
        }
        .with_step(step)
    }

    /// Clamps the step to `isize::MAX` in size. No axis is longer than that, so the positions that
    /// are taken stay the same.
    #[inline]
    fn with_step(self, step: i128) -> Self {
        let limit = isize::MAX as i128;
        Self {
            step: step.clamp(-limit, limit) as isize,
            ..self
        }
    }

    /// The positions that this takes of an axis of `extent`, and whether it fits that axis. If it
    /// does not, the positions mean nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fit(&self, extent: usize) -> (Run, bool) {
        let (first, last) = (from_start(self.start, extent), from_start(self.end, extent));
        let (limit, step) = (extent as i128, self.step);
        let (low, high, is_inside) = if matches!(self.spelling, Spelling::NumPy) {
            let (low, high) = if step > 0 {
                (first, last)
            } else {
                (last + 1, first + 1)
            };
            let low = confine(low, 0, limit);
            (low, confine(high, low, limit), true)
        } else {
            let high = match self.spelling {
                Spelling::Window => first + self.end,
                Spelling::Inclusive => last + 1,
                _ => last,
            };
            (
                first,
                high,
                (0 <= first) & (first <= high) & (high <= limit),
            )
        };
        (Run::over(low, high, step), is_inside & (step != 0))
    }

    /// Like [`fit`](Self::fit), but with an error if this does not fit. It leaves at the first
    /// mistake, which is faster than `fit` where the span is not a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resolve(
        self,
        op: &'static str,
        axis: usize,
        extent: usize,
    ) -> Result<Run, Error> {
        let Self {
            start,
            end,
            step,
            spelling,
        } = self;
        if step == 0 {
            return Err(Error::ZeroStep { op, axis });
        }
        let (first, last) = (from_start(start, extent), from_start(end, extent));
        let limit = extent as i128;
        let (low, high) = match spelling {
            Spelling::Exclusive | Spelling::Inclusive => {
                let high = last + i128::from(spelling == Spelling::Inclusive);
                if first < 0 || first > limit {
                    return Err(Error::RangeOutOfBounds {
                        op,
                        axis,
                        bound: start,
                        extent,
                    });
                } else if high < 0 || high > limit {
                    return Err(Error::RangeOutOfBounds {
                        op,
                        axis,
                        bound: end,
                        extent,
                    });
                } else if first > high {
                    return Err(Error::StartAfterEnd {
                        op,
                        axis,
                        start,
                        end,
                        extent,
                    });
                }
                (first, high)
            }
            Spelling::NumPy => {
                let (low, high) = if step > 0 {
                    (first, last)
                } else {
                    (last + 1, first + 1)
                };
                let low = low.max(0).min(limit);
                (low, high.max(low).min(limit))
            }
            Spelling::Window => {
                if end < 0 {
                    return Err(Error::TooSmall {
                        op,
                        axis,
                        what: "length",
                        value: end,
                        min: 0,
                    });
                } else if first < 0 || first + end > limit {
                    return Err(Error::WindowOutOfBounds {
                        op,
                        axis,
                        start,
                        len: end,
                        extent,
                    });
                }
                (first, first + end)
            }
        };
        Ok(Run::over(low, high, step))
    }

    /// How much longer an axis must be for the formula of a symbol, such as `H - 2` for `1:-1`, not
    /// to be negative. The result is 0 or less if the axis is long enough.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn shortfall(&self, extent: usize) -> i128 {
        if !matches!(self.spelling, Spelling::NumPy) {
            return 0;
        }
        let (first, last) = (from_start(self.start, extent), from_start(self.end, extent));
        let (low, high) = if self.step > 0 {
            (first, last)
        } else {
            (last + 1, first + 1)
        };
        // Only a bound that was left out lies beyond its own end of the axis.
        let overlap = confine(low, 0, i128::MAX) - confine(high, i128::MIN, extent as i128);
        overlap + 1 - self.step.unsigned_abs() as i128
    }

    /// Refuses an axis with a [`shortfall`](Self::shortfall). A NumPy slice clamps there, and the
    /// type of its result would be false.
    #[inline]
    pub(crate) fn check_unclamped(
        self,
        op: &'static str,
        axis: usize,
        extent: usize,
    ) -> Result<(), Error> {
        match self.shortfall(extent) {
            ..=0 => Ok(()),
            missing => Err(Error::TooSmall {
                op,
                axis,
                what: "symbol's extent",
                value: extent as i128,
                min: extent.saturating_add(missing as usize),
            }),
        }
    }
}

/// Like `clamp`, whose calls would each have to be inlined again at every slice of a program.
#[cfg_attr(not(debug_assertions), inline(always))]
fn confine(value: i128, least: i128, most: i128) -> i128 {
    let value = if value < least { least } else { value };
    if value > most { most } else { value }
}

/// `..`, or one of Rust's other ranges over any integer type.
#[diagnostic::on_unimplemented(
    message = "expected a range of integers, found `{Self}`",
    label = "not a range",
    note = "a step follows a range, as in `a..b;2` or `..;2`"
)]
pub trait RustRange: Sealed {
    #[doc(hidden)]
    fn span(self) -> Span;
}

impl<R: RustRange> From<R> for Span {
    #[inline]
    fn from(range: R) -> Self {
        range.span()
    }
}

impl Sealed for RangeFull {}
#[diagnostic::do_not_recommend]
impl RustRange for RangeFull {
    #[inline]
    fn span(self) -> Span {
        Span::WHOLE
    }
}

#[inline]
fn from_bounds<I: Integer>(range: &impl RangeBounds<I>) -> Span {
    let start = match range.start_bound() {
        Bound::Included(start) => start.widen(),
        Bound::Excluded(_) | Bound::Unbounded => 0,
    };
    match range.end_bound() {
        Bound::Excluded(end) => Span::between(start, end.widen(), false, 1),
        Bound::Included(end) => Span::between(start, end.widen(), true, 1),
        Bound::Unbounded => Span::between(start, -1, true, 1),
    }
}

macro_rules! ranges {
    ($($range:ident)*) => {$(
        impl<I> Sealed for $range<I> {}
        #[diagnostic::do_not_recommend]
        impl<I: Integer> RustRange for $range<I> {
            #[inline]
            fn span(self) -> Span {
                from_bounds(&self)
            }
        }
    )*};
}
ranges!(Range RangeFrom RangeTo RangeInclusive RangeToInclusive);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fit_and_resolve_agree() {
        let bounds = || (-5..=5).chain([-FAR, FAR]);
        for (start, end) in bounds().flat_map(|start| bounds().map(move |end| (start, end))) {
            for (step, extent) in (-3..=3).flat_map(|step| (0..5).map(move |n| (step, n))) {
                for span in [
                    Span::between(start, end, false, step),
                    Span::between(start, end, true, step),
                    Span::numpy(Some(start), Some(end), step),
                    Span::window(start, end),
                ] {
                    let (run, fits) = span.fit(extent);
                    let resolved = span.resolve("slice", 0, extent).ok();
                    assert_eq!(fits.then_some(run), resolved, "{span:?} of {extent}");
                }
            }
        }
    }
}
