//! PaddlePaddle's `slice` and `slice_grad` on a GPU, with the parameters of [`crate::paddle`].
//!
//! ```
//! use rankwise::{gpu, paddle::SliceParams, prelude::*};
//!
//! let x = gpu::Gpu::new()?.upload(&Tensor::from([6, 7, 8]))?;
//! let params = SliceParams::new(&[0], &[1], &[3]);
//! let tail = gpu::paddle::slice(&x, &params)?;
//! let gradient = gpu::paddle::slice_grad(x.shape(), &params, &tail)?;
//! assert_eq!(gradient.download()?.to_vec(), [0, 7, 8]);
//! # Ok::<(), gpu::GpuError>(())
//! ```

use super::tensor::{AsGpuView, GpuTensor, GpuView, GpuViewMut};
use crate::__ops::{Place, same_extents};
use crate::paddle::SliceParams;
use crate::{DynRank, Error, Number, Shape};

/// Like [`paddle::slice`](crate::paddle::slice) on the CPU.
///
/// # Errors
/// If the lists of `params` differ in length, a tensor of bounds is of the wrong type or size, an
/// axis is out of range or listed twice, or an axis to drop does not come out with extent 1. In
/// [`Version::V1`](crate::paddle::Version::V1), also if the result is empty.
pub fn slice<'a, T>(
    input: &'a impl AsGpuView<Elem = T>,
    params: &SliceParams,
) -> Result<GpuView<'a, T, DynRank>, Error> {
    let input = input.as_view().into_dyn();
    input.try_slice(params.resolve("paddle::slice", &input.extents())?)
}

/// Like [`paddle::slice_grad`](crate::paddle::slice_grad) on the CPU. The result is on the device of
/// `out_grad`.
///
/// # Errors
/// If [`slice()`] refuses `params` for an input of `shape`, or `out_grad` does not have the extents of
/// the slice.
pub fn slice_grad<T: Number, S: Shape>(
    shape: S,
    params: &SliceParams,
    out_grad: &impl AsGpuView<Elem = T>,
) -> Result<GpuTensor<T, S>, Error> {
    let (op, out_grad) = ("paddle::slice_grad", out_grad.as_view());
    let slice = params.resolve_gradient(op, &shape.extents(), &out_grad.extents())?;
    let part = Place::whole(op, shape)?.forget().slice(op, &slice)?;
    same_extents(op, &part.layout.extents(), &out_grad.extents())?;
    let input = GpuTensor::allocate(op, out_grad.gpu(), shape)?;
    GpuViewMut::<T, _>::new(&input.storage, part).write(op, out_grad.reading())?;
    Ok(input)
}
