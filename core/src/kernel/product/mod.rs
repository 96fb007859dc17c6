//! Batches of matrix products. Floats go to the crate `gemm`, and the rest to plain loops.

#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod blocked;
mod plain;
#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod support;

use crate::Number;
use crate::plan::loops::each_offset;
use crate::plan::product::{LEFT, Matrices, OUT, ProductPlan, RIGHT};

/// The first element of the result and of each side.
#[derive(Clone, Copy, Debug)]
pub struct Origins<T> {
    pub out: *mut T,
    pub left: *const T,
    pub right: *const T,
}

impl<T: Copy> Origins<T> {
    /// The addresses at these offsets, in elements.
    #[inline]
    pub fn offset(self, offsets: [isize; 3]) -> Self {
        Self {
            out: self.out.wrapping_offset(offsets[OUT]),
            left: self.left.wrapping_offset(offsets[LEFT]),
            right: self.right.wrapping_offset(offsets[RIGHT]),
        }
    }

    /// The addresses for [`Matrices::transposed`].
    #[inline]
    fn transposed(self) -> Self {
        Self {
            left: self.right,
            right: self.left,
            ..self
        }
    }
}

/// Writes each element of the result.
///
/// # Safety
/// From `origins`, the loops of `plan` reach only elements of the three operands. The two sides are
/// initialized, and nobody writes them meanwhile. The elements of the result are distinct, and
/// nobody else uses them meanwhile. They may be uninitialized.
pub unsafe fn multiply<T: Number>(plan: &ProductPlan, origins: Origins<T>) {
    let each_product = |multiply: &dyn Fn(Origins<T>)| {
        each_offset(&plan.batches, [0; 3], &mut |offsets| {
            multiply(origins.offset(offsets));
        });
    };
    let matrices: Matrices = plan.matrices;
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
