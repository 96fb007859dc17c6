//! Long sums for a small result, whose terms take any number of loops.

use super::origins::Origins;
use crate::kernel::vector::vectorized;
use crate::plan::loops::{each_offset, loop_at, loops_from};
use crate::plan::product::{LEFT, ProductPlan, RIGHT, Step, Walk};
use crate::{Arithmetic, Scalar};

/// A sum is kept in this many parts, which fill vectors and lose less to rounding.
const PARTS: usize = 16;

/// Writes each element of the result, for the whole batch.
///
/// # Safety
/// As for [`super::multiply`], and the sum has terms.
pub unsafe fn multiply<T: Arithmetic>(plan: &ProductPlan, origins: Origins<T>) {
    let (run, outer) = (loop_at(&plan.inner, 0), loops_from(&plan.inner, 1));
    let contiguous = Step {
        strides: [0, 1, 1, 0],
        ..run
    };
    each_offset(&plan.kept(), [0; 4], &mut |element| {
        let element = origins.offset(element);
        let parts = vectorized(
            #[inline(always)]
            || {
                let mut parts = [T::default(); PARTS];
                for start in Walk::new(outer) {
                    // SAFETY: this is a run of terms in the caller's plan. As constants, its strides
                    // let the compiler vectorize the loop.
                    let sums = unsafe {
                        match run == contiguous {
                            true => of_run(contiguous, element.offset(start)),
                            false => of_run(run, element.offset(start)),
                        }
                    };
                    parts
                        .iter_mut()
                        .zip(sums)
                        .for_each(|(part, sum)| *part += sum);
                }
                parts
            },
        );
        let sum = parts.into_iter().fold(T::default(), |sum, part| sum + part);
        // SAFETY: this is an element of the caller's result.
        unsafe { element.out.write(sum) };
    });
}

/// # Safety
/// From `start`, `run` reaches only elements of the two sides.
#[inline(always)]
unsafe fn of_run<T: Arithmetic>(run: Step, start: Origins<T>) -> [T; PARTS] {
    let product = |term: usize| {
        let at = run.advance([0; 4], term);
        // SAFETY: the loops below stay within the run.
        unsafe { *start.left.offset(at[LEFT]) * *start.right.offset(at[RIGHT]) }
    };
    // A part of a sum of integers could overflow where the sum does not. The compiler vectorizes
    // their plain loop.
    let in_parts = if T::Real::KIND.is_integer() {
        0
    } else {
        run.extent / PARTS
    };
    let (mut parts, whole) = ([T::default(); PARTS], in_parts * PARTS);
    for first in (0..whole).step_by(PARTS) {
        for (number, part) in parts.iter_mut().enumerate() {
            *part += product(first + number);
        }
    }
    for term in whole..run.extent {
        parts[0] += product(term);
    }
    parts
}
