//! Elementary functions and the softmax, on whole tensors.

use super::{narrow, sleef, softmax, wide_softmax};
use crate::error::or_panic;
use crate::kernel::vectorized;
use crate::tensor::collect::{Results, collect_by_parts};
use crate::tensor::compute::map::for_each_run;
use crate::tensor::compute::rows::Rows;
use crate::tensor::owned::with_room;
use crate::{AxisOf, Error, Float, Shape, Tensor, TensorRef};
use alloc::vec::Vec;

// The bound is an argument, so that an error about it quotes one line and not the whole macro.
macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident = $narrow:expr, $wide:expr, where [$($bound:tt)*];)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        /// If the result is too large to allocate.
        #[track_caller]
        pub fn $name(&self) -> Tensor<T, S> where $($bound)* {
            or_panic(each_element(stringify!($name), self, $narrow, $wide))
        }
    )*};
}

/// Elementary functions of each element, and the softmax.
///
/// `f32` and `f64` run in vector instructions, and `f16` and `bf16` are computed as `f32` and
/// rounded. These are the largest errors, in units in the last place:
///
/// | Function | `f32` | `f64` |
/// |---|--:|--:|
/// | `sqrt` | 0.5 | 0.5 |
/// | `exp` | 2 | 2 |
/// | `ln` | 2 | 4 |
/// | `sin`, `cos`, `tanh`, `sigmoid` | 4 | 4 |
/// | `erf` | 12 | 2 |
/// | `gelu` | 10 | 10, for results above 1e-305 |
///
/// A `softmax` of any length sums to 1 within 1e-6 in `f32`, and within 1e-14 in `f64`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([0.0_f32, 1.0]);
/// assert!((x.exp().ln() - &x).iter().all(|error| error.abs() < 1e-6));
/// ```
impl<T, S: Shape> TensorRef<T, S> {
    functions! {
        /// The square root of each element, which is NaN for a negative one.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// assert_eq!(Tensor::from([4.0, 0.25]).sqrt().to_vec(), [2.0, 0.5]);
        /// ```
        sqrt = roots, roots, where [T: Float];
        /// `e` to the power of each element.
        exp = narrow::exp, sleef::exp, where [T: Float];
        /// The natural logarithm of each element.
        #[doc(alias = "log")]
        ln = narrow::ln, sleef::ln, where [T: Float];
        /// The sine of each element, which is in radians.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let angles = Tensor::from([0.0, 30_f64.to_radians()]);
        /// assert!((angles.sin() - Tensor::from([0.0, 0.5])).abs().max() < 1e-15);
        /// ```
        sin = sleef::narrow_sin, sleef::sin, where [T: Float];
        /// The cosine of each element, which is in radians.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let angles = Tensor::from([0.0, 60_f64.to_radians()]);
        /// assert!((angles.cos() - Tensor::from([1.0, 0.5])).abs().max() < 1e-15);
        /// ```
        cos = sleef::narrow_cos, sleef::cos, where [T: Float];
        /// The hyperbolic tangent of each element.
        tanh = narrow::tanh, sleef::tanh, where [T: Float];
        /// The error function of each element.
        erf = narrow::erf, sleef::erf, where [T: Float];
        /// `1 / (1 + exp(-x))` for each element.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// assert_eq!(Tensor::from([-1e4, 0.0, 1e4]).sigmoid().to_vec(), [0.0, 0.5, 1.0]);
        /// ```
        #[doc(alias("expit", "logistic"))]
        sigmoid = narrow::sigmoid, sleef::sigmoid, where [T: Float];
        /// `x / 2 * (1 + erf(x / √2))` for each element, which is PyTorch's default GELU and not the
        /// approximation with `tanh`. It keeps its digits in the negative tail too.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let y = Tensor::from([1.0_f32, -10.0]).gelu();
        /// assert!((y / Tensor::from([0.8413447, -7.619853e-23]) - 1.0).abs().max() < 1e-6);
        /// ```
        gelu = narrow::gelu, sleef::gelu, where [T: Float];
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
        each_lane("softmax", self, axis, softmax::shares, wide_softmax::shares)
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
        each_lane("log_softmax", self, axis, softmax::logs, wide_softmax::logs)
    }
}

/// This many elements stay in the first-level cache between their copy and their function.
const BLOCK: usize = 2048;

fn roots<T: Float>(xs: &mut [T]) {
    vectorized(
        #[inline(always)]
        || xs.iter_mut().for_each(|x| *x = x.sqrt()),
    );
}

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
    scratch.resize(xs.len(), U::zero());
    vectorized(
        #[inline(always)]
        || {
            for (wide, x) in scratch.iter_mut().zip(xs) {
                *wide = x.cast_to();
            }
            f(scratch);
            results.extend(scratch.iter().map(|x| x.cast_to::<T>()));
        },
    );
}

fn each_element<T: Float, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    narrow: fn(&mut [f32]),
    wide: fn(&mut [f64]),
) -> Result<Tensor<T, S>, Error> {
    let results = collect_by_parts(op, tensor, tensor.rank(), |part, results| {
        let mut scratch = scratch_for::<T>(op, BLOCK.min(part.len()))?;
        for_each_run(
            &part,
            #[inline(always)]
            |run| {
                for block in run.chunks(BLOCK) {
                    if is_wide::<T>() {
                        through(block, &mut Vec::new(), wide, results);
                    } else {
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
    wide: fn(&[f64], &mut [f64], usize),
) -> Result<Tensor<T, S>, Error> {
    let rows = Rows::new(op, tensor, axis)?;
    let width = rows.width();
    let results = rows.map(width, |elements, results| {
        let block_len = BLOCK.next_multiple_of(width);
        let mut scratch = scratch_for::<T>(op, block_len.min(elements.len()))?;
        for block in elements.chunks(block_len) {
            if is_wide::<T>() {
                let scores = bytemuck::cast_slice(block);
                through(
                    block,
                    &mut Vec::new(),
                    |rows| wide(scores, rows, width),
                    results,
                );
            } else {
                through(block, &mut scratch, |rows| narrow(rows, width), results);
            }
        }
        Ok(())
    })?;
    rows.restore(results, width)
}
