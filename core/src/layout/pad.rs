//! What `pad![..]` evaluates to.

use super::written::Written;
use super::{Part, Span, StridedLayout};
use crate::Error;
use crate::shape::check::rule::{Grow, Shrink};
use crate::shape::{Integer, Shape, check_rank, shape_of, to_extent};
use core::marker::PhantomData;

/// Widths for both sides of each axis, which take a tensor of shape `In` to one of shape `Out`.
///
/// [`pad!`](crate::pad) makes one. `Way` is [`Grow`] to pad, and [`Shrink`] to
/// [trim](crate::Crop::trim).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "widths do nothing until they are applied to a tensor"]
pub struct Pad<In: Shape, Out, Way = Grow> {
    pub(crate) widths: Written<In::Items<(i128, i128)>>,
    pub(crate) out: PhantomData<fn() -> (Out, Way)>,
}

impl<In: Shape, Out, Way> Pad<In, Out, Way> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self {
            widths: Written::new((0, 0)),
            out: PhantomData,
        }
    }
}

impl<In: Shape, Out: Shape> Pad<In, Out> {
    /// The widths that [trim](crate::Crop::trim) what these pad.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2, 3]);
    /// let widths = pad![(2, 1)];
    /// assert_eq!(x.pad(widths, PadMode::Edge).trim(widths.inverse()), x);
    /// ```
    pub fn inverse(self) -> Pad<Out, In, Shrink> {
        Pad {
            widths: self.widths.cast((0, 0)),
            out: PhantomData,
        }
    }
}

/// The widths `(before, after)` that a closure gives for each axis of `shape` and its extent.
pub fn pad_from_fn<S: Shape>(
    shape: S,
    mut widths: impl FnMut(usize, usize) -> (usize, usize),
) -> Pad<S, S::Erased> {
    let mut pad = Pad::empty();
    for (axis, &extent) in shape.extents().iter().enumerate() {
        let (before, after) = widths(axis, extent);
        pad.widths.push((before as i128, after as i128));
    }
    pad
}

impl<S: Shape> StridedLayout<S> {
    /// Takes the widths off each side, and checks the result against `O`.
    #[inline]
    pub fn trim<O: Shape>(
        &self,
        op: &'static str,
        pad: &Pad<S, O, Shrink>,
    ) -> Result<Part<'_, O>, Error> {
        pad.widths.check_each(op, self.rank())?;
        self.narrow(op, |axis, extent| {
            let (before, after) = pad_sides(pad, op, axis, self.rank())?;
            match extent as i128 - before - after {
                ..0 => Err(Error::TrimTooWide {
                    op,
                    axis,
                    before,
                    after,
                    extent,
                }),
                len => Ok(Some(Span::window(before, len))),
            }
        })
    }
}

/// The widths of `axis`, for a `rank` that has passed `check_each`.
#[inline]
pub fn pad_sides<In: Shape, Out, Way>(
    pad: &Pad<In, Out, Way>,
    op: &'static str,
    axis: usize,
    rank: usize,
) -> Result<(i128, i128), Error> {
    let (before, after) = pad.widths.get(axis, rank).unwrap_or((0, 0));
    match before.min(after) {
        value @ ..0 => Err(Error::TooSmall {
            op,
            axis,
            what: "width",
            value,
            min: 0,
        }),
        // A caller that bypasses `pad!` can pass widths so large that adding them would overflow,
        // so they are clamped first.
        _ => Ok((before.widen(), after.widen())),
    }
}

/// Returns the padded shape, and the position of its first element relative to the source's. On
/// each axis that position is minus the leading width.
#[inline]
pub fn resolve_pad<In: Shape, Out: Shape>(
    pad: &Pad<In, Out>,
    op: &'static str,
    shape: In,
) -> Result<(Out, In::Axes<isize>), Error> {
    let (source, rank) = (shape.extents(), shape.rank());
    pad.widths.check_each(op, rank)?;
    check_rank::<Out>(op, rank)?;
    let (mut extents, mut origin) = (Out::axes(0), In::axes(0));
    for axis in 0..rank {
        let (before, after) = pad_sides(pad, op, axis, rank)?;
        extents[axis] = to_extent(op, axis, before + source[axis] as i128 + after)?;
        origin[axis] = -before as isize;
    }
    Ok((shape_of(op, &extents[..rank])?, origin))
}
