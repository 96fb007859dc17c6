//! ONNX's `Slice`, `Pad` and `CenterCropPad`, as of opset 21.
//!
//! In each, `axes` lists the axes that the other lists speak of, and a negative one counts from the
//! last. `None` stands for the leading axes in order. The specification leaves a repeated axis
//! undefined. As in ONNX Runtime, `Pad` takes its last entry. The others refuse it.

use super::{Places, places};
use crate::__ops::{errors, read_window, resolve_axis, same_len, shape_of, to_extent};
use crate::{DynRank, Element, Error, PadMode, Shape, Span, Split, Tensor, TensorRef, View};
use alloc::format;

/// `Slice`. Bounds clamp as in NumPy, except that with a negative step a start before the axis
/// takes its first element.
///
/// ```
/// use rankwise::{onnx, prelude::*};
///
/// let x = Tensor::from([0, 1, 2, 3]);
/// assert_eq!(onnx::slice(&x, &[-1], &[i64::MIN], None, Some(&[-1]))?.to_vec(), [3, 2, 1, 0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the lists differ in length, an axis is out of range or listed twice, or a step is 0.
pub fn slice<'a, T, S: Shape>(
    input: &'a TensorRef<T, S>,
    starts: &[i64],
    ends: &[i64],
    axes: Option<&[i64]>,
    steps: Option<&[i64]>,
) -> Result<View<'a, T, S::Erased>, Error> {
    let (op, count) = ("onnx::slice", starts.len());
    same_len(op, "ends", count, ends.len())?;
    same_len(op, "steps", count, steps.map_or(count, <[_]>::len))?;
    places(op, axes.unwrap_or_default(), input.rank())?;
    let places = listed(op, axes, count, input.rank())?;
    let step = |place: usize| steps.map_or(1, |steps| steps[place]);
    if let Some(axis) = places.iter().position(|place| place.map(step) == Some(0)) {
        return Err(errors::zero_step(op, axis));
    }
    input.try_slice_with(|axis, extent| match places[axis] {
        Some(i) => Span::numpy(
            Some(starts[i].max(-(extent as i64))),
            Some(ends[i]),
            step(i),
        ),
        None => Span::from(..),
    })
}

/// `Pad`. `pads` lists all the beginnings and then all the ends. A negative pad crops, and the crop
/// comes before the padding.
///
/// ```
/// use rankwise::{onnx, prelude::*};
///
/// let x = Tensor::from([0, 1, 2, 3]);
/// assert_eq!(onnx::pad(&x, &[-1, 2], None, PadMode::Wrap)?.to_vec(), [1, 2, 3, 1, 2]);
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If the input has rank 0, there are not two pads for each axis, an axis is out of range, or an
/// extent would be negative or too large. If a mode other than `Constant` crops more than an axis
/// has, or has to extend an empty one. If the input has elements and a width of `Reflect`, even 0,
/// is not below the cropped extent. If the mode is `Symmetric`, which ONNX lacks.
pub fn pad<T: Element, S: Shape>(
    input: &TensorRef<T, S>,
    pads: &[i64],
    axes: Option<&[i64]>,
    mode: PadMode<T>,
) -> Result<Tensor<T, S::Erased>, Error> {
    let (op, rank) = ("onnx::pad", input.rank());
    let refuse = |reason| Err(errors::invalid_argument(op, reason));
    if rank == 0 {
        return refuse("the rank is 0, and must be at least 1".into());
    } else if matches!(mode, PadMode::Symmetric) {
        return refuse("ONNX has no symmetric mode".into());
    }
    let count = axes.map_or(rank, <[_]>::len);
    same_len(op, "pads", 2 * count, pads.len())?;
    let places = listed(op, axes, count, rank)?;

    let (mut cropped, mut origin, mut extents) =
        (input.view().erase(), [0; DynRank::MAX], [0; DynRank::MAX]);
    for (axis, &extent) in input.extents().iter().enumerate() {
        let [before, after] =
            places[axis].map_or([0, 0], |i| [pads[i], pads[count + i]].map(i128::from));
        extents[axis] = to_extent(op, axis, before + extent as i128 + after)?;
        let kept = extent as i128 + before.min(0) + after.min(0);
        let widest = before.max(after).max(0);
        match mode {
            PadMode::Constant(_) => {}
            _ if kept < 0 => {
                return Err(errors::trim_too_wide(
                    op,
                    axis,
                    -before.min(0),
                    -after.min(0),
                    extent,
                ));
            }
            // An input with no elements may be reflected by any width. `read_window` still refuses
            // to extend an axis that is empty.
            PadMode::Reflect if input.is_empty() => {}
            PadMode::Reflect if kept == 0 => return Err(errors::empty_axis(op, axis)),
            PadMode::Reflect if kept <= widest => {
                let limit = kept - 1;
                return refuse(format!(
                    "cannot reflect by {widest} on axis {axis}: the limit is {limit}"
                ));
            }
            _ => {}
        }
        let (start, kept) = ((-before).clamp(0, extent as i128), kept.max(0));
        cropped = cropped.slice_axis(axis, Span::window(start, kept));
        origin[axis] = -(before.clamp(0, extents[axis] as i128) as isize);
    }
    read_window(
        &cropped,
        op,
        &origin[..rank],
        shape_of(op, &extents[..rank])?,
        mode,
    )
}

/// `CenterCropPad`: crops each listed axis, or pads it with zeros, to the extent in `target`. If
/// the difference is odd, the end loses or gains one position more than the start.
///
/// ```
/// use rankwise::{onnx, prelude::*};
///
/// let x = Tensor::from([[1, 2, 3, 4]]);
/// assert_eq!(onnx::center_crop_pad(&x, &[2, 1], None)?, Tensor::from([[2], [0]]));
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// If there is not one extent for each axis, an axis is out of range or listed twice, or an extent
/// is negative or too large.
pub fn center_crop_pad<T: Element + Default, S: Shape>(
    input: &TensorRef<T, S>,
    target: &[i64],
    axes: Option<&[i64]>,
) -> Result<Tensor<T, S::Erased>, Error> {
    let (op, rank) = ("onnx::center_crop_pad", input.rank());
    same_len(op, "extents", axes.map_or(rank, <[_]>::len), target.len())?;
    places(op, axes.unwrap_or_default(), rank)?;
    let places = listed(op, axes, target.len(), rank)?;
    let (mut origin, mut extents) = ([0; DynRank::MAX], [0; DynRank::MAX]);
    for (axis, &extent) in input.extents().iter().enumerate() {
        extents[axis] =
            places[axis].map_or(Ok(extent), |i| to_extent(op, axis, target[i].into()))?;
        origin[axis] = (extent.cast_signed() - extents[axis].cast_signed()) / 2;
    }
    let zeros = PadMode::Constant(T::default());
    read_window(
        input,
        op,
        &origin[..rank],
        shape_of(op, &extents[..rank])?,
        zeros,
    )
}

/// For each axis of the tensor, the index of its entry in the operator's lists, which have `count`
/// entries. If an axis is listed twice, its last entry counts.
#[inline]
fn listed(
    op: &'static str,
    axes: Option<&[i64]>,
    count: usize,
    rank: usize,
) -> Result<Places, Error> {
    same_len(op, "axes", count, axes.map_or(count, <[_]>::len))?;
    let mut places = Places::default();
    for place in 0..count {
        let axis = axes.map_or(place as i128, |axes| axes[place].into());
        places[resolve_axis(op, axis, rank)?] = Some(place);
    }
    Ok(places)
}
