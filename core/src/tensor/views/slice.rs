//! Applies a `t![..]`.

use crate::error::Panic;
use crate::tensor::{TensorRef, View, ViewMut};
use crate::{Error, Shape, Slice};

impl<T, S: Shape> TensorRef<T, S> {
    /// The view that a [`t!`](crate::t) selects. Nothing is copied or allocated.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2, 3], [4, 5, 6]]);
    /// assert_eq!(x.slice(t![::-1, 1..]), Tensor::from([[5, 6], [2, 3]]));
    /// ```
    ///
    /// # Panics
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[doc(alias("__getitem__", "index_axis", "row", "column"))]
    #[inline(always)]
    #[track_caller]
    pub fn slice<O: Shape>(&self, slice: Slice<S, O>) -> View<'_, T, O> {
        let Ok(raw) = self.raw.slice::<O, Panic>("slice", &slice);
        // SAFETY: a part keeps the layout invariant for as long as `self` is borrowed.
        unsafe { View::new(raw) }
    }

    /// Like [`slice`](Self::slice), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[inline(always)]
    pub fn try_slice<O: Shape>(&self, slice: Slice<S, O>) -> Result<View<'_, T, O>, Error> {
        let raw = self.raw.slice::<O, Error>("slice", &slice)?;
        // SAFETY: a part keeps the layout invariant for as long as `self` is borrowed.
        Ok(unsafe { View::new(raw) })
    }

    /// The mutable view that a [`t!`](crate::t) selects. Nothing is copied or allocated.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2, 3, 4]);
    /// x.slice_mut(t![::2]).fill(0);
    /// assert_eq!(x.to_vec(), [0, 2, 0, 4]);
    /// ```
    ///
    /// # Panics
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[doc(alias("__setitem__", "index_axis_mut", "row_mut", "column_mut"))]
    #[inline(always)]
    #[track_caller]
    pub fn slice_mut<O: Shape>(&mut self, slice: Slice<S, O>) -> ViewMut<'_, T, O> {
        let Ok(raw) = self.raw.slice::<O, Panic>("slice_mut", &slice);
        // SAFETY: a part keeps the layout invariant for as long as `self` is mutably borrowed.
        unsafe { ViewMut::new(raw) }
    }

    /// Like [`slice_mut`](Self::slice_mut), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[inline(always)]
    pub fn try_slice_mut<O: Shape>(
        &mut self,
        slice: Slice<S, O>,
    ) -> Result<ViewMut<'_, T, O>, Error> {
        let raw = self.raw.slice::<O, Error>("slice_mut", &slice)?;
        // SAFETY: a part keeps the layout invariant for as long as `self` is mutably borrowed.
        Ok(unsafe { ViewMut::new(raw) })
    }
}

impl<'a, T, S: Shape> View<'a, T, S> {
    /// Like [`TensorRef::slice`], but the result lives for `'a`, and so may outlive this view.
    ///
    /// # Panics
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[inline(always)]
    #[track_caller]
    pub fn slice<O: Shape>(&self, slice: Slice<S, O>) -> View<'a, T, O> {
        let Ok(raw) = self.raw.slice::<O, Panic>("slice", &slice);
        // SAFETY: a part keeps the layout invariant for the same shared borrow of `'a`.
        unsafe { View::new(raw) }
    }

    /// Like [`slice`](Self::slice), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[inline(always)]
    pub fn try_slice<O: Shape>(&self, slice: Slice<S, O>) -> Result<View<'a, T, O>, Error> {
        let raw = self.raw.slice::<O, Error>("slice", &slice)?;
        // SAFETY: a part keeps the layout invariant for the same shared borrow of `'a`.
        Ok(unsafe { View::new(raw) })
    }
}

impl<'a, T, S: Shape> ViewMut<'a, T, S> {
    /// Like [`TensorRef::slice_mut`], but it consumes this view, so the result lives for `'a`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// fn last_row(x: ViewMut2<'_, u8>) -> ViewMut1<'_, u8> {
    ///     x.into_slice_mut(t![-1])
    /// }
    /// let mut x = Tensor2::zeros([2, 2]);
    /// last_row(x.view_mut()).fill(1);
    /// assert_eq!(x.to_vec(), [0, 0, 1, 1]);
    /// ```
    ///
    /// # Panics
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[doc(alias = "slice_move")]
    #[inline(always)]
    #[track_caller]
    pub fn into_slice_mut<O: Shape>(self, slice: Slice<S, O>) -> ViewMut<'a, T, O> {
        let Ok(raw) = self.raw.slice::<O, Panic>("slice_mut", &slice);
        // SAFETY: `self` is consumed, and a part keeps the layout invariant for the same borrow.
        unsafe { ViewMut::new(raw) }
    }

    /// Like [`into_slice_mut`](Self::into_slice_mut), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an index, a Rust range or a window does not fit its axis, a step is 0, there are more
    /// items than axes, the result would have more than 16 axes, or a symbol would become negative.
    #[inline(always)]
    pub fn try_into_slice_mut<O: Shape>(
        self,
        slice: Slice<S, O>,
    ) -> Result<ViewMut<'a, T, O>, Error> {
        let raw = self.raw.slice::<O, Error>("slice_mut", &slice)?;
        // SAFETY: `self` is consumed, and a part keeps the layout invariant for the same borrow.
        Ok(unsafe { ViewMut::new(raw) })
    }
}
