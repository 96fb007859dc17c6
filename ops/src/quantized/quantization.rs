//! Scales and zero points as a model file gives them.

use super::channels::Channels;
use super::{Quantized, QuantizedElement, Rounding};
use crate::__private::{map_as, resolve_axis, same_len};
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
    /// negative. With no zero points, each is 0.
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
            return Err(Error::InvalidArgument { op, reason });
        }
        let zero_points = match zero_points {
            [] => vec![T::default(); scales.len()],
            given => given.to_vec(),
        };
        same_len(op, "zero points", scales.len(), zero_points.len())?;
        Ok(Self {
            axis,
            scales: scales.to_vec(),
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
    /// As [`Quantized::new`], and if the result is too large to allocate.
    pub fn quantize<R: Operand<f32>>(
        &self,
        real: R,
        rounding: Rounding,
    ) -> Result<Quantized<Tensor<T, R::Shape>>, Error> {
        let (op, real) = ("quantize", real.operand());
        let channels = self.channels(op, &real.extents())?;
        let values = map_as(
            zip((real, channels.scales(), channels.zero_points())),
            op,
            |(real, scale, zero_point)| zero_point.moved_by(rounding.round(real / scale)),
        )?;
        Ok(Quantized { values, channels })
    }

    /// The scales and zero points, laid along their axis of a tensor of `extents`.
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
            return Err(Error::InvalidArgument { op, reason });
        }
        let mut along = vec![1; extents.len()];
        along[axis] = extent;
        Ok(Channels::Each(
            Tensor::from_vec(self.scales.clone(), &along)?,
            Tensor::from_vec(self.zero_points.clone(), &along)?,
        ))
    }
}
