//! The matrix product, through the `matrixmultiply` crate.

use crate::shape::check::agree::{Agrees, Inner, NameAgrees};
use crate::shape::check::verdict::Gate;
use crate::shape::{same_extent, same_extents, same_rank, shape_of};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, TensorRef};
use crate::{DynRank, Error, Float, MaybeNamed, SameShape, Scalar, Shape};

/// `m`, `k`, `n`, `alpha`, `A` with its strides, `B` with its strides, `beta`, `C` with its strides.
type Gemm<T> = unsafe fn(
    usize,
    usize,
    usize,
    T,
    *const T,
    isize,
    isize,
    *const T,
    isize,
    isize,
    T,
    *mut T,
    isize,
    isize,
);

/// `f32` or `f64`.
#[diagnostic::on_unimplemented(
    message = "a matrix product needs `f32` or `f64`, and these elements are `{Self}`",
    note = "convert them with `cast()`"
)]
pub trait MatMulElement: Float {
    #[doc(hidden)]
    const GEMM: Gemm<Self>;
}
#[diagnostic::do_not_recommend]
impl MatMulElement for f32 {
    const GEMM: Gemm<f32> = matrixmultiply::sgemm;
}
#[diagnostic::do_not_recommend]
impl MatMulElement for f64 {
    const GEMM: Gemm<f64> = matrixmultiply::dgemm;
}

/// The shape of a matrix that may be multiplied by one of shape `Right`.
#[diagnostic::on_unimplemented(
    message = "a matrix product needs two tensors of rank 2, or two of `DynRank`",
    label = "the shapes are `{Self}` and `{Right}`",
    note = "for a batch, walk it with `axis_iter`; for a vector, add an axis with `insert_axis`"
)]
pub trait MatMul<Right: Shape>: Shape {
    /// The rows of the left side by the columns of the right.
    type Output: Shape;
}
impl<M: MaybeNamed, K: MaybeNamed, L: MaybeNamed, N: MaybeNamed> MatMul<(L, N)> for (M, K)
where
    K::Label: NameAgrees<L::Label, Open: Gate<K::Dim, Then: Agrees<L::Dim, Inner>>>,
{
    type Output = (M, N);
}
#[diagnostic::do_not_recommend]
impl MatMul<DynRank> for DynRank {
    type Output = DynRank;
}

impl<T, S: Shape> TensorRef<T, S> {
    /// The matrix product, on views with any strides.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let a = Tensor::from([[1.0, 2.0], [3.0, 4.0]]);
    /// assert_eq!(a.matmul(&a.transpose()), Tensor::from([[5.0, 11.0], [11.0, 25.0]]));
    /// ```
    ///
    /// # Panics
    /// If the inner extents differ, a rank is not 2, or the result is too large to allocate.
    #[track_caller]
    pub fn matmul<R: Shape>(&self, right: &TensorRef<T, R>) -> Tensor<T, S::Output>
    where
        T: MatMulElement,
        S: MatMul<R>,
    {
        or_panic_with_shapes(self.try_matmul(right), self, right)
    }

    /// As [`matmul`](Self::matmul).
    ///
    /// # Errors
    /// Where that panics.
    pub fn try_matmul<R: Shape>(
        &self,
        right: &TensorRef<T, R>,
    ) -> Result<Tensor<T, S::Output>, Error>
    where
        T: MatMulElement,
        S: MatMul<R>,
    {
        let op = "matmul";
        let shape = shape_of(op, &product_extents(op, &self.extents(), &right.extents())?)?;
        // SAFETY: the extents are checked, and the new elements are nobody else's and all written.
        unsafe {
            Tensor::build(op, shape, |new| {
                multiply(&new, &self.raw, &right.raw);
                Ok(())
            })
        }
    }

    /// As [`matmul`](Self::matmul), into an existing tensor or view.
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
    /// As there, and if `target` does not have the product's extents.
    #[track_caller]
    pub fn matmul_into<R: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) where
        T: MatMulElement,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let result = self.try_matmul_into(target, right);
        or_panic_with_shapes(result, self, right);
    }

    /// As [`matmul_into`](Self::matmul_into).
    ///
    /// # Errors
    /// Where that panics.
    pub fn try_matmul_into<R: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        right: &TensorRef<T, R>,
    ) -> Result<(), Error>
    where
        T: MatMulElement,
        S: MatMul<R, Output: SameShape<D>>,
    {
        let op = "matmul_into";
        same_extents(
            op,
            &product_extents(op, &self.extents(), &right.extents())?,
            &target.extents(),
        )?;
        // SAFETY: the extents are checked, and the borrows uphold the invariant for all three.
        unsafe { multiply(&target.raw, &self.raw, &right.raw) };
        Ok(())
    }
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

fn product_extents(op: &'static str, left: &[usize], right: &[usize]) -> Result<[usize; 2], Error> {
    same_rank(op, 2, left.len())?;
    same_rank(op, 2, right.len())?;
    same_extent(op, 0, left[1], right[0])?;
    Ok([left[0], right[1]])
}

/// The strides of a matrix, with tame values where the invariant allows any.
fn strides<T, S: Shape>(matrix: &Raw<T, S>) -> [isize; 2] {
    let (extents, empty) = (matrix.layout.extents(), matrix.layout.len() == 0);
    [0, 1].map(|axis| {
        if empty || extents[axis] == 1 {
            1
        } else {
            matrix.layout.strides()[axis]
        }
    })
}

/// Writes each element of `out`.
///
/// # Safety
/// The extents are `[m, n]`, `[m, k]` and `[k, n]`. The inputs keep the invariant for a shared
/// borrow, and `out` for a mutable one, though it may be uninitialized.
unsafe fn multiply<T: MatMulElement, D: Shape, S: Shape, R: Shape>(
    out: &Raw<T, D>,
    left: &Raw<T, S>,
    right: &Raw<T, R>,
) {
    let (m, k, n) = (
        left.layout.extents()[0],
        left.layout.extents()[1],
        right.layout.extents()[1],
    );
    if m == 0 || n == 0 {
        return;
    }
    let ([a0, a1], [b0, b1], [c0, c1]) = (strides(left), strides(right), strides(out));
    let (a, b, c) = (left.ptr.as_ptr(), right.ptr.as_ptr(), out.ptr.as_ptr());
    // SAFETY: `matrixmultiply` takes any strides for A and B, asks that the elements of C be
    // distinct (rule 3), and does not read C when beta is 0.
    unsafe {
        T::GEMM(
            m,
            k,
            n,
            1_u8.cast_to(),
            a,
            a0,
            a1,
            b,
            b0,
            b1,
            T::default(),
            c,
            c0,
            c1,
        )
    }
}
