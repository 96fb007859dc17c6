//! Elementary functions and the softmax, on whole tensors.

use super::{odd, softmax};
use crate::__private::{for_each_run, or_panic, with_room};
use crate::rows::Rows;
use crate::{AsView, AxisOf, Error, Float, Shape, Tensor, TensorRef};
use alloc::vec::Vec;
use core::any::Any;
use rten_simd::SimdUnaryOp;

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident = $vectorized:expr;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// If the result is too large to allocate.
        #[track_caller]
        fn $name(&self) -> Tensor<Self::Elem, Self::Shape> {
            let narrow = |xs: &mut [f32]| $vectorized.map_mut(xs);
            or_panic(each_element(stringify!($name), &self.as_view(), narrow, super::$name))
        }
    )*};
}

/// Elementary functions of each element, and the softmax.
///
/// `f32` runs in vector instructions, within these bounds of the exact value. `f16` and `bf16` are
/// computed as `f32` and rounded. `f64` takes one element at a time through [`math`](crate::math).
///
/// | Function | Largest error in `f32` |
/// |---|---|
/// | `exp`, `ln` | 2 units in the last place |
/// | `tanh` | 4 units in the last place |
/// | `erf` | 12 units in the last place |
/// | `softmax` | The sum of a lane of any length is within 1e-6 of 1 |
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([0.0_f32, 1.0]);
/// assert!((x.exp().ln() - &x).iter().all(|error| error.abs() < 1e-6));
/// ```
pub trait Math: AsView<Elem: Float> {
    functions! {
        /// `e` to the power of each element.
        exp = rten_vecmath::Exp {};
        /// The natural logarithm of each element.
        #[doc(alias = "log")]
        ln = rten_vecmath::Ln {};
        /// The hyperbolic tangent of each element.
        tanh = odd::Tanh;
        /// The error function of each element.
        erf = odd::Erf;
    }

    /// The exponentials of the elements, scaled so that they sum to 1 along an axis.
    ///
    /// It subtracts the largest element first, so it does not overflow, and minus infinity masks a
    /// position. A lane is NaN if it has a NaN or plus infinity, or if all of it is masked.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let scores = Tensor::from([[1000.0, 1000.0], [3.0, f32::NEG_INFINITY]]);
    /// assert_eq!(scores.softmax(Axis::<-1>), Tensor::from([[0.5, 0.5], [1.0, 0.0]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the result is too large to allocate.
    #[track_caller]
    fn softmax(&self, axis: impl AxisOf<Self::Shape>) -> Tensor<Self::Elem, Self::Shape> {
        or_panic(self.try_softmax(axis))
    }

    /// Like [`softmax`](Self::softmax), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    fn try_softmax(
        &self,
        axis: impl AxisOf<Self::Shape>,
    ) -> Result<Tensor<Self::Elem, Self::Shape>, Error> {
        each_lane(
            "softmax",
            &self.as_view(),
            axis,
            softmax::narrow,
            softmax::wide,
        )
    }

    /// The logarithm of the [`softmax`](Self::softmax), which stays accurate where that is 0.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([0.0, -1000.0]).log_softmax(0).to_vec(), [0.0, -1000.0]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the result is too large to allocate.
    #[track_caller]
    fn log_softmax(&self, axis: impl AxisOf<Self::Shape>) -> Tensor<Self::Elem, Self::Shape> {
        or_panic(self.try_log_softmax(axis))
    }

    /// Like [`log_softmax`](Self::log_softmax), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    fn try_log_softmax(
        &self,
        axis: impl AxisOf<Self::Shape>,
    ) -> Result<Tensor<Self::Elem, Self::Shape>, Error> {
        each_lane(
            "log_softmax",
            &self.as_view(),
            axis,
            softmax::narrow_log,
            softmax::wide_log,
        )
    }
}

impl<T: Float, S: Shape> Math for TensorRef<T, S> {}

/// This many elements stay in the first-level cache between their copy and their function.
const BLOCK: usize = 2048;

fn is_wide<T>() -> bool {
    size_of::<T>() == size_of::<f64>()
}

/// Room for `len` elements of `f32`, if `T` is so narrow that it is computed as that.
fn scratch_for<T>(op: &'static str, len: usize) -> Result<Vec<f32>, Error> {
    with_room(
        op,
        if size_of::<T>() < size_of::<f32>() {
            len
        } else {
            0
        },
    )
}

/// Appends what `f` makes of `xs` to `results`. If `U` is another type than `T`, `f` works on a copy
/// in `scratch`. Both have room for that.
#[inline(always)]
fn through<T: Float, U: Float>(
    xs: &[T],
    scratch: &mut Vec<U>,
    f: impl Fn(&mut [U]),
    results: &mut Vec<T>,
) {
    let converted = xs.iter().map(|x| x.cast_to::<U>());
    if let Some(results) = (results as &mut dyn Any).downcast_mut::<Vec<U>>() {
        let done = results.len();
        results.extend(converted);
        return f(&mut results[done..]);
    }
    scratch.extend(converted);
    f(scratch);
    results.extend(scratch.iter().map(|x| x.cast_to::<T>()));
    scratch.clear();
}

fn each_element<T: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    narrow: fn(&mut [f32]),
    wide: impl Fn(T) -> T,
) -> Result<Tensor<T, S>, Error> {
    let mut results = with_room(op, tensor.len())?;
    let mut scratch = scratch_for::<T>(op, BLOCK.min(tensor.len()))?;
    for_each_run(
        tensor,
        #[inline(always)]
        |run| {
            if is_wide::<T>() {
                results.extend(run.iter().map(|&x| wide(x)));
            } else {
                for block in run.chunks(BLOCK) {
                    through(block, &mut scratch, narrow, &mut results);
                }
            }
        },
    );
    Tensor::from_vec(results, tensor.shape())
}

fn each_lane<T: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    axis: impl AxisOf<S>,
    narrow: fn(&mut [f32], usize),
    wide: fn(&mut [f64], usize),
) -> Result<Tensor<T, S>, Error> {
    let rows = Rows::new(op, tensor, axis)?;
    let (mut results, width) = (with_room(op, tensor.len())?, rows.width().max(1));
    let block_len = BLOCK.next_multiple_of(width);
    let mut scratch = scratch_for::<T>(op, block_len.min(tensor.len()))?;
    for block in rows.elements()?.chunks(block_len) {
        if is_wide::<T>() {
            through(
                block,
                &mut Vec::new(),
                |rows| wide(rows, width),
                &mut results,
            );
        } else {
            through(
                block,
                &mut scratch,
                |rows| narrow(rows, width),
                &mut results,
            );
        }
    }
    rows.restore(results, rows.width())
}
