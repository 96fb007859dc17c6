//! Windows and borders, as views.

use crate::error::or_panic;
use crate::tensor::any_view::{Viewable, part};
use crate::{Error, Pad, PerAxis, Shape, Shrink, Size};

/// Cropping. Each result is a view: [`Viewable`] says of which kind.
pub trait Crop: Viewable {
    /// The window of a [`size!`](crate::size) whose first element is at `origin`. For the size of
    /// another tensor, pass [`Size::of`].
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 3], [4, 5, 6]]);
    /// let window: View<i32, shape![2, 2]> = x.crop([0, 1], size![_, 2]);
    /// assert_eq!(window.to_vec(), [2, 3, 5, 6]);
    /// ```
    ///
    /// # Panics
    /// If the window reaches past an axis.
    #[doc(alias = "narrow")]
    #[inline]
    #[track_caller]
    fn crop<O: Shape>(
        self,
        origin: impl PerAxis<Self::Shape>,
        size: Size<Self::Shape, O>,
    ) -> Self::View<O> {
        or_panic(self.try_crop(origin, size))
    }

    /// Like [`crop`](Self::crop), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the window reaches past an axis.
    #[inline]
    fn try_crop<O: Shape>(
        self,
        origin: impl PerAxis<Self::Shape>,
        size: Size<Self::Shape, O>,
    ) -> Result<Self::View<O>, Error> {
        part(self, |layout| layout.crop(origin.values(), &size))
    }

    /// The window of a [`size!`](crate::size) in the middle. An odd position is left at the end.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([1, 2, 3, 4, 5]).center_crop(size![2]).to_vec(), [2, 3]);
    /// ```
    ///
    /// # Panics
    /// If the window is larger than an axis.
    #[doc(alias = "CenterCrop")]
    #[inline]
    #[track_caller]
    fn center_crop<O: Shape>(self, size: Size<Self::Shape, O>) -> Self::View<O> {
        or_panic(self.try_center_crop(size))
    }

    /// Like [`center_crop`](Self::center_crop), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the window is larger than an axis.
    #[inline]
    fn try_center_crop<O: Shape>(self, size: Size<Self::Shape, O>) -> Result<Self::View<O>, Error> {
        part(self, |layout| layout.center_crop(&size))
    }

    /// Takes the widths of a [`pad!`](crate::pad) off each side: the inverse of padding.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2, 3, 4, 5]);
    /// let inner: View<i32, shape![2]> = x.trim(pad![(1, 2)]);
    /// assert_eq!(inner.to_vec(), [2, 3]);
    /// ```
    ///
    /// # Panics
    /// If a width is negative, or the two of an axis add up to more than its extent.
    #[inline]
    #[track_caller]
    fn trim<O: Shape>(self, widths: Pad<Self::Shape, O, Shrink>) -> Self::View<O> {
        or_panic(self.try_trim(widths))
    }

    /// Like [`trim`](Self::trim), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a width is negative, or the two of an axis add up to more than its extent.
    #[inline]
    fn try_trim<O: Shape>(
        self,
        widths: Pad<Self::Shape, O, Shrink>,
    ) -> Result<Self::View<O>, Error> {
        part(self, |layout| layout.trim("trim", &widths))
    }
}

impl<V: Viewable> Crop for V {}
