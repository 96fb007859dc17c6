//! What `size![..]` evaluates to.

use super::written::Written;
use super::{Part, Span, StridedLayout};
use crate::Error;
use crate::shape::check::rule::Shrink;
use crate::shape::{SameRank, Shape, check_rank, same_rank, shape_of, to_extent};
use core::marker::PhantomData;

/// A new extent for each axis, which takes a tensor of shape `In` to one of shape `Out`.
///
/// [`size!`](crate::size) makes one. `Way` is [`Shrink`] to crop, and [`Grow`](crate::Grow) to pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a size does nothing until it is applied to a tensor"]
pub struct Size<In: Shape, Out, Way = Shrink> {
    /// `None` keeps the extent.
    pub(crate) extents: Written<In::Items<Option<i128>>>,
    pub(crate) out: PhantomData<fn() -> (Out, Way)>,
}

impl<In: Shape, Out: Shape, Way> Size<In, Out, Way> {
    /// The size of another tensor, given as its `shape()`. The result has that shape's type. The
    /// compiler checks the rank, and the extents are checked at run time.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let skip = Tensor::<f32, _>::zeros(shape![64, 64]);
    /// let upsampled = Tensor::<f32, _>::zeros(shape![56, 56]);
    /// let cropped: View<f32, shape![56, 56]> = skip.center_crop(Size::of(upsampled.shape()));
    /// assert_eq!(cropped.extents(), upsampled.extents());
    /// ```
    pub fn of(shape: Out) -> Self
    where
        In: SameRank<Out>,
    {
        let mut extents = Written::new(None);
        for &extent in shape.extents().iter() {
            extents.push(Some(extent as i128));
        }
        let out = PhantomData;
        Self { extents, out }
    }
}

/// The shape that `size` gives to a tensor of `shape`.
#[inline]
pub fn resolve_size<In: Shape, Out: Shape, Way>(
    op: &'static str,
    size: &Size<In, Out, Way>,
    shape: In,
) -> Result<Out, Error> {
    let (source, rank) = (shape.extents(), shape.rank());
    size.extents.check_each(op, rank)?;
    check_rank::<Out>(op, rank)?;
    let mut extents = Out::axes(0);
    for axis in 0..rank {
        let given = size.extents.get(axis, rank).flatten();
        extents[axis] = given.map_or(Ok(source[axis]), |extent| to_extent(op, axis, extent))?;
    }
    shape_of(op, &extents[..rank])
}

impl<S: Shape> StridedLayout<S> {
    /// The window of `size` whose first element is at `origin`.
    #[inline]
    pub fn crop<O: Shape>(
        &self,
        origin: &[usize],
        size: &Size<S, O>,
    ) -> Result<Part<'_, O>, Error> {
        same_rank("crop", self.rank(), origin.len())?;
        self.window("crop", size, |axis, _| origin[axis])
    }

    /// The window of `size` in the middle. An odd position is left at the end.
    #[inline]
    pub fn center_crop<O: Shape>(&self, size: &Size<S, O>) -> Result<Part<'_, O>, Error> {
        self.window("center_crop", size, |_, room| room / 2)
    }

    /// The window of `size` that starts at `start(axis, room)`, where `room` is how much longer
    /// the axis is than the window.
    #[inline]
    fn window<O: Shape>(
        &self,
        op: &'static str,
        size: &Size<S, O>,
        start: impl Fn(usize, usize) -> usize,
    ) -> Result<Part<'_, O>, Error> {
        let lens = resolve_size(op, size, self.shape)?.extents();
        self.narrow(op, |axis, extent| {
            let len = lens[axis];
            Ok(Some(Span::window(
                start(axis, extent.saturating_sub(len)),
                len,
            )))
        })
    }
}
