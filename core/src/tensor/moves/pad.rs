//! Copies that reach past the border of their source.

use super::engine::{Engine, Serial};
use crate::error::or_panic;
use crate::kernel::Padding;
use crate::layout::{pad_from_fn, resolve_pad, resolve_size};
use crate::plan::border::{Extension, PadWindow, Segment};
use crate::shape::{same_extents, same_rank};
use crate::tensor::{Tensor, TensorRef};
use crate::{Element, Error, GrowOrShrink, Pad, PerAxis, SameRank, SameShape, Shape, Size};

/// What lies past the border of a tensor. Each mode gives NumPy's result, at any width.
///
/// | Mode | `1 2 3` padded by 2 |
/// |---|---|
/// | `Constant(0)` | `0 0` `1 2 3` `0 0` |
/// | `Edge` | `1 1` `1 2 3` `3 3` |
/// | `Reflect` | `3 2` `1 2 3` `2 1` |
/// | `Symmetric` | `2 1` `1 2 3` `3 2` |
/// | `Wrap` | `2 3` `1 2 3` `1 2` |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadMode<T> {
    /// This value. No other mode can extend an empty axis.
    Constant(T),
    /// The nearest element.
    Edge,
    /// The mirror image, without the element at the border.
    Reflect,
    /// The mirror image, with the element at the border.
    Symmetric,
    /// The other end of the axis.
    Wrap,
}

impl<T: Element, S: Shape> TensorRef<T, S> {
    /// A new tensor with the widths of a [`pad!`](crate::pad) added to each side.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 3]]);
    /// assert_eq!(x.pad(pad![0, (2, 1)], PadMode::Reflect), Tensor::from([[3, 2, 1, 2, 3, 2]]));
    /// ```
    ///
    /// # Panics
    /// If a width is negative, a mode other than `Constant` has to extend an empty axis, or the
    /// result is too large to allocate.
    #[doc(alias("ZeroPad2d", "ReflectionPad2d", "ReplicationPad2d", "CircularPad2d"))]
    #[inline]
    #[track_caller]
    pub fn pad<O: Shape>(&self, widths: Pad<S, O>, mode: PadMode<T>) -> Tensor<T, O> {
        or_panic(self.try_pad(widths, mode))
    }

    /// Like [`pad`](Self::pad), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, a mode other than `Constant` has to extend an empty axis, or the
    /// result is too large to allocate.
    #[inline]
    pub fn try_pad<O: Shape>(
        &self,
        widths: Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error> {
        self.pad_on::<Serial, O>("pad", &widths, mode)
    }

    /// Like [`pad`](Self::pad), but into an existing tensor or view.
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
    ) {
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
    ) -> Result<(), Error> {
        self.pad_into_on::<Serial, O, D>(target, &widths, mode)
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
    ) -> Tensor<T, S::Erased> {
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
    ) -> Result<Tensor<T, S::Erased>, Error> {
        self.pad_on::<Serial, _>("pad_with", &pad_from_fn(self.shape(), widths), mode)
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
    ) -> Tensor<T, O> {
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
    ) -> Result<Tensor<T, O>, Error> {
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
        S: SameRank<D>,
    {
        self.window_into::<Serial, D>("crop_padded_into", target, origin.values(), mode)
    }

    #[inline]
    pub(in crate::tensor) fn pad_on<E: Engine, O: Shape>(
        &self,
        op: &'static str,
        widths: &Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error> {
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        self.window::<E, O>(op, &origin[..self.rank()], shape, mode)
    }

    #[inline]
    pub(in crate::tensor) fn pad_into_on<E: Engine, O: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        widths: &Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<(), Error> {
        let op = "pad_into";
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        same_extents(op, &shape.extents(), &target.extents())?;
        self.window_into::<E, D>(op, target, &origin[..self.rank()], mode)
    }

    #[inline]
    fn window<E: Engine, O: Shape>(
        &self,
        op: &'static str,
        origin: &[isize],
        shape: O,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error> {
        let padding = check_window(op, &self.extents(), origin, &shape.extents(), &mode)?;
        // SAFETY: the window is checked, the new elements are nobody else's, and all are written.
        unsafe {
            Tensor::build(op, shape, |new| {
                E::pad(&new, &self.raw, origin, padding);
                Ok(())
            })
        }
    }

    #[inline]
    fn window_into<E: Engine, D: Shape>(
        &self,
        op: &'static str,
        target: &mut TensorRef<T, D>,
        origin: &[isize],
        mode: PadMode<T>,
    ) -> Result<(), Error> {
        let padding = check_window(op, &self.extents(), origin, &target.extents(), &mode)?;
        // SAFETY: the window is checked, and the borrows uphold the invariant for both sides.
        unsafe { E::pad(&target.raw, &self.raw, origin, padding) };
        Ok(())
    }
}

/// Checks that a window can be read with `mode`, as every kernel that pads requires, and returns
/// what lies past the borders.
pub fn check_window<'a, T: Element>(
    op: &'static str,
    source: &[usize],
    origin: &[isize],
    window: &[usize],
    mode: &'a PadMode<T>,
) -> Result<Padding<'a>, Error> {
    same_rank(op, source.len(), origin.len())?;
    same_rank(op, source.len(), window.len())?;
    for (axis, ((&extent, &origin), &len)) in source.iter().zip(origin).zip(window).enumerate() {
        let window = PadWindow {
            origin,
            len,
            extent,
        };
        check_axis(op, axis, window, mode)?;
    }
    let constant = match mode {
        PadMode::Constant(value) => bytemuck::bytes_of(value),
        _ => &[],
    };
    let border = border(mode);
    Ok(Padding { border, constant })
}

#[inline]
fn check_axis<T>(
    op: &'static str,
    axis: usize,
    window: PadWindow,
    mode: &PadMode<T>,
) -> Result<(), Error> {
    let PadWindow {
        origin,
        len,
        extent,
    } = window;
    if origin.checked_add_unsigned(len).is_none() {
        Err(Error::WindowOutOfBounds {
            op,
            axis,
            start: origin as i128,
            len: len as i128,
            extent,
        })
    } else if extent == 0 && len > 0 && !matches!(mode, PadMode::Constant(_)) {
        Err(Error::EmptyAxis { op, axis })
    } else {
        Ok(())
    }
}

/// The stretches of one `axis` of a window that each read the source by one linear rule.
///
/// # Errors
/// If the window ends past `isize::MAX`, or has no source to repeat.
pub fn segments<T>(
    op: &'static str,
    axis: usize,
    window: PadWindow,
    mode: &PadMode<T>,
) -> Result<impl Iterator<Item = Segment>, Error> {
    check_axis(op, axis, window, mode)?;
    Ok(window.segments(border(mode)))
}

#[inline]
fn border<T>(mode: &PadMode<T>) -> Extension {
    match mode {
        PadMode::Constant(_) => Extension::Constant,
        PadMode::Edge => Extension::Edge,
        PadMode::Reflect => Extension::Reflect,
        PadMode::Symmetric => Extension::Symmetric,
        PadMode::Wrap => Extension::Wrap,
    }
}

/// The window of `shape` at `origin`, for an operation called `op`.
pub fn read_window<T: Element, S: Shape, O: Shape>(
    source: &TensorRef<T, S>,
    op: &'static str,
    origin: &[isize],
    shape: O,
    mode: PadMode<T>,
) -> Result<Tensor<T, O>, Error> {
    source.window::<Serial, O>(op, origin, shape, mode)
}
