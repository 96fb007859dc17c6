//! How the compiler combines what several operands say of one axis.
//!
//! Nothing here runs. A trait cannot treat static extents in one way and generic ones in another,
//! but method lookup can: it tries an inherent method first, then a trait's, and last a trait's on
//! a reference. Each choice here is a set of methods with one name.

use crate::shape::check::agree::Exact;
use crate::shape::check::list::End;
use crate::shape::check::matches::Matches;
use crate::shape::check::spelling::Report;
use crate::shape::check::verdict::{Gate, Then};
use crate::syntax::einops::check::Types;
use crate::{Const, Dim, DynRank, Extent, MaybeNamed, Named};
use core::marker::PhantomData;

/// The end of the operands' lists before the first is seen. It stays so if each is a `DynRank`.
pub const NO_END: Types<DynRank> = Types::NEW;

/// Two axes, or two dims, that the pattern says are the same.
#[derive(Debug)]
pub struct Pair<A, B>(PhantomData<(A, B)>);

impl<A, B> Copy for Pair<A, B> {}
impl<A, B> Clone for Pair<A, B> {
    fn clone(&self) -> Self {
        *self
    }
}

/// Two static extents that must be equal.
#[derive(Debug)]
pub struct Extents<const FIRST: usize, const SECOND: usize>;

impl<A: MaybeNamed> Types<(A, ())> {
    /// This axis beside another.
    pub fn meet<B>(self, _: Types<(B, ())>) -> Pair<A, B> {
        Pair(PhantomData)
    }

    /// This axis with the extent `D`.
    pub fn with<D: Dim>(self, _: Types<D>) -> Types<(A::With<D>, ())> {
        Types::NEW
    }
}

impl<T> Types<T> {
    /// `Next`, once the checks that led to `T` have passed.
    pub fn pass<Next>(self, _: Types<Next>) -> Types<Then<T, Next>>
    where
        T: Gate<Next>,
    {
        Types::NEW
    }

    /// The end of a list whose rank is known, if either is that.
    pub fn or<Other>(self, _: Types<Other>) -> Types<T::End>
    where
        T: EitherEnd<Other>,
    {
        Types::NEW
    }

    /// The rest of a backward list, and its last axis.
    #[allow(clippy::type_complexity, reason = "an alias would hide the result")]
    pub fn last(self) -> (Types<T::Rest>, Types<(T::Axis, ())>)
    where
        T: Last,
    {
        (Types::NEW, Types::NEW)
    }

    /// A backward list that is as long as the longer of two.
    pub fn longer<Other>(self, _: Types<Other>) -> Types<T::List>
    where
        T: Longer<Other>,
    {
        Types::NEW
    }

    /// As many of the last axes of a backward list as `Model` has.
    pub fn as_long_as<Model: Cuts<T>>(self, _: Types<Model>) -> Types<Model::List> {
        Types::NEW
    }
}

impl<A: MaybeNamed, B: MaybeNamed> Pair<A, B> {
    /// The extents of the two axes.
    pub fn dims(self) -> Pair<A::Dim, B::Dim> {
        Pair(PhantomData)
    }
}

impl<M, D, N, E> Pair<Named<M, D>, Named<N, E>> {
    /// The names, which must be the same.
    pub fn names(self) -> Types<(M, N)> {
        Types::NEW
    }
}

impl<A, N, E> Pair<A, Named<N, E>> {
    /// The axis that has a name.
    pub fn named(self) -> Types<(Named<N, E>, ())> {
        Types::NEW
    }
}

impl<const M: usize, const N: usize> Pair<Const<M>, Const<N>> {
    /// The extents, which must be equal.
    pub fn extents(self) -> Types<Extents<M, N>> {
        Types::NEW
    }
}

impl<B> Pair<usize, B> {
    /// The dim that says the most.
    pub fn best(self) -> Types<B> {
        Types::NEW
    }
}

/// The traits that method lookup tries after the inherent methods of a `Pair`.
pub mod fallbacks {
    pub use super::{
        BothFollowed as _, FirstIsBest as _, NothingToCompare as _, SecondIsBest as _,
    };
}

/// Serves a pair of `Extent`s.
pub trait BothFollowed<A, B>: Sized {
    /// Compares their symbols, once the checks that led to `Earlier` have passed. `Place` says where
    /// the second is in its operand.
    fn symbols<Place, Earlier, First, Open>(self, _: Types<Place>, _: Types<Earlier>) -> Types<Open>
    where
        Earlier: Gate<A, Then = First>,
        First: SameSymbol<B, Place, Open = Open>,
    {
        Types::NEW
    }
}
impl<A: Extent, B: Extent> BothFollowed<A, B> for Pair<A, B> {}

/// `Matches` with its report. As a trait of its own, it keeps rustc's notes short.
pub trait SameSymbol<Other, Place> {
    /// A `Gate`.
    type Open;
}
impl<A: Matches<B, Verdict = V>, B, V: Report<Exact, Place>, Place> SameSymbol<B, Place> for A {
    type Open = V::Open;
}

/// Serves a pair of which at most one side has a name or a static extent.
pub trait NothingToCompare<A>: Sized {
    /// Two names that are the same.
    fn names(self) -> Types<((), ())> {
        Types::NEW
    }

    /// Two extents that are equal.
    fn extents(self) -> Types<Extents<0, 0>> {
        Types::NEW
    }

    /// No symbols to compare. This takes a reference, so that method lookup tries it last.
    fn symbols<Place, Earlier>(&self, _: Types<Place>, gate: Types<Earlier>) -> Types<Earlier> {
        gate
    }

    /// The first axis, since the second has no name.
    fn named(self) -> Types<(A, ())> {
        Types::NEW
    }
}
impl<A, B> NothingToCompare<A> for Pair<A, B> {}

/// Serves a pair whose second dim is static.
pub trait SecondIsBest<B>: Sized {
    /// That dim.
    fn best(self) -> Types<B> {
        Types::NEW
    }
}
impl<A, const N: usize> SecondIsBest<Const<N>> for Pair<A, Const<N>> {}

/// Serves any other pair of dims.
pub trait FirstIsBest<A>: Sized {
    /// The first dim.
    fn best(self) -> Types<A> {
        Types::NEW
    }
}
impl<A, B> FirstIsBest<A> for &Pair<A, B> {}

/// The end of a forward list.
pub trait EitherEnd<Other> {
    /// `Other` in place of a `DynRank`.
    type End;
}
impl<Other> EitherEnd<Other> for DynRank {
    type End = Other;
}
impl<Other, const RANK: usize> EitherEnd<Other> for End<RANK> {
    type End = Self;
}

/// A backward list. Past its first axis it gives axes that say nothing.
pub trait Last {
    /// Its last axis.
    type Axis;
    /// The others.
    type Rest;
}
impl<A, Rest> Last for (A, Rest) {
    type Axis = A;
    type Rest = Rest;
}
impl Last for () {
    type Axis = usize;
    type Rest = ();
}
impl Last for DynRank {
    type Axis = usize;
    type Rest = ();
}

/// A backward list, measured against `Other`.
pub trait Longer<Other> {
    /// A list as long as the longer, or `DynRank` if either is that.
    type List;
}
impl<Other> Longer<Other> for () {
    type List = Other;
}
impl<Other> Longer<Other> for DynRank {
    type List = Self;
}
impl<A, Rest> Longer<DynRank> for (A, Rest) {
    type List = DynRank;
}
impl<A, Rest> Longer<()> for (A, Rest) {
    type List = Self;
}
impl<A, Rest: Longer<Tail>, B, Tail> Longer<(B, Tail)> for (A, Rest) {
    type List = (A, Rest::List);
}

/// A backward list that gives its length to the list `Whole`.
pub trait Cuts<Whole> {
    /// The last axes of `Whole`.
    type List;
}
impl<Whole> Cuts<Whole> for () {
    type List = ();
}
impl<Whole> Cuts<Whole> for DynRank {
    type List = Self;
}
impl<A, Rest: Cuts<Tail>, B, Tail> Cuts<(B, Tail)> for (A, Rest) {
    type List = (B, Rest::List);
}
