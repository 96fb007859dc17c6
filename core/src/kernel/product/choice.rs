//! Picks the kernel that suits a product.

use super::origins::Origins;
use super::shares::in_shares;
use super::thin::{self, Operands};
use super::tile::Tiler;
use super::tiled::Tiled;
use super::{dots, plain, small, stencil};
use crate::element::Kind;
use crate::kernel::threads::Threads;
use crate::kernel::vector::floats::{Plain, with_floats};
use crate::plan::loops::{each_offset, loop_at, positions};
use crate::plan::product::{LEFT, Matrices, OUT, ProductPlan, RIGHT};
use crate::{Arithmetic, Scalar};
use alloc::vec::Vec;

/// From this many terms, vectors along a sum pay off.
const LONG_SUM: usize = 16;
/// Up to this many multiplications in a product, scalar loops finish before others have set up.
const FEW_PRODUCTS: usize = 256;
/// With fewer rows or columns than this, an element is used too seldom to repay packing it.
const FEW_USES: usize = 4;

/// Writes each element of the result.
///
/// # Safety
/// From `origins`, the loops of `plan` reach only elements of the three operands. The two sides are
/// initialized, and nobody writes them meanwhile. The elements of the result are distinct, and
/// nobody else uses them meanwhile. They may be uninitialized.
#[inline]
pub unsafe fn multiply<T: Arithmetic>(threads: Threads, plan: &ProductPlan, origins: Origins<T>) {
    in_shares(threads, plan, &|plan| {
        let origins = origins.offset(plan.start);
        // SAFETY: this is a part of the caller's plan, and no other part writes its elements. Only
        // `f32` and `f64` are real floats of their sizes.
        unsafe {
            // The kernels for these two are compiled here, and not again in each user's crate.
            if const { is_real_float::<T>() && size_of::<T>() == size_of::<f32>() } {
                of_f32(plan, origins.cast());
            } else if const { is_real_float::<T>() && size_of::<T>() == size_of::<f64>() } {
                of_f64(plan, origins.cast());
            } else {
                of_others(plan, origins);
            }
        }
    });
}

const fn is_real_float<T: Arithmetic>() -> bool {
    !T::IS_COMPLEX && matches!(T::Real::KIND, Kind::Float)
}

/// # Safety
/// As for [`multiply`], but `origins` is where the loops start.
unsafe fn of_f32(plan: &ProductPlan, origins: Origins<f32>) {
    let by_few_rows = |plan: &ProductPlan, origins: Origins<f32>| {
        let mut buffer = Vec::new();
        each_product(plan, origins, &mut |origins| {
            // SAFETY: this is one product of the caller's batch, which has been found to suit.
            unsafe { thin::multiply(plan, Operands::unscaled(origins, false), &mut buffer) };
        });
    };
    let [rows, columns, terms] = plan.extents();
    if rows.max(columns).min(terms) >= LONG_SUM && !has_batch_innermost(plan) {
        if thin::suits(plan) {
            return by_few_rows(plan, origins);
        } else if columns < rows && thin::suits(&plan.transposed()) {
            return by_few_rows(&plan.transposed(), origins.transposed());
        }
    }
    // SAFETY: the caller gives the same promises.
    with_floats!(|v| unsafe { by_shape(plan, origins, &v) });
}

/// # Safety
/// As for [`of_f32`].
unsafe fn of_f64(plan: &ProductPlan, origins: Origins<f64>) {
    // SAFETY: the caller gives the same promises.
    with_floats!(|v| unsafe { by_shape(plan, origins, &v) });
}

/// # Safety
/// As for [`of_f32`].
unsafe fn of_others<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>) {
    // Tiles of these types have no vectors to speak of, so plain matrices of any fair size are faster.
    let (mut plan, Matrices { rows, columns, .. }) = (*plan, plan.innermost());
    if plan.inner.len() <= 1 && rows.extent.min(columns.extent) >= FEW_USES {
        plan.batch_outer_rows();
        plan.batch_outer_columns();
    }
    // SAFETY: the caller gives the same promises, and the loops are the same.
    unsafe { by_shape(&plan, origins, &Plain) }
}

/// # Safety
/// As for [`of_f32`].
unsafe fn by_shape<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>, tiler: &dyn Tiler<T>) {
    let ([rows, columns, terms], is_plain) = (plan.extents(), plan.has_plain_matrices());
    let inner = loop_at(&plan.inner, 0);
    let is_thin = rows.min(columns) < FEW_USES;
    let has_long_runs =
        inner.extent >= LONG_SUM && (is_plain || inner.strides[LEFT..=RIGHT] == [1, 1]);
    let is_small = terms < LONG_SUM && (rows * columns).saturating_mul(terms) <= FEW_PRODUCTS;
    let has_few_terms = terms <= stencil::MOST_TERMS;

    // SAFETY: the caller guarantees the elements of the plan, and each kernel gets the kind of plan
    // that it asks for.
    unsafe {
        if terms == 0 {
            let mut plan = *plan;
            plan.batch_outer_rows();
            plan.batch_outer_columns();
            small::multiply(&plan, origins);
        } else if is_thin && has_few_terms && has_batch_innermost(plan) {
            stencil::multiply(plan, origins);
        } else if is_small && is_plain && !(is_thin && has_long_result(plan)) {
            small::multiply(plan, origins);
        } else if is_thin && has_few_terms && !has_long_runs {
            stencil::multiply(plan, origins);
        } else if is_plain {
            of_plain_matrices(plan, origins, tiler);
        } else if is_thin && (has_long_runs || rows.max(columns) < 2 * FEW_USES) {
            dots::multiply(plan, origins);
        } else {
            by_tiles(plan, origins, tiler);
        }
    }
}

/// Whether neighbours in the result belong to different products, as channels that are stored last do.
fn has_batch_innermost(plan: &ProductPlan) -> bool {
    let batch = loop_at(&plan.batches, 0);
    let is_contiguous = batch.strides[OUT] == 1 && batch.strides[LEFT..=RIGHT].contains(&1);
    is_contiguous && batch.extent >= 2 * FEW_USES
}

/// Whether the rows or the columns are contiguous in the result and in their side, and fill vectors.
fn has_long_result(plan: &ProductPlan) -> bool {
    let Matrices { rows, columns, .. } = plan.innermost();
    [(rows, LEFT), (columns, RIGHT)].iter().any(|(run, side)| {
        run.extent >= LONG_SUM && run.strides[OUT] == 1 && run.strides[*side] == 1
    })
}

/// # Safety
/// As for [`of_f32`]. The plan has plain matrices, and the sum has terms.
unsafe fn of_plain_matrices<T: Arithmetic>(
    plan: &ProductPlan,
    origins: Origins<T>,
    tiler: &dyn Tiler<T>,
) {
    let matrices = plan.innermost();
    #[cfg(all(feature = "complex", not(any(target_os = "none", target_os = "uefi"))))]
    if const { T::IS_COMPLEX }
        && let Some(kernel) = super::complex::Kernel::<T>::choose(matrices)
    {
        // SAFETY: the elements are complex. This is one product of the caller's batch, with the
        // loops that the kernel was chosen for.
        return each_product(plan, origins, &mut |origins| unsafe {
            kernel.multiply(origins)
        });
    }
    #[cfg(not(any(target_os = "none", target_os = "uefi")))]
    if const { is_real_float::<T>() }
        && let Some(kernel) = super::blocked::Kernel::choose(matrices)
    {
        // SAFETY: this is one product of the caller's batch, with the loops that the kernel was
        // chosen for.
        return each_product(plan, origins, &mut |origins| unsafe {
            kernel.multiply(origins)
        });
    }
    if const { is_real_float::<T>() }
        && positions(&plan.rows).min(positions(&plan.columns)) >= FEW_USES
    {
        // SAFETY: the caller gives the same promises.
        return unsafe { by_tiles(plan, origins, tiler) };
    }
    // SAFETY: this is one product of the caller's batch.
    each_product(plan, origins, &mut |origins| unsafe {
        plain::multiply(matrices, origins)
    });
}

/// # Safety
/// As for [`of_f32`], and the sum has terms.
unsafe fn by_tiles<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>, tiler: &dyn Tiler<T>) {
    let mut tiled = Tiled::new(tiler);
    // SAFETY: this is one product of the caller's batch.
    each_product(plan, origins, &mut |origins| unsafe {
        tiled.multiply(plan, origins, false)
    });
}

fn each_product<T: Copy>(
    plan: &ProductPlan,
    origins: Origins<T>,
    multiply: &mut dyn FnMut(Origins<T>),
) {
    each_offset(&plan.batches, [0; 4], &mut |offsets| {
        multiply(origins.offset(offsets))
    });
}
