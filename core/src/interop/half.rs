//! The 16-bit floats of `half`, as elements.

use crate::sealed::Sealed;
use crate::tensor::compute::map::for_each_run;
use crate::tensor::owned::with_room;
use crate::{Error, Float, Number, Scalar, Shape, Tensor, TensorRef};
use core::any::TypeId;
use half::slice::HalfFloatSliceExt;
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

/// Casts between `f16` and `f32` with half's slice conversions, which use vector instructions. It
/// returns `None` for any other pair of types. Converting a `bf16` takes only shifts, which the
/// compiler vectorizes in the general loop.
#[inline]
pub fn cast<T: Scalar, U: Scalar, S: Shape>(
    tensor: &TensorRef<T, S>,
) -> Option<Result<Tensor<U, S>, Error>> {
    let (types, narrow, wide) = (
        [TypeId::of::<T>(), TypeId::of::<U>()],
        TypeId::of::<f16>(),
        TypeId::of::<f32>(),
    );
    if types == [narrow, wide] {
        Some(by_blocks(tensor, |to, from: &[f16]| {
            from.convert_to_f32_slice(to);
        }))
    } else if types == [wide, narrow] {
        Some(by_blocks(tensor, <[f16]>::convert_from_f32_slice))
    } else {
        None
    }
}

/// Reinterprets a slice of `A` as a slice of `B`. The caller has found out at run time that they
/// are the same type, which the compiler does not know.
fn same<A: Scalar, B: Scalar>(elements: &[A]) -> &[B] {
    B::in_bytes(bytemuck::cast_slice(elements)).expect("the types are the same")
}

/// Casts with `convert`, which works on slices. `T` must be the type `A`, and `U` the type `B`.
fn by_blocks<T: Scalar, U: Scalar, A: Scalar, B: Scalar, S: Shape>(
    tensor: &TensorRef<T, S>,
    convert: impl Fn(&mut [B], &[A]),
) -> Result<Tensor<U, S>, Error> {
    /// half can write only to initialized memory. So the results go to a small block first, which
    /// stays in the cache, and are then appended to the output.
    const BLOCK: usize = 1024;

    let mut data = with_room("cast", tensor.len())?;
    let mut block = [B::default(); BLOCK];
    for_each_run(tensor, |run| {
        for from in same::<T, A>(run).chunks(BLOCK) {
            let to = &mut block[..from.len()];
            convert(to, from);
            data.extend_from_slice(same::<B, U>(to));
        }
    });
    Tensor::from_vec(data, tensor.shape())
}
