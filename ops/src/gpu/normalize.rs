//! Converts bytes to padded floats, with a scale and an offset for each channel.

use super::kernel::Conversion;
use super::sealed::Sealed;
use super::{AsGpuViewMut, GpuTensor, GpuView, GpuViewMut};
use crate::__private::{or_panic, same_len};
use crate::{AxisOf, Element, Error, Pad, PadMode, SameShape, Shape};

/// What [`normalize`](GpuTensor::normalize) reads: `u8` or `i8`.
#[diagnostic::on_unimplemented(message = "`normalize` reads `u8` or `i8`, found `{Self}`")]
pub trait Level: Element + Sealed {
    #[doc(hidden)]
    const IS_SIGNED: bool;
}

impl Sealed for u8 {}
impl Level for u8 {
    const IS_SIGNED: bool = false;
}
impl Sealed for i8 {}
impl Level for i8 {
    const IS_SIGNED: bool = true;
}

/// What [`normalize`](GpuTensor::normalize) writes: `f32`, or `f16` with the feature `half`.
#[diagnostic::on_unimplemented(
    message = "`normalize` writes `f32` or `f16`, found `{Self}`",
    note = "`f16` needs the feature `half`"
)]
pub trait Normalized: Element + Sealed {}

impl Sealed for f32 {}
impl Normalized for f32 {}
#[cfg(feature = "half")]
impl Sealed for half::f16 {}
#[cfg(feature = "half")]
impl Normalized for half::f16 {}

/// Checks that there is a scale and an offset for each position on `axis`, or one for all.
fn conversion<T: Level, S: Shape>(
    op: &'static str,
    shape: S,
    axis: impl AxisOf<S>,
    scales: &[f32],
    offsets: &[f32],
) -> Result<Conversion, Error> {
    let axis = axis.position(op, shape.rank())?;
    let mut count = 1;
    for (what, values) in [("scales", scales), ("offsets", offsets)] {
        if values.len() != 1 {
            count = shape.extents()[axis];
            same_len(op, what, count, values.len())?;
        }
    }
    let pairs = scales.iter().cycle().zip(offsets.iter().cycle());
    Ok(Conversion {
        is_signed: T::IS_SIGNED,
        axis: (count > 1).then_some(axis),
        channels: pairs
            .take(count)
            .map(|(&scale, &offset)| [scale, offset])
            .collect(),
    })
}

macro_rules! normalize {
    ($($kind:ty),*) => {$(
        impl<T, S: Shape> $kind {
            /// A new tensor of `level * scales[c] + offsets[c]`, padded as by [`pad`](Self::pad),
            /// in one pass.
            ///
            /// The channel `c` is an element's position on `axis`. A list of one value serves every
            /// channel. A `Constant` is written as it is, with no scale or offset. To dequantize,
            /// make each offset `-zero_point * scale`. For no padding, pass `pad![...]`.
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
                let conversion = conversion::<T, S>(op, self.shape(), axis, scales, offsets)?;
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
                let conversion = conversion::<T, S>(op, self.shape(), axis, scales, offsets)?;
                self.view().padded_into(op, target.as_view_mut(), &widths, mode, Some(conversion))
            }
        }
    )*};
}
normalize!(GpuTensor<T, S>, GpuView<'_, T, S>, GpuViewMut<'_, T, S>);
