//! Whether a reduction drops its axis or keeps it.

use super::{Axis, AxisName, AxisOf, Const, Shape};

/// Makes a reduction keep its axis, with extent 1, so that the result broadcasts to the input.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1.0, 3.0], [2.0, 6.0]]);
/// let centred = &x - x.mean_axis(Keep(Axis::<1>));
/// assert_eq!(centred, Tensor::from([[-1.0, 1.0], [-2.0, 2.0]]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keep<A>(pub A);

mod sealed {
    pub trait Sealed {}
    impl<A: crate::shape::axis::sealed::Selector> Sealed for A {}
    impl<A> Sealed for super::Keep<A> {}
}

/// The axis of an `S` that a reduction runs along: an [`AxisOf`], which is dropped, or one inside
/// [`Keep`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis of `{S}`",
    label = "expected `Axis::<K>`, the name of an axis or a `usize`, alone or inside `Keep(..)`"
)]
pub trait ReduceAxis<S: Shape>: sealed::Sealed {
    /// The shape of the result.
    type Reduced: Shape;

    /// The position, which counts from the last if it is negative, and whether the axis stays.
    #[doc(hidden)]
    fn number_and_kept(self) -> (i128, bool);
}

impl<S: Shape, A: AxisOf<S>> ReduceAxis<S> for Keep<A> {
    type Reduced = A::Resized<Const<1>>;

    #[inline]
    fn number_and_kept(self) -> (i128, bool) {
        (self.0.number(), true)
    }
}

macro_rules! dropped {
    ($([$($generics:tt)*] $axis:ty $(where $bounded:ty)?,)*) => {$(
        impl<S: Shape, $($generics)*> ReduceAxis<S> for $axis
        where
            $($bounded: AxisOf<S>)?
        {
            type Reduced = <Self as AxisOf<S>>::Removed;

            #[inline]
            fn number_and_kept(self) -> (i128, bool) {
                (AxisOf::<S>::number(self), false)
            }
        }
    )*};
}
dropped! {
    [] usize,
    [const K: isize] Axis<K> where Self,
    [N: AxisName] N where Self,
}
