//! The casts between `f16` and `f32`, for which processors have instructions.

use super::map::for_each_run;
use crate::tensor::collect::collect_by_parts;
use crate::{Error, Scalar, Shape, TensorRef};
use alloc::vec::Vec;
use core::any::TypeId;
use half::f16;
use half::slice::HalfFloatSliceExt;

/// Casts between `f16` and `f32` with half's slice conversions, which use vector instructions. It
/// returns `None` for any other pair of types. Converting a `bf16` takes only shifts, which the
/// compiler vectorizes in the general loop.
#[inline]
pub fn cast<T: Scalar, U: Scalar, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
) -> Option<Result<Vec<U>, Error>> {
    let (types, narrow, wide) = (
        [TypeId::of::<T>(), TypeId::of::<U>()],
        TypeId::of::<f16>(),
        TypeId::of::<f32>(),
    );
    if types == [narrow, wide] {
        Some(by_blocks(op, tensor, |to, from: &[f16]| {
            from.convert_to_f32_slice(to);
        }))
    } else if types == [wide, narrow] {
        Some(by_blocks(op, tensor, <[f16]>::convert_from_f32_slice))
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
    op: &'static str,
    tensor: &TensorRef<T, S>,
    convert: impl Fn(&mut [B], &[A]) + Sync,
) -> Result<Vec<U>, Error> {
    /// half can write only to initialized memory. So the results go to a small block first, which
    /// stays in the cache, and are then appended to the output.
    const BLOCK: usize = 1024;

    collect_by_parts(op, tensor, tensor.rank(), |part, results| {
        let mut block = [B::default(); BLOCK];
        for_each_run(&part, |run| {
            for from in same::<T, A>(run).chunks(BLOCK) {
                let to = &mut block[..from.len()];
                convert(to, from);
                results.extend(same::<B, U>(to).iter().copied());
            }
        });
        Ok(())
    })
}
