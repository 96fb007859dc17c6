//! The 16-bit floats of `half`, as elements.

use crate::element::Kind;
use crate::sealed::Sealed;
use crate::{Float, Number, Scalar};
use half::{bf16, f16};

macro_rules! floats {
    ($($own:ty: $widen:path, $narrow:path;)*) => {$(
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
                U::cast_from_f32($widen(self))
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
                $narrow(value)
            }
            #[inline(always)]
            fn cast_from_f64(value: f64) -> Self {
                $narrow(round_to_odd(value))
            }
            #[inline]
            fn in_bytes(bytes: &[u8]) -> Option<&[Self]> {
                bytemuck::try_cast_slice(bytes).ok()
            }
        }
    )*};
}
floats! {
    f16: widen, narrow;
    bf16: bf16::to_f32, bf16::from_f32;
}

/// How many more bits of fraction an `f32` has than an `f16`.
const EXTRA_BITS: u32 = f32::MANTISSA_DIGITS - f16::MANTISSA_DIGITS;

/// The bits of the `f32` that is 2 to the power of `exponent`.
const fn power_of_two(exponent: i32) -> u32 {
    (exponent + 127).cast_unsigned() << 23
}

/// The same as `f16::to_f32`. That asks the processor for its features at each element, so the
/// compiler cannot vectorize a loop around it.
#[inline(always)]
fn widen(x: f16) -> f32 {
    let bits = u32::from(x.to_bits());
    let (sign, size) = ((bits & 0x8000) << 16, (bits & 0x7fff) << EXTRA_BITS);
    // Adding 224 turns the exponent of infinity into that of `f32`, and the product scales the
    // other numbers back.
    let normal = f32::from_bits(size + (224 << 23)) * f32::from_bits(power_of_two(-112));
    // A subnormal is given the leading 1 of the smallest normal number, which is then subtracted.
    let subnormal = f32::from_bits(size + power_of_two(-14)) - f32::from_bits(power_of_two(-14));
    let size = if size < 1 << 23 { subnormal } else { normal };
    f32::from_bits(size.to_bits() | sign)
}

/// The same as `f16::from_f32`, in a form that vectorizes.
#[inline(always)]
fn narrow(x: f32) -> f16 {
    let (sign, size) = ((x.to_bits() >> 16) & 0x8000, x.to_bits() & 0x7fff_ffff);
    // This much rounds to infinity, as all that is larger does.
    let capped = size.min(power_of_two(16));
    // The last place of `anchor` is that of the result. So adding it rounds the number, and leaves a
    // count of those places in the low bits.
    let exponent = (capped & 0x7f80_0000).max(power_of_two(-14));
    let anchor = exponent + (EXTRA_BITS << 23);
    let places = (f32::from_bits(capped) + f32::from_bits(anchor)).to_bits() - anchor;
    let number = places + ((exponent - power_of_two(-14)) >> EXTRA_BITS);
    let quiet_nan = (size >> EXTRA_BITS) & 0x7fff | 0x200;
    f16::from_bits((sign | if x.is_nan() { quiet_nan } else { number }) as u16)
}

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
