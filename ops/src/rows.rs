//! Runs an operation along any axis as one on contiguous rows.

use crate::__private::{reported_as, shape_of};
use crate::{
    AxisOf, DynRank, Element, Error, Permutation, Reshape, Shape, Tensor, TensorRef, View,
};
use alloc::{borrow::Cow, vec::Vec};

/// A tensor seen with one of its axes last. Each row is then one lane of that axis.
pub struct Rows<'a, T> {
    op: &'static str,
    view: View<'a, T, DynRank>,
    /// Where the last axis came from.
    axis: usize,
}

impl<'a, T: Element> Rows<'a, T> {
    pub fn new<S: Shape>(
        op: &'static str,
        tensor: &'a TensorRef<T, S>,
        axis: impl AxisOf<S>,
    ) -> Result<Self, Error> {
        let axis = axis.position(op, tensor.rank())?;
        let view = moved(tensor.view().into_dyn(), axis, tensor.rank() - 1);
        Ok(Self { op, view, axis })
    }

    pub fn axis(&self) -> usize {
        self.axis
    }

    /// The number of elements in a row.
    pub fn width(&self) -> usize {
        self.view.extent(-1)
    }

    /// The rows, one after another. They are copied unless they already lie so.
    pub fn elements(&self) -> Result<Cow<'a, [T]>, Error> {
        Ok(match self.view.as_slice() {
            Some(elements) => Cow::Borrowed(elements),
            None => Cow::Owned(self.copied()?),
        })
    }

    /// A copy of the rows, one after another.
    pub fn copied(&self) -> Result<Vec<T>, Error> {
        let copy = self.view.try_to_tensor().map_err(reported_as(self.op))?;
        Ok(copy.into_vec())
    }

    /// The tensor of `results`, which has `width` elements for each row, with the axis back in its
    /// place.
    pub fn restore<U: Element, O: Shape>(
        &self,
        results: Vec<U>,
        width: usize,
    ) -> Result<Tensor<U, O>, Error> {
        let (mut extents, last) = (self.view.extents().to_vec(), self.view.rank() - 1);
        extents[last] = width;
        let results = Tensor::<U, DynRank>::from_vec(results, &extents)?;
        let restored = moved(results.view(), last, self.axis);
        let shape: O = shape_of(self.op, &restored.extents())?;
        let elements = match restored.as_slice() {
            Some(_) => results,
            None => restored.try_to_tensor().map_err(reported_as(self.op))?,
        };
        Tensor::from_vec(elements.into_vec(), shape)
    }
}

/// `view` with the axis at `from` moved to `to`.
fn moved<T>(view: View<T, DynRank>, from: usize, to: usize) -> View<T, DynRank> {
    if from == to {
        return view;
    }
    let mut order: Vec<usize> = (0..view.rank()).filter(|&axis| axis != from).collect();
    order.insert(to, from);
    view.permute(Permutation::new(&order))
}
