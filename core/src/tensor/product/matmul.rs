//! The matrix product.

use super::weights::Weights;
use crate::shape::{List, same_extent, same_extents, shape_of, side};
use crate::tensor::{Tensor, TensorRef};
use crate::{Arithmetic, Error, Float, MatMul, SameShape, Shape};

impl<T, S: Shape> TensorRef<T, S> {
    /// The matrix product of the last two axes, on views with any strides. The right side's other
    /// axes broadcast to the left's, and either side may be a vector. [`MatMul`] lists the shapes.
    /// The elements are floats or complex numbers, and neither side is conjugated. With `f32` on the
    /// left, the right side may also be narrower [`Weights`].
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
    pub fn matmul<R: Shape>(
        &self,
        right: &(impl Weights<T, Shape = R> + ?Sized),
    ) -> Tensor<T, S::Output>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R>,
    {
        or_panic_with_shapes(
            self.try_matmul(right),
            self.shape(),
            right.as_weights().shape(),
        )
    }

    /// Like [`matmul`](Self::matmul), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the inner extents differ, a side has no axis, the right side's batch does not broadcast,
    /// or the result is too large to allocate.
    pub fn try_matmul<R: Shape>(
        &self,
        right: &(impl Weights<T, Shape = R> + ?Sized),
    ) -> Result<Tensor<T, S::Output>, Error>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R>,
    {
        let (op, right) = ("matmul", right.as_weights());
        let shape = shape_of(op, &product_extents(op, self.shape(), right.shape())?)?;
        // SAFETY: the extents are checked, and the new elements are nobody else's and all written.
        unsafe { Tensor::build(op, shape, |new| right.multiply(op, &new, self)) }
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
        right: &(impl Weights<T, Shape = R> + ?Sized),
    ) where
        T: Arithmetic<Real: Float>,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let result = self.try_matmul_into(target, right);
        or_panic_with_shapes(result, self.shape(), right.as_weights().shape());
    }

    /// Like [`matmul_into`](Self::matmul_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the two sides cannot be multiplied, or `target` does not have the product's extents.
    pub fn try_matmul_into<R: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        right: &(impl Weights<T, Shape = R> + ?Sized),
    ) -> Result<(), Error>
    where
        T: Arithmetic<Real: Float>,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let (op, right) = ("matmul_into", right.as_weights());
        let extents = product_extents(op, self.shape(), right.shape())?;
        same_extents(op, &extents, &target.extents())?;
        // SAFETY: the extents are checked, and the borrows uphold the invariant for all three.
        unsafe { right.multiply(op, &target.raw, self) }
    }
}

/// The value, or a panic that gives both shapes. An axis and an extent alone would not say which
/// side is meant.
#[track_caller]
fn or_panic_with_shapes<V>(result: Result<V, Error>, left: impl Shape, right: impl Shape) -> V {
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
