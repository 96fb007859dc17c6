//! Arm NN's helpers for shapes, its search for a tensor's range, and its conversion to floats.
//!
//! For the rest of its quantized tensors, see [`Quantized`] and
//! [`Rounding::TiesAway`](crate::Rounding::TiesAway).

use super::quantized::with_quantized_type;
use crate::__ops::{errors, for_each_run, resolve_axis};
use crate::{
    ElementType, Error, IntoExtents, Number, Quantization, Quantized, QuantizedElement, Shape,
    Tensor, TensorRef,
};
use alloc::{format, vec::Vec};

/// The most axes that a shape has in Arm NN 20.08.
const MAX_RANK: usize = 5;

/// `ExpandDims`: the extents with a 1 at position `axis` of the result. A negative axis counts from
/// the last.
///
/// ```
/// use rankwise::armnn;
///
/// assert_eq!(armnn::expand_dims(&[2, 3], -1)?, [2, 3, 1]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the result has no such axis, or more than Arm NN's five.
#[inline]
pub fn expand_dims(extents: &[usize], axis: i64) -> Result<Vec<usize>, Error> {
    let (op, rank) = ("armnn::expand_dims", extents.len() + 1);
    let (before, after) = extents.split_at(resolve_axis(op, axis.into(), rank)?);
    if rank > MAX_RANK {
        return Err(errors::rank_too_high(op, rank, MAX_RANK));
    }
    Ok([before, &[1], after].concat())
}

/// `SqueezeDims`: the extents without any that is 1.
///
/// ```
/// use rankwise::armnn;
///
/// assert_eq!(armnn::squeeze_dims(&[2, 1, 3]), [2, 3]);
/// ```
#[inline]
pub fn squeeze_dims(extents: &[usize]) -> Vec<usize> {
    extents
        .iter()
        .copied()
        .filter(|&extent| extent != 1)
        .collect()
}

/// `GetNumElementsBetween`: the product of the extents from axis `first` up to but without `last`.
///
/// ```
/// use rankwise::armnn;
///
/// assert_eq!(armnn::elements_between(&[2, 3, 4], 0, 2)?, 6);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// Unless `first <= last <= rank`, or if the product overflows.
#[inline]
pub fn elements_between(extents: &[usize], first: usize, last: usize) -> Result<usize, Error> {
    let (op, rank) = ("armnn::elements_between", extents.len());
    if first > last || last > rank {
        let reason = format!("the axes {first}..{last} are not a range within rank {rank}");
        return Err(errors::invalid_argument(op, reason));
    }
    product(op, &extents[..last], first)
}

/// `GetNumElementsAfter`: the product of the extents after `axis`, which is left out. Arm NN 20.08
/// includes that axis. For its result, call [`elements_between`] with `axis` and the rank.
///
/// ```
/// use rankwise::armnn;
///
/// assert_eq!(armnn::elements_after(&[2, 3, 4], 0)?, 12);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If there is no such axis, or the product overflows.
#[inline]
pub fn elements_after(extents: &[usize], axis: usize) -> Result<usize, Error> {
    let op = "armnn::elements_after";
    product(
        op,
        extents,
        resolve_axis(op, axis as i128, extents.len())? + 1,
    )
}

#[inline]
fn product(op: &'static str, extents: &[usize], first: usize) -> Result<usize, Error> {
    if extents[first..].contains(&0) {
        return Ok(0);
    }
    (first..extents.len()).try_fold(1_usize, |product, axis| {
        let extent = extents[axis] as i128;
        product
            .checked_mul(extents[axis])
            .ok_or(errors::too_large(op, axis, extent))
    })
}

/// `GetUnsignedAxis`: the position of `axis`, which counts from the last if it is negative.
///
/// ```
/// use rankwise::armnn;
///
/// assert_eq!(armnn::unsigned_axis(4, -1)?, 3);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If there is no such axis.
#[inline]
pub fn unsigned_axis(rank: usize, axis: i64) -> Result<usize, Error> {
    resolve_axis("armnn::unsigned_axis", axis.into(), rank)
}

/// `ToFloatArray`: dequantizes little-endian `bytes` whose element type is known only at run time.
///
/// The zero points may be of any integer type, such as Arm NN's `i32`.
///
/// ```
/// use rankwise::{ElementType, Quantization, armnn, prelude::*};
///
/// let halves = Quantization::per_tensor(0.5, 1_i32)?;
/// let reals = |element| armnn::to_floats::<Rank<1>>(&[255, 3], element, [2], &halves);
/// assert_eq!(reals(ElementType::U8)?.to_vec(), [127.0, 1.0]);
/// assert_eq!(reals(ElementType::I8)?.to_vec(), [-1.0, 1.0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If a quantized tensor cannot hold `element`, a zero point does not fit that type, there are not
/// exactly as many bytes as the extents need, or the quantized axis is missing or does not have one
/// position for each scale.
pub fn to_floats<S: Shape>(
    bytes: &[u8],
    element: ElementType,
    extents: impl IntoExtents<S>,
    quantization: &Quantization<impl QuantizedElement>,
) -> Result<Tensor<f32, S>, Error> {
    let op = "armnn::to_floats";
    with_quantized_type!(op, element, T => {
        Quantized::<Tensor<T, S>>::read(op, bytes, extents, &quantization.retyped(op)?)?
            .try_dequantize()
    })
}

/// `FindMinMax`: the least and the greatest element, in one pass.
///
/// NaN is skipped, wherever it stands. If the tensor is empty or all NaN, the result is `None`.
///
/// ```
/// use rankwise::{armnn, prelude::*};
///
/// assert_eq!(armnn::min_max(&Tensor::from([f32::NAN, 2.0, -1.0])), Some((-1.0, 2.0)));
/// assert_eq!(armnn::min_max(&Tensor1::<u8>::zeros([0])), None);
/// ```
pub fn min_max<T: Number, S: Shape>(input: &TensorRef<T, S>) -> Option<(T, T)> {
    /// How many running minima and maxima are kept. They do not depend on each other, so the
    /// processor can update many at once.
    const LANES: usize = 32;
    let first = *input.iter().find(|x| x.partial_cmp(x).is_some())?;
    // A comparison with NaN is false, which keeps the old value.
    let least = |old: T, new: T| if new < old { new } else { old };
    let greatest = |old: T, new: T| if new > old { new } else { old };
    let mut lanes = ([first; LANES], [first; LANES]);
    for_each_run(
        input,
        #[inline(always)]
        |run| {
            let ((blocks, rest), (mut low, mut high)) = (run.as_chunks::<LANES>(), lanes);
            for block in blocks {
                for lane in 0..LANES {
                    low[lane] = least(low[lane], block[lane]);
                    high[lane] = greatest(high[lane], block[lane]);
                }
            }
            lanes = (low, high);
            for (lane, &x) in rest.iter().enumerate() {
                (lanes.0[lane], lanes.1[lane]) =
                    (least(lanes.0[lane], x), greatest(lanes.1[lane], x));
            }
        },
    );
    Some((
        lanes.0.into_iter().fold(first, least),
        lanes.1.into_iter().fold(first, greatest),
    ))
}
