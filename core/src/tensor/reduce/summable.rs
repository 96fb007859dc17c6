//! The elements that can be summed, and the way to the code that sums each kind.

use super::folded::Reduction;
use super::planned::reduce_all;
use crate::kernel::reduce::reducer::{Mean, Sum};
use crate::sealed::Sealed;
use crate::{Element, Error, Scalar, Shape, Tensor, TensorRef};
use bytemuck::Zeroable;
use core::fmt::{Debug, Display};

/// What literals, sums, means and products take, since they need no order: a [`Scalar`], or with
/// the feature `complex` a `Complex` of floats.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be `bool` or a number: this needs `{Self}: rankwise::Scalar` or `Summable`",
    note = "the features `half` and `complex` add types, and other crates cannot"
)]
pub trait Summable:
    Element + Zeroable + Default + PartialEq + Debug + Display + Send + Sync + Sealed
{
    /// The type of a sum: [`Scalar::Sum`], or a complex number itself.
    type Sum: Summable;
    /// The type of a mean: [`Scalar::Mean`], or a complex number itself.
    type Mean: Summable;
    /// The type of each part of a complex number, and otherwise the type itself.
    #[doc(hidden)]
    type Part: Scalar;

    /// The real and the imaginary part.
    #[doc(hidden)]
    fn to_parts(self) -> [Self::Part; 2];
    /// The number with these parts. A real type leaves the second out.
    #[doc(hidden)]
    fn from_parts(parts: [Self::Part; 2]) -> Self;

    #[doc(hidden)]
    fn sum_of_all<S: Shape>(
        op: &'static str,
        tensor: &TensorRef<Self, S>,
    ) -> Result<Self::Sum, Error>;
    #[doc(hidden)]
    fn mean_of_all<S: Shape>(
        op: &'static str,
        tensor: &TensorRef<Self, S>,
    ) -> Result<Self::Mean, Error>;
    #[doc(hidden)]
    fn sums<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self::Sum, O>;
    #[doc(hidden)]
    fn means<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self::Mean, O>;
    #[doc(hidden)]
    fn products<S: Shape, O: Shape>(of: &Reduction<Self, S, O>) -> Results<Self::Sum, O>;
}

pub type Results<T, S> = Result<Tensor<T, S>, Error>;

#[diagnostic::do_not_recommend]
impl<T: Scalar> Summable for T {
    type Sum = <T as Scalar>::Sum;
    type Mean = <T as Scalar>::Mean;
    type Part = T;

    #[inline(always)]
    fn to_parts(self) -> [T; 2] {
        [self, T::default()]
    }

    #[inline(always)]
    fn from_parts([real, _]: [T; 2]) -> T {
        real
    }

    #[inline]
    fn sum_of_all<S: Shape>(op: &'static str, tensor: &TensorRef<T, S>) -> Result<T::Sum, Error> {
        reduce_all::<Sum, T, S>(op, tensor)
    }

    #[inline]
    fn mean_of_all<S: Shape>(op: &'static str, tensor: &TensorRef<T, S>) -> Result<T::Mean, Error> {
        reduce_all::<Mean, T, S>(op, tensor)
    }

    #[inline]
    fn sums<S: Shape, O: Shape>(of: &Reduction<T, S, O>) -> Results<T::Sum, O> {
        of.by::<Sum>()
    }

    #[inline]
    fn means<S: Shape, O: Shape>(of: &Reduction<T, S, O>) -> Results<T::Mean, O> {
        of.by::<Mean>()
    }

    #[inline]
    fn products<S: Shape, O: Shape>(of: &Reduction<T, S, O>) -> Results<T::Sum, O> {
        of.product()
    }
}
