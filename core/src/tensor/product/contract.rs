//! What `einsum!` needs of a tensor: its view with its threads, and the product of two views.

use crate::kernel::product::{Origins, multiply};
use crate::kernel::threads::Threads;
use crate::plan::product::{ProductPlan, Step};
use crate::shape::{List, same_extents, shape_of};
use crate::tensor::raw::Raw;
use crate::{Arithmetic, DynRank, Error, Shape, Tensor, TensorRef, View};

impl<T, S: Shape> TensorRef<T, S> {
    /// This tensor as an operand of `einsum!`.
    #[doc(hidden)]
    pub fn as_einsum_operand(&self) -> Factor<'_, T, S> {
        Factor {
            view: self.view(),
            threads: self.threads(),
        }
    }
}

/// An operand of `einsum!`.
#[derive(Debug)]
pub struct Factor<'a, T, S: Shape> {
    /// The elements.
    pub(crate) view: View<'a, T, S>,
    /// Where its products run.
    pub(crate) threads: Threads,
}

/// Multiplies two views of the same extents, and sums over all but their first `kept` axes.
pub fn sum_of_products<T: Arithmetic>(
    op: &'static str,
    [left, right]: [View<T, DynRank>; 2],
    kept: usize,
    threads: Threads,
) -> Result<Tensor<T, DynRank>, Error> {
    let extents = left.extents();
    same_extents(op, &extents, &right.extents())?;
    let write = |new: Raw<T, DynRank>| {
        if new.layout.is_empty() {
            return Ok(());
        }
        let mut axes = List::new();
        for (axis, &extent) in extents.iter().enumerate() {
            let out = new.layout.strides().get(axis).copied().unwrap_or(0);
            let strides = [out, left.strides()[axis], right.strides()[axis], 0];
            axes.push(Step { extent, strides });
        }
        let origins = Origins {
            out: new.ptr.as_ptr(),
            left: left.raw.ptr.as_ptr(),
            right: right.raw.ptr.as_ptr(),
        };
        // SAFETY: the plan has the extents and the strides of the two borrowed views, and of the new
        // elements, which are nobody else's.
        unsafe {
            multiply(
                threads,
                &ProductPlan::new(&axes[..kept], &axes[kept..]),
                origins,
            )
        };
        Ok(())
    };
    // SAFETY: `write` writes each element.
    unsafe { Tensor::build(op, shape_of(op, &extents[..kept])?, write) }
}
