//! Many products of matrices that are too small for vectors to pay.

use super::origins::Origins;
use crate::Arithmetic;
use crate::plan::loops::{each_offset, loop_at, loops_from};
use crate::plan::product::{Matrices, ProductPlan, Step};

/// The most columns whose sums are kept in registers together.
const COLUMNS: usize = 4;

/// Writes each element of the result, for the whole batch.
///
/// # Safety
/// As for [`super::multiply`], and the plan has plain matrices.
pub unsafe fn multiply<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>) {
    let (matrices, batch) = (plan.innermost(), loop_at(&plan.batches, 0));
    each_offset(loops_from(&plan.batches, 1), [0; 4], &mut |outer| {
        for first in (0..matrices.columns.extent).step_by(COLUMNS) {
            let origins = origins.offset(matrices.columns.advance(outer, first));
            // SAFETY: these loops are a part of the caller's plan, which has that many more columns.
            unsafe {
                match matrices.columns.extent - first {
                    1 => by_terms::<T, 1>(batch, &matrices, origins),
                    2 => by_terms::<T, 2>(batch, &matrices, origins),
                    3 => by_terms::<T, 3>(batch, &matrices, origins),
                    _ => by_terms::<T, COLUMNS>(batch, &matrices, origins),
                }
            }
        }
    });
}

/// # Safety
/// From `origins`, the loops reach only elements of the operands, for `N` columns.
unsafe fn by_terms<T: Arithmetic, const N: usize>(
    batch: Step,
    matrices: &Matrices,
    origins: Origins<T>,
) {
    // SAFETY: the caller gives the same promises. As a constant, the count unrolls the sum.
    unsafe {
        match matrices.inner.extent {
            2 => by_layout::<T, N, 2>(batch, matrices, origins),
            3 => by_layout::<T, N, 3>(batch, matrices, origins),
            4 => by_layout::<T, N, 4>(batch, matrices, origins),
            terms => by_rows::<T, N>(batch, matrices, terms, origins),
        }
    }
}

/// # Safety
/// As for [`by_terms`], and the sum has `K` terms.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn by_layout<T: Arithmetic, const N: usize, const K: usize>(
    batch: Step,
    matrices: &Matrices,
    origins: Origins<T>,
) {
    let step = |extent, strides: [usize; 4]| Step {
        extent,
        strides: strides.map(usize::cast_signed),
    };
    // A square matrix times another or a vector, all in row-major order, is the usual case. With
    // these constants the whole product is straight-line code.
    let square = Matrices {
        rows: step(K, [N, K, 0, 0]),
        columns: if N == 1 {
            Step::ONCE
        } else {
            step(N, [1, 0, 1, 0])
        },
        inner: step(K, [0, 1, N, 0]),
    };
    // SAFETY: the caller gives the same promises, for the same loops.
    unsafe {
        if *matrices == square {
            by_rows::<T, N>(batch, &square, K, origins);
        } else {
            by_rows::<T, N>(batch, matrices, K, origins);
        }
    }
}

/// # Safety
/// As for [`by_terms`], and the sum has this many `terms`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn by_rows<T: Arithmetic, const N: usize>(
    batch: Step,
    matrices: &Matrices,
    terms: usize,
    origins: Origins<T>,
) {
    let Matrices {
        rows,
        columns,
        inner,
    } = *matrices;
    for item in 0..batch.extent {
        let item = origins.offset(batch.advance([0; 4], item));
        for row in 0..rows.extent {
            let row = item.offset(rows.advance([0; 4], row));
            let mut sums = [T::default(); N];
            for term in 0..terms {
                let term = inner.advance([0; 4], term);
                for (column, sum) in sums.iter_mut().enumerate() {
                    let (left, right) = (
                        row.offset(term).left,
                        item.offset(columns.advance(term, column)).right,
                    );
                    // SAFETY: these are elements of the two sides.
                    *sum += unsafe { *left * *right };
                }
            }
            for (column, sum) in sums.into_iter().enumerate() {
                // SAFETY: this is an element of the result.
                unsafe { row.offset(columns.advance([0; 4], column)).out.write(sum) };
            }
        }
    }
}
