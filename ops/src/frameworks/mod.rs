//! The exact slicing rules of other frameworks, resolved to our slice, crop and pad, with the
//! quantized tensors and the gradients that their models need.

pub mod armnn;
pub mod grad;
pub mod ncnn;
pub mod onnx;
pub mod paddle;
pub mod quantized;

use crate::__ops::{errors, resolve_axis};
use crate::{DynRank, Error};

/// For each axis of a tensor, its index in a list of axes, or `None` if the list does not have it.
type Places = [Option<usize>; DynRank::MAX];

/// Finds the place of each axis in `axes`, where a negative axis counts from the last. It refuses an
/// axis that is out of range or listed twice.
#[inline]
fn places(op: &'static str, axes: &[i64], rank: usize) -> Result<Places, Error> {
    let mut places = Places::default();
    for (place, &axis) in axes.iter().enumerate() {
        let axis = resolve_axis(op, axis.into(), rank)?;
        if places[axis].replace(place).is_some() {
            return Err(errors::repeated_axis(op, axis));
        }
    }
    Ok(places)
}
