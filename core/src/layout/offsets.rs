//! The offset of each element of a layout, in row-major order.

use super::{StridedLayout, advance};
use crate::shape::{Extents, Shape};

/// Yields each offset once, from either end.
#[derive(Clone, Debug)]
pub struct Offsets<S: Shape> {
    extents: Extents<S>,
    strides: S::Axes<isize>,
    /// The axes from here on follow each other in memory, and are walked as one row.
    outer: usize,
    row_len: usize,
    row_stride: isize,
    /// These three locate the element `front`: its index on the outer axes, its column in its row,
    /// and the offset of that row.
    index: S::Axes<usize>,
    column: usize,
    row_offset: isize,
    /// The elements `front..back`, in row-major order, are still to come.
    front: usize,
    back: usize,
}

impl<S: Shape> Offsets<S> {
    #[inline]
    pub fn new(layout: &StridedLayout<S>) -> Self {
        let (extents, strides) = (layout.shape.extents(), layout.strides);
        let (mut outer, mut row_len, mut row_stride) = (extents.len(), 1, 1);
        while let Some(axis) = outer.checked_sub(1) {
            if row_len == 1 {
                row_stride = strides[axis];
            } else if extents[axis] != 1 && strides[axis] != advance(0, row_len, row_stride) {
                break;
            }
            (outer, row_len) = (axis, row_len * extents[axis]);
        }
        let (index, back) = (S::axes(0), layout.len());
        Self {
            extents,
            strides,
            outer,
            row_len,
            row_stride,
            index,
            column: 0,
            row_offset: 0,
            front: 0,
            back,
        }
    }

    /// The outer index, the column and the row's offset of the element numbered `position`.
    fn locate(&self, position: usize) -> (S::Axes<usize>, usize, isize) {
        let (mut index, mut row, mut offset) = (S::axes(0), position / self.row_len, 0);
        for axis in (0..self.outer).rev() {
            (row, index[axis]) = (row / self.extents[axis], row % self.extents[axis]);
            offset = advance(offset, index[axis], self.strides[axis]);
        }
        (index, position % self.row_len, offset)
    }

    #[inline]
    fn next_row(&mut self) {
        self.column = 0;
        for axis in (0..self.outer).rev() {
            let (index, stride) = (&mut self.index[axis], self.strides[axis]);
            if *index + 1 < self.extents[axis] {
                *index += 1;
                self.row_offset = self.row_offset.wrapping_add(stride);
                return;
            }
            self.row_offset = advance(self.row_offset, *index, stride.wrapping_neg());
            *index = 0;
        }
    }
}

impl<S: Shape> Iterator for Offsets<S> {
    type Item = isize;

    #[inline]
    fn next(&mut self) -> Option<isize> {
        if self.front == self.back {
            return None;
        }
        if self.column == self.row_len {
            self.next_row();
        }
        let offset = advance(self.row_offset, self.column, self.row_stride);
        (self.front, self.column) = (self.front + 1, self.column + 1);
        Some(offset)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.back - self.front, Some(self.back - self.front))
    }

    fn nth(&mut self, n: usize) -> Option<isize> {
        self.front += n.min(self.back - self.front);
        if n > 0 && self.front < self.back {
            (self.index, self.column, self.row_offset) = self.locate(self.front);
        }
        self.next()
    }

    /// Works through one row at a time, so that the inner loop has a known number of turns.
    #[inline]
    fn fold<B, F: FnMut(B, isize) -> B>(mut self, mut folded: B, mut f: F) -> B {
        while self.front < self.back {
            let len = (self.row_len - self.column).min(self.back - self.front);
            for column in self.column..self.column + len {
                folded = f(folded, advance(self.row_offset, column, self.row_stride));
            }
            self.front += len;
            self.next_row();
        }
        folded
    }
}

impl<S: Shape> DoubleEndedIterator for Offsets<S> {
    fn next_back(&mut self) -> Option<isize> {
        if self.front == self.back {
            return None;
        }
        self.back -= 1;
        let (_, column, row_offset) = self.locate(self.back);
        Some(advance(row_offset, column, self.row_stride))
    }
}
