//! The shape to which two others both broadcast.

use super::agree::{Label, NameAgrees, Unlabelled};
use super::list::ToShape;
use super::matches::Matches;
use super::meets::Meets;
use super::sentence::Stretch;
use super::spelling::Report;
use super::verdict::{Gate, Holds};
use crate::shape::{Dim, DynRank, MaybeNamed, Named, Shape};

/// This shape and `Other` may broadcast to a common shape, by NumPy's rule. The compiler infers
/// `Dims`, which lists the extents of that shape.
pub trait BroadcastsWith<Other, Dims>: Shape {
    /// The common shape. An axis has the name that either side gives it. Its extent is static if it
    /// is static on each side that has the axis, and a symbol if the other side has that or a constant.
    type Output: Shape;
}
impl<S: Shape, Other: Shape, Dims, Lists, Output: Shape> BroadcastsWith<Other, Dims> for S
where
    S::Backwards: KnownList<
        Open: Gate<
            Other::Backwards,
            Then: KnownList<Open: Gate<(S::Backwards, Other::Backwards), Then = Lists>>,
        >,
    >,
    Lists: Together<Dims, List: ToShape<Verdict: Holds<Value = Output>>>,
{
    type Output = Output;
}

/// The backward list of a shape that is not generic.
#[diagnostic::on_unimplemented(
    message = "a shape here is generic, so the compiler cannot find the common shape",
    label = "this needs to know both ranks",
    note = "call `into_dyn()` on both, and the shapes are compared at run time"
)]
pub trait KnownList {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl KnownList for DynRank {
    type Open = ();
}
#[diagnostic::do_not_recommend]
impl KnownList for () {
    type Open = ();
}
#[diagnostic::do_not_recommend]
impl<Last, Rest> KnownList for (Last, Rest) {
    type Open = ();
}

/// A pair of backward lists. `Dims` has the common extent of each axis that both have.
pub trait Together<Dims> {
    /// The backward list of the common shape.
    type List;
}
impl<Other> Together<()> for (DynRank, Other) {
    type List = DynRank;
}
impl<Other> Together<()> for ((), Other) {
    type List = Other;
}
impl<A, Rest> Together<()> for ((A, Rest), DynRank) {
    type List = DynRank;
}
impl<A, Rest> Together<()> for ((A, Rest), ()) {
    type List = (A, Rest);
}
impl<A: MaybeNamed, Rest, B: MaybeNamed, Tail, D: Dim, Dims> Together<(D, Dims)>
    for ((A, Rest), (B, Tail))
where
    A::Dim:
        Matches<B::Dim, Verdict: Report<Stretch, Rest, Open: Gate<A::Dim, Then: Meets<B::Dim, D>>>>,
    A::Label: NameAgrees<B::Label> + Naming,
    B::Label: Naming,
    (Rest, Tail): Together<Dims>,
{
    type List = (
        <A::Label as Naming>::Or<<B::Label as Naming>::Or<D, D>, D>,
        <(Rest, Tail) as Together<Dims>>::List,
    );
}

/// The label of an axis.
pub trait Naming {
    /// The axis with this name and the extent `D`, or `Otherwise` if there is no name.
    type Or<Otherwise, D>;
}
impl Naming for Unlabelled {
    type Or<Otherwise, D> = Otherwise;
}
impl<N> Naming for Label<N> {
    type Or<Otherwise, D> = Named<N, D>;
}
