//! Copies, into a new tensor or an existing one.

use super::engine::copy;
use crate::error::{or_panic, reported_as};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, TensorRef, View};
use crate::{BroadcastsTo, Element, Error, Operand, Shape};
use alloc::vec::Vec;

impl<T, S: Shape> TensorRef<T, S> {
    /// Copies the elements into a new tensor.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// assert_eq!(x.transpose().to_tensor().as_slice(), [1, 3, 2, 4]);
    /// ```
    ///
    /// # Panics
    /// If the copy is too large to allocate.
    #[doc(alias("copy", "contiguous", "ascontiguousarray", "as_standard_layout"))]
    #[inline]
    #[track_caller]
    pub fn to_tensor(&self) -> Tensor<T, S>
    where
        T: Element,
    {
        or_panic(self.try_to_tensor())
    }

    /// Like [`to_tensor`](Self::to_tensor), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the copy is too large to allocate.
    #[inline]
    pub fn try_to_tensor(&self) -> Result<Tensor<T, S>, Error>
    where
        T: Element,
    {
        // SAFETY: the new elements have the same extents and are not shared yet, and a copy writes
        // them all.
        unsafe {
            Tensor::build("to_tensor", self.shape(), |new| {
                copy(self.threads(), &new, &self.raw);
                Ok(())
            })
        }
    }

    /// Copies the elements into a `Vec`, in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[1, 2], [3, 4]]).transpose().to_vec(), [1, 3, 2, 4]);
    /// ```
    ///
    /// # Panics
    /// If the copy is too large to allocate.
    #[doc(alias("ravel", "flatten"))]
    #[track_caller]
    pub fn to_vec(&self) -> Vec<T>
    where
        T: Element,
    {
        or_panic(self.try_to_tensor().map_err(reported_as("to_vec"))).into_vec()
    }

    /// Overwrites the elements with `source`, which is broadcast to this shape. It is whatever an
    /// operator takes on its right: a tensor, a view, a reference to one, or a scalar.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::zeros(shape![2, 3]);
    /// x.slice_mut(t![.., 1..]).assign(Tensor::from([7, 8]));
    /// assert_eq!(x, Tensor::from([[0, 7, 8], [0, 7, 8]]));
    /// ```
    ///
    /// # Panics
    /// If `source` does not broadcast to the extents of `self`.
    #[doc(alias("copyto", "copy_"))]
    #[inline(always)]
    #[track_caller]
    pub fn assign<R: Operand<T, Shape: BroadcastsTo<S>>>(&mut self, source: R)
    where
        T: Element,
    {
        or_panic(self.try_assign(source));
    }

    /// Like [`assign`](Self::assign), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `source` does not broadcast to the extents of `self`.
    #[inline(always)]
    pub fn try_assign<R: Operand<T, Shape: BroadcastsTo<S>>>(
        &mut self,
        source: R,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        self.assign_as("assign", &source.operand())
    }

    /// Overwrites each element with `value`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2, 3]);
    /// x.slice_mut(t![1..]).fill(0);
    /// assert_eq!(x.to_vec(), [1, 0, 0]);
    /// ```
    #[doc(alias = "fill_")]
    #[inline]
    pub fn fill(&mut self, value: T)
    where
        T: Element,
    {
        self.assign_as("fill", &View::scalar(&value))
            .expect("rank 0 broadcasts to any shape");
    }

    #[inline(always)]
    fn assign_as<F: Shape>(
        &mut self,
        op: &'static str,
        source: &TensorRef<T, F>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        // A small static copy shrinks to a few moves, so it is always inlined.
        if const { matches!(S::COUNT, Some(..=128)) } {
            self.stretch_and_copy(op, source)
        } else {
            self.assign_any(op, source)
        }
    }

    /// This is not always inlined, because a function with many calls would be slow to compile.
    #[inline]
    fn assign_any<F: Shape>(
        &mut self,
        op: &'static str,
        source: &TensorRef<T, F>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        // Broadcasting a `DynRank` layout copies the room for all 16 of its axes. That takes a
        // noticeable part of a small copy's time, so it is skipped when the extents are already
        // equal.
        if S::RANK.is_none() && self.raw.layout.has_extents_of(&source.raw.layout) {
            // SAFETY: the extents are equal, and the borrows uphold the layout invariant for both.
            unsafe { copy(self.threads(), &self.raw, &source.raw) };
            return Ok(());
        }
        self.stretch_and_copy(op, source)
    }

    #[inline(always)]
    fn stretch_and_copy<F: Shape>(
        &mut self,
        op: &'static str,
        source: &TensorRef<T, F>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let source = Raw {
            ptr: source.raw.ptr,
            layout: source.raw.layout.stretch(op, self.shape())?,
        };
        // SAFETY: the extents are now equal, and the borrows uphold the layout invariant for both.
        unsafe { copy(self.threads(), &self.raw, &source) };
        Ok(())
    }
}
