//! Layouts with one axis reversed, added, removed, split or merged.

use super::{Part, Span, StridedLayout};
use crate::Error;
use crate::shape::{AxisOf, NewAxisOf, Shape, same_extent};

impl<S: Shape> StridedLayout<S> {
    /// One axis walked from its end.
    #[inline]
    pub fn flip(&self, axis: impl AxisOf<S>) -> Result<Part<'_, S>, Error> {
        let op = "flip";
        self.narrow_axis(op, axis.position(op, self.rank())?, Span::range(.., -1))
    }

    /// With a new axis of extent 1 at this position of the result.
    #[inline]
    pub fn insert_axis<O: Shape>(&self, axis: impl NewAxisOf<S>) -> Result<Part<'_, O>, Error> {
        let op = "insert_axis";
        let axis = axis.new_position(op, self.rank() + 1)?;
        self.splice(op, axis..axis, &[1])
    }

    /// Without an axis of extent 1.
    #[inline]
    pub fn remove_axis<O: Shape>(&self, axis: impl AxisOf<S>) -> Result<Part<'_, O>, Error> {
        let op = "remove_axis";
        let axis = axis.position(op, self.rank())?;
        same_extent(op, axis, 1, self.extents()[axis])?;
        self.index_axis(op, axis, 0)
    }

    /// One axis as several, whose extents are `parts`.
    #[inline]
    pub fn split_axis<O: Shape>(
        &self,
        axis: impl AxisOf<S>,
        parts: &[usize],
    ) -> Result<Part<'_, O>, Error> {
        let op = "split_axis";
        let axis = axis.position(op, self.rank())?;
        let product = parts
            .iter()
            .fold(1_usize, |product, &extent| product.saturating_mul(extent));
        same_extent(op, axis, product, self.extents()[axis])?;
        self.splice(op, axis..axis + 1, parts)
    }

    /// An axis and the next one as a single axis.
    #[inline]
    pub fn merge_axes<O: Shape>(&self, first: impl AxisOf<S>) -> Result<Part<'_, O>, Error> {
        let (op, extents, rank) = ("merge_axes", self.extents(), self.rank());
        let first = first.position(op, rank)?;
        let second = AxisOf::<S>::position(first + 1, op, rank)?;
        self.splice(op, first..second + 1, &[extents[first] * extents[second]])
    }
}
