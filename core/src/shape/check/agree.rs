//! Whether two shapes are equal, or one broadcasts to the other, as far as the compiler can tell.

use super::matches::Matches;
use super::meets::{Meets, MeetsConst};
pub use super::sentence::{Exact, Inner, Stretch};
use super::spelling::Report;
use super::verdict::Gate;
use crate::shape::symbols::{Minus, Plus, Sym};
use crate::shape::{Const, DynRank, MaybeNamed, Shape};
use core::marker::PhantomData;

/// The shape `From` may broadcast to this one, by NumPy's rule: last axes line up, and an extent
/// of 1 stretches. Static extents and names must agree, and the rest is checked at run time.
///
/// Only code that is generic over a whole shape has to state it. Any `S` takes a scalar, a
/// [`DynRank`], an `S`, an `S::Erased` and an `S::Smaller` with no bound.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` is generic, so it needs the bound `{Self}: rankwise::Broadcast<{From}>`",
    label = "the compiler cannot tell that `{From}` broadcasts to `{Self}`",
    note = "or call `into_dyn()` on the side that stretches, and the shapes are compared at run time"
)]
pub trait Broadcast<From> {}
// The tuples have an impl for each rank. A generic shape matches none of them, so rustc suggests
// this public bound, and not the private one behind it.
impl<F: Shape> Broadcast<F> for DynRank where (DynRank, F::Backwards): Lists<Stretch> {}

/// [`Broadcast`] the other way round. It holds whenever `To: Broadcast<Self>` does, so state that.
// Methods ask for this one. It has a single impl, and so rustc lists no impls in their errors.
pub trait BroadcastsTo<To> {}
impl<From, To: Broadcast<From>> BroadcastsTo<To> for From {}

/// The shape `Other` may equal this one. Ranks, static extents and names must agree, and the rest
/// is checked at run time.
///
/// Only code that is generic over two different shapes has to state it.
pub trait SameShape<Other> {}
impl<S: Shape, O: Shape> SameShape<O> for S where
    S::Rank: RankAgrees<O::Rank, Open: Gate<(S::Backwards, O::Backwards), Then: Lists<Exact>>>
{
}

/// The shape `Other` may have as many axes as this one.
///
/// Only code that is generic over two different shapes has to state it.
pub trait SameRank<Other> {}
impl<S: Shape<Rank: RankAgrees<O::Rank>>, O: Shape> SameRank<O> for S {}

/// A pair of backward lists, the second of which agrees with the first.
#[diagnostic::on_unimplemented(
    message = "a shape here is generic: add the bound `Left: Broadcast<Right>` or `Left: SameShape<Right>`, or call `into_dyn()` on it",
    label = "the compiler cannot tell that these shapes agree"
)]
pub trait Lists<Mode> {}
#[diagnostic::do_not_recommend]
impl<Mode, Own> Lists<Mode> for (Own, ()) {}
#[diagnostic::do_not_recommend]
impl<Mode, Own> Lists<Mode> for (Own, DynRank) {}
#[diagnostic::do_not_recommend]
impl<Mode, B, Tail> Lists<Mode> for (DynRank, (B, Tail)) {}
impl<Mode, A: MaybeNamed, Rest, B: MaybeNamed, Tail, Named, Own> Lists<Mode>
    for ((A, Rest), (B, Tail))
where
    A::Label: NameAgrees<B::Label, Open: Gate<A::Dim, Then = Named>>,
    Named: Matches<B::Dim, Verdict: Report<Mode, Rest, Open: Gate<A::Dim, Then = Own>>>,
    Own: Agrees<B::Dim, Mode, Open: Gate<(Rest, Tail), Then: Lists<Mode>>>,
{
}
// NumPy lets the value of an assignment have leading axes of 1 that the target lacks.
impl<Mode, B: MaybeNamed, Tail> Lists<Mode> for ((), (B, Tail)) where
    B::Dim: SurplusAxis<Open: Gate<((), Tail), Then: Lists<Mode>>>
{
}

/// An axis that can be left out.
#[diagnostic::on_unimplemented(
    message = "cannot broadcast to a lower rank: the right side has an axis too many",
    label = "more axes than the left side",
    note = "only the right side is broadcast: swap the sides, or pass both through `broadcast_together`"
)]
pub trait SurplusAxis {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl SurplusAxis for Const<1> {
    type Open = ();
}

/// The dim `Other` agrees with this one.
#[diagnostic::on_unimplemented(
    message = "the compiler cannot tell that the extents `{Other}` and `{Self}` agree",
    label = "these extents may differ",
    note = "give both the same type, or make one of them `_` with `into_shape()`, and they are compared at run time"
)]
pub trait Agrees<Other, Mode> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Other, Mode> Agrees<Other, Mode> for usize {
    type Open = ();
}
#[diagnostic::do_not_recommend]
impl<Mode, const N: usize> Agrees<usize, Mode> for Const<N> {
    type Open = ();
}
impl<const M: usize, const N: usize> Agrees<Const<M>, Stretch> for Const<N>
where
    (): Stretches<M, N>,
{
    type Open = <() as Stretches<M, N>>::Open;
}
impl<const M: usize, const N: usize> Agrees<Const<M>, Exact> for Const<N>
where
    (): EqualExtents<M, N>,
{
    type Open = <() as EqualExtents<M, N>>::Open;
}
impl<const M: usize, const N: usize> Agrees<Const<M>, Inner> for Const<N>
where
    (): EqualInnerExtents<N, M>,
{
    type Open = <() as EqualInnerExtents<N, M>>::Open;
}

// `Matches` has compared two symbols already. A symbol and a constant are compared at run time.
macro_rules! symbols {
    ($([$($generics:tt)*] $symbol:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, Other, Mode> Agrees<Other, Mode> for $symbol {
            type Open = ();
        }
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, Mode, const N: usize> Agrees<$symbol, Mode> for Const<N> {
            type Open = ();
        }
        #[diagnostic::do_not_recommend]
        impl<$($generics)*, Other> RankAgrees<Other> for $symbol {
            type Open = ();
        }
        impl<$($generics)*> AgreesWithItself for $symbol {}
    )*};
}
symbols! {
    [E] Sym<E>;
    [E, const K: usize] Plus<E, K>;
    [E, const K: usize] Minus<E, K>;
}

/// The rank `Other` agrees with this one. A rank is a `Const`, or `usize` for a `DynRank`.
#[diagnostic::on_unimplemented(
    message = "a shape here is generic: add the bound `Left: SameShape<Right>` or `Left: SameRank<Right>`, or call `into_dyn()` on it",
    label = "the compiler cannot tell that these ranks agree"
)]
pub trait RankAgrees<Other> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Other> RankAgrees<Other> for usize {
    type Open = ();
}
#[diagnostic::do_not_recommend]
impl<const N: usize> RankAgrees<usize> for Const<N> {
    type Open = ();
}
impl<const M: usize, const N: usize> RankAgrees<Const<M>> for Const<N>
where
    (): EqualRanks<M, N>,
{
    type Open = <() as EqualRanks<M, N>>::Open;
}

/// An axis whose extent may be 1.
pub trait UnitAxis {}
impl<A: MaybeNamed> UnitAxis for A where Const<1>: Agrees<A::Dim, Exact> {}

/// What generic code may assume of any dim.
pub trait AgreesWithItself:
    Sized
    + Matches<Self, Verdict = ()>
    + Matches<usize, Verdict = ()>
    + Matches<Const<1>, Verdict = ()>
    + Agrees<Self, Stretch, Open = ()>
    + Agrees<Self, Exact, Open = ()>
    + Agrees<Self, Inner, Open = ()>
    + Agrees<usize, Inner, Open = ()>
    + Agrees<usize, Stretch, Open = ()>
    + Agrees<usize, Exact, Open = ()>
    + Agrees<Const<1>, Stretch, Open = ()>
    + RankAgrees<Self, Open = ()>
    + RankAgrees<usize, Open = ()>
    + Meets<Self, Self>
    + Meets<Const<1>, Self>
    + Meets<usize, usize>
    + MeetsConst<1, Self>
{
}
impl AgreesWithItself for usize {}
impl<const N: usize> AgreesWithItself for Const<N> {}

/// The extent `FROM` broadcasts to `TO`.
#[diagnostic::on_unimplemented(
    message = "cannot broadcast extent {FROM} to extent {TO}",
    label = "the shapes do not match",
    note = "last axes line up, and a 1 stretches; the left side stretches only through `broadcast_together`"
)]
pub trait Stretches<const FROM: usize, const TO: usize> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<const FROM: usize, const TO: usize> Stretches<FROM, TO> for ()
where
    dyn StretchTarget<TO>: Accepts<FROM>,
{
    type Open = ();
}
// This impl never applies. Given two candidates, rustc tests their bounds before it picks one, so
// `Open` stays unresolved after a mistake and no second error follows.
#[diagnostic::do_not_recommend]
impl<const FROM: usize, const TO: usize> Stretches<FROM, TO> for ()
where
    Const<FROM>: Never,
{
    type Open = ();
}

/// An axis of extent `N`, which accepts the extents `N` and 1.
///
/// Two impls cannot say "equal, or 1" for a generic `N`, because they would overlap at 1. The
/// supertraits of a trait object can, because the compiler supplies those impls itself.
pub trait StretchTarget<const N: usize>: Accepts<N> + Accepts<1> {}

/// The extent `M` stretches to this target. It must have no associated type, or the next trait
/// solver finds the stretch from 1 to 1 ambiguous.
pub trait Accepts<const M: usize> {}

/// Nothing implements this.
pub trait Never {}

/// The two extents are equal.
#[diagnostic::on_unimplemented(
    message = "expected extent {EXPECTED}, found extent {FOUND}",
    label = "the shapes do not match"
)]
pub trait EqualExtents<const FOUND: usize, const EXPECTED: usize> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Any, const N: usize> EqualExtents<N, N> for Any {
    type Open = ();
}

/// The columns of one matrix are as many as the rows of the other.
#[diagnostic::on_unimplemented(
    message = "cannot multiply a matrix of {COLUMNS} columns by one of {ROWS} rows",
    label = "the inner extents differ",
    note = "`transpose()` swaps the rows and columns with no copy"
)]
pub trait EqualInnerExtents<const COLUMNS: usize, const ROWS: usize> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Any, const N: usize> EqualInnerExtents<N, N> for Any {
    type Open = ();
}

/// The two ranks are equal.
#[diagnostic::on_unimplemented(
    message = "expected rank {EXPECTED}, found rank {FOUND}",
    label = "the shapes do not match"
)]
pub trait EqualRanks<const FOUND: usize, const EXPECTED: usize> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Any, const N: usize> EqualRanks<N, N> for Any {
    type Open = ();
}

/// The label of an axis with no name.
pub struct Unlabelled;
/// The label of an axis named `N`.
pub struct Label<N>(PhantomData<N>);

/// The label `Other` agrees with this one: they are the same, or one is missing.
pub trait NameAgrees<Other> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
impl<Other> NameAgrees<Other> for Unlabelled {
    type Open = ();
}
impl<N> NameAgrees<Unlabelled> for Label<N> {
    type Open = ();
}
impl<N, M> NameAgrees<Label<M>> for Label<N>
where
    (): SameName<N, M>,
{
    type Open = <() as SameName<N, M>>::Open;
}

/// The two names are the same.
#[diagnostic::on_unimplemented(
    message = "the axis `{Other}` lines up with the axis `{Own}`, and their names differ",
    label = "the shapes do not match",
    note = "last axes line up: `permute` one side, or add an axis with `None` in `t![..]`"
)]
pub trait SameName<Own, Other> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Any, N> SameName<N, N> for Any {
    type Open = ();
}

/// A tuple of shapes, each of which stands in the relation `Mode` to `S`.
pub trait Each<Mode, S> {}

macro_rules! each {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<S: Broadcast<$first> $(+ Broadcast<$rest>)*, $first, $($rest),*> Each<Stretch, S> for ($first, $($rest,)*) {}
        impl<S: SameShape<$first> $(+ SameShape<$rest>)*, $first, $($rest),*> Each<Exact, S> for ($first, $($rest,)*) {}
        each!($($rest)*);
    };
}
each!(A B C D E F G H I J K L);
