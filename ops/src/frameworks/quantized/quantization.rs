//! Scales and zero points as a model file gives them.

use super::channels::Channels;
use super::{Quantized, QuantizedElement, Rounding};
use crate::__ops::convert;
use crate::__ops::{errors, map_as, resolve_axis, same_len, with_room, zeros};
use crate::{Error, Integer, Operand, Tensor, zip};
use alloc::{format, vec, vec::Vec};

/// How integers of type `T` stand for real numbers: `real = (value - zero_point) * scale`.
///
/// [`Quantized`] puts one together with a tensor.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantization<T> {
    axis: Option<i128>,
    scales: Vec<f32>,
    zero_points: Vec<T>,
}

impl<T: QuantizedElement> Quantization<T> {
    /// One scale and zero point for the whole tensor.
    ///
    /// # Errors
    /// If the scale is not positive and finite.
    pub fn per_tensor(scale: f32, zero_point: T) -> Result<Self, Error> {
        Self::new(None, &[scale], &[zero_point])
    }

    /// A scale and a zero point for each position of `axis`, which counts from the last if it is
    /// negative. With no zero points, each is 0, and [`with_zero_point`](Self::with_zero_point) can
    /// set one for all.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let columns = Quantization::per_axis(-1, &[0.5, 2.0], &[])?;
    /// assert_eq!(Quantized::new(Tensor::from([[4_i8, 4]]), &columns)?.dequantize().to_vec(), [2.0, 8.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a scale is not positive and finite, or the two lists differ in length.
    pub fn per_axis(axis: impl Integer, scales: &[f32], zero_points: &[T]) -> Result<Self, Error> {
        Self::new(Some(axis.widen()), scales, zero_points)
    }

    /// The same scales, with one zero point for all of them, as in Arm NN.
    ///
    /// ```
    /// use rankwise::Quantization;
    ///
    /// let rows = Quantization::per_axis(0, &[0.5, 2.0], &[])?.with_zero_point(128_u8);
    /// assert_eq!(rows, Quantization::per_axis(0, &[0.5, 2.0], &[128, 128])?);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[must_use]
    pub fn with_zero_point(mut self, zero_point: T) -> Self {
        self.zero_points.fill(zero_point);
        self
    }

    /// The quantized axis as it was given, so it may be negative. It is `None` if one scale serves
    /// the whole tensor.
    pub fn axis(&self) -> Option<i64> {
        // No tensor has an axis whose number does not fit an `i64`, so the exact value of such a
        // number does not matter.
        self.axis.map(|axis| axis.try_into().unwrap_or(i64::MAX))
    }

    /// The scale of each position of the quantized axis, or the one for the whole tensor.
    pub fn scales(&self) -> &[f32] {
        &self.scales
    }

    /// The zero point that goes with each of the [`scales`](Self::scales).
    pub fn zero_points(&self) -> &[T] {
        &self.zero_points
    }

    /// The same quantization for integers of type `U`, which each zero point must fit.
    pub(crate) fn retyped<U: QuantizedElement>(
        &self,
        op: &'static str,
    ) -> Result<Quantization<U>, Error> {
        let fit = |&zero_point: &T| {
            convert(zero_point).ok_or_else(|| {
                let element = core::any::type_name::<U>();
                let reason = format!("the zero point {zero_point} does not fit {element}");
                errors::invalid_argument(op, reason)
            })
        };
        let mut zero_points = with_room(op, self.zero_points.len())?;
        for zero_point in &self.zero_points {
            zero_points.push(fit(zero_point)?);
        }
        Ok(Quantization {
            axis: self.axis,
            scales: copy_of(op, &self.scales)?,
            zero_points,
        })
    }

    fn new(axis: Option<i128>, scales: &[f32], zero_points: &[T]) -> Result<Self, Error> {
        let op = "quantization";
        if let Some(i) = scales
            .iter()
            .position(|scale| !(scale.is_finite() && *scale > 0.0))
        {
            let reason = format!(
                "scale {i} is {}, and must be positive and finite",
                scales[i]
            );
            return Err(errors::invalid_argument(op, reason));
        }
        let zero_points = match zero_points {
            [] => zeros(op, (scales.len(),))?.into_vec(),
            given => {
                same_len(op, "zero points", scales.len(), given.len())?;
                copy_of(op, given)?
            }
        };
        Ok(Self {
            axis,
            scales: copy_of(op, scales)?,
            zero_points,
        })
    }

    /// Quantizes a tensor or one number: divides by the scale, rounds, adds the zero point and
    /// saturates. NaN becomes the zero point.
    ///
    /// ```
    /// use rankwise::{Quantization, Rounding, prelude::*};
    ///
    /// let halves = Quantization::per_tensor(0.5, 0_i8)?;
    /// let x = Tensor::from([0.25, -1.0, 100.0]);
    /// assert_eq!(halves.quantize(&x, Rounding::TiesToEven)?.values().to_vec(), [0, -2, 127]);
    /// assert_eq!(halves.quantize(&x, Rounding::TiesAway)?.values().to_vec(), [1, -2, 127]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `real` lacks the quantized axis, its extent there is not the number of scales, or the
    /// result is too large to allocate.
    #[doc(alias("quantize_per_tensor", "quantize_per_channel"))]
    pub fn quantize<R: Operand<f32>>(
        &self,
        real: R,
        rounding: Rounding,
    ) -> Result<Quantized<Tensor<T, R::Shape>>, Error> {
        let (op, real) = ("quantize", real.operand());
        let channels = self.channels(op, &real.extents())?;
        let values = map_as(
            zip((real.erase(), channels.scales(), channels.zero_points())),
            op,
            |(real, scale, zero_point)| zero_point.moved_by(rounding.round(real / scale)),
        )?
        .try_into_shape()?;
        Ok(Quantized { values, channels })
    }

    /// The scales and zero points, shaped so that they broadcast to a tensor of `extents`. It fails
    /// unless that tensor has the quantized axis, with one position for each scale.
    pub(super) fn channels(
        &self,
        op: &'static str,
        extents: &[usize],
    ) -> Result<Channels<T>, Error> {
        let Some(axis) = self.axis else {
            return Ok(Channels::One(self.scales[0], self.zero_points[0]));
        };
        let axis = resolve_axis(op, axis, extents.len())?;
        let (extent, count) = (extents[axis], self.scales.len());
        if extent != count {
            let reason =
                format!("there are {count} scales for axis {axis}, whose extent is {extent}");
            return Err(errors::invalid_argument(op, reason));
        }
        let mut along = vec![1; extents.len()];
        along[axis] = extent;
        Ok(Channels::Each {
            scales: Tensor::from_vec(copy_of(op, &self.scales)?, &along)?,
            zero_points: Tensor::from_vec(copy_of(op, &self.zero_points)?, &along)?,
            axis: Some(axis),
        })
    }
}

/// Like `to_vec`, but returns an error instead of aborting.
fn copy_of<T: Copy>(op: &'static str, values: &[T]) -> Result<Vec<T>, Error> {
    let mut copy = with_room(op, values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}
