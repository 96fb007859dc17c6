//! Where the elements of a view lie in their buffer.

use crate::__private::{Part, StridedLayout};
use crate::{Error, IntoShape, Shape, Slice};

/// The position of the first element, counted in elements, and the layout from there.
#[derive(Clone, Copy)]
pub(super) struct Place<S: Shape> {
    pub first: isize,
    pub layout: StridedLayout<S>,
}

impl<S: Shape> Place<S> {
    /// All of a buffer, in row-major order.
    pub fn whole(op: &'static str, shape: S) -> Result<Self, Error> {
        let layout = StridedLayout::row_major(op, shape)?;
        Ok(Self { first: 0, layout })
    }

    /// The place of the part that `select` chooses from the layout.
    pub fn part<O: Shape>(
        &self,
        select: impl for<'whole> FnOnce(&'whole StridedLayout<S>) -> Result<Part<'whole, O>, Error>,
    ) -> Result<Place<O>, Error> {
        let (offset, layout) = select(&self.layout)?.into_inner();
        let first = self.first + offset;
        Ok(Place { first, layout })
    }

    /// The part that a slice takes.
    pub fn slice<O: Shape>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<Place<O>, Error> {
        let mut layout = StridedLayout::blank();
        let first = self.first + self.layout.slice(op, slice, &mut layout)?;
        Ok(Place { first, layout })
    }

    /// Changes the shape, and keeps the row-major order. It fails if that would need a copy.
    pub fn reshape<Z: IntoShape>(
        &self,
        op: &'static str,
        shape: Z,
    ) -> Result<Place<Z::Shape>, Error> {
        let shape = shape.into_shape(op)?;
        self.part(|layout| layout.reshape(op, shape))
    }

    /// Converts to a less precise shape type, such as `DynRank`. This cannot fail.
    pub fn forget<O: Shape>(&self) -> Place<O> {
        self.part(|layout| layout.cast("erase"))
            .expect("the new shape says less than the old one")
    }

    /// Replaces the layout, and keeps the first element.
    pub fn with_layout<O: Shape>(&self, layout: StridedLayout<O>) -> Place<O> {
        let first = self.first;
        Place { first, layout }
    }
}
