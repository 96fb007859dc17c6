//! Elementary functions and the softmax, on whole tensors.

use super::{odd, softmax};
use crate::error::or_panic;
use crate::tensor::collect::{Results, collect_by_parts};
use crate::tensor::compute::map::for_each_run;
use crate::tensor::compute::rows::Rows;
use crate::tensor::owned::with_room;
use crate::{AxisOf, Error, Float, Shape, Tensor, TensorRef};
use alloc::vec::Vec;
use rten_simd::SimdUnaryOp;

// The bound is an argument, so that an error about it quotes one line and not the whole macro.
macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident = $vectorized:expr, where [$($bound:tt)*];)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// If the result is too large to allocate.
        #[track_caller]
        pub fn $name(&self) -> Tensor<T, S> where $($bound)* {
            let narrow = |xs: &mut [f32]| $vectorized.map_mut(xs);
            or_panic(each_element(stringify!($name), self, narrow, T::$name))
        }
    )*};
}

/// Elementary functions of each element, and the softmax.
///
/// `f32` runs in vector instructions, within these bounds of the exact value. `f16` and `bf16` are
/// computed as `f32` and rounded. `f64` takes one element at a time through the methods of [`Float`].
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
impl<T, S: Shape> TensorRef<T, S> {
    functions! {
        /// `e` to the power of each element.
        exp = rten_vecmath::Exp {}, where [T: Float];
        /// The natural logarithm of each element.
        #[doc(alias = "log")]
        ln = rten_vecmath::Ln {}, where [T: Float];
        /// The hyperbolic tangent of each element.
        tanh = odd::Tanh, where [T: Float];
        /// The error function of each element.
        erf = odd::Erf, where [T: Float];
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
    pub fn softmax(&self, axis: impl AxisOf<S>) -> Tensor<T, S>
    where
        T: Float,
    {
        or_panic(self.try_softmax(axis))
    }

    /// Like [`softmax`](Self::softmax), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    pub fn try_softmax(&self, axis: impl AxisOf<S>) -> Result<Tensor<T, S>, Error>
    where
        T: Float,
    {
        each_lane("softmax", self, axis, softmax::narrow, softmax::wide)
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
    pub fn log_softmax(&self, axis: impl AxisOf<S>) -> Tensor<T, S>
    where
        T: Float,
    {
        or_panic(self.try_log_softmax(axis))
    }

    /// Like [`log_softmax`](Self::log_softmax), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    pub fn try_log_softmax(&self, axis: impl AxisOf<S>) -> Result<Tensor<T, S>, Error>
    where
        T: Float,
    {
        each_lane(
            "log_softmax",
            self,
            axis,
            softmax::narrow_log,
            softmax::wide_log,
        )
    }
}

/// This many elements stay in the first-level cache between their copy and their function.
const BLOCK: usize = 2048;

fn is_wide<T>() -> bool {
    size_of::<T>() == size_of::<f64>()
}

/// Room for `len` elements of `f32`, if `T` is so narrow that it is computed as that.
fn scratch_for<T>(op: &'static str, len: usize) -> Result<Vec<f32>, Error> {
    let is_narrow = size_of::<T>() < size_of::<f32>();
    with_room(op, if is_narrow { len } else { 0 })
}

/// Appends what `f` makes of `xs` to `results`. If `U` is wider than `T`, `f` works on a copy in
/// `scratch`, which has room for that.
#[inline(always)]
fn through<T: Float, U: Float>(
    xs: &[T],
    scratch: &mut Vec<U>,
    f: impl Fn(&mut [U]),
    results: &mut Results<T>,
) {
    if size_of::<T>() == size_of::<U>() {
        return f(bytemuck::cast_slice_mut(results.extend(xs.iter().copied())));
    }
    scratch.extend(xs.iter().map(|x| x.cast_to::<U>()));
    f(scratch);
    results.extend(scratch.drain(..).map(|x| x.cast_to::<T>()));
}

fn each_element<T: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    narrow: fn(&mut [f32]),
    wide: impl Fn(T) -> T + Sync,
) -> Result<Tensor<T, S>, Error> {
    let results = collect_by_parts(op, tensor, tensor.rank(), |part, results| {
        let mut scratch = scratch_for::<T>(op, BLOCK.min(part.len()))?;
        for_each_run(
            &part,
            #[inline(always)]
            |run| {
                if is_wide::<T>() {
                    results.extend(run.iter().map(|&x| wide(x)));
                } else {
                    for block in run.chunks(BLOCK) {
                        through(block, &mut scratch, narrow, results);
                    }
                }
            },
        );
        Ok(())
    })?;
    Tensor::new(op, results, tensor.shape())
}

fn each_lane<T: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    axis: impl AxisOf<S>,
    narrow: fn(&mut [f32], usize),
    wide: fn(&mut [f64], usize),
) -> Result<Tensor<T, S>, Error> {
    let rows = Rows::new(op, tensor, axis)?;
    let width = rows.width();
    let results = rows.map(width, |elements, results| {
        let block_len = BLOCK.next_multiple_of(width);
        let mut scratch = scratch_for::<T>(op, block_len.min(elements.len()))?;
        for block in elements.chunks(block_len) {
            if is_wide::<T>() {
                through(block, &mut Vec::new(), |rows| wide(rows, width), results);
            } else {
                through(block, &mut scratch, |rows| narrow(rows, width), results);
            }
        }
        Ok(())
    })?;
    rows.restore(results, width)
}
