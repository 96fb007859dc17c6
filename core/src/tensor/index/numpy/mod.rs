//! NumPy's advanced indexing: index arrays and masks among slices, at run-time rank.
//!
//! The arrays broadcast together, and a mask counts as the indices of its `true`s. If the arrays stand
//! side by side in the index, their common axes appear at that place in the result. If a slice stands
//! between two of them, those axes come first. An index with an array treats integers as arrays too.
//!
//! For one index tensor or one mask, [`gather`](TensorRef::gather) and [`scatter`](TensorRef::scatter)
//! keep the shape's type.

mod entry;
mod plan;

use crate::shape::same_rank;
use crate::tensor::index::picks::{copy_at, update_at};
use crate::tensor::view::stretch;
use crate::{DynRank, Element, Error, Operand, Reshape, Shape, Tensor, TensorRef};
use plan::IndexPlan;

pub use entry::Index;

/// A copy of `input[index]`.
///
/// ```
/// use rankwise::{numpy, prelude::*};
///
/// let x = Tensor::from([[0, 1, 2], [3, 4, 5]]);
/// let (rows, columns) = (Tensor::from([0_i64, 1]), Tensor::from([true, false, true]));
/// // x[rows, columns]
/// assert_eq!(numpy::index(&x, &[(&rows).into(), (&columns).into()])?.to_vec(), [0, 5]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If there are too many items or two `...`, an index is out of bounds, a mask does not have the
/// extents of its axes, the arrays do not broadcast together, or the result is too large.
#[doc(alias = "__getitem__")]
pub fn index<T: Element, S: Shape>(
    input: &TensorRef<T, S>,
    index: &[Index],
) -> Result<Tensor<T, DynRank>, Error> {
    let op = "numpy::index";
    let plan = IndexPlan::new(op, &input.extents(), index)?;
    let sliced = input.view().into_dyn().try_slice(plan.slice)?;
    if let Some(mask) = plan.leading_mask() {
        return mask.select(op, sliced);
    }
    let Some(picks) = plan.picks(op, &sliced.extents())? else {
        return sliced.try_to_tensor();
    };
    let sliced = sliced.try_permute(picks.order)?;
    copy_at(&sliced, op, picks.axes, || Ok(picks.positions), picks.shape)
}

/// `target[index] = values`. The values are a scalar or a tensor, and are broadcast. Where the index
/// repeats a position, the last write wins.
///
/// ```
/// use rankwise::{Item, numpy, prelude::*};
///
/// let mut x = Tensor::from([[0, 1, 2], [3, 4, 5]]);
/// let columns = Tensor::from([true, false, true]);
/// // x[1:, columns] = -1
/// numpy::assign(&mut x, &[Item::from(1..).into(), (&columns).into()], -1)?;
/// assert_eq!(x, Tensor::from([[0, 1, 2], [-1, 4, -1]]));
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If there are too many items or two `...`, an index is out of bounds, a mask does not have the
/// extents of its axes, the arrays do not broadcast together, or `values` does not broadcast. As in
/// NumPy, the rank of `values` must be 0 if the index is an integer for each axis, and at most 1 if
/// it is one mask over all the axes.
#[doc(alias("__setitem__", "index_put_"))]
pub fn assign<T: Element, S: Shape>(
    target: &mut TensorRef<T, S>,
    index: &[Index],
    values: impl Operand<T>,
) -> Result<(), Error> {
    let (op, rank, mut values) = ("numpy::assign", target.rank(), values.operand().into_dyn());
    let plan = IndexPlan::new(op, &target.extents(), index)?;
    let mut sliced = target
        .view_mut()
        .into_dyn()
        .try_into_slice_mut(plan.slice)?;
    let Some(picks) = plan.picks(op, &sliced.extents())? else {
        if index.len() == rank && index.iter().all(|item| item.integer().is_some()) {
            same_rank(op, 0, values.rank())?;
        }
        let values = stretch(values, op, sliced.shape())?;
        return sliced.try_assign(&values);
    };
    if matches!(index, [Index::Mask(mask)] if mask.rank() == rank) && values.rank() > 1 {
        return Err(Error::RankTooHigh {
            op,
            rank: values.rank(),
            limit: 1,
        });
    }
    // If the values have more axes than the selection, NumPy tries to reshape the leading ones
    // away. That works if they have extent 1, and also if the values are empty.
    let surplus = values.rank().saturating_sub(picks.shape.rank());
    if let Ok(reshaped) = values.try_reshape(&values.extents()[surplus..]) {
        values = reshaped;
    }
    let values = stretch(values, op, picks.shape)?;
    update_at(
        &mut sliced.try_permute(picks.order)?,
        op,
        picks.axes,
        picks.positions,
        &values,
        |old, new| *old = new,
    )
}
