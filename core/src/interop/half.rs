//! The 16-bit floats of `half`, as elements.

use crate::element::Kind;
use crate::sealed::Sealed;
use crate::{Float, Number, Scalar};
use half::{bf16, f16};

macro_rules! floats {
    ($($own:ty)*) => {$(
        impl Sealed for $own {}
        impl Float for $own {}
        impl Number for $own {
            type Total = f64;

            #[inline]
            fn as_integer(self) -> Option<i128> {
                None
            }
        }
        impl Scalar for $own {
            type Sum = Self;
            type Mean = Self;
            const KIND: Kind = Kind::Float;

            #[inline(always)]
            fn cast_to<U: Scalar>(self) -> U {
                U::cast_from_f32(self.to_f32())
            }
            #[inline(always)]
            fn cast_from_u64(value: u64) -> Self {
                Self::cast_from_f64(widen_to_odd(value))
            }
            #[inline(always)]
            fn cast_from_i64(value: i64) -> Self {
                let size = widen_to_odd(value.unsigned_abs());
                Self::cast_from_f64(if value < 0 { -size } else { size })
            }
            #[inline(always)]
            fn cast_from_f32(value: f32) -> Self {
                Self::from_f32(value)
            }
            #[inline(always)]
            fn cast_from_f64(value: f64) -> Self {
                Self::from_f32(round_to_odd(value))
            }
            #[inline]
            fn in_bytes(bytes: &[u8]) -> Option<&[Self]> {
                bytemuck::try_cast_slice(bytes).ok()
            }
        }
    )*};
}
floats!(f16 bf16);

/// Converts `value` to an `f64` that rounds to the same 16-bit float as `value` itself would.
///
/// Rounding twice can go wrong if the first step lands exactly halfway between two 16-bit floats.
/// So if any bits are lost here, the lowest bit that is kept is set, and the result is never such a
/// tie.
#[inline(always)]
fn widen_to_odd(value: u64) -> f64 {
    const LOST: u64 = u64::MAX >> f64::MANTISSA_DIGITS;
    let fits = value >> f64::MANTISSA_DIGITS == 0;
    let odd = (value | ((value & LOST) + LOST)) & !LOST;
    (if fits { value } else { odd }) as f64
}

/// Converts `value` to an `f32` that rounds to the same 16-bit float as `value` itself would.
///
/// An inexact result gets an odd last bit, so it never lies exactly halfway between two 16-bit
/// floats. We cannot use half's own `from_f64`, which treats some numbers just past halfway as
/// ties.
#[inline(always)]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let (size, exact) = (f64::from(nearest).abs(), value.abs());
    let towards_zero = nearest.to_bits() - u32::from(size > exact);
    f32::from_bits(towards_zero | u32::from(size != exact))
}
