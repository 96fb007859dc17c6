//! Converts each element to another scalar type.

use super::zip::map_as;
use crate::error::or_panic;
#[cfg(feature = "rayon")]
use crate::kernel::threads::Threads;
use crate::{Error, Scalar, Shape, Tensor, TensorRef, zip};

impl<T, S: Shape> TensorRef<T, S> {
    /// A new tensor of each element converted as by `as`: a float rounds towards zero and
    /// saturates, and an integer wraps. Whatever is not zero is `true`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([-1.0, 2.7, 300.0]).cast::<u8>().to_vec(), [0, 2, 255]);
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[doc(alias = "astype")]
    #[track_caller]
    pub fn cast<U: Scalar>(&self) -> Tensor<U, S>
    where
        T: Scalar,
    {
        or_panic(cast_as("cast", self))
    }
}

/// Like [`TensorRef::cast`], but returns an error for an operation called `op`.
#[inline]
pub fn cast_as<T: Scalar, U: Scalar, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
) -> Result<Tensor<U, S>, Error> {
    #[cfg(feature = "half")]
    if let Some(results) = super::cast_half::cast(op, tensor) {
        return Tensor::new(op, results?, tensor.shape());
    }
    map_on_threads(op, tensor, T::cast_to)
}

/// `f` of each element, on the threads that `tensor` asks for.
#[inline]
pub(super) fn map_on_threads<T: Scalar, U: Scalar, S: Shape>(
    op: &'static str,
    tensor: &TensorRef<T, S>,
    f: impl Fn(T) -> U + Sync,
) -> Result<Tensor<U, S>, Error> {
    match tensor.threads() {
        #[cfg(feature = "rayon")]
        Threads::Pool => zip((tensor,)).par().map_as(op, move |(x,)| f(x)),
        _ => map_as(zip((tensor,)), op, move |(x,)| f(x)),
    }
}
