//! Sums and products of extents, as types. A result above 4096, the limit of the module `table`,
//! becomes `usize`.

use super::table::{C0, Known, R64, ToConst};
use crate::shape::{Const, Dim};
use core::ops::{Add, Mul};
use typenum::{B0, B1, IsLessOrEqual, LeEq, Prod, Sum};

type Limit = C0<R64>;

/// A typenum number as a dim.
pub trait ToDim {
    /// A `Const` up to the table's limit, and `usize` above it.
    type Dim: Dim;
}
impl<U: IsLessOrEqual<Limit, Output: ConstIf<U>>> ToDim for U {
    type Dim = <LeEq<U, Limit> as ConstIf<U>>::Dim;
}

/// Implemented for the typenum bit that says whether the number `U` is at most 4096.
pub trait ConstIf<U> {
    /// `U` as a `Const` if so, and `usize` if not.
    type Dim: Dim;
}
impl<U> ConstIf<U> for B0 {
    type Dim = usize;
}
impl<U: ToConst<Const = Const<N>>, const N: usize> ConstIf<U> for B1 {
    type Dim = Const<N>;
}

/// A pair of static extents that are both at most 4096.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot do arithmetic on the extents `{Self}`",
    label = "one is generic, or above 4096",
    note = "pick the axis with a plain number, and the extent is worked out at run time"
)]
pub trait BothKnown {
    /// The pair of typenum numbers.
    type Numbers;
}
#[diagnostic::do_not_recommend]
impl<A: Known, B: Known> BothKnown for (A, B) {
    type Numbers = (A::Number, B::Number);
}

macro_rules! operation {
    ($name:ident, $operator:ident, $result:ident) => {
        #[doc = concat!("`", stringify!($operator), "` on dims.")]
        #[diagnostic::on_unimplemented(
            message = "the compiler cannot do arithmetic on the extents `{Self}` and `{Other}`",
            label = "one is generic, or above 4096",
            note = "pick the axis with a plain number, and the extent is worked out at run time"
        )]
        pub trait $name<Other> {
            /// The result.
            type Dim: Dim;
        }
        #[diagnostic::do_not_recommend]
        impl<Other> $name<Other> for usize {
            type Dim = usize;
        }
        #[diagnostic::do_not_recommend]
        impl<const N: usize> $name<usize> for Const<N> {
            type Dim = usize;
        }
        impl<A, B, const N: usize, const M: usize> $name<Const<M>> for Const<N>
        where
            (Const<N>, Const<M>): BothKnown<Numbers = (A, B)>,
            A: $operator<B, Output: ToDim>,
        {
            type Dim = <$result<A, B> as ToDim>::Dim;
        }
    };
}
operation!(Plus, Add, Sum);
operation!(Times, Mul, Prod);
