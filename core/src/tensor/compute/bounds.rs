//! The absolute value, and the operations that keep each element within bounds.

use super::cast::map_on_threads;
use super::operators::combine;
use crate::element::Kind;
use crate::error::or_panic;
#[cfg(feature = "rayon")]
use crate::kernel::threads::Threads;
use crate::{BroadcastsTo, Error, Number, Operand, Scalar, Shape, Tensor, TensorRef, View};
use alloc::format;

impl<T, S: Shape> TensorRef<T, S> {
    /// The absolute value of each element.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([-2, 3]).abs().to_vec(), [2, 3]);
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate. The lowest value of a signed integer overflows, as it
    /// does with Rust's `abs`.
    #[doc(alias("absolute", "fabs"))]
    #[track_caller]
    pub fn abs(&self) -> Tensor<T, S>
    where
        T: Number,
    {
        or_panic(map_on_threads("abs", self, |x| match T::KIND {
            Kind::Float if size_of::<T>() == 8 => x.cast_to::<f64>().abs().cast_to(),
            Kind::Float => x.cast_to::<f32>().abs().cast_to(),
            _ if x < T::default() => T::default() - x,
            _ => x,
        }))
    }

    /// Each element, raised to `min` if it is below that and lowered to `max` if it is above. A NaN
    /// stays. For one bound, or a tensor of bounds, use [`maximum`](Self::maximum) and
    /// [`minimum`](Self::minimum).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([-5, 2, 9]).clamp(0, 6).to_vec(), [0, 2, 6]);
    /// ```
    ///
    /// # Panics
    /// If `min` is above `max`, either is NaN, or the result is too large to allocate.
    #[doc(alias = "clip")]
    #[track_caller]
    pub fn clamp(&self, min: T, max: T) -> Tensor<T, S>
    where
        T: Scalar,
    {
        or_panic(self.try_clamp(min, max))
    }

    /// Like [`clamp`](Self::clamp), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `min` is above `max`, either is NaN, or the result is too large to allocate.
    pub fn try_clamp(&self, min: T, max: T) -> Result<Tensor<T, S>, Error>
    where
        T: Scalar,
    {
        let op = "clamp";
        if min.partial_cmp(&max).is_none_or(|order| order.is_gt()) {
            let reason = format!("the lower bound {min} is not at most the upper bound {max}");
            return Err(Error::InvalidArgument { op, reason });
        }
        map_on_threads(op, self, move |x| {
            let raised = if is_less(x, min) { min } else { x };
            if is_less(max, raised) { max } else { raised }
        })
    }

    /// The larger of each element and the one of `right` that lines up with it, or NaN if either is.
    /// `right` is a scalar, or a tensor that is broadcast to this one's shape.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([-1.0, 2.0]);
    /// assert_eq!(x.maximum(0.0).to_vec(), [0.0, 2.0]);
    /// assert_eq!(x.maximum(-&x).to_vec(), [1.0, 2.0]);
    /// ```
    ///
    /// # Panics
    /// If `right` does not broadcast to the extents of `self`, or the result is too large to
    /// allocate.
    #[doc(alias("relu", "clamp_min"))]
    #[track_caller]
    pub fn maximum<R: Operand<T>>(&self, right: R) -> Tensor<T, S>
    where
        T: Scalar,
        R::Shape: BroadcastsTo<S>,
    {
        choose("maximum", self, right.operand(), is_less)
    }

    /// Like [`maximum`](Self::maximum), but gives the smaller of the two.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 8], [5, 2]]);
    /// assert_eq!(x.minimum(Tensor::from([3, 4])), Tensor::from([[1, 4], [3, 2]]));
    /// ```
    ///
    /// # Panics
    /// If `right` does not broadcast to the extents of `self`, or the result is too large to
    /// allocate.
    #[doc(alias = "clamp_max")]
    #[track_caller]
    pub fn minimum<R: Operand<T>>(&self, right: R) -> Tensor<T, S>
    where
        T: Scalar,
        R::Shape: BroadcastsTo<S>,
    {
        choose("minimum", self, right.operand(), |x, y| is_less(y, x))
    }
}

/// `x < y`. The 16-bit floats compare with branches, so they are widened to let the loop vectorize.
#[inline(always)]
fn is_less<T: Scalar>(x: T, y: T) -> bool {
    match T::KIND {
        Kind::Float if size_of::<T>() == 2 => x.cast_to::<f32>() < y.cast_to(),
        _ => x < y,
    }
}

/// The elements of `left`, except where one `loses` to that of `right`, or that is NaN.
#[inline]
#[track_caller]
fn choose<T: Scalar, S: Shape>(
    op: &'static str,
    left: &TensorRef<T, S>,
    right: View<T, impl Shape>,
    loses: impl Fn(T, T) -> bool + Sync,
) -> Tensor<T, S> {
    let winner = move |x: T, y: T| {
        let is_nan = T::KIND == Kind::Float && y.cast_to::<f64>().is_nan();
        if loses(x, y) | is_nan { y } else { x }
    };
    match left.threads() {
        #[cfg(feature = "rayon")]
        Threads::Pool => left.par().combine(op, &right, winner),
        _ => combine(op, left, right, winner),
    }
}
