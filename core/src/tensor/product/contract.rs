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
    same_extents(op, &left.extents(), &right.extents())?;
    // SAFETY: the sides are borrowed and have the same extents, and the new elements are nobody
    // else's and all written.
    unsafe {
        Tensor::build(op, shape_of(op, &left.extents()[..kept])?, |new| {
            write(threads, &new, [&left.raw, &right.raw]);
            Ok(())
        })
    }
}

/// Like [`sum_of_products`], with real `weights`. The parts of a complex number are summed apart, so
/// an infinity in one does not make the other NaN.
pub fn weighted_sum<T: Arithmetic>(
    op: &'static str,
    (terms, weights): (View<T, DynRank>, View<T::Real, DynRank>),
    kept: usize,
    threads: Threads,
) -> Result<Tensor<T, DynRank>, Error> {
    same_extents(op, &terms.extents(), &weights.extents())?;
    // SAFETY: as above, and an `Arithmetic` is that many `Real`s side by side.
    unsafe {
        Tensor::build(op, shape_of(op, &terms.extents()[..kept])?, |new| {
            for part in 0..=usize::from(T::IS_COMPLEX) {
                write(
                    threads,
                    &new.field(part),
                    [&terms.raw.field(part), &weights.raw],
                );
            }
            Ok(())
        })
    }
}

/// Writes each element of `out`, summing over the axes of the sides that it lacks.
///
/// # Safety
/// The sides have the same extents, which start with those of `out`. They keep the layout invariant
/// for a shared borrow, and `out` for a mutable one, though it may be uninitialized.
unsafe fn write<T: Arithmetic>(
    threads: Threads,
    out: &Raw<T, DynRank>,
    [left, right]: [&Raw<T, DynRank>; 2],
) {
    if out.layout.is_empty() {
        return;
    }
    let mut axes = List::new();
    for (axis, &extent) in left.layout.extents().iter().enumerate() {
        let stride = |raw: &Raw<T, DynRank>| raw.layout.strides().get(axis).copied().unwrap_or(0);
        let strides = [stride(out), stride(left), stride(right), 0];
        axes.push(Step { extent, strides });
    }
    let (kept, summed) = axes.split_at(out.layout.rank());
    let origins = Origins {
        out: out.ptr.as_ptr(),
        left: left.ptr.as_ptr(),
        right: right.ptr.as_ptr(),
    };
    // SAFETY: the plan has the extents and the strides of the caller's operands.
    unsafe { multiply(threads, &ProductPlan::new(kept, summed), origins) }
}
