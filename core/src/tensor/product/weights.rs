//! The right side of a matrix product, whose elements may be narrower than those of the left.

use crate::kernel::product::{self, Origins, multiply, multiply_narrow};
use crate::kernel::threads::Threads;
use crate::plan::product::ProductPlan;
use crate::shape::List;
use crate::tensor::raw::Raw;
use crate::{Arithmetic, DynRank, Error, Number, Reshape, Shape, TensorRef, View};
use core::marker::PhantomData;
use core::ops::Deref;

/// The right side of [`matmul`](TensorRef::matmul), if the left side has elements of type `T`.
///
/// That is any tensor or view of `T`. For `f32`, it is also one of `f16` or `bf16`, or a `Quantized`
/// with any scales and zero points. Such weights are converted a few at a time, and the sums are `f32`.
///
/// ```
/// use rankwise::{Quantization, Quantized, Weights, prelude::*};
///
/// fn layer(x: &Tensor<f32, shape![2]>, weights: &impl Weights<f32, Shape = shape![2, 2]>) -> Vec<f32> {
///     x.matmul(weights).to_vec()
/// }
/// let (x, bytes) = (Tensor::from([1.0, 10.0]), Tensor::from([[2_i8, 1], [4, 1]]));
/// assert_eq!(layer(&x, &bytes.cast::<f32>()), [42.0, 11.0]);
///
/// let by_column = Quantization::per_axis(1, &[0.5, 2.0], &[])?;
/// assert_eq!(layer(&x, &Quantized::new(bytes, &by_column)?), [21.0, 22.0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "the left side of this product has elements of type `{T}`, and the right side is not a tensor of those",
    label = "convert one side with `cast()`, or to complex numbers with `map`",
    note = "only `f32` also takes `f16`, `bf16` and `Quantized` on its right"
)]
pub trait Weights<T> {
    /// Its shape.
    type Shape: Shape;

    #[doc(hidden)]
    fn as_weights(&self) -> RightSide<'_, T, Self::Shape>;
}

#[diagnostic::do_not_recommend]
impl<T, P: Deref<Target: Weights<T>>> Weights<T> for P {
    type Shape = <P::Target as Weights<T>>::Shape;

    #[inline]
    fn as_weights(&self) -> RightSide<'_, T, Self::Shape> {
        (**self).as_weights()
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape> Weights<T> for TensorRef<T, S> {
    type Shape = S;

    #[inline]
    fn as_weights(&self) -> RightSide<'_, T, S> {
        RightSide(Elements::Same(self.view()))
    }
}

#[cfg(feature = "half")]
macro_rules! halves {
    ($($half:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Shape> Weights<f32> for TensorRef<$half, S> {
            type Shape = S;

            fn as_weights(&self) -> RightSide<'_, f32, S> {
                RightSide(Elements::Narrow(Narrow::halves(self.view())))
            }
        }
    )*};
}
#[cfg(feature = "half")]
halves!(half::f16 half::bf16);

/// What [`Weights`] lend to a product.
#[derive(Debug)]
pub struct RightSide<'a, T, S: Shape>(Elements<'a, T, S>);

#[derive(Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would save nothing but stack"
)]
enum Elements<'a, T, S: Shape> {
    Same(View<'a, T, S>),
    /// Only if `T` is `f32`.
    Narrow(Narrow<'a, S>),
}

impl<'a, S: Shape> RightSide<'a, f32, S> {
    /// Integers that stand for `(value - zero_point) * scale`. It panics unless the two tables have
    /// the same layout, and broadcast to the values.
    pub fn quantized<W: Number>(
        values: View<'a, W, S>,
        scales: View<'a, f32, DynRank>,
        zero_points: View<'a, W, DynRank>,
    ) -> Self {
        let is_symmetric = zero_points.as_slice().is_some_and(|points| {
            // Without an early exit, this loop is vectorized.
            points
                .iter()
                .fold(true, |all, &point| all & (point == W::default()))
        });
        let extents = values.extents();
        let (scales, zero_points) = (
            scales.broadcast(&*extents),
            zero_points.broadcast(&*extents),
        );
        assert_eq!(scales.strides(), zero_points.strides());
        let memory = product::Weights::quantized(
            values.as_ptr(),
            scales.as_ptr(),
            zero_points.as_ptr(),
            is_symmetric,
        );
        Self(Elements::Narrow(Narrow::new(
            &values,
            scales.strides(),
            memory,
        )))
    }
}

impl<T, S: Shape> RightSide<'_, T, S> {
    #[inline]
    pub(super) fn shape(&self) -> S {
        match &self.0 {
            Elements::Same(view) => view.shape(),
            Elements::Narrow(narrow) => narrow.shape,
        }
    }

    /// Writes each element of `out` with the product of `left` and this side, or fails and writes none.
    ///
    /// # Safety
    /// The two sides can be multiplied, and `out` has the extents of their product. It keeps the
    /// layout invariant for a mutable borrow, though it may be uninitialized.
    #[cfg_attr(
        not(feature = "half"),
        allow(unused_variables, reason = "only 16-bit floats allocate")
    )]
    pub(super) unsafe fn multiply(
        &self,
        op: &'static str,
        out: &Raw<T, impl Shape>,
        left: &TensorRef<T, impl Shape>,
    ) -> Result<(), Error>
    where
        T: Arithmetic,
    {
        if out.layout.is_empty() {
            return Ok(());
        }
        let (threads, extents) = (left.threads(), left.extents());
        let mut origins = Origins {
            out: out.ptr.as_ptr(),
            left: left.as_ptr(),
            right: core::ptr::null(),
        };
        let strides = [out.layout.strides(), left.strides()];
        match &self.0 {
            #[cfg(feature = "half")]
            Elements::Same(right) if const { size_of::<T>() == 2 } => {
                // SAFETY: the caller gives the same promises, and the only floats of 16 bits are
                // `f16` and `bf16`.
                return unsafe {
                    in_f32(
                        op,
                        out.forget(),
                        left.view().into_dyn(),
                        right.into_dyn(),
                        threads,
                    )
                };
            }
            Elements::Same(right) => {
                let strides = [strides[0], strides[1], right.strides(), &[0; DynRank::MAX]];
                origins.right = right.as_ptr();
                // SAFETY: the plan has the extents and strides of these operands, which are borrowed.
                unsafe {
                    multiply(
                        threads,
                        &ProductPlan::of_matrices(&extents, &right.extents(), strides),
                        origins,
                    )
                };
            }
            // SAFETY: the caller gives the same promises, and a narrow side implies `f32`.
            Elements::Narrow(right) => unsafe {
                right.multiply(threads, origins.cast(), &extents, strides)
            },
        }
        Ok(())
    }
}

/// The product of two sides of 16 bits. A sum in half precision would stop growing after a few
/// thousand terms, so the left side and the result are `f32` meanwhile.
///
/// # Safety
/// As for [`RightSide::multiply`].
#[cfg(feature = "half")]
unsafe fn in_f32<T: Arithmetic>(
    op: &'static str,
    out: Raw<T, DynRank>,
    left: View<T, DynRank>,
    right: View<T, DynRank>,
    threads: Threads,
) -> Result<(), Error> {
    use crate::tensor::compute::cast::cast_as;
    use crate::tensor::views::regroup::real_parts;

    let left: crate::Tensor<f32, DynRank> = cast_as(op, &real_parts(left))?;
    let write = |sums: Raw<f32, DynRank>| {
        let origins = Origins {
            out: sums.ptr.as_ptr(),
            left: left.as_ptr(),
            right: core::ptr::null(),
        };
        let strides = [sums.layout.strides(), left.strides()];
        // SAFETY: `left` and the new sums have the extents that the caller guarantees.
        unsafe { Narrow::halves(right).multiply(threads, origins, &left.extents(), strides) };
        Ok(())
    };
    // SAFETY: `write` writes each element.
    let sums = unsafe { crate::Tensor::build(op, out.layout.shape(), write) }?;
    let rounded = cast_as::<f32, T::Real, _>(op, &sums)?;
    // SAFETY: the extents are those of `out`, which the caller lets us write. `T` is its own `Real`.
    unsafe {
        crate::kernel::copy(
            size_of::<T>(),
            &rounded.extents(),
            out.target(),
            rounded.raw.source(),
        )
    };
    Ok(())
}

/// Borrowed weights that become `f32` as they are read.
#[derive(Debug)]
struct Narrow<'a, S> {
    shape: S,
    /// The strides of the weights, and those of their scales and zero points.
    strides: [List<isize>; 2],
    memory: product::Weights,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a, S: Shape> Narrow<'a, S> {
    fn new<W>(values: &View<'a, W, S>, scale_strides: &[isize], memory: product::Weights) -> Self {
        let strides = [values.strides(), scale_strides].map(|strides| {
            let mut list = List::new();
            strides.iter().for_each(|&stride| list.push(stride));
            list
        });
        Self {
            shape: values.shape(),
            strides,
            memory,
            borrow: PhantomData,
        }
    }

    #[cfg(feature = "half")]
    fn halves<W: 'static>(values: View<'a, W, S>) -> Self {
        Self::new(
            &values,
            &[0; DynRank::MAX],
            product::Weights::halves(values.as_ptr()),
        )
    }

    /// # Safety
    /// As for [`RightSide::multiply`], with a result that is not empty. `left` has the extents of the
    /// left side, and `strides` are those of the result and of the left side.
    unsafe fn multiply(
        &self,
        threads: Threads,
        origins: Origins<f32>,
        left: &[usize],
        strides: [&[isize]; 2],
    ) {
        let strides = [strides[0], strides[1], &self.strides[0], &self.strides[1]];
        let plan = ProductPlan::of_matrices(left, &self.shape.extents(), strides);
        // SAFETY: the plan has the extents and the strides of these operands, which are borrowed.
        unsafe { multiply_narrow(threads, &plan, origins, &self.memory) }
    }
}
