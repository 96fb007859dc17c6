//! Padding whose widths follow from the size that is wanted.

use crate::error::or_panic;
use crate::layout::resolve_size;
use crate::shape::{same_rank, shape_of, to_extent};
use crate::tensor::padding::window::read_window;
use crate::{DynRank, Element, Error, Grow, PadMode, PerAxis, Shape, Size, Tensor, TensorRef};

/// Where the padding goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sides {
    /// On both sides, so that the tensor is centred. If the padding is odd, the end gets one
    /// position more than the start.
    Both,
    /// All after the tensor.
    End,
}

/// Padding to a size, or to a multiple.
impl<T, S: Shape> TensorRef<T, S> {
    /// A new tensor of a [`size!`](crate::size), with this one in the centre or at the start.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2]);
    /// assert_eq!(x.pad_to(size![5], Sides::Both, PadMode::Constant(0)).to_vec(), [0, 1, 2, 0, 0]);
    /// ```
    ///
    /// # Panics
    /// If an axis is already longer than its new extent, the size does not have an item for each
    /// axis, a mode other than `Constant` has to extend an empty axis, or the result is too large
    /// to allocate.
    #[track_caller]
    pub fn pad_to<O: Shape>(
        &self,
        size: Size<S, O, Grow>,
        sides: Sides,
        mode: PadMode<T>,
    ) -> Tensor<T, O>
    where
        T: Element,
    {
        or_panic(self.try_pad_to(size, sides, mode))
    }

    /// Like [`pad_to`](Self::pad_to), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an axis is already longer than its new extent, the size does not have an item for each
    /// axis, a mode other than `Constant` has to extend an empty axis, or the result is too large
    /// to allocate.
    pub fn try_pad_to<O: Shape>(
        &self,
        size: Size<S, O, Grow>,
        sides: Sides,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, O>, Error>
    where
        T: Element,
    {
        let op = "pad_to";
        grow(
            op,
            self,
            resolve_size(op, &size, self.shape())?,
            sides,
            mode,
        )
    }

    /// A new tensor in which each extent is rounded up to a multiple. 1 leaves an axis alone.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let image = Tensor3::<u8>::zeros([100, 64, 3]);
    /// let padded = image.pad_to_multiple([32, 32, 1], Sides::End, PadMode::Edge);
    /// assert_eq!(padded.extents(), [128, 64, 3]);
    /// ```
    ///
    /// # Panics
    /// If a multiple is 0, there is not one for each axis, a mode other than `Constant` has to
    /// extend an empty axis, or the result is too large to allocate.
    #[track_caller]
    pub fn pad_to_multiple(
        &self,
        multiples: impl PerAxis<S>,
        sides: Sides,
        mode: PadMode<T>,
    ) -> Tensor<T, S::Erased>
    where
        T: Element,
    {
        or_panic(self.try_pad_to_multiple(multiples, sides, mode))
    }

    /// Like [`pad_to_multiple`](Self::pad_to_multiple), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a multiple is 0, there is not one for each axis, a mode other than `Constant` has to
    /// extend an empty axis, or the result is too large to allocate.
    pub fn try_pad_to_multiple(
        &self,
        multiples: impl PerAxis<S>,
        sides: Sides,
        mode: PadMode<T>,
    ) -> Result<Tensor<T, S::Erased>, Error>
    where
        T: Element,
    {
        let (op, multiples) = ("pad_to_multiple", multiples.values());
        same_rank(op, self.rank(), multiples.len())?;
        let mut extents = [0; DynRank::MAX];
        for (axis, (&extent, &multiple)) in self.extents().iter().zip(multiples).enumerate() {
            if multiple == 0 {
                return Err(Error::TooSmall {
                    op,
                    axis,
                    what: "multiple",
                    value: 0,
                    min: 1,
                });
            }
            extents[axis] = to_extent(
                op,
                axis,
                extent.div_ceil(multiple) as i128 * multiple as i128,
            )?;
        }
        grow(
            op,
            self,
            shape_of(op, &extents[..self.rank()])?,
            sides,
            mode,
        )
    }
}

fn grow<T: Element, S: Shape, O: Shape>(
    op: &'static str,
    source: &TensorRef<T, S>,
    shape: O,
    sides: Sides,
    mode: PadMode<T>,
) -> Result<Tensor<T, O>, Error> {
    let mut origin = [0; DynRank::MAX];
    for (axis, (&min, &size)) in source.extents().iter().zip(&*shape.extents()).enumerate() {
        let room = size.checked_sub(min).ok_or(Error::TooSmall {
            op,
            axis,
            what: "size",
            value: size as i128,
            min,
        })?;
        origin[axis] = match sides {
            Sides::Both => -(room / 2).cast_signed(),
            Sides::End => 0,
        };
    }
    read_window(source, op, &origin[..source.rank()], shape, mode)
}
