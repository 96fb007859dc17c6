//! Gathers other positions in each lane of an axis.

use super::positions::positions;
use crate::layout::check_bytes;
use crate::shape::check::agree::RankAgrees;
use crate::shape::check::verdict::Gate;
use crate::shape::{from_start, same_rank, shape_of};
use crate::tensor::compute::rows::Rows;
use crate::tensor::owned::with_room;
use crate::tensor::view::stretch;
use crate::{
    AxisOf, BroadcastsTo, Element, Error, Integer, MaybeNamed, Shape, Split, Tensor, TensorRef,
    View,
};

/// An [`AxisOf`] along which indices of the shape `X` may pick from a tensor of the shape `S`.
pub trait GatherAxis<S: Shape, X: Shape>: AxisOf<S> {
    /// `S` with the extent of the indices on the axis.
    type Gathered: Shape;
}

impl<S: Shape, X: Shape, A, Checked, Gathered: Shape> GatherAxis<S, X> for A
where
    S::Rank: RankAgrees<X::Rank, Open: Gate<A, Then = Checked>>,
    Checked: AxisOf<X>,
    A: AxisOf<S, Resized<<Checked::Picked as MaybeNamed>::Dim> = Gathered>,
    X: BroadcastsTo<Gathered>,
{
    type Gathered = Gathered;
}

pub fn gather_along<T: Element, I: Integer, S: Shape, O: Shape>(
    source: &TensorRef<T, S>,
    axis: impl AxisOf<S>,
    indices: View<I, impl Shape>,
) -> Result<Tensor<T, O>, Error> {
    let op = "gather_along";
    same_rank(op, source.rank(), indices.rank())?;
    let rows = Rows::new(op, source, axis)?;
    let (axis, mut extents) = (rows.axis(), source.extents().to_vec());
    extents[axis] = indices.extents()[axis];
    let stretched = stretch(indices, op, shape_of::<O>(op, &extents)?)?.into_dyn();
    check_bytes(op, &extents, size_of::<T>())?;
    // This checks every index, so the loop below cannot fail halfway.
    let _ = positions(op, axis, indices, rows.width())?;
    let mut results = with_room(op, stretched.len())?;
    if !stretched.is_empty() {
        for (lane, indices) in source
            .view()
            .into_dyn()
            .lanes(axis)
            .zip(stretched.lanes(axis))
        {
            let position = |index: &I| from_start(index.widen(), lane.len()) as usize;
            results.extend(indices.iter().map(|index| lane[[position(index)]]));
        }
    }
    rows.restore(results, extents[axis])
}
