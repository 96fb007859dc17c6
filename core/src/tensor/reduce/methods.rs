//! The methods that reduce.

use super::fold::fold_into;
use super::folded::Reduction;
use crate::error::{or_panic, reported_as};
use crate::kernel::reduce::reducer::{Extreme, ExtremeAt};
use crate::tensor::reduce::planned::{reduce_all, reduced_shape};
use crate::{Element, Error, ReduceAxis, Scalar, Shape, Summable, Tensor, TensorRef};

/// Declares a reduction over everything and its form along an axis, each with its `try_` twin.
// The bound is an argument, so that an error about it quotes one line and not the whole macro.
macro_rules! reduction {
    (
        $(#[$doc:meta])*
        fn $name:ident, $try_name:ident, $name_axis:ident, $try_name_axis:ident -> $out:ty where [$($bound:tt)*];
        by $all:expr, $along:expr;
        fails $when:literal
    ) => {
        $(#[$doc])*
        ///
        /// # Panics
        #[doc = concat!("If ", $when, ".")]
        #[inline]
        #[track_caller]
        pub fn $name(&self) -> $out
        where
            $($bound)*
        {
            or_panic(self.$try_name())
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), but returns an error instead of panicking.")]
        ///
        /// # Errors
        #[doc = concat!("If ", $when, ".")]
        #[inline]
        pub fn $try_name(&self) -> Result<$out, Error>
        where
            $($bound)*
        {
            $all(stringify!($name), self)
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), but along one axis.")]
        ///
        /// # Panics
        #[doc = concat!("If there is no such axis, or ", $when, ".")]
        #[track_caller]
        pub fn $name_axis<A: ReduceAxis<S>>(&self, axis: A) -> Tensor<$out, A::Reduced>
        where
            $($bound)*
        {
            or_panic(self.$try_name_axis(axis))
        }

        #[doc = concat!("Like [`", stringify!($name_axis), "`](Self::", stringify!($name_axis), "), but returns an error instead of panicking.")]
        ///
        /// # Errors
        #[doc = concat!("If there is no such axis, or ", $when, ".")]
        pub fn $try_name_axis<A: ReduceAxis<S>>(&self, axis: A) -> Result<Tensor<$out, A::Reduced>, Error>
        where
            $($bound)*
        {
            $along(&along(stringify!($name_axis), self, axis)?)
        }
    };
}

/// Declares a fold over everything and its form along an axis, with the `try_` twin of that.
macro_rules! folded {
    (
        $(#[$doc:meta])*
        fn $name:ident, $name_axis:ident, $try_name_axis:ident ($($argument:ident)?) -> $out:ty = $method:path where [$($bound:tt)*];
        along an axis it fails $when:literal
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $name(&self $(, $argument: usize)?) -> $out
        where
            $($bound)*
        {
            or_panic($method(&over_all(stringify!($name), self) $(, $argument)?))[[]]
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), but along one axis.")]
        ///
        /// # Panics
        #[doc = $when]
        #[track_caller]
        pub fn $name_axis<A: ReduceAxis<S>>(&self, axis: A $(, $argument: usize)?) -> Tensor<$out, A::Reduced>
        where
            $($bound)*
        {
            or_panic(self.$try_name_axis(axis $(, $argument)?))
        }

        #[doc = concat!("Like [`", stringify!($name_axis), "`](Self::", stringify!($name_axis), "), but returns an error instead of panicking.")]
        ///
        /// # Errors
        #[doc = $when]
        pub fn $try_name_axis<A: ReduceAxis<S>>(&self, axis: A $(, $argument: usize)?) -> Result<Tensor<$out, A::Reduced>, Error>
        where
            $($bound)*
        {
            $method(&along(stringify!($name_axis), self, axis)? $(, $argument)?)
        }
    };
}

fn over_all<'a, T, S: Shape>(
    op: &'static str,
    tensor: &'a TensorRef<T, S>,
) -> Reduction<'a, T, S, ()> {
    let (axes, shape) = (0..tensor.rank(), ());
    Reduction {
        op,
        tensor,
        axes,
        shape,
    }
}

#[inline]
fn along<'a, T, S: Shape, A: ReduceAxis<S>>(
    op: &'static str,
    tensor: &'a TensorRef<T, S>,
    axis: A,
) -> Result<Reduction<'a, T, S, A::Reduced>, Error> {
    let (axis, shape) = reduced_shape(op, tensor.shape(), axis)?;
    let axes = axis..axis + 1;
    Ok(Reduction {
        op,
        tensor,
        axes,
        shape,
    })
}

/// Reductions. Each has a form for one axis, which is dropped unless it is given as
/// [`Keep(axis)`](crate::Keep).
///
/// One sum or mean may have up to 2<sup>47</sup> elements of 8 or 16 bits, which only a broadcast
/// view can exceed. With more, the method panics, and its `try_` twin returns an error.
impl<T, S: Shape> TensorRef<T, S> {
    reduction! {
        /// The sum. Floats are added as `f64` and rounded once, at least as accurately as by NumPy's
        /// pairwise sum, and so is each part of a complex number. Integers are added exactly.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[200_u8, 100], [1, 2]]);
        /// assert_eq!(x.sum(), 303);
        /// assert_eq!(x.sum_axis(Axis::<0>), Tensor::from([201, 102]));
        /// ```
        fn sum, try_sum, sum_axis, try_sum_axis -> T::Sum where [T: Summable];
        by T::sum_of_all, T::sums;
        fails "a sum of integers does not fit 64 bits"
    }

    reduction! {
        /// The mean, which is NaN if there are no elements.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[1, 2], [3, 5]]);
        /// assert_eq!(x.mean(), 2.75);
        /// assert_eq!(x.mean_axis(1), Tensor::from([1.5, 4.0]));
        /// ```
        fn mean, try_mean, mean_axis, try_mean_axis -> T::Mean where [T: Summable];
        by T::mean_of_all, T::means;
        fails "more than 2<sup>47</sup> elements of 8 or 16 bits go into one mean"
    }

    reduction! {
        /// The smallest element, or NaN if there is one.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[3, 1], [2, 4]]);
        /// assert_eq!((x.min(), x.min_axis(1).to_vec()), (1, vec![1, 2]));
        /// ```
        #[doc(alias = "amin")]
        fn min, try_min, min_axis, try_min_axis -> T where [T: Scalar];
        by reduce_all::<Extreme<false>, T, S>, Reduction::by::<Extreme<false>>;
        fails "there is no element to choose from"
    }

    reduction! {
        /// The largest element, or NaN if there is one.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[3, 1], [2, 4]]);
        /// assert_eq!((x.max(), x.max_axis(1).to_vec()), (4, vec![3, 4]));
        /// ```
        #[doc(alias = "amax")]
        fn max, try_max, max_axis, try_max_axis -> T where [T: Scalar];
        by reduce_all::<Extreme<true>, T, S>, Reduction::by::<Extreme<true>>;
        fails "there is no element to choose from"
    }

    reduction! {
        /// The row-major position of the first smallest element, or of the first NaN.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[3, 1], [2, 4]]);
        /// assert_eq!((x.argmin(), x.argmin_axis(1).to_vec()), (1, vec![1, 0]));
        /// ```
        fn argmin, try_argmin, argmin_axis, try_argmin_axis -> usize where [T: Scalar];
        by reduce_all::<ExtremeAt<false>, T, S>, Reduction::by::<ExtremeAt<false>>;
        fails "there is no element to choose from"
    }

    reduction! {
        /// The row-major position of the first largest element, or of the first NaN.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[3, 1], [2, 4]]);
        /// assert_eq!((x.argmax(), x.argmax_axis(1).to_vec()), (3, vec![0, 1]));
        /// ```
        fn argmax, try_argmax, argmax_axis, try_argmax_axis -> usize where [T: Scalar];
        by reduce_all::<ExtremeAt<true>, T, S>, Reduction::by::<ExtremeAt<true>>;
        fails "there is no element to choose from"
    }

    folded! {
        /// The variance: the sum of the squared distances from the mean, divided by the number of
        /// elements less `ddof`. Pass 0 for NumPy's default, and 1 for PyTorch's. It is NaN or
        /// infinite if there are no more elements than `ddof`.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[1, 3], [5, 7]]);
        /// assert_eq!(x.var(0), 5.0);
        /// assert_eq!(x.var_axis(Axis::<1>, 1), Tensor::from([2.0, 2.0]));
        /// ```
        #[doc(alias = "variance")]
        fn var, var_axis, try_var_axis (ddof) -> T::Mean = Reduction::variance where [T: Scalar];
        along an axis it fails "If there is no such axis."
    }

    folded! {
        /// The standard deviation, which is the square root of [`var`](Self::var).
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[1, 5], [1, 5]]);
        /// assert_eq!(x.std(0), 2.0);
        /// assert_eq!(x.std_axis(Axis::<0>, 1), Tensor::from([0.0, 0.0]));
        /// ```
        #[doc(alias("stddev", "standard_deviation"))]
        fn std, std_axis, try_std_axis (ddof) -> T::Mean = Reduction::standard_deviation where [T: Scalar];
        along an axis it fails "If there is no such axis."
    }

    folded! {
        /// The product, in the type of a [`sum`](Self::sum). Floats are multiplied as `f64`, and
        /// integers exactly. Complex numbers are multiplied in their own precision, as in NumPy.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[200_u8, 100], [1, 2]]);
        /// assert_eq!((x.product(), x.product_axis(0).to_vec()), (40_000, vec![200, 200]));
        /// ```
        ///
        /// # Panics
        /// If a product of integers does not fit 64 bits.
        #[doc(alias = "prod")]
        fn product, product_axis, try_product_axis () -> T::Sum = T::products where [T: Summable];
        along an axis it fails "If there is no such axis, or a product of integers does not fit 64 bits."
    }

    /// Like [`product`](Self::product), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a product of integers does not fit 64 bits.
    pub fn try_product(&self) -> Result<T::Sum, Error>
    where
        T: Summable,
    {
        Ok(T::products(&over_all("product", self))?[[]])
    }

    folded! {
        /// Whether any element is `true`, or a number other than 0.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[true, false], [false, false]]);
        /// assert_eq!((x.any(), x.any_axis(1).to_vec()), (true, vec![true, false]));
        /// ```
        fn any, any_axis, try_any_axis () -> bool = Reduction::any where [T: Scalar];
        along an axis it fails "If there is no such axis."
    }

    folded! {
        /// Whether no element is `false` or 0.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[1, 2], [3, 0]]);
        /// assert_eq!((x.all(), x.all_axis(1).to_vec()), (false, vec![true, false]));
        /// ```
        fn all, all_axis, try_all_axis () -> bool = Reduction::all where [T: Scalar];
        along an axis it fails "If there is no such axis."
    }

    /// Folds the elements into `init`, in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// assert_eq!(x.fold(0, |digits, x| 10 * digits + x), 1234);
    /// assert_eq!(x.fold_axis(0, 1, |product, x| product * x).to_vec(), [3, 8]);
    /// ```
    pub fn fold<B>(&self, init: B, mut f: impl FnMut(B, T) -> B) -> B
    where
        T: Element,
    {
        self.view().iter().fold(init, |folded, &x| f(folded, x))
    }

    /// Like [`fold`](Self::fold), but along one axis.
    ///
    /// # Panics
    /// If there is no such axis.
    #[doc(alias("map_axis", "apply_along_axis"))]
    #[track_caller]
    pub fn fold_axis<A: ReduceAxis<S>, B: Copy>(
        &self,
        axis: A,
        init: B,
        f: impl FnMut(B, T) -> B,
    ) -> Tensor<B, A::Reduced>
    where
        T: Element,
    {
        or_panic(self.try_fold_axis(axis, init, f))
    }

    /// Like [`fold_axis`](Self::fold_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis.
    pub fn try_fold_axis<A: ReduceAxis<S>, B: Copy>(
        &self,
        axis: A,
        init: B,
        f: impl FnMut(B, T) -> B,
    ) -> Result<Tensor<B, A::Reduced>, Error>
    where
        T: Element,
    {
        let view = self.view();
        let (axis, shape) = reduced_shape("fold_axis", view.shape(), axis)?;
        let mut folded = Tensor::try_full(shape, init).map_err(reported_as("fold_axis"))?;
        fold_into(&view, axis..axis + 1, folded.as_mut_slice(), f);
        Ok(folded)
    }
}
