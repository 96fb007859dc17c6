//! Several mutable slices of one tensor at once.

use crate::error::or_panic;
use crate::layout::RegionSet;
use crate::tensor::raw::Raw;
use crate::tensor::{TensorRef, ViewMut};
use crate::{Error, Shape, Slice};
use core::marker::PhantomData;

/// Hands out mutable slices of one tensor that share no element. See
/// [`disjoint_slices`](TensorRef::disjoint_slices).
#[derive(Debug)]
pub struct DisjointSlices<'a, T, S: Shape> {
    whole: Raw<T, S>,
    taken: RegionSet<S>,
    borrow: PhantomData<&'a mut T>,
}

impl<T, S: Shape> TensorRef<T, S> {
    /// Lends out several mutable slices at once. They may interleave, as long as no element is in
    /// two. Nothing is allocated for the first eight.
    ///
    /// Each new slice is checked against the earlier ones. For rows, columns, tiles, and slices
    /// that interleave with the same step, the total time is nearly linear in the number of slices.
    /// If many slices interleave with different steps, every pair is compared.
    /// [`axis_iter`](crate::Split::axis_iter) and [`tiles`](crate::Split::tiles) need no such
    /// checks.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2, 3, 4]);
    /// let mut slices = x.disjoint_slices();
    /// let (mut even, odd) = (slices.slice_mut(t![::2]), slices.slice_mut(t![1::2]));
    /// assert!(slices.try_slice_mut(t![-1]).is_err());
    /// even.assign(&odd);
    /// assert_eq!(x.to_vec(), [2, 2, 4, 4]);
    /// ```
    #[doc(alias = "multi_slice_mut")]
    pub fn disjoint_slices(&mut self) -> DisjointSlices<'_, T, S> {
        DisjointSlices {
            whole: self.raw,
            taken: RegionSet::new(),
            borrow: PhantomData,
        }
    }
}

impl<'a, T, S: Shape> DisjointSlices<'a, T, S> {
    /// One more mutable slice.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2]);
    /// let mut slices = x.disjoint_slices();
    /// slices.slice_mut(t![0]).assign(&slices.slice_mut(t![1]));
    /// assert_eq!(x.to_vec(), [2, 2]);
    /// ```
    ///
    /// # Panics
    /// If the slice shares an element with an earlier one. Also if an index, a Rust range or a
    /// window does not fit its axis, a step is 0, or there are more items than axes.
    #[track_caller]
    pub fn slice_mut<O: Shape>(&mut self, slice: Slice<S, O>) -> ViewMut<'a, T, O> {
        or_panic(self.try_slice_mut(slice))
    }

    /// Like [`slice_mut`](Self::slice_mut), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the slice shares an element with an earlier one. Also if an index, a Rust range or a
    /// window does not fit its axis, a step is 0, or there are more items than axes.
    pub fn try_slice_mut<O: Shape>(
        &mut self,
        slice: Slice<S, O>,
    ) -> Result<ViewMut<'a, T, O>, Error> {
        let op = "disjoint_slices";
        let raw = self.whole.slice::<O, Error>(op, &slice)?;
        let region = self.whole.layout.region(op, &slice)?;
        let second = self.taken.next_number();
        let taken = self.taken.insert(region, self.whole.layout.rank());
        taken.map_err(|first| Error::Overlap { op, first, second })?;
        // SAFETY: the whole is mutably borrowed for `'a`. No other slice has one of these indices,
        // so by rule 3 of the layout invariant none has one of these elements.
        Ok(unsafe { ViewMut::new(raw) })
    }
}
