//! Converts bytes to padded floats, with a scale and an offset for each channel.

use super::kernel::{Conversion, Table};
use super::sealed::Sealed;
use super::tensor::{AsGpuViewMut, GpuTensor, GpuView, GpuViewMut};
use crate::__ops::{or_panic, same_len};
use crate::{AxisOf, Element, Error, Pad, PadMode, SameShape, Shape};

/// The element types that [`normalize`](GpuTensor::normalize) reads: `u8` or `i8`.
#[diagnostic::on_unimplemented(message = "`normalize` reads `u8` or `i8`, found `{Self}`")]
pub trait Level: Element + Sealed {
    /// The value of the element that is stored as `byte`.
    #[doc(hidden)]
    fn value_of(byte: u8) -> f32;
}

impl Sealed for u8 {}
impl Level for u8 {
    fn value_of(byte: u8) -> f32 {
        byte.into()
    }
}
impl Sealed for i8 {}
impl Level for i8 {
    fn value_of(byte: u8) -> f32 {
        byte.cast_signed().into()
    }
}

/// The element types that [`normalize`](GpuTensor::normalize) writes: `f32`, or `f16` with the
/// feature `half`.
#[diagnostic::on_unimplemented(
    message = "`normalize` writes `f32` or `f16`, found `{Self}`",
    note = "`f16` needs the feature `half`"
)]
pub trait Normalized: Element + Sealed {
    /// The bits of the nearest element to `value`.
    #[doc(hidden)]
    fn bits_of(value: f32) -> u32;
}

impl Sealed for f32 {}
impl Normalized for f32 {
    fn bits_of(value: f32) -> u32 {
        value.to_bits()
    }
}
#[cfg(feature = "half")]
impl Sealed for half::f16 {}
#[cfg(feature = "half")]
impl Normalized for half::f16 {
    fn bits_of(value: f32) -> u32 {
        Self::from_f32(value).to_bits().into()
    }
}

/// Checks that there is a scale and an offset for each position on `axis`, or one for all.
fn conversion<'a, T: Level, U: Normalized, S: Shape>(
    op: &'static str,
    shape: S,
    axis: impl AxisOf<S>,
    scales: &'a [f32],
    offsets: &'a [f32],
) -> Result<Conversion<'a>, Error> {
    let axis = axis.position(op, shape.rank())?;
    let mut count = 1;
    for (what, values) in [("scales", scales), ("offsets", offsets)] {
        if values.len() != 1 {
            count = shape.extents()[axis];
            same_len(op, what, count, values.len())?;
        }
    }
    Ok(Conversion {
        axis: (count != 1).then_some(axis),
        scales,
        offsets,
        table: table::<T, U>,
    })
}

/// Computes `x * scale + offset` for each of the 256 values `x` of `T`. The table holds the bits of
/// each result as a `U`, and is indexed by the byte that stores `x`.
fn table<T: Level, U: Normalized>(scale: f32, offset: f32) -> Table {
    core::array::from_fn(|byte| U::bits_of(T::value_of(byte as u8) * scale + offset))
}

macro_rules! normalize {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// Converts each element `x` to `x * scales[c] + offsets[c]`, and pads the result as
            /// [`pad`](Self::pad) does. It writes a new tensor in one pass.
            ///
            /// The channel `c` is an element's position on `axis`. A list of one value serves every
            /// channel. A `Constant` is written as it is, with no scale or offset. To dequantize,
            /// make each offset `-zero_point * scale`, which agrees with `Quantized::dequantize` to
            /// within rounding. For no padding, pass `pad![...]`.
            ///
            /// On every device, the result has the bits that the CPU gives for that expression in
            /// `f32`, followed by a `cast` for `f16`. The host computes the 256 possible results
            /// of each channel, and the device looks them up.
            ///
            /// # Panics
            /// If there is no such axis, a list has neither one value nor one for each channel, a
            /// width is negative or overflows, or a mode other than `Constant` has to extend an
            /// empty axis.
            #[track_caller]
            #[doc(alias = "dequantize")]
            pub fn normalize<U: Normalized, O: Shape>(
                &self,
                axis: impl AxisOf<S>,
                scales: &[f32],
                offsets: &[f32],
                widths: Pad<S, O>,
                mode: PadMode<U>,
            ) -> GpuTensor<U, O>
            where
                T: Level,
            {
                or_panic(self.try_normalize(axis, scales, offsets, widths, mode))
            }

            /// Like [`normalize`](Self::normalize), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If there is no such axis, a list has neither one value nor one for each channel, a
            /// width is negative or overflows, or a mode other than `Constant` has to extend an
            /// empty axis.
            pub fn try_normalize<U: Normalized, O: Shape>(
                &self,
                axis: impl AxisOf<S>,
                scales: &[f32],
                offsets: &[f32],
                widths: Pad<S, O>,
                mode: PadMode<U>,
            ) -> Result<GpuTensor<U, O>, Error>
            where
                T: Level,
            {
                let op = "normalize";
                let conversion = conversion::<T, U, S>(op, self.shape(), axis, scales, offsets)?;
                self.view().padded(op, &widths, mode, Some(conversion))
            }

            /// Like [`normalize`](Self::normalize), but into an existing tensor or view.
            ///
            /// # Panics
            /// If there is no such axis, a list has neither one value nor one for each channel, a
            /// width is negative or overflows, a mode other than `Constant` has to extend an empty
            /// axis, or `target` is on another device or does not have the padded extents.
            #[track_caller]
            pub fn normalize_into<U: Normalized, O: Shape + SameShape<D>, D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = U, Shape = D>,
                axis: impl AxisOf<S>,
                scales: &[f32],
                offsets: &[f32],
                widths: Pad<S, O>,
                mode: PadMode<U>,
            ) where
                T: Level,
            {
                or_panic(self.try_normalize_into(target, axis, scales, offsets, widths, mode));
            }

            /// Like [`normalize_into`](Self::normalize_into), but returns an error instead of
            /// panicking.
            ///
            /// # Errors
            /// If there is no such axis, a list has neither one value nor one for each channel, a
            /// width is negative or overflows, a mode other than `Constant` has to extend an empty
            /// axis, or `target` is on another device or does not have the padded extents.
            pub fn try_normalize_into<U: Normalized, O: Shape + SameShape<D>, D: Shape>(
                &self,
                target: &mut impl AsGpuViewMut<Elem = U, Shape = D>,
                axis: impl AxisOf<S>,
                scales: &[f32],
                offsets: &[f32],
                widths: Pad<S, O>,
                mode: PadMode<U>,
            ) -> Result<(), Error>
            where
                T: Level,
            {
                let op = "normalize_into";
                let conversion = conversion::<T, U, S>(op, self.shape(), axis, scales, offsets)?;
                self.view().padded_into(op, target.as_view_mut(), &widths, mode, Some(conversion))
            }
        }
    )*};
}
normalize!(GpuTensor<T, S>, GpuView<'_, T, S>, GpuViewMut<'_, T, S>);
