//! Parts of a tensor along its axes, as views.

use crate::error::or_panic;
use crate::shape::WindowAxis;
use crate::tensor::any_view::{Viewable, part};
use crate::tensor::{AxisIter, Lanes, Tiles};
use crate::{AxisOf, Dim, Error, PerAxis, Shape, Span, Windows};

type ErasedShape<V> = <<V as Viewable>::Shape as Shape>::Erased;
type TwoViews<V, S> = (<V as Viewable>::View<S>, <V as Viewable>::View<S>);

type LanesOf<V, A, S = <V as Viewable>::Shape> =
    Lanes<<V as Viewable>::View<S>, (<A as AxisOf<S>>::Picked,), <A as AxisOf<S>>::Removed>;

/// Slicing at any rank, and cutting a tensor into halves, lanes, windows and tiles. Each result is
/// a view: [`Viewable`] says of which kind.
pub trait Split: Viewable {
    /// A range or a [`Span`] of one axis, with the others whole.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// axis_names!(Seq);
    /// let positions = Tensor::<f32, shape![Seq: 512, 384]>::zeros([512, 384]);
    /// let used: View<f32, shape![Seq: _, 384]> = positions.slice_axis(Seq, ..16);
    /// assert_eq!(used.extents(), [16, 384]);
    /// assert_eq!(Tensor::from([[1, 2, 3], [4, 5, 6]]).slice_axis(1, -2..).to_vec(), [2, 3, 5, 6]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the range does not fit it.
    #[doc(alias = "narrow")]
    #[inline]
    #[track_caller]
    fn slice_axis<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
        span: impl Into<Span>,
    ) -> Self::View<A::Resized<usize>> {
        or_panic(self.try_slice_axis(axis, span))
    }

    /// Like [`slice_axis`](Self::slice_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the range does not fit it.
    #[inline]
    fn try_slice_axis<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
        span: impl Into<Span>,
    ) -> Result<Self::View<A::Resized<usize>>, Error> {
        let op = "slice_axis";
        part(self, |layout| {
            layout.narrow_axis(op, axis.position(op, layout.rank())?, span.into())
        })
    }

    /// The range or [`Span`] that a closure gives for each axis and its extent.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor3::<u8>::zeros([4, 6, 8]);
    /// assert_eq!(x.slice_with(|_axis, extent| ..extent / 2).extents(), [2, 3, 4]);
    /// ```
    ///
    /// # Panics
    /// If a range does not fit its axis.
    #[doc(alias = "slice_each_axis")]
    #[inline]
    #[track_caller]
    fn slice_with<R: Into<Span>>(
        self,
        span: impl FnMut(usize, usize) -> R,
    ) -> Self::View<ErasedShape<Self>> {
        or_panic(self.try_slice_with(span))
    }

    /// Like [`slice_with`](Self::slice_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a range does not fit its axis.
    #[inline]
    fn try_slice_with<R: Into<Span>>(
        self,
        mut span: impl FnMut(usize, usize) -> R,
    ) -> Result<Self::View<ErasedShape<Self>>, Error> {
        part(self, |layout| {
            layout.narrow("slice_with", |axis, extent| {
                Ok(Some(span(axis, extent).into()))
            })
        })
    }

    /// The first `mid` positions of an axis, and the rest.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([[1, 2], [3, 4]]);
    /// let (mut left, right) = x.view_mut().split_at(Axis::<1>, 1);
    /// left.assign(&right);
    /// assert_eq!(x.to_vec(), [2, 2, 4, 4]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or `mid` is past its extent.
    #[inline]
    #[doc(alias("split", "tensor_split"))]
    #[track_caller]
    fn split_at<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
        mid: usize,
    ) -> TwoViews<Self, A::Resized<usize>> {
        or_panic(self.try_split_at(axis, mid))
    }

    /// Like [`split_at`](Self::split_at), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or `mid` is past its extent.
    #[inline]
    fn try_split_at<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
        mid: usize,
    ) -> Result<TwoViews<Self, A::Resized<usize>>, Error> {
        let (op, layout) = ("split_at", self.view_layout());
        let axis = axis.position(op, layout.rank())?;
        let front = layout.narrow_axis(op, axis, (..mid).into())?;
        let back = layout.narrow_axis(op, axis, (mid..).into())?;
        // SAFETY: the parts come from the layout of `self`, which is consumed. They share no index,
        // so if they are mutable, by rule 3 of the layout invariant they share no element.
        Ok(unsafe { (self.view_of(front), self.view_of(back)) })
    }

    /// The view at each position of an axis, without that axis.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// let columns: Vec<_> = x.axis_iter(Axis::<1>).map(|column| column.to_vec()).collect();
    /// assert_eq!(columns, [[1, 3], [2, 4]]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis.
    #[inline]
    #[doc(alias("unbind", "unstack", "outer_iter", "axis_iter_mut"))]
    #[track_caller]
    fn axis_iter<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
    ) -> AxisIter<Self::View<Self::Shape>, A::Removed> {
        or_panic(self.try_axis_iter(axis))
    }

    /// Like [`axis_iter`](Self::axis_iter), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis.
    #[inline]
    #[allow(clippy::type_complexity, reason = "an alias would hide the result")]
    fn try_axis_iter<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
    ) -> Result<AxisIter<Self::View<Self::Shape>, A::Removed>, Error> {
        AxisIter::new(part(self, |layout| layout.cast("axis_iter"))?, axis)
    }

    /// The views of rank 1 that run along an axis, in row-major order of the other axes.
    /// [`indexed`](Lanes::indexed) adds their indices.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([[1, 2], [3, 5]]);
    /// for mut column in x.view_mut().lanes(Axis::<0>) {
    ///     column[[1]] -= column[[0]];
    /// }
    /// assert_eq!(x, Tensor::from([[1, 2], [2, 3]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis.
    #[doc(alias("lanes_mut", "rows", "columns", "apply_along_axis"))]
    #[inline]
    #[track_caller]
    fn lanes<A: AxisOf<Self::Shape>>(self, axis: A) -> LanesOf<Self, A> {
        or_panic(self.try_lanes(axis))
    }

    /// Like [`lanes`](Self::lanes), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis.
    #[inline]
    fn try_lanes<A: AxisOf<Self::Shape>>(self, axis: A) -> Result<LanesOf<Self, A>, Error> {
        let axis = axis.position("lanes", self.view_layout().rank())?;
        Lanes::new(part(self, |layout| layout.cast("lanes"))?, axis)
    }

    /// Sliding windows of `size` at every `step` of an axis. That axis then counts the windows, and
    /// a new last axis runs along each. The view is shared, since windows may overlap.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let signal = Tensor::from([0, 1, 2, 3, 4, 5]);
    /// let frames: View<i32, shape![_, 3]> = signal.windows(Axis::<0>, Const::<3>, 2);
    /// assert_eq!(frames, Tensor::from([[0, 1, 2], [2, 3, 4]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, `size` is 0 or past its extent, or `step` is 0.
    #[inline]
    #[doc(alias("axis_windows"))]
    #[track_caller]
    fn windows<A: WindowAxis<Self::Shape, D>, D: Dim>(
        self,
        axis: A,
        size: D,
        step: usize,
    ) -> Self::Shared<A::Windowed> {
        or_panic(self.try_windows(axis, size, step))
    }

    /// Like [`windows`](Self::windows), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, `size` is 0 or past its extent, or `step` is 0.
    #[inline]
    fn try_windows<A: WindowAxis<Self::Shape, D>, D: Dim>(
        self,
        axis: A,
        size: D,
        step: usize,
    ) -> Result<Self::Shared<A::Windowed>, Error> {
        let (op, layout) = ("windows", self.view_layout());
        let layout = layout.windows(op, axis.position(op, layout.rank())?, size.get(), step)?;
        // SAFETY: `self` is consumed, and windows keep rules 1 and 2.
        Ok(unsafe { self.shared_as(layout) })
    }

    /// Sliding windows over several axes at once, as a [`windows!`](crate::windows) gives them. Those
    /// axes then count the windows, and new last axes run along each window in the same order. The
    /// view is shared, since windows may overlap.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 3, 4], [8, 7, 6, 5]]);
    /// let windows: View<i32, shape![1, 2, 2, 2]> = x.sliding_windows(windows![2, 2;2]);
    /// assert_eq!(reduce!(windows, "h w i j -> h w", max), Tensor::from([[8, 6]]));
    /// ```
    ///
    /// # Panics
    /// If a size or a step is below 1, a size is past its extent, or the items do not fit the rank.
    #[doc(alias("sliding_window_view", "unfold", "im2col", "windows_with_stride"))]
    #[track_caller]
    fn sliding_windows<O: Shape>(self, windows: Windows<Self::Shape, O>) -> Self::Shared<O> {
        or_panic(self.try_sliding_windows(windows))
    }

    /// Like [`sliding_windows`](Self::sliding_windows), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a size or a step is below 1, a size is past its extent, or the items do not fit the rank.
    fn try_sliding_windows<O: Shape>(
        self,
        windows: Windows<Self::Shape, O>,
    ) -> Result<Self::Shared<O>, Error> {
        let layout = self
            .view_layout()
            .sliding_windows("sliding_windows", &windows)?;
        // SAFETY: `self` is consumed, and windows keep rules 1 and 2.
        Ok(unsafe { self.shared_as(layout) })
    }

    /// Tiles of `size` that cover each element once, in row-major order, each with its origin. The
    /// last on an axis may be smaller.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor1::zeros([5]);
    /// for ([origin], mut tile) in x.view_mut().tiles([2]) {
    ///     tile.fill(origin);
    /// }
    /// assert_eq!(x.to_vec(), [0, 0, 2, 2, 4]);
    /// ```
    ///
    /// # Panics
    /// If a size is 0.
    #[doc(alias("chunks", "exact_chunks"))]
    #[track_caller]
    fn tiles(self, size: impl PerAxis<Self::Shape>) -> Tiles<Self::View<Self::Shape>> {
        or_panic(self.try_tiles(size))
    }

    /// Like [`tiles`](Self::tiles), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a size is 0.
    fn try_tiles(
        self,
        size: impl PerAxis<Self::Shape>,
    ) -> Result<Tiles<Self::View<Self::Shape>>, Error> {
        Tiles::disjoint(part(self, |layout| layout.cast("tiles"))?, size.values())
    }

    /// Like [`tiles`](Self::tiles), but neighbours have `overlap` positions in common, so the views
    /// are shared.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([0, 1, 2, 3, 4, 5]);
    /// let tiles: Vec<_> = x.overlapping_tiles([3], [1]).map(|(_, tile)| tile.to_vec()).collect();
    /// assert_eq!(tiles, [vec![0, 1, 2], vec![2, 3, 4], vec![4, 5]]);
    /// ```
    ///
    /// # Panics
    /// If a size is not above its overlap.
    #[track_caller]
    fn overlapping_tiles(
        self,
        size: impl PerAxis<Self::Shape>,
        overlap: impl PerAxis<Self::Shape>,
    ) -> Tiles<Self::Shared<Self::Shape>> {
        or_panic(self.try_overlapping_tiles(size, overlap))
    }

    /// Like [`overlapping_tiles`](Self::overlapping_tiles), but returns an error instead of
    /// panicking.
    ///
    /// # Errors
    /// If a size is not above its overlap.
    fn try_overlapping_tiles(
        self,
        size: impl PerAxis<Self::Shape>,
        overlap: impl PerAxis<Self::Shape>,
    ) -> Result<Tiles<Self::Shared<Self::Shape>>, Error> {
        // SAFETY: `self` is consumed, and the layout is its own.
        let whole = unsafe { self.shared_as(*self.view_layout()) };
        Tiles::overlapping(whole, size.values(), overlap.values())
    }
}

impl<V: Viewable> Split for V {}
