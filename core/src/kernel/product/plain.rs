//! One matrix product in plain loops, for integers, and for a few rows where gemm cannot run.

use super::origins::Origins;
use crate::Arithmetic;
use crate::kernel::vector::{vectorized, vectorized_into};
use crate::plan::product::{LEFT, Matrices, OUT, RIGHT, Step};
use core::slice;

/// A shorter run of elements gains nothing from vectors.
const LONG_RUN: usize = 8;

/// Writes each element of one result. Each is summed in the order of the inner axis, so integers
/// overflow where a loop of the operators would.
///
/// # Safety
/// As for [`super::multiply`].
pub unsafe fn multiply<T: Arithmetic>(matrices: Matrices, origins: Origins<T>) {
    let is_run = |axis: Step, a: usize, b: usize| {
        axis.extent >= LONG_RUN && axis.strides[a] == 1 && axis.strides[b] == 1
    };
    // SAFETY: the caller guarantees that the loops reach only elements of the operands, and that
    // nobody else uses the result. Each function gets the strides that it asks for.
    unsafe {
        if is_run(matrices.columns, OUT, RIGHT) {
            by_rows(matrices, origins);
        } else if is_run(matrices.rows, OUT, LEFT) {
            by_rows(matrices.transposed(), origins.transposed());
        } else if is_run(matrices.inner, LEFT, RIGHT) {
            let mut matrices = matrices;
            vectorized(
                #[inline(always)]
                move || {
                    // As constants, the strides let the compiler vectorize a sum of integers.
                    matrices.inner.strides = [0, 1, 1, 0];
                    by_elements(matrices, origins);
                },
            );
        } else {
            by_elements(matrices, origins);
        }
    }
}

/// Adds multiples of the right side's rows to each row of the result.
///
/// # Safety
/// As for [`multiply`], and the rows of those two are contiguous.
unsafe fn by_rows<T: Arithmetic>(matrices: Matrices, origins: Origins<T>) {
    let (rows, inner, len) = (matrices.rows, matrices.inner, matrices.columns.extent);
    for row in 0..rows.extent {
        let row = origins.offset(rows.advance([0; 4], row));
        // SAFETY: this row of the result is ours, and zero bytes are a number.
        let sums = unsafe {
            row.out.write_bytes(0, len);
            slice::from_raw_parts_mut(row.out, len)
        };
        vectorized_into(
            sums,
            #[inline(always)]
            |sums| {
                for term in 0..inner.extent {
                    let term = row.offset(inner.advance([0; 4], term));
                    // SAFETY: these are an element of the left side and a row of the right.
                    let (factor, right) =
                        unsafe { (*term.left, slice::from_raw_parts(term.right, len)) };
                    for (sum, &element) in sums.iter_mut().zip(right) {
                        *sum += factor * element;
                    }
                }
            },
        );
    }
}

/// Finishes one element of the result at a time.
///
/// # Safety
/// As for [`multiply`].
#[inline(always)]
unsafe fn by_elements<T: Arithmetic>(matrices: Matrices, origins: Origins<T>) {
    let (rows, columns, inner) = (matrices.rows, matrices.columns, matrices.inner);
    for row in 0..rows.extent {
        for column in 0..columns.extent {
            let at = origins.offset(columns.advance(rows.advance([0; 4], row), column));
            let mut sum = T::default();
            for term in 0..inner.extent {
                let term = at.offset(inner.advance([0; 4], term));
                // SAFETY: these are elements of the two sides.
                sum += unsafe { *term.left * *term.right };
            }
            // SAFETY: this is an element of the result.
            unsafe { at.out.write(sum) };
        }
    }
}
