//! The index of each element of a shape.

use crate::{Shape, TensorRef};
use core::{iter::FusedIterator, ops::Range};

/// Every index of the shape `S`, in row-major order. See [`TensorRef::indices`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Indices<S: Shape> {
    shape: S,
    /// The index whose row-major number is the first of `remaining`.
    front: S::Index,
    remaining: Range<usize>,
}

impl<T, S: Shape> TensorRef<T, S> {
    /// The index of each element, in the order of [`iter`](Self::iter). It borrows nothing, so it
    /// can be zipped with [`iter_mut`](Self::iter_mut) too.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([[1, 1], [1, 1]]);
    /// for ([row, column], element) in x.indices().zip(&mut x) {
    ///     *element += 10 * row + column;
    /// }
    /// assert_eq!(x.to_vec(), [1, 2, 11, 12]);
    /// ```
    #[doc(alias("ndindex", "ndenumerate", "indexed_iter"))]
    pub fn indices(&self) -> Indices<S> {
        Indices::new(self.shape())
    }
}

impl<S: Shape> Indices<S> {
    /// `shape` has some or all of the axes of a tensor, so its extents have a product.
    #[inline]
    pub(in crate::tensor) fn new(shape: S) -> Self {
        Self {
            shape,
            front: shape.origin(),
            remaining: 0..shape.extents().iter().product(),
        }
    }

    /// The index with this row-major number.
    fn numbered(&self, mut number: usize) -> S::Index {
        let (mut index, extents) = (self.shape.origin(), self.shape.extents());
        for (position, &extent) in index.as_mut().iter_mut().zip(&*extents).rev() {
            (number, *position) = (number / extent, number % extent);
        }
        index
    }

    /// The first `mid` indices that remain, and the rest.
    #[cfg(feature = "rayon")]
    pub(in crate::tensor) fn split_items(mut self, mid: usize) -> (Self, Self) {
        let mut back = self.clone();
        back.skip_front(mid);
        self.remaining.end = back.remaining.start;
        (self, back)
    }

    fn skip_front(&mut self, count: usize) {
        self.remaining.start += count.min(self.remaining.len());
        if !self.remaining.is_empty() {
            self.front = self.numbered(self.remaining.start);
        }
    }
}

impl<S: Shape> Iterator for Indices<S> {
    type Item = S::Index;

    #[inline]
    fn next(&mut self) -> Option<S::Index> {
        self.remaining.next()?;
        let (index, extents) = (self.front, self.shape.borrow_extents());
        for (position, &extent) in self.front.as_mut().iter_mut().zip(&*extents).rev() {
            *position += 1;
            if *position < extent {
                break;
            }
            *position = 0;
        }
        Some(index)
    }

    fn nth(&mut self, n: usize) -> Option<S::Index> {
        self.skip_front(n);
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl<S: Shape> DoubleEndedIterator for Indices<S> {
    fn next_back(&mut self) -> Option<S::Index> {
        let number = self.remaining.next_back()?;
        Some(self.numbered(number))
    }
}

impl<S: Shape> ExactSizeIterator for Indices<S> {}
impl<S: Shape> FusedIterator for Indices<S> {}
