//! The shape of a matrix product.

use super::agree::{Agrees, Inner, Lists, NameAgrees, Stretch};
use super::list::ToShape;
use super::matches::Matches;
use super::spelling::Report;
use super::verdict::{Gate, Holds};
use crate::shape::{Const, DynRank, MaybeNamed, Shape};

/// The shape of a tensor that may be multiplied by one of shape `Right`.
///
/// | Left | Right | Output |
/// |---|---|---|
/// | `[.., M, K]` | `[.., K, N]` | `[.., M, N]` |
/// | `[.., K]` | `[K, N]` | `[.., N]` |
/// | `[.., K]` | `[K]` | `[..]` |
///
/// The leading axes of the right side broadcast to those of the left. If either side is a
/// [`DynRank`], so is the result.
#[diagnostic::on_unimplemented(
    message = "a shape here is generic, so the compiler cannot find the shape of the product",
    label = "the shapes are `{Self}` and `{Right}`",
    note = "state `Left: MatMul<Right>`, or call `into_dyn()` on that side"
)]
pub trait MatMul<Right: Shape>: Shape {
    /// The shape of the product.
    type Output: Shape;
}
impl<Left, Right, Lists, Checked, Output: Shape> MatMul<Right> for Left
where
    Left: Shape<
        Rank: KnownRank<
            Open: Gate<
                Right::Rank,
                Then: KnownRank<Open: Gate<(Left::Backwards, Right::Backwards), Then = Lists>>,
            >,
        >,
    >,
    Right: Shape,
    Lists: HaveAxes<Open: Gate<Lists, Then = Checked>>,
    Checked: Multiplies<List: ToShape<Verdict: Holds<Value = Output>>>,
{
    type Output = Output;
}

/// The rank of a shape that is not generic.
#[diagnostic::on_unimplemented(
    message = "a shape here is generic, so the compiler cannot find the shape of the product",
    label = "the compiler does not know the rank of one side",
    note = "state `Left: MatMul<Right>`, or call `into_dyn()` on that side"
)]
pub trait KnownRank {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<const RANK: usize> KnownRank for Const<RANK> {
    type Open = ();
}

#[diagnostic::do_not_recommend]
impl KnownRank for usize {
    type Open = ();
}

/// The backward lists of the two sides, if neither is empty.
#[diagnostic::on_unimplemented(
    message = "a matrix product needs at least one axis on each side",
    label = "one side has rank 0",
    note = "`*` multiplies by a scalar"
)]
pub trait HaveAxes {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<K, Outer, N, Rest> HaveAxes for ((K, Outer), (N, Rest)) {
    type Open = ();
}

/// The backward lists of two sides whose product has a shape.
pub trait Multiplies {
    /// The backward list of the result.
    type List;
}
impl<K, Outer, L, List> Multiplies for ((K, Outer), (L, ()))
where
    K: Contracts<L, Open: Gate<Outer, Then = List>>,
{
    type List = List;
}
impl<K, Outer, N, L, Batch, Pair> Multiplies for ((K, Outer), (N, (L, Batch)))
where
    K: Contracts<L, Open: Gate<(Outer, Batch), Then = Pair>>,
    Pair: Batches,
{
    type List = (N, Pair::Outer);
}

macro_rules! run_time_ranks {
    ($([$($generics:tt)*] $sides:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> HaveAxes for $sides {
            type Open = ();
        }
        impl<$($generics)*> Multiplies for $sides {
            type List = DynRank;
        }
    )*};
}
run_time_ranks! {
    [] (DynRank, DynRank);
    [N, Rest] (DynRank, (N, Rest));
    [K, Outer] ((K, Outer), DynRank);
}

/// The last axis of the left side, which agrees with the axis `Rows` of the right.
pub trait Contracts<Rows> {
    /// A `Gate`.
    type Open;
}
impl<K: MaybeNamed, Rows: MaybeNamed, Named, Own: Agrees<Rows::Dim, Inner>> Contracts<Rows> for K
where
    K::Label: NameAgrees<Rows::Label, Open: Gate<K::Dim, Then = Named>>,
    Named: Matches<Rows::Dim, Verdict: Report<Inner, (), Open: Gate<K::Dim, Then = Own>>>,
{
    type Open = Own::Open;
}

/// The axes of the left side before its last, and those of the right side before its last two.
#[diagnostic::on_unimplemented(
    message = "the right side of a matrix product has more axes than the left",
    label = "only the right side is broadcast",
    note = "call `broadcast` on the left side, or write the product with `einsum!`"
)]
pub trait Batches {
    /// The first of the two lists.
    type Outer;
}
#[diagnostic::do_not_recommend]
impl<Outer> Batches for (Outer, ()) {
    type Outer = Outer;
}
impl<M, Own, Last, Rest> Batches for ((M, Own), (Last, Rest))
where
    (Own, (Last, Rest)): NoLonger<Open: Gate<(Own, (Last, Rest)), Then: Lists<Stretch>>>,
{
    type Outer = (M, Own);
}

/// A pair of backward lists, the second of which is no longer than the first.
#[diagnostic::on_unimplemented(
    message = "the right side of a matrix product has more axes than the left",
    label = "only the right side is broadcast",
    note = "call `broadcast` on the left side, or write the product with `einsum!`"
)]
pub trait NoLonger {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<Own> NoLonger for (Own, ()) {
    type Open = ();
}
#[diagnostic::do_not_recommend]
impl<A, Own, B, Other> NoLonger for ((A, Own), (B, Other))
where
    (Own, Other): NoLonger,
{
    type Open = ();
}
