//! The shape that a mask selects, as a type.

use crate::shape::check::agree::{Agrees, Exact};
use crate::shape::check::list::{Drain, End, Listed, Slot, ToShape};
use crate::shape::check::matches::Matches;
use crate::shape::check::spelling::Report;
use crate::shape::check::verdict::{Gate, Holds, Pass, Value};
use crate::{DynRank, MaybeNamed, Shape};

/// The leading axes of this shape may be those of a mask of shape `M`. Static extents must agree,
/// and the rest is checked at run time.
///
/// Only code that is generic over the whole shape has to state it.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` is generic: add the bound `{Self}: rankwise::MaskedBy<MaskShape>`, or call `into_dyn()` first",
    label = "this needs to know the rank"
)]
pub trait MaskedBy<M>: Shape {
    /// A run-time axis that counts the `true`s, and then the axes that the mask does not cover.
    type Selected: Shape;
}

impl<S: Shape + Listed, M: Listed> MaskedBy<M> for S
where
    S::Forwards: Cover<M::Forwards, Verdict: Holds<Value: Shape>>,
{
    type Selected = Value<<S::Forwards as Cover<M::Forwards>>::Verdict>;
}

/// Removes the axes that the mask covers from the front of this list of axes, and checks that their
/// extents agree. `Mask` is the list of the mask's axes.
pub trait Cover<Mask> {
    /// A `Pass` of the selected shape, or a mistake.
    type Verdict;
}

impl<Mask> Cover<Mask> for DynRank {
    type Verdict = Pass<Self>;
}

impl<const RANK: usize> Cover<DynRank> for End<RANK> {
    type Verdict = Pass<DynRank>;
}

impl<const AXIS: usize, A, Tail> Cover<DynRank> for Slot<AXIS, A, Tail> {
    type Verdict = Pass<DynRank>;
}

impl<const RANK: usize> Cover<End<RANK>> for End<RANK> {
    type Verdict = Pass<(usize,)>;
}

impl<const AXIS: usize, A, Tail, List: ToShape> Cover<End<AXIS>> for Slot<AXIS, A, Tail>
where
    Self: Drain<(usize, ()), List = List>,
{
    type Verdict = List::Verdict;
}

impl<const AXIS: usize, A: MaybeNamed, Rest, B: MaybeNamed, Tail, Own, Checked>
    Cover<Slot<AXIS, B, Tail>> for Slot<AXIS, A, Rest>
where
    A::Dim: Matches<B::Dim, Verdict: Report<Exact, Self, Open: Gate<A::Dim, Then = Own>>>,
    Own: Agrees<B::Dim, Exact, Open: Gate<Rest, Then = Checked>>,
    Checked: Cover<Tail>,
{
    type Verdict = Checked::Verdict;
}

impl<const RANK: usize, B, Tail> Cover<Slot<RANK, B, Tail>> for End<RANK>
where
    (): MaskFits<RANK>,
{
    type Verdict = <() as MaskFits<RANK>>::Verdict;
}

/// Holds the error message for a mask with too many axes. Nothing implements it.
#[diagnostic::on_unimplemented(
    message = "the mask has more axes than the tensor, whose rank is {RANK}",
    label = "too many axes",
    note = "a mask covers the leading axes of the tensor"
)]
pub trait MaskFits<const RANK: usize> {
    /// This never resolves, so no further errors follow from the mistake.
    type Verdict;
}
