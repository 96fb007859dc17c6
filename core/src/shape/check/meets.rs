//! The extent to which two others both broadcast.

use crate::shape::dim::Const;
use crate::shape::symbols::{Minus, Plus, Sym};

/// This extent and `Other` broadcast to `Common`.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot tell that the extents `{Self}` and `{Other}` broadcast together",
    label = "these extents may differ",
    note = "give both the same type, or make one of them `_` with `into_shape()`"
)]
pub trait Meets<Other, Common> {}
#[diagnostic::do_not_recommend]
impl<Other> Meets<Other, usize> for usize {}
impl<Other: MeetsConst<M, Common>, Common, const M: usize> Meets<Other, Common> for Const<M> {}

/// `Meets` with the sides swapped, so that a generic extent on the right can answer.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot tell that the extents {M} and `{Self}` broadcast together",
    label = "these extents may differ",
    note = "give both the same type, or make one of them `_` with `into_shape()`"
)]
pub trait MeetsConst<const M: usize, Common> {}
#[diagnostic::do_not_recommend]
impl<const M: usize> MeetsConst<M, usize> for usize {}
impl<const M: usize, const N: usize, const O: usize> MeetsConst<M, Const<O>> for Const<N> where
    dyn Extents<M, N>: CommonExtent<M, N, O>
{
}

macro_rules! symbols {
    ($([$($generics:tt)*] $symbol:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Meets<Self, Self> for $symbol {}
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Meets<usize, usize> for $symbol {}
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, const N: usize> Meets<Const<N>, Self> for $symbol {}
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, const N: usize> MeetsConst<N, Self> for $symbol {}
    )*};
}
symbols! {
    [E] Sym<E>;
    [E, const K: usize] Plus<E, K>;
    [E, const K: usize] Minus<E, K>;
}

/// The three ways in which two extents broadcast. As separate impls they would overlap, but as
/// supertraits of a trait object they may.
pub trait Extents<const M: usize, const N: usize>:
    CommonExtent<1, N, N> + CommonExtent<M, 1, M> + CommonExtent<M, M, M>
{
}

/// The extents `M` and `N` broadcast to `O`.
#[diagnostic::on_unimplemented(
    message = "cannot broadcast extent {M} and extent {N} together",
    label = "the shapes do not match",
    note = "last axes line up, and only a 1 stretches"
)]
pub trait CommonExtent<const M: usize, const N: usize, const O: usize> {}
