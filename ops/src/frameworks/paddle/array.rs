//! `slice` on a tensor array: a list of tensors, whose one axis runs along the list.

use super::params::{SliceParams, Version, clamp};
use crate::__ops::{errors, same_len, with_room};
use crate::frameworks::places;
use crate::{AsView, Error, Number, Tensor, grad};
use alloc::vec::Vec;
use core::ops::Range;

/// `slice_array`: the tensors from the start to the end on axis 0. In Paddle 3, the range from -1 to
/// 0 takes the last tensor.
///
/// ```
/// use rankwise::paddle::{self, SliceParams};
/// use rankwise::prelude::*;
///
/// let array = [Tensor1::full([1], 5), Tensor1::full([2], 6), Tensor1::full([3], 7)];
/// let tail = SliceParams::new(&[0], &[1], &[9]);
/// assert_eq!(paddle::slice_array(&array, &tail)?, &array[1..]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the parameters are not those of one axis, or the range is empty, which every version of
/// Paddle refuses.
pub fn slice_array<'a, X>(array: &'a [X], params: &SliceParams) -> Result<&'a [X], Error> {
    Ok(&array[sublist("paddle::slice_array", params, array.len())?])
}

/// `slice_array_dense`: the one tensor at the start. The end is not read.
///
/// ```
/// use rankwise::{paddle, paddle::SliceParams, prelude::*};
///
/// let array = [Tensor1::full([1], 5), Tensor1::full([2], 6)];
/// assert_eq!(paddle::slice_array_dense(&array, &SliceParams::new(&[0], &[1], &[2]))?, &array[1]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the parameters are not those of one axis, or the start is past the last tensor.
pub fn slice_array_dense<'a, X>(array: &'a [X], params: &SliceParams) -> Result<&'a X, Error> {
    Ok(&array[item("paddle::slice_array_dense", params, array.len())?])
}

/// The gradient of each tensor of `array`, from those of its [`slice_array`]: zeros outside the
/// range.
///
/// ```
/// use rankwise::{paddle, paddle::SliceParams, prelude::*};
///
/// let array = [Tensor1::full([1], 5), Tensor1::full([2], 6)];
/// let grads = paddle::slice_array_grad(&array, &SliceParams::new(&[0], &[1], &[2]), &array[1..])?;
/// assert_eq!((grads[0].to_vec(), grads[1].to_vec()), (vec![0], vec![6, 6]));
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the parameters are not those of one axis, the range is empty, or `out_grads` do not have the
/// number and the extents of the tensors in the range.
pub fn slice_array_grad<T: Number, X: AsView<Elem = T>>(
    array: &[X],
    params: &SliceParams,
    out_grads: &[impl AsView<Elem = T>],
) -> Result<Vec<Tensor<T, X::Shape>>, Error> {
    let op = "paddle::slice_array_grad";
    check_axis(op, params)?;
    let range = match params.gradient_starts(op)? {
        Some(starts) => {
            let start = position(op, starts[0], array.len())?;
            start..array.len().min(start + out_grads.len())
        }
        None => sublist(op, params, array.len())?,
    };
    same_len(op, "gradients", range.len(), out_grads.len())?;
    gradients(op, array, range.start, out_grads)
}

/// The gradient of each tensor of `array`, from that of its [`slice_array_dense`]. It is zero for all
/// the other tensors.
///
/// # Errors
/// If the parameters are not those of one axis, the start is past the last tensor, or `out_grad` does
/// not have the extents of the tensor there.
pub fn slice_array_dense_grad<T: Number, X: AsView<Elem = T>>(
    array: &[X],
    params: &SliceParams,
    out_grad: impl AsView<Elem = T>,
) -> Result<Vec<Tensor<T, X::Shape>>, Error> {
    let op = "paddle::slice_array_dense_grad";
    check_axis(op, params)?;
    let start = match params.gradient_starts(op)? {
        Some(starts) => position(op, starts[0], array.len())?,
        None => item(op, params, array.len())?,
    };
    gradients(op, array, start, &[out_grad])
}

fn gradients<T: Number, X: AsView<Elem = T>>(
    op: &'static str,
    array: &[X],
    start: usize,
    out_grads: &[impl AsView<Elem = T>],
) -> Result<Vec<Tensor<T, X::Shape>>, Error> {
    let gradient = |(i, input): (usize, &X)| {
        let shape = input.as_view().shape();
        match i.checked_sub(start).and_then(|i| out_grads.get(i)) {
            Some(out_grad) => grad::embed(op, shape, |whole| Ok(whole), &out_grad.as_view()),
            None => Tensor::try_zeros(shape),
        }
    };
    let mut gradients = with_room(op, array.len())?;
    for entry in array.iter().enumerate() {
        gradients.push(gradient(entry)?);
    }
    Ok(gradients)
}

#[inline]
fn check_axis(op: &'static str, params: &SliceParams) -> Result<(), Error> {
    same_len(op, "axis", 1, params.axes.len())?;
    places(op, params.axes, 1)?;
    places(op, params.decrease_axis, 1).map(drop)
}

#[inline]
fn sublist(op: &'static str, params: &SliceParams, len: usize) -> Result<Range<usize>, Error> {
    check_axis(op, params)?;
    let [start, end] = params.bounds(op)?.map(|bounds| bounds[0]);
    let mut range = params.range(start, end, len, !params.decrease_axis.is_empty());
    if params.version == Version::V3 && start == -1 && range.end == 0 {
        range.end = len;
    }
    if range.is_empty() {
        let reason =
            alloc::format!("the range from {start} to {end} takes none of the {len} tensors");
        return Err(errors::invalid_argument(op, reason));
    }
    Ok(range)
}

#[inline]
fn item(op: &'static str, params: &SliceParams, len: usize) -> Result<usize, Error> {
    check_axis(op, params)?;
    position(op, params.starts.read(op, "starts", 1)?[0], len)
}

/// The place of the tensor at `start`, in an array of `len`.
#[inline]
fn position(op: &'static str, start: i64, len: usize) -> Result<usize, Error> {
    match clamp(start, len) {
        position if position < len => Ok(position),
        _ => Err(errors::index_out_of_bounds(op, 0, start.into(), len)),
    }
}
