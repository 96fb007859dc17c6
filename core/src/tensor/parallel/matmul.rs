//! Matrix products on several threads.

use super::Par;
use super::engine::{Sent, each_on_pool};
use crate::kernel::product::{Origins, multiply};
use crate::plan::loops::positions;
use crate::plan::product::ProductPlan;
use crate::tensor::compute::matmul::{Factor, or_panic_with_shapes};
use crate::{Error, MatMul, MatMulElement, Number, SameShape, Shape, Tensor, TensorRef};
use rayon::prelude::*;

/// Waking a thread costs about as much as this many multiplications.
const SHARE: usize = 1 << 19;

/// Like [`multiply`], but on rayon's current pool.
///
/// # Safety
/// As for `multiply`.
pub(in crate::tensor) unsafe fn multiply_on_pool<T: Number>(
    plan: &ProductPlan,
    origins: Origins<T>,
) {
    let matrices = plan.matrices;
    let results = positions(&plan.batches) * matrices.rows.extent * matrices.columns.extent;
    let work = results.saturating_mul(matrices.inner.extent);
    let shares = rayon::current_num_threads().min(work / SHARE);
    if shares < 2 {
        // SAFETY: the caller's promise.
        return unsafe { multiply(plan, origins) };
    }
    let (whole, origins) = (*plan.clone().loop_to_share(shares), Sent(origins));
    let len = whole.extent.div_ceil(shares);
    each_on_pool(whole.extent.div_ceil(len), |share| {
        let (mut part, first) = (*plan, share * len);
        part.loop_to_share(shares).extent = len.min(whole.extent - first);
        // SAFETY: the caller's promise. The divided loop moves through the result, so no two shares
        // write the same element.
        unsafe { multiply(&part, origins.get().offset(whole.advance([0; 3], first))) }
    })
    .collect()
}

impl<'a, T: Number, S: Shape> Par<&'a TensorRef<T, S>> {
    /// Like [`TensorRef::matmul`], but on several threads.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::full(shape![256, 256], 1.0);
    /// assert_eq!(x.par().matmul(&x), Tensor::full(shape![256, 256], 256.0));
    /// ```
    ///
    /// # Panics
    /// If the two sides cannot be multiplied, or the result is too large to allocate.
    #[track_caller]
    pub fn matmul<R: Shape>(self, right: &TensorRef<T, R>) -> Tensor<T, S::Output>
    where
        T: MatMulElement,
        S: MatMul<R>,
    {
        or_panic_with_shapes(self.try_matmul(right), self.0, right)
    }

    /// Like [`TensorRef::try_matmul`], but on several threads.
    ///
    /// # Errors
    /// If the two sides cannot be multiplied, or the result is too large to allocate.
    pub fn try_matmul<R: Shape>(
        self,
        right: &TensorRef<T, R>,
    ) -> Result<Tensor<T, S::Output>, Error>
    where
        T: MatMulElement,
        S: MatMul<R>,
    {
        self.0.matmul_by(multiply_on_pool, right)
    }

    /// Like [`TensorRef::matmul_into`], but on several threads.
    ///
    /// # Panics
    /// If the two sides cannot be multiplied, or `target` does not have the product's extents.
    #[track_caller]
    pub fn matmul_into<R: Shape, D: Shape>(
        self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) where
        T: MatMulElement,
        S: MatMul<R, Output: SameShape<D>>,
    {
        or_panic_with_shapes(self.try_matmul_into(target, right), self.0, right);
    }

    /// Like [`TensorRef::try_matmul_into`], but on several threads.
    ///
    /// # Errors
    /// If the two sides cannot be multiplied, or `target` does not have the product's extents.
    pub fn try_matmul_into<R: Shape, D: Shape>(
        self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) -> Result<(), Error>
    where
        T: MatMulElement,
        S: MatMul<R, Output: SameShape<D>>,
    {
        self.0.matmul_into_by(multiply_on_pool, target, right)
    }

    /// This tensor as an operand of `einsum!`, whose products then run on the pool.
    #[doc(hidden)]
    pub fn as_einsum_operand(self) -> Factor<'a, T, S> {
        Factor {
            view: self.0.view(),
            threads: true,
        }
    }
}
