//! The methods that pad.

use super::border::Border;
use super::frame::Frame;
use super::window::{PadMode, read_window};
use crate::error::{or_panic, reported_as};
use crate::layout::{pad_from_fn, resolve_size};
use crate::{
    Crop, Element, Error, GrowOrShrink, Pad, PerAxis, SameRank, SameShape, Shape, Shrink, Size,
    Tensor, TensorRef,
};

impl<T, S: Shape> TensorRef<T, S> {
    /// A new tensor with the widths of a [`pad!`](crate::pad) added to each side, and filled by a
    /// [`PadMode`] or any other [`Border`].
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 6]]);
    /// assert_eq!(x.pad(pad![0, (2, 1)], PadMode::Reflect), Tensor::from([[6, 2, 1, 2, 6, 2]]));
    /// assert_eq!(x.pad(pad![0, 1], ComputedPad::Mean(None)), Tensor::from([[3, 1, 2, 6, 3]]));
    ///
    /// let mixed = x.pad(pad![(1, 0), 1], (PadMode::Constant(0), PadMode::Wrap));
    /// assert_eq!(mixed, Tensor::from([[0, 0, 0, 0, 0], [6, 1, 2, 6, 1]]));
    /// ```
    ///
    /// # Panics
    /// If a width is negative, the border [does not fit](Border#what-is-refused), or the result is
    /// too large to allocate.
    #[doc(alias("ZeroPad2d", "ReflectionPad2d", "ReplicationPad2d", "CircularPad2d"))]
    #[doc(alias("linear_ramp", "stat_length"))]
    #[inline]
    #[track_caller]
    pub fn pad<O: Shape>(&self, widths: Pad<S, O>, border: impl Border<T, O>) -> Tensor<T, O>
    where
        T: Element,
    {
        or_panic(self.try_pad(widths, border))
    }

    /// Like [`pad`](Self::pad), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, the border [does not fit](Border#what-is-refused), or the result is
    /// too large to allocate.
    #[inline]
    pub fn try_pad<O: Shape>(
        &self,
        widths: Pad<S, O>,
        border: impl Border<T, O>,
    ) -> Result<Tensor<T, O>, Error>
    where
        T: Element,
    {
        border.put_around(self, &widths)
    }

    /// Like [`pad`](Self::pad) with a [`PadMode`], but into an existing tensor or view.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut padded = Tensor::zeros(shape![4]);
    /// Tensor::from([1, 2]).pad_into(&mut padded, pad![1], PadMode::Wrap);
    /// assert_eq!(padded.to_vec(), [2, 1, 2, 1]);
    /// ```
    ///
    /// # Panics
    /// If a width is negative, a mode other than `Constant` has to extend an empty axis, or
    /// `target` does not have the padded extents.
    #[inline]
    #[track_caller]
    pub fn pad_into<O: Shape + SameShape<D>, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        widths: Pad<S, O>,
        mode: PadMode<T>,
    ) where
        T: Element,
    {
        or_panic(self.try_pad_into(target, widths, mode));
    }

    /// Like [`pad_into`](Self::pad_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, a mode other than `Constant` has to extend an empty axis, or
    /// `target` does not have the padded extents.
    #[inline]
    pub fn try_pad_into<O: Shape + SameShape<D>, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        widths: Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        self.pad_by_mode_into::<O, D>(target, &widths, mode)
    }

    /// Like [`pad`](Self::pad) at any rank, with the widths `(before, after)` that a closure gives
    /// for each axis and its extent.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor2::<u8>::zeros([2, 3]);
    /// assert_eq!(x.pad_with(|_axis, extent| (1, extent), PadMode::Edge).extents(), [5, 7]);
    /// ```
    ///
    /// # Panics
    /// If a mode other than `Constant` has to extend an empty axis, or the result is too large to
    /// allocate.
    #[track_caller]
    pub fn pad_with(
        &self,
        widths: impl FnMut(usize, usize) -> (usize, usize),
        mode: PadMode<T>,
    ) -> Tensor<T, S::Erased>
    where
        T: Element,
    {
        or_panic(self.try_pad_with(widths, mode))
    }

    /// Like [`pad_with`](Self::pad_with), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a mode other than `Constant` has to extend an empty axis, or the result is too large to
    /// allocate.
    pub fn try_pad_with(
        &self,
        widths: impl FnMut(usize, usize) -> (usize, usize),
        mode: PadMode<T>,
    ) -> Result<Tensor<T, S::Erased>, Error>
    where
        T: Element,
    {
        self.pad_by_mode::<_>("pad_with", &pad_from_fn(self.shape(), widths), mode)
    }

    /// A copy of the window of a [`size!`](crate::size) at `origin`, which may reach past the
    /// border on any side. Only the window is padded, not the whole tensor.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2, 3, 4, 5]);
    /// assert_eq!(x.crop_padded([-2], size![4], PadMode::Reflect).to_vec(), [3, 2, 1, 2]);
    /// ```
    ///
    /// # Panics
    /// If a mode other than `Constant` has to extend an empty axis, or the window is too large.
    #[track_caller]
    pub fn crop_padded<O: Shape>(
        &self,
        origin: impl PerAxis<S, isize>,
        size: Size<S, O, GrowOrShrink>,
        mode: PadMode<T>,
    ) -> Tensor<T, O>
    where
        T: Element,
    {
        or_panic(self.try_crop_padded(origin, size, mode))
    }

    /// Like [`crop_padded`](Self::crop_padded), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a mode other than `Constant` has to extend an empty axis, or the window is too large.
    pub fn try_crop_padded<O: Shape>(
        &self,
        origin: impl PerAxis<S, isize>,
        size: Size<S, O, GrowOrShrink>,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error>
    where
        T: Element,
    {
        let op = "crop_padded";
        read_window(
            self,
            op,
            origin.values(),
            resolve_size(op, &size, self.shape())?,
            mode,
        )
    }

    /// Like [`crop_padded`](Self::crop_padded), but into an existing tensor or view, which gives
    /// the size.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut window = Tensor::zeros(shape![3]);
    /// Tensor::from([1, 2, 3]).crop_padded_into(&mut window, [2], PadMode::Constant(0));
    /// assert_eq!(window.to_vec(), [3, 0, 0]);
    /// ```
    ///
    /// # Panics
    /// If the ranks differ, a mode other than `Constant` has to extend an empty axis, or the window
    /// ends past `isize::MAX`.
    #[track_caller]
    pub fn crop_padded_into<D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        origin: impl PerAxis<S, isize>,
        mode: PadMode<T>,
    ) where
        T: Element,
        S: SameRank<D>,
    {
        or_panic(self.try_crop_padded_into(target, origin, mode));
    }

    /// Like [`crop_padded_into`](Self::crop_padded_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the ranks differ, a mode other than `Constant` has to extend an empty axis, or the window
    /// ends past `isize::MAX`.
    pub fn try_crop_padded_into<D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        origin: impl PerAxis<S, isize>,
        mode: PadMode<T>,
    ) -> Result<(), Error>
    where
        T: Element,
        S: SameRank<D>,
    {
        self.window_into::<D>("crop_padded_into", target, origin.values(), mode)
    }

    /// Overwrites the outermost elements, to the widths of a [`pad!`](crate::pad), with the padding
    /// of those inside. Only a statistic or a ramp allocates: a few small buffers, and for a median
    /// room for one lane.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut cells = Tensor::from([0, 1, 2, 3, 0]);
    /// cells.fill_border(pad![1], PadMode::Wrap);
    /// assert_eq!(cells.to_vec(), [3, 1, 2, 3, 1]);
    /// ```
    ///
    /// # Panics
    /// If a width is negative, the two widths of an axis exceed its extent, the border
    /// [does not fit](Border#what-is-refused), or there is no memory for the lane of a median.
    #[track_caller]
    pub fn fill_border<O: Shape>(&mut self, widths: Pad<S, O, Shrink>, border: impl Border<T, S>)
    where
        T: Element,
    {
        or_panic(self.try_fill_border(widths, border));
    }

    /// Like [`fill_border`](Self::fill_border), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, the two widths of an axis exceed its extent, the border
    /// [does not fit](Border#what-is-refused), or there is no memory for the lane of a median.
    pub fn try_fill_border<O: Shape>(
        &mut self,
        widths: Pad<S, O, Shrink>,
        border: impl Border<T, S>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let op = "fill_border";
        self.view().try_trim(widths).map_err(reported_as(op))?;
        Frame::new(op, self.shape(), &widths, &border)?.fill(&mut self.view_mut().into_dyn())
    }
}
