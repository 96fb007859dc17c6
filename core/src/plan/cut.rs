//! Divides nested loops into blocks of a limited size.

use super::loops::{Loop, loop_at, loops_from, positions};
use crate::shape::List;

/// A way to divide nested loops into blocks. Each block has all the iterations of the loops inside
/// the one numbered `axis`, and `part` iterations of that loop. The last block along it may have
/// fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub axis: usize,
    /// How many positions the loops inside `axis` have.
    pub inner: usize,
    pub part: usize,
}

impl Cut {
    /// Makes the blocks as large as it can, with at most `capacity` positions each. `capacity` must
    /// be at least 1.
    pub fn new<const N: usize>(loops: &[Loop<N>], capacity: usize) -> Self {
        let (mut axis, mut inner) = (0, 1);
        while axis + 1 < loops.len() && 2 * inner * loops[axis].extent.min(capacity) <= capacity {
            inner *= loops[axis].extent;
            axis += 1;
        }
        let extent = loop_at(loops, axis).extent;
        let part = if extent.saturating_mul(inner) <= capacity {
            extent
        } else {
            match capacity / inner {
                // Round down to a multiple of 64, which every vector's length divides, so that a
                // vectorized loop has no remainder.
                most @ 64.. => most / 64 * 64,
                most => most,
            }
        };
        Self { axis, inner, part }
    }

    /// Makes each block all of the innermost `count` loops. `count` must be at least 1.
    pub fn whole<const N: usize>(loops: &[Loop<N>], count: usize) -> Self {
        let axis = count - 1;
        Self {
            axis,
            inner: positions(&loops[..axis]),
            part: loop_at(loops, axis).extent,
        }
    }

    /// How many positions a full block has.
    #[inline]
    pub fn len(self) -> usize {
        self.inner * self.part
    }

    /// How many blocks there are.
    pub fn count<const N: usize>(self, loops: &[Loop<N>]) -> usize {
        let along = loop_at(loops, self.axis).extent.div_ceil(self.part);
        along * positions(loops_from(loops, self.axis + 1))
    }

    /// Finds the block with this `number`. Returns its offset in each operand, counted from
    /// `start`, and how many iterations of the loop `axis` it has.
    pub fn locate<const N: usize>(
        self,
        loops: &[Loop<N>],
        start: [isize; N],
        number: usize,
    ) -> ([isize; N], usize) {
        if number == 0 {
            return (start, self.part.min(loop_at(loops, self.axis).extent));
        }
        let cut = loops[self.axis];
        let along = cut.extent.div_ceil(self.part);
        let (mut rest, first) = (number / along, number % along * self.part);
        let mut offsets = cut.advance(start, first);
        for outer in &loops[self.axis + 1..] {
            offsets = outer.advance(offsets, rest % outer.extent);
            rest /= outer.extent;
        }
        (offsets, self.part.min(cut.extent - first))
    }

    /// The loops within a block that has `part` iterations of the loop `axis`.
    #[inline]
    pub fn loops<const N: usize>(self, loops: &[Loop<N>], part: usize) -> List<Loop<N>> {
        let mut block = List::new();
        for &inner in &loops[..self.axis] {
            block.push(inner);
        }
        block.push(loop_at(loops, self.axis).with_extent(part));
        block
    }

    /// Whether the elements of each block lie side by side in `operand`, in the order of the loops.
    pub fn is_dense<const N: usize>(self, loops: &[Loop<N>], operand: usize) -> bool {
        let mut expected = 1;
        for axis in &loops[..self.axis + usize::from(self.part > 1)] {
            if axis.strides[operand] != expected {
                return false;
            }
            expected *= axis.extent.cast_signed();
        }
        true
    }
}
