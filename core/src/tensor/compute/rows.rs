//! Runs an operation along any axis as one on contiguous rows.

use crate::error::reported_as;
use crate::kernel::threads::Threads;
use crate::shape::shape_of;
use crate::tensor::collect::{Results, collect};
use crate::{
    AxisOf, DynRank, Element, Error, Permutation, Reshape, Shape, Tensor, TensorRef, View,
};
use alloc::{borrow::Cow, vec::Vec};

/// The work on a row costs at least as much as this many passes over it.
const PASSES: usize = 2;

/// A tensor seen with one of its axes last. Each row is then one lane of that axis.
pub struct Rows<'a, T> {
    op: &'static str,
    view: View<'a, T, DynRank>,
    /// Where the last axis came from.
    axis: usize,
    threads: Threads,
}

impl<'a, T: Element> Rows<'a, T> {
    pub fn new<S: Shape>(
        op: &'static str,
        tensor: &'a TensorRef<T, S>,
        axis: impl AxisOf<S>,
    ) -> Result<Self, Error> {
        let axis = axis.position(op, tensor.rank())?;
        let view = moved(tensor.view().into_dyn(), axis, tensor.rank() - 1);
        Ok(Self {
            op,
            view,
            axis,
            threads: tensor.threads(),
        })
    }

    pub fn axis(&self) -> usize {
        self.axis
    }

    /// The number of elements in a row.
    pub fn width(&self) -> usize {
        self.view.extent(-1)
    }

    /// A copy of the rows, one after another.
    fn copied(&self) -> Result<Vec<T>, Error>
    where
        T: Send + Sync,
    {
        let copy = self.view.on(self.threads).try_to_tensor();
        Ok(copy.map_err(reported_as(self.op))?.into_vec())
    }

    /// `width` results for each row. `fill` is given some whole rows, and appends their results.
    pub fn map<U: Copy + Send>(
        &self,
        width: usize,
        fill: impl Fn(&[T], &mut Results<U>) -> Result<(), Error> + Sync,
    ) -> Result<Vec<U>, Error>
    where
        T: Send + Sync,
    {
        if self.view.is_empty() || width == 0 {
            return Ok(Vec::new());
        }
        let elements = match self.view.as_slice() {
            Some(elements) => Cow::Borrowed(elements),
            None => Cow::Owned(self.copied()?),
        };
        let len = self.width();
        let work = [
            elements.len() / len,
            width,
            size_of_val(&*elements).saturating_mul(PASSES),
        ];
        collect(self.op, self.threads, work, |rows, results| {
            fill(&elements[rows.start * len..rows.end * len], results)
        })
    }

    /// A copy of the rows that `change` has been given, some whole rows at a time.
    pub fn changed(
        &self,
        change: impl Fn(&mut [T]) -> Result<(), Error> + Sync,
    ) -> Result<Vec<T>, Error>
    where
        T: Send + Sync,
    {
        let mut elements = self.copied()?;
        if !elements.is_empty() {
            let work = (self.width(), size_of_val(&*elements).saturating_mul(PASSES));
            self.threads
                .each_stretch(&mut elements, work, |_, rows| change(rows))?;
        }
        Ok(elements)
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
