//! PaddlePaddle's `slice` and `slice_grad`, on a tensor or on a tensor array.
//!
//! There is no `infer_flags`: its -1 marks bounds that come from tensors, and [`Bounds`] shows that
//! itself. A tensor has no LoD, which is Paddle's list of where each sequence starts, so keep that
//! beside it. [`slice_array`] takes items of any type, and leaves such pairs whole.

mod array;
mod params;

pub use array::{slice_array, slice_array_dense, slice_array_dense_grad, slice_array_grad};
pub use params::{Bounds, SliceParams, Version};

use crate::{DynRank, Error, Number, Shape, Tensor, TensorRef, View, grad};

/// `slice`, as a view. Bounds clamp as in NumPy.
///
/// ```
/// use rankwise::{paddle, paddle::SliceParams, prelude::*};
///
/// let last_row = SliceParams { decrease_axis: &[0], ..SliceParams::new(&[0], &[-1], &[i64::MAX]) };
/// assert_eq!(paddle::slice(&Tensor::from([[1, 2], [3, 4]]), &last_row)?, Tensor::from([3, 4]));
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the lists differ in length, a tensor of bounds is of the wrong type or size, an axis is out
/// of range or listed twice, or an axis to drop does not come out with extent 1. In
/// [`Version::V1`], also if the result is empty.
pub fn slice<'a, T, S: Shape>(
    input: &'a TensorRef<T, S>,
    params: &SliceParams,
) -> Result<View<'a, T, DynRank>, Error> {
    input
        .view()
        .into_dyn()
        .try_slice(params.resolve("paddle::slice", &input.extents())?)
}

/// `slice_grad`: the gradient of an input of `shape`, from that of its [`slice()`].
///
/// ```
/// use rankwise::{paddle, paddle::SliceParams, prelude::*};
///
/// let tail = SliceParams::new(&[0], &[1], &[3]);
/// assert_eq!(paddle::slice_grad(shape![3], &tail, &Tensor::from([7, 8]))?.to_vec(), [0, 7, 8]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If [`slice()`] refuses `params` for an input of `shape`, or `out_grad` does not have the extents of
/// the slice.
pub fn slice_grad<T: Number, S: Shape>(
    shape: S,
    params: &SliceParams,
    out_grad: &TensorRef<T, impl Shape>,
) -> Result<Tensor<T, S>, Error> {
    let op = "paddle::slice_grad";
    let slice = params.resolve_gradient(op, &shape.extents(), &out_grad.extents())?;
    grad::embed(
        op,
        shape,
        |input| input.into_dyn().try_into_slice_mut(slice),
        out_grad,
    )
}
