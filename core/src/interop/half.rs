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

/// An `f64` that rounds to the same 16-bit float as `value`. If an `f64` cannot hold all the bits,
/// those that it would lose set the lowest one that stays, so that they can still break a tie.
#[inline(always)]
fn widen_to_odd(value: u64) -> f64 {
    const LOST: u64 = u64::MAX >> f64::MANTISSA_DIGITS;
    let fits = value >> f64::MANTISSA_DIGITS == 0;
    let odd = (value | ((value & LOST) + LOST)) & !LOST;
    (if fits { value } else { odd }) as f64
}

/// An `f32` that rounds to the same 16-bit float as `value`. An inexact result gets an odd last
/// bit, so it is never a tie. half's own `from_f64` mistakes some numbers just past a tie for one.
#[inline(always)]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let (size, exact) = (f64::from(nearest).abs(), value.abs());
    let towards_zero = nearest.to_bits() - u32::from(size > exact);
    f32::from_bits(towards_zero | u32::from(size != exact))
}

/// The cast, if it is between `f16` and `f32`, where half has vector instructions for slices. A
/// `bf16` needs only shifts, which the compiler vectorizes in the general loop.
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

/// The same elements as `B`s. The caller knows that `A` and `B` are one type, and the compiler does not.
fn same<A: Scalar, B: Scalar>(elements: &[A]) -> &[B] {
    B::in_bytes(bytemuck::cast_slice(elements)).expect("the types are the same")
}

/// Casts with `convert`, which works on slices. `T` must be the type `A`, and `U` the type `B`.
fn by_blocks<T: Scalar, U: Scalar, A: Scalar, B: Scalar, S: Shape>(
    tensor: &TensorRef<T, S>,
    convert: impl Fn(&mut [B], &[A]),
) -> Result<Tensor<U, S>, Error> {
    /// half writes only to initialized memory, so the results pass through a block in the cache.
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
