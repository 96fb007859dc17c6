//! Layouts whose axes are reordered, walked together and repeated, all in one step.

use super::{StridedLayout, check_size};
use crate::Error;
use crate::shape::{DynRank, Shape, same_extent, shape_of};

impl StridedLayout<DynRank> {
    /// The layout of `extents` in which each axis of this one follows the new axis at `place(axis)`.
    ///
    /// Axes with the same place make a diagonal, and a new axis that none follows repeats the
    /// elements. An axis with no place must have the extent 1.
    pub fn regroup(
        &self,
        op: &'static str,
        extents: &[usize],
        place: &dyn Fn(usize) -> Option<usize>,
    ) -> Result<Self, Error> {
        check_size(op, extents)?;
        let (shape, mut strides) = (shape_of(op, extents)?, DynRank::axes(0_isize));
        for (axis, (&extent, &stride)) in self.extents().iter().zip(self.strides()).enumerate() {
            let place = place(axis);
            same_extent(op, axis, place.map_or(1, |place| extents[place]), extent)?;
            if let Some(place) = place {
                strides[place] = strides[place].wrapping_add(stride);
            }
        }
        Ok(Self { shape, strides })
    }
}
