//! Batches of matrix products. Floats go to the crate `gemm`, and the rest to plain loops.

#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod blocked;
#[cfg(all(feature = "complex", not(any(target_os = "none", target_os = "uefi"))))]
mod complex;
mod origins;
mod plain;
#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod support;

use crate::Arithmetic;
use crate::kernel::threads::{Threads, each_share};
use crate::plan::loops::{each_offset, positions};
use crate::plan::product::{Matrices, ProductPlan};
pub use origins::Origins;

/// Writes each element of the result.
///
/// # Safety
/// From `origins`, the loops of `plan` reach only elements of the three operands. The two sides are
/// initialized, and nobody writes them meanwhile. The elements of the result are distinct, and
/// nobody else uses them meanwhile. They may be uninitialized.
pub unsafe fn multiply<T: Arithmetic>(threads: Threads, plan: &ProductPlan, origins: Origins<T>) {
    /// Waking a thread costs about as much as this many multiplications.
    const SHARE: usize = 1 << 19;

    let Matrices {
        rows,
        columns,
        inner,
        ..
    } = plan.matrices;
    let results = positions(&plan.batches) * rows.extent * columns.extent;
    let shares = threads.shares(results.saturating_mul(inner.extent), SHARE);
    if shares < 2 {
        // SAFETY: the caller gives the same promises for this plan.
        return unsafe { multiply_share(plan, origins) };
    }
    let whole = *plan.clone().loop_to_share(shares);
    let len = whole.extent.div_ceil(shares);
    each_share(whole.extent.div_ceil(len), &|share| {
        let (mut part, first) = (*plan, share * len);
        part.loop_to_share(shares).extent = len.min(whole.extent - first);
        // SAFETY: this is a part of the caller's plan. The divided loop moves through the result,
        // so no two shares write the same element.
        unsafe { multiply_share(&part, origins.offset(whole.advance([0; 3], first))) }
    });
}

/// [`multiply`] on the calling thread.
///
/// # Safety
/// As for `multiply`.
unsafe fn multiply_share<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>) {
    let each_product = |multiply: &dyn Fn(Origins<T>)| {
        each_offset(&plan.batches, [0; 3], &mut |offsets| {
            multiply(origins.offset(offsets));
        });
    };
    let matrices: Matrices = plan.matrices;
    #[cfg(all(feature = "complex", not(any(target_os = "none", target_os = "uefi"))))]
    if const { T::IS_COMPLEX }
        && let Some(kernel) = complex::Kernel::<T>::choose(matrices)
    {
        // SAFETY: the elements are complex. The caller guarantees that the plan's loops reach only
        // elements of the operands, and that nobody else uses the result. This is one product of
        // the batch, with the loops that the kernel was chosen for.
        return each_product(&|origins| unsafe { kernel.multiply(origins) });
    }
    #[cfg(not(any(target_os = "none", target_os = "uefi")))]
    if let Some(kernel) = blocked::Kernel::choose(matrices) {
        // SAFETY: the caller guarantees that the plan's loops reach only elements of the operands,
        // and that nobody else uses the result. This is one product of the batch, with the loops
        // that the kernel was chosen for.
        return each_product(&|origins| unsafe { kernel.multiply(origins) });
    }
    // SAFETY: the caller guarantees that the plan's loops reach only elements of the operands, and
    // that nobody else uses the result. This is one product of the batch.
    each_product(&|origins| unsafe { plain::multiply(matrices, origins) });
}
