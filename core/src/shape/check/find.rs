//! Finds the position of the axis that has a given name.

use super::agree::{Label, Unlabelled};
use super::list::{End, Slot};
use super::rule::Choose;
use crate::shape::{AxisName, Const, DynRank, MaybeNamed};
use typenum::{Eq, IsEqual};

/// The result of a search that found one axis.
#[diagnostic::on_unimplemented(
    message = "this shape has no single axis named `{N}`",
    label = "exactly one axis must have this name",
    note = "name an axis in the shape, as in `shape![{N}: _, 3]`"
)]
pub trait NamedOnce<N> {
    /// The position of the axis.
    type Position;
}
#[diagnostic::do_not_recommend]
impl<N, const AXIS: usize> NamedOnce<N> for (Const<AXIS>, Label<N>, ()) {
    type Position = Const<AXIS>;
}

/// Lists the axes of a forward list whose names have the same hash as `N`.
pub trait Search<N> {
    /// `()` if there is none. Otherwise a triple: the position of the first match, its label, and
    /// the list of the later matches.
    type Found;
}
impl<N> Search<N> for DynRank {
    type Found = ();
}
impl<N, const RANK: usize> Search<N> for End<RANK> {
    type Found = ();
}
impl<N, A, Tail: Search<N>, const AXIS: usize> Search<N> for Slot<AXIS, A, Tail>
where
    A: MaybeNamed<Label: Collect<N, AXIS, Tail::Found>>,
{
    type Found = <A::Label as Collect<N, AXIS, Tail::Found>>::Found;
}

/// One step of `Search`. It is implemented for the label of the axis numbered `AXIS`, and `Later`
/// lists the matches among the axes after it.
pub trait Collect<N, const AXIS: usize, Later> {
    /// `Later`, with this axis in front if it matches.
    type Found;
}
impl<N, const AXIS: usize, Later> Collect<N, AXIS, Later> for Unlabelled {
    type Found = Later;
}
impl<N: AxisName, M: AxisName, const AXIS: usize, Later> Collect<N, AXIS, Later> for Label<M>
where
    M::Id: IsEqual<N::Id, Output: Choose<(Const<AXIS>, Self, Later), Later>>,
{
    type Found = <Eq<M::Id, N::Id> as Choose<(Const<AXIS>, Self, Later), Later>>::Chosen;
}
