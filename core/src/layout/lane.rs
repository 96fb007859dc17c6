//! The elements along one axis, at one position on all the others.

use super::{Part, StridedLayout, advance};
use crate::Error;
use crate::shape::{Shape, resolve_index, same_rank};

impl<S: Shape> StridedLayout<S> {
    /// The layout of rank 1 that runs along `axis`, at `index` on the other axes.
    #[inline]
    pub fn lane<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        index: &[usize],
    ) -> Result<Part<'_, O>, Error> {
        same_rank(op, self.rank(), index.len() + 1)?;
        let (extents, mut offset) = (self.extents(), 0);
        for (place, &position) in index.iter().enumerate() {
            let other = place + usize::from(place >= axis);
            let position = resolve_index(op, other, position as i128, extents[other])?;
            offset = advance(offset, position, self.strides[other]);
        }
        let lane = StridedLayout::from_fn(op, 1, |_| (extents[axis], self.strides[axis]))?;
        Ok(lane.shifted(offset))
    }
}
