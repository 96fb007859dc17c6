//! Elementary functions and the softmax, on whole tensors.

use crate::__private::{for_each_run, or_panic, with_room};
use crate::rows::Rows;
use crate::{AsView, AxisOf, Error, Float, Shape, Tensor, TensorRef};
use alloc::vec::Vec;
use rten_simd::{SimdOp, SimdUnaryOp};

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident = $vectorized:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// If the result is too large to allocate.
        #[track_caller]
        fn $name(&self) -> Tensor<Self::Elem, Self::Shape> {
            let narrow = |xs: &mut [f32]| rten_vecmath::$vectorized {}.map_mut(xs);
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
/// | `erf` | 7e-7, which is not relative: the result near 0 has few correct digits |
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
        exp = Exp;
        /// The natural logarithm of each element.
        #[doc(alias = "log")]
        ln = Ln;
        /// The hyperbolic tangent of each element.
        tanh = Tanh;
        /// The error function of each element.
        erf = Erf;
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
        let narrow = |lane: &mut [f32]| _ = rten_vecmath::Softmax::new_mut(lane).dispatch();
        each_lane("softmax", &self.as_view(), axis, narrow, |lane| {
            subtract_largest(lane);
            lane.iter_mut().for_each(|x| *x = x.exp());
            let sum: f64 = lane.iter().sum();
            lane.iter_mut().for_each(|x| *x /= sum);
        })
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
        let narrow = |lane: &mut [f32]| _ = rten_vecmath::LogSoftmax::new_mut(lane).dispatch();
        each_lane("log_softmax", &self.as_view(), axis, narrow, |lane| {
            subtract_largest(lane);
            let log_sum = lane.iter().map(|x| x.exp()).sum::<f64>().ln();
            lane.iter_mut().for_each(|x| *x -= log_sum);
        })
    }
}

impl<T: Float, S: Shape> Math for TensorRef<T, S> {}

/// This many elements stay in the first-level cache between their copy and their function.
const BLOCK: usize = 2048;

fn is_wide<T>() -> bool {
    size_of::<T>() == size_of::<f64>()
}

/// Appends what `f` makes of `xs` to `results`. `f` works on a copy in `scratch`.
#[inline(always)]
fn through<T: Float, U: Float>(
    xs: &[T],
    scratch: &mut Vec<U>,
    f: impl Fn(&mut [U]),
    results: &mut Vec<T>,
) {
    scratch.extend(xs.iter().map(|x| x.cast_to::<U>()));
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
    let (mut results, mut scratch) = (with_room(op, tensor.len())?, Vec::new());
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
    narrow: fn(&mut [f32]),
    wide: fn(&mut [f64]),
) -> Result<Tensor<T, S>, Error> {
    let rows = Rows::new(op, tensor, axis)?;
    let (mut results, width) = (with_room(op, tensor.len())?, rows.width().max(1));
    let (mut narrow_scratch, mut wide_scratch) = (Vec::new(), Vec::new());
    for block in rows.elements()?.chunks(BLOCK.next_multiple_of(width)) {
        if is_wide::<T>() {
            through(
                block,
                &mut wide_scratch,
                |block| block.chunks_mut(width).for_each(wide),
                &mut results,
            );
        } else {
            through(
                block,
                &mut narrow_scratch,
                |block| block.chunks_mut(width).for_each(narrow),
                &mut results,
            );
        }
    }
    rows.restore(results, rows.width())
}

fn subtract_largest(lane: &mut [f64]) {
    let largest = lane.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    lane.iter_mut().for_each(|x| *x -= largest);
}
