//! Reductions, over everything or along one axis.

mod fold;

use crate::__private::{
    Extreme, ExtremeAt, Mean, Serial, Sum, or_panic, reduce_all, reduce_axis, reduced_shape,
    reported_as,
};
use crate::{AsView, Element, Error, ReduceAxis, Scalar, Shape, Tensor, TensorRef};

type SumOf<V> = <<V as AsView>::Elem as Scalar>::Sum;
type MeanOf<V> = <<V as AsView>::Elem as Scalar>::Mean;

/// Declares a reduction over everything and its form along an axis, each with its `try_` twin.
macro_rules! reduction {
    (
        $(#[$doc:meta])*
        fn $name:ident, $try_name:ident, $name_axis:ident, $try_name_axis:ident -> $out:ty = $reducer:ty;
        fails $when:literal
    ) => {
        $(#[$doc])*
        ///
        /// # Panics
        #[doc = concat!("If ", $when, ".")]
        #[inline]
        #[track_caller]
        fn $name(&self) -> $out
        where
            Self::Elem: Scalar,
        {
            or_panic(self.$try_name())
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        ///
        /// # Errors
        #[doc = concat!("If ", $when, ".")]
        #[inline]
        fn $try_name(&self) -> Result<$out, Error>
        where
            Self::Elem: Scalar,
        {
            reduce_all::<Serial, $reducer, _, _>(stringify!($name), &self.as_view())
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), along one axis.")]
        ///
        /// # Panics
        #[doc = concat!("If there is no such axis, or ", $when, ".")]
        #[track_caller]
        fn $name_axis<A: ReduceAxis<Self::Shape>>(&self, axis: A) -> Tensor<$out, A::Reduced>
        where
            Self::Elem: Scalar,
        {
            or_panic(self.$try_name_axis(axis))
        }

        #[doc = concat!("As [`", stringify!($name_axis), "`](Self::", stringify!($name_axis), ").")]
        ///
        /// # Errors
        #[doc = concat!("If there is no such axis, or ", $when, ".")]
        fn $try_name_axis<A: ReduceAxis<Self::Shape>>(&self, axis: A) -> Result<Tensor<$out, A::Reduced>, Error>
        where
            Self::Elem: Scalar,
        {
            reduce_axis::<Serial, $reducer, _, _, A>(stringify!($name_axis), &self.as_view(), axis)
        }
    };
}

/// Reductions. Each has a form for one axis, which is dropped unless it is given as
/// [`Keep(axis)`](crate::Keep).
pub trait Reduce: AsView<Elem: Element> {
    reduction! {
        /// The sum. Floats are added as `f64` and rounded once, at least as accurately as by NumPy's
        /// pairwise sum. Integers are added exactly.
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        /// let x = Tensor::from([[200_u8, 100], [1, 2]]);
        /// assert_eq!(x.sum(), 303);
        /// assert_eq!(x.sum_axis(Axis::<0>), Tensor::from([201, 102]));
        /// ```
        fn sum, try_sum, sum_axis, try_sum_axis -> SumOf<Self> = Sum;
        fails "a sum of integers does not fit 64 bits"
    }

    /// The mean, which is NaN if there are no elements.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 5]]);
    /// assert_eq!(x.mean(), 2.75);
    /// assert_eq!(x.mean_axis(1), Tensor::from([1.5, 4.0]));
    /// ```
    #[inline]
    #[track_caller]
    fn mean(&self) -> MeanOf<Self>
    where
        Self::Elem: Scalar,
    {
        or_panic(reduce_all::<Serial, Mean, _, _>("mean", &self.as_view()))
    }

    /// As [`mean`](Self::mean), along one axis.
    ///
    /// # Panics
    /// If there is no such axis.
    #[track_caller]
    fn mean_axis<A: ReduceAxis<Self::Shape>>(&self, axis: A) -> Tensor<MeanOf<Self>, A::Reduced>
    where
        Self::Elem: Scalar,
    {
        or_panic(self.try_mean_axis(axis))
    }

    /// As [`mean_axis`](Self::mean_axis).
    ///
    /// # Errors
    /// If there is no such axis.
    fn try_mean_axis<A: ReduceAxis<Self::Shape>>(
        &self,
        axis: A,
    ) -> Result<Tensor<MeanOf<Self>, A::Reduced>, Error>
    where
        Self::Elem: Scalar,
    {
        reduce_axis::<Serial, Mean, _, _, A>("mean_axis", &self.as_view(), axis)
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
        fn min, try_min, min_axis, try_min_axis -> Self::Elem = Extreme<false>;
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
        fn max, try_max, max_axis, try_max_axis -> Self::Elem = Extreme<true>;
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
        fn argmin, try_argmin, argmin_axis, try_argmin_axis -> usize = ExtremeAt<false>;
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
        fn argmax, try_argmax, argmax_axis, try_argmax_axis -> usize = ExtremeAt<true>;
        fails "there is no element to choose from"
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
    fn fold<B>(&self, init: B, mut f: impl FnMut(B, Self::Elem) -> B) -> B {
        self.as_view().iter().fold(init, |folded, &x| f(folded, x))
    }

    /// As [`fold`](Self::fold), along one axis.
    ///
    /// # Panics
    /// If there is no such axis.
    #[track_caller]
    fn fold_axis<A: ReduceAxis<Self::Shape>, B: Copy>(
        &self,
        axis: A,
        init: B,
        f: impl FnMut(B, Self::Elem) -> B,
    ) -> Tensor<B, A::Reduced> {
        or_panic(self.try_fold_axis(axis, init, f))
    }

    /// As [`fold_axis`](Self::fold_axis).
    ///
    /// # Errors
    /// If there is no such axis.
    fn try_fold_axis<A: ReduceAxis<Self::Shape>, B: Copy>(
        &self,
        axis: A,
        init: B,
        f: impl FnMut(B, Self::Elem) -> B,
    ) -> Result<Tensor<B, A::Reduced>, Error> {
        let view = self.as_view();
        let (axis, shape) = reduced_shape("fold_axis", view.shape(), axis)?;
        let mut folded = Tensor::try_full(shape, init).map_err(reported_as("fold_axis"))?;
        fold::fold_into(&view, axis, folded.as_mut_slice(), f);
        Ok(folded)
    }
}

impl<T: Element, S: Shape> Reduce for TensorRef<T, S> {}
