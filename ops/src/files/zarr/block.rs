//! A rectangular region of an array whose elements are held in one buffer in memory.

use crate::__ops::Positions;
use crate::{DynRank, Error, View, ViewMut};
use alloc::{vec, vec::Vec};
use zarrs::array::ArraySubset;

/// A chunk, a part of one, or a shard.
pub(super) struct Block<'a> {
    /// The positions on each axis of the array, with a step of 1.
    pub(super) runs: Vec<Positions>,
    /// The axes as they lie in memory, outermost first.
    order: &'a [usize],
}

impl<'a> Block<'a> {
    /// The smallest block that holds the positions in `runs` and is aligned to a grid whose cells
    /// have the extents `cell`. `runs` has one entry for each axis, and its steps must be positive.
    pub(super) fn around(runs: &[Positions], cell: &[usize], order: &'a [usize]) -> Self {
        let widen = |(run, &cell): (&Positions, &usize)| {
            let start = run.start - run.start % cell;
            let last = run.start + (run.len - 1) * run.step.unsigned_abs();
            let len = (last - start + 1).next_multiple_of(cell);
            let step = 1;
            Positions { start, len, step }
        };
        let runs = runs.iter().zip(cell).map(widen).collect();
        Self { runs, order }
    }

    /// The number of elements.
    pub(super) fn len(&self) -> usize {
        self.runs.iter().map(|run| run.len).product()
    }

    /// Whether `runs` select every element of this block that lies within an array of `extents`.
    pub(super) fn is_covered_by(&self, runs: &[Positions], extents: &[usize]) -> bool {
        (self.runs.iter().zip(runs).zip(extents))
            .all(|((own, run), extent)| run.len == own.len.min(extent - own.start))
    }

    /// The block's position within the chunk that holds it, whose extents are `cell`.
    pub(super) fn within(&self, cell: &[usize]) -> ArraySubset {
        let range = |&axis: &usize| {
            let start = (self.runs[axis].start % cell[axis]) as u64;
            start..start + self.runs[axis].len as u64
        };
        ArraySubset::new_with_ranges(&Vec::from_iter(self.order.iter().map(range)))
    }

    /// A view of the elements that `runs` select. `elements` is the buffer of the whole block.
    pub(super) fn select<'e, T>(
        &self,
        elements: &'e [T],
        runs: &[Positions],
    ) -> Result<View<'e, T, DynRank>, Error> {
        let (extents, strides, first) = self.place(runs);
        View::<T, DynRank>::from_strided(elements, &extents, &strides, first)
    }

    /// Like `select`, but returns a mutable view.
    pub(super) fn select_mut<'e, T>(
        &self,
        elements: &'e mut [T],
        runs: &[Positions],
    ) -> Result<ViewMut<'e, T, DynRank>, Error> {
        let (extents, strides, first) = self.place(runs);
        ViewMut::<T, DynRank>::from_strided(elements, &extents, &strides, first)
    }

    /// The extents and the strides of the elements that `runs` select, and the offset of the first
    /// of them in the block's buffer.
    fn place(&self, runs: &[Positions]) -> (Vec<usize>, Vec<isize>, usize) {
        let (mut strides, mut first, mut stride) = (vec![0; runs.len()], 0, 1);
        for &axis in self.order.iter().rev() {
            let (own, run) = (self.runs[axis], runs[axis]);
            first += (run.start - own.start) * stride;
            // A run of one position never takes its step, which may be far longer than the block
            // and could overflow the stride.
            let step = if run.len == 1 { 1 } else { run.step };
            strides[axis] = step * stride.cast_signed();
            stride *= own.len;
        }
        (runs.iter().map(|run| run.len).collect(), strides, first)
    }
}
