//! Elementary functions of one float, for code that is generic over [`Float`].
//!
//! `Float` has no such methods, because they would clash with those of `num_traits::Float`. For
//! whole tensors, [`Math`](crate::Math) has them in vector instructions.
//!
//! ```
//! use rankwise::{Float, math, prelude::*};
//!
//! fn length<T: Float, S: Shape>(x: &TensorRef<T, S>) -> T {
//!     math::sqrt((x * x).sum())
//! }
//! assert_eq!(length(&Tensor::from([3.0_f32, 4.0])), 5.0);
//! ```

mod odd;
mod softmax;
pub(crate) mod tensors;

use crate::{Float, Scalar};

/// `f64` keeps its precision, and the narrower floats are computed as `f32`.
#[inline(always)]
fn at_own_precision<T: Float>(x: T, narrow: fn(f32) -> f32, wide: fn(f64) -> f64) -> T {
    if size_of::<T>() == size_of::<f64>() {
        wide(x.cast_to()).cast_to()
    } else {
        narrow(x.cast_to()).cast_to()
    }
}

/// `e` to the power of `x`.
#[inline]
pub fn exp<T: Float>(x: T) -> T {
    at_own_precision(x, f32::exp, f64::exp)
}

/// The natural logarithm.
#[doc(alias = "log")]
#[inline]
pub fn ln<T: Float>(x: T) -> T {
    at_own_precision(x, f32::ln, f64::ln)
}

/// The hyperbolic tangent.
#[inline]
pub fn tanh<T: Float>(x: T) -> T {
    at_own_precision(x, f32::tanh, f64::tanh)
}

/// The error function.
#[inline]
pub fn erf<T: Float>(x: T) -> T {
    at_own_precision(x, libm::erff, libm::erf)
}

/// The square root. It vectorizes inside a `map` or a `zip`.
#[inline]
pub fn sqrt<T: Float>(x: T) -> T {
    at_own_precision(x, f32::sqrt, f64::sqrt)
}
