//! Reads a window of a tensor that a `PadMode` extends without end.

use crate::kernel::Padding;
use crate::layout::resolve_pad;
use crate::plan::border::{Extension, PadWindow, Segment};
use crate::shape::{same_extents, same_rank};
use crate::tensor::moves::engine::pad;
use crate::tensor::{Tensor, TensorRef};
use crate::{Element, Error, Pad, Shape};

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

impl<T, S: Shape> TensorRef<T, S> {
    #[inline]
    pub(in crate::tensor) fn pad_by_mode<O: Shape>(
        &self,
        op: &'static str,
        widths: &Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error>
    where
        T: Element,
    {
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        self.window::<O>(op, &origin[..self.rank()], shape, mode)
    }

    #[inline]
    pub(in crate::tensor) fn pad_by_mode_into<O: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        widths: &Pad<S, O>,
        mode: PadMode<T>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let op = "pad_into";
        let (shape, origin) = resolve_pad(widths, op, self.shape())?;
        same_extents(op, &shape.extents(), &target.extents())?;
        self.window_into::<D>(op, target, &origin[..self.rank()], mode)
    }

    #[inline]
    fn window<O: Shape>(
        &self,
        op: &'static str,
        origin: &[isize],
        shape: O,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error>
    where
        T: Element,
    {
        let padding = check_window(op, &self.extents(), origin, &shape.extents(), &mode)?;
        // SAFETY: the window is checked, the new elements are nobody else's, and all are written.
        unsafe {
            Tensor::build(op, shape, |new| {
                pad(self.threads(), &new, &self.raw, origin, padding);
                Ok(())
            })
        }
    }

    #[inline]
    pub(super) fn window_into<D: Shape>(
        &self,
        op: &'static str,
        target: &mut TensorRef<T, D>,
        origin: &[isize],
        mode: PadMode<T>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let padding = check_window(op, &self.extents(), origin, &target.extents(), &mode)?;
        // SAFETY: the window is checked, and the borrows uphold the invariant for both sides.
        unsafe { pad(self.threads(), &target.raw, &self.raw, origin, padding) };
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
    source.window::<O>(op, origin, shape, mode)
}
