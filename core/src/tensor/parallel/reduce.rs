//! Reductions on several threads.

use super::Par;
use super::engine::Pool;
use crate::error::or_panic;
use crate::kernel::reduce::reducer::{Extreme, ExtremeAt, Mean, Sum};
use crate::tensor::compute::reduce::{reduce_all, reduce_axis};
use crate::{Error, ReduceAxis, Scalar, Shape, Tensor, TensorRef};

/// Declares a method and its `try_` twin.
macro_rules! twins {
    ($doc:expr, $fails:expr, $name:ident, $try_name:ident [$($generics:tt)*] ($($axis:ident)?) -> $out:ty = $reduce:expr) => {
        #[doc = $doc]
        ///
        /// # Panics
        #[doc = $fails]
        #[track_caller]
        pub fn $name<$($generics)*>(self $(, $axis: A)?) -> $out {
            or_panic(self.$try_name($($axis)?))
        }

        #[doc = $doc]
        ///
        /// # Errors
        #[doc = $fails]
        pub fn $try_name<$($generics)*>(self $(, $axis: A)?) -> Result<$out, Error> {
            $reduce(stringify!($name), self.0 $(, $axis)?)
        }
    };
}

macro_rules! reductions {
    ($($what:literal, $fails:literal: $name:ident $try_name:ident $name_axis:ident $try_name_axis:ident -> $out:ty = $reducer:ty;)*) => {$(
        twins!(concat!($what, "."), concat!("If ", $fails, "."),
            $name, $try_name [] () -> $out = reduce_all::<Pool, $reducer, T, S>);
        twins!(concat!($what, ", along one axis."), concat!("If there is no such axis, or ", $fails, "."),
            $name_axis, $try_name_axis [A: ReduceAxis<S>] (axis) -> Tensor<$out, A::Reduced> = reduce_axis::<Pool, $reducer, T, S, A>);
    )*};
}

/// The reductions of the trait `Reduce`. A sum of floats is rounded the same on any number of
/// threads, and the same as without `par()`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from_fn(shape![512, 1024], |[i, j]| 0.1 * (i + j) as f64);
/// assert_eq!(x.par().sum(), x.sum());
/// assert_eq!(x.par().argmax_axis(Axis::<0>), x.argmax_axis(Axis::<0>));
/// ```
impl<T: Scalar, S: Shape> Par<&TensorRef<T, S>> {
    reductions! {
        "The sum", "a sum of integers does not fit 64 bits":
            sum try_sum sum_axis try_sum_axis -> T::Sum = Sum;
        "The mean, which is NaN if there are no elements", "more than 2<sup>47</sup> elements of 8 or 16 bits go into one mean":
            mean try_mean mean_axis try_mean_axis -> T::Mean = Mean;
        "The smallest element, or NaN if there is one", "there is no element to choose from":
            min try_min min_axis try_min_axis -> T = Extreme<false>;
        "The largest element, or NaN if there is one", "there is no element to choose from":
            max try_max max_axis try_max_axis -> T = Extreme<true>;
        "The row-major position of the first smallest element, or of the first NaN", "there is no element to choose from":
            argmin try_argmin argmin_axis try_argmin_axis -> usize = ExtremeAt<false>;
        "The row-major position of the first largest element, or of the first NaN", "there is no element to choose from":
            argmax try_argmax argmax_axis try_argmax_axis -> usize = ExtremeAt<true>;
    }
}
