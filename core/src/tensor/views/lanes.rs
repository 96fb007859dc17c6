//! The iterator over the views of rank 1 that run along one axis.

use crate::shape::spliced;
use crate::tensor::Indices;
use crate::tensor::any_view::Viewable;
use crate::{Error, Shape};
use core::iter::{FusedIterator, Zip};
use core::{fmt, marker::PhantomData};

/// The lanes of the view `V`. Each has the shape `L`, and there is one for each index of the shape
/// `O`. See [`lanes`](crate::Split::lanes).
#[must_use = "iterators are lazy"]
pub struct Lanes<V: Viewable, L, O: Shape> {
    whole: V,
    axis: usize,
    /// The lanes that have not been handed out yet. Each is handed out only once.
    remaining: Indices<O>,
    lane: PhantomData<fn() -> L>,
}

impl<V: Viewable, L: Shape, O: Shape> Lanes<V, L, O> {
    #[inline]
    pub(in crate::tensor) fn new(whole: V, axis: usize) -> Result<Self, Error> {
        let others = spliced("lanes", &whole.view_layout().extents(), axis..axis + 1, &[])?;
        Ok(Self {
            whole,
            axis,
            remaining: Indices::new(others),
            lane: PhantomData,
        })
    }

    /// Pairs each lane with its index on the other axes.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::zeros(shape![2, 2, 2]);
    /// for ([i, j], mut lane) in x.view_mut().lanes(Axis::<1>).indexed() {
    ///     lane.fill(10 * i + j);
    /// }
    /// assert_eq!(x.to_vec(), [0, 1, 0, 1, 10, 11, 10, 11]);
    /// ```
    pub fn indexed(self) -> Zip<Indices<O>, Self> {
        self.remaining.clone().zip(self)
    }

    /// # Safety
    /// `index` has just been taken out of `remaining`.
    #[inline]
    unsafe fn item(&self, index: O::Index) -> V::View<L> {
        let lane = (self.whole.view_layout()).lane("lanes", self.axis, index.as_ref());
        // SAFETY: the lane is a part of `whole`, and the caller guarantees that no other lane has
        // this index. If the views are mutable, rule 3 of the layout invariant then says that no
        // other lane has these elements.
        unsafe {
            self.whole
                .view_of(lane.expect("the index is within the other axes"))
        }
    }

    /// The first `mid` lanes that remain, and the rest.
    #[cfg(feature = "rayon")]
    pub(in crate::tensor) fn split_items<S: Shape>(self, mid: usize) -> (Self, Self)
    where
        V: Viewable<Shape = S, View<S> = V>,
    {
        // SAFETY: each lane goes to only one of the two iterators.
        let whole = unsafe { crate::tensor::any_view::alias(&self.whole) };
        let (front, back) = self.remaining.split_items(mid);
        (
            Self {
                whole,
                remaining: front,
                ..self
            },
            Self {
                remaining: back,
                ..self
            },
        )
    }
}

impl<V: Viewable, L: Shape, O: Shape> Iterator for Lanes<V, L, O> {
    type Item = V::View<L>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.remaining.next()?;
        // SAFETY: the index has just been taken out of `remaining`.
        Some(unsafe { self.item(index) })
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        let index = self.remaining.nth(n)?;
        // SAFETY: the index has just been taken out of `remaining`.
        Some(unsafe { self.item(index) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl<V: Viewable, L: Shape, O: Shape> DoubleEndedIterator for Lanes<V, L, O> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let index = self.remaining.next_back()?;
        // SAFETY: the index has just been taken out of `remaining`.
        Some(unsafe { self.item(index) })
    }
}

impl<V: Viewable, L: Shape, O: Shape> ExactSizeIterator for Lanes<V, L, O> {}
impl<V: Viewable, L: Shape, O: Shape> FusedIterator for Lanes<V, L, O> {}

impl<V: Viewable + Copy, L, O: Shape> Clone for Lanes<V, L, O> {
    fn clone(&self) -> Self {
        Self {
            remaining: self.remaining.clone(),
            ..*self
        }
    }
}

impl<V: Viewable, L, O: Shape> fmt::Debug for Lanes<V, L, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Lanes");
        fields
            .field("whole", self.whole.view_layout())
            .field("remaining", &self.remaining.len())
            .finish()
    }
}
