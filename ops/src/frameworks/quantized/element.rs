//! The arithmetic of one quantized value.

use crate::__ops::round_ties_even;
use crate::Number;

/// Which way a value goes when it lies halfway between two integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// To the even one, as in ONNX.
    #[default]
    TiesToEven,
    /// Away from zero, as in Arm NN.
    TiesAway,
}

impl Rounding {
    /// Rounds to a whole number. NaN becomes 0.
    #[inline]
    pub(super) fn round(self, value: f32) -> f64 {
        let value = if value.is_nan() {
            0.0
        } else {
            f64::from(value)
        };
        let even = round_ties_even(value);
        if self == Self::TiesAway && value.abs() - even.abs() == 0.5 {
            even + value.signum()
        } else {
            even
        }
    }
}

pub trait Sealed {}

/// An integer type that a [`Quantized`](crate::Quantized) tensor can hold: `u8`, `i8`, `u16`,
/// `i16`, `i32` or `i64`.
#[diagnostic::on_unimplemented(
    message = "a quantized tensor cannot hold `{Self}`",
    label = "expected `u8`, `i8`, `u16`, `i16`, `i32` or `i64`"
)]
pub trait QuantizedElement: Number + Sealed {
    /// `self - zero_point`, with no overflow.
    #[doc(hidden)]
    fn steps_from(self, zero_point: Self) -> f32;
    /// `self + steps`, saturated. `steps` is a whole number.
    #[doc(hidden)]
    fn moved_by(self, steps: f64) -> Self;
    /// Reads one element from `bytes`, which must have the size of the type.
    #[doc(hidden)]
    fn from_little_endian(bytes: &[u8]) -> Self;
}

macro_rules! elements {
    ($($own:ident in $wide:ident),*) => {$(
        impl Sealed for $own {}
        #[diagnostic::do_not_recommend]
        impl QuantizedElement for $own {
            #[inline(always)]
            fn steps_from(self, zero_point: Self) -> f32 {
                ($wide::from(self) - $wide::from(zero_point)) as f32
            }

            #[inline(always)]
            fn moved_by(self, steps: f64) -> Self {
                let sum = (steps as $wide).saturating_add(self.into());
                sum.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }

            #[inline]
            fn from_little_endian(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the bytes of one element"))
            }
        }
    )*};
}
elements!(u8 in i32, i8 in i32, u16 in i32, i16 in i32, i32 in i64, i64 in i128);
