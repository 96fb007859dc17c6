//! The matrix product.

use crate::kernel::product::{Origins, multiply};
use crate::kernel::threads::Threads;
use crate::layout::permutation;
use crate::plan::product::ProductPlan;
use crate::shape::{List, same_extent, same_extents, shape_of, side};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, TensorRef, View};
use crate::{Arithmetic, DynRank, Error, Float, MatMul, SameShape, Shape};

impl<T, S: Shape> TensorRef<T, S> {
    /// The matrix product of the last two axes, on views with any strides. The right side's other
    /// axes broadcast to the left's, and either side may be a vector. [`MatMul`] lists the shapes.
    /// The elements are floats or complex numbers, and neither side is conjugated.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let a = Tensor::from([[1.0, 2.0], [3.0, 4.0]]);
    /// assert_eq!(a.matmul(&a.transpose()), Tensor::from([[5.0, 11.0], [11.0, 25.0]]));
    /// assert_eq!(a.matmul(&Tensor::from([1.0, -1.0])), Tensor::from([-1.0, -1.0]));
    ///
    /// let batch = Tensor::<f64, shape![_, 7, 2]>::zeros([5, 7, 2]);
    /// let _: Tensor<f64, shape![_, 7, 2]> = batch.matmul(&a);
    /// ```
    ///
    /// # Panics
    /// If the inner extents differ, a side has no axis, the right side's batch does not broadcast,
    /// or the result is too large to allocate.
    #[doc(alias("dot", "mm", "bmm", "mv"))]
    #[track_caller]
    pub fn matmul<R: Shape>(&self, right: &TensorRef<T, R>) -> Tensor<T, S::Output>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R>,
    {
        or_panic_with_shapes(self.try_matmul(right), self, right)
    }

    /// Like [`matmul`](Self::matmul), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the inner extents differ, a side has no axis, the right side's batch does not broadcast,
    /// or the result is too large to allocate.
    pub fn try_matmul<R: Shape>(
        &self,
        right: &TensorRef<T, R>,
    ) -> Result<Tensor<T, S::Output>, Error>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R>,
    {
        let op = "matmul";
        let shape = shape_of(op, &product_extents(op, self.shape(), right.shape())?)?;
        // SAFETY: the extents are checked, and the new elements are nobody else's and all written.
        unsafe {
            Tensor::build(op, shape, |new| {
                run(self.threads(), &new, &self.raw, &right.raw);
                Ok(())
            })
        }
    }

    /// Like [`matmul`](Self::matmul), but writes into an existing tensor or view.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut out = Tensor::zeros(shape![1, 1]);
    /// Tensor::from([[1.0, 2.0]]).matmul_into(&mut out, &Tensor::from([[3.0], [4.0]]));
    /// assert_eq!(out.to_vec(), [11.0]);
    /// ```
    ///
    /// # Panics
    /// If the two sides cannot be multiplied, or `target` does not have the product's extents.
    #[doc(alias = "general_mat_mul")]
    #[track_caller]
    pub fn matmul_into<R: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) where
        T: Arithmetic<Real: Float>,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let result = self.try_matmul_into(target, right);
        or_panic_with_shapes(result, self, right);
    }

    /// Like [`matmul_into`](Self::matmul_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the two sides cannot be multiplied, or `target` does not have the product's extents.
    pub fn try_matmul_into<R: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) -> Result<(), Error>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let op = "matmul_into";
        let extents = product_extents(op, self.shape(), right.shape())?;
        same_extents(op, &extents, &target.extents())?;
        // SAFETY: the extents are checked, and the borrows uphold the invariant for all three.
        unsafe { run(self.threads(), &target.raw, &self.raw, &right.raw) };
        Ok(())
    }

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

/// The matrix product, with its axes in another order: axis `i` of the product is axis `places[i]`
/// of the result.
pub fn matmul_in_order<T: Arithmetic>(
    op: &'static str,
    left: &TensorRef<T, DynRank>,
    right: &TensorRef<T, DynRank>,
    places: &[usize],
    threads: Threads,
) -> Result<Tensor<T, DynRank>, Error> {
    let product = product_extents(op, left.shape(), right.shape())?;
    let mut extents = product;
    for (&place, &extent) in places.iter().zip(&*product) {
        extents[place] = extent;
    }
    let write = |new: Raw<T, DynRank>| {
        let out = new.part(|layout| layout.permute::<DynRank>(op, &permutation(places)))?;
        // SAFETY: `places` has been found to be a permutation, so `out` has the checked extents of
        // the product. The new elements are nobody else's.
        unsafe { run(threads, &out, &left.raw, &right.raw) };
        Ok(())
    };
    // SAFETY: if `write` succeeds, it has written each element.
    unsafe { Tensor::build(op, shape_of(op, &extents)?, write) }
}

/// The value, or a panic that gives both shapes. An axis and an extent alone would not say which
/// side is meant.
#[track_caller]
fn or_panic_with_shapes<T, V>(
    result: Result<V, Error>,
    left: &TensorRef<T, impl Shape>,
    right: &TensorRef<T, impl Shape>,
) -> V {
    match result {
        Ok(value) => value,
        Err(error) => {
            let (left, right) = (left.extents(), right.extents());
            panic!("{error}, in the product of {left:?} and {right:?}")
        }
    }
}

fn product_extents<L: Shape, R: Shape>(
    op: &'static str,
    left: L,
    right: R,
) -> Result<List<usize>, Error> {
    let (left, right) = (left.extents(), right.extents());
    let extents = checked_extents(op, &left, &right)?;
    side::<R>(&right).check_stretch(op, side::<L>(&left), 2)?;
    Ok(extents)
}

/// The part of [`product_extents`] that is the same for all shape types.
fn checked_extents(
    op: &'static str,
    left: &[usize],
    right: &[usize],
) -> Result<List<usize>, Error> {
    let wrong_rank = |expected, found| Error::RankMismatch {
        op,
        expected,
        found,
        shapes: None,
    };
    let (Some((&inner, outer)), 1..) = (left.split_last(), right.len()) else {
        return Err(wrong_rank(1, 0));
    };
    if right.len() > left.len().max(2) {
        return Err(wrong_rank(left.len().max(2), right.len()));
    }
    let (batch, matrix) = right.split_at(right.len().saturating_sub(2));
    same_extent(op, batch.len(), inner, matrix[0])?;
    let mut extents = List::new();
    for &extent in outer.iter().chain(&matrix[1..]) {
        extents.push(extent);
    }
    Ok(extents)
}

/// Writes each element of `out`.
///
/// # Safety
/// `out` has the [`product_extents`] of the inputs. They keep the invariant for a shared borrow,
/// and `out` for a mutable one, though it may be uninitialized.
unsafe fn run<T: Arithmetic>(
    threads: Threads,
    out: &Raw<T, impl Shape>,
    left: &Raw<T, impl Shape>,
    right: &Raw<T, impl Shape>,
) {
    if out.layout.is_empty() {
        return;
    }
    let plan = ProductPlan::new(
        &left.layout.extents(),
        &right.layout.extents(),
        [
            out.layout.strides(),
            left.layout.strides(),
            right.layout.strides(),
        ],
    );
    let origins = Origins {
        out: out.ptr.as_ptr(),
        left: left.ptr.as_ptr(),
        right: right.ptr.as_ptr(),
    };
    // SAFETY: the plan has the extents and strides of these operands, which the caller has
    // borrowed.
    unsafe { multiply(threads, &plan, origins) }
}
