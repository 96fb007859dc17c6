//! Shapes as lists, which can be taken apart and put together one axis at a time.
//!
//! There are two kinds of list. An input shape becomes a *forward list*, such as
//! `Slot<0, A, Slot<1, B, End<2>>>`, from whose front axes are taken. An output shape is built as a
//! *backward list*, such as `(B, (A, ()))`, to whose front the next axis is added. In both roles,
//! `DynRank` stands for a list of unknown length.

use super::rule::Effect;
use super::table::ToConst;
use super::verdict::{BadRank, Holds, Mistake, Pass, TooFew, TooMany};
use crate::shape::{Const, DynRank, MaybeNamed, Shape};
use core::{marker::PhantomData, ops::Add};
use typenum::{Add1, B0, B1, Gr, IsGreater, U0};

/// The axis `A`, numbered `AXIS`, followed by the list `Tail`.
pub struct Slot<const AXIS: usize, A, Tail>(PhantomData<(A, Tail)>);
/// The end of the list of a shape of `RANK`.
pub struct End<const RANK: usize>;

/// A shape whose axes the compiler can list: a tuple or `DynRank`, but not a type parameter
/// `S: Shape`.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` is generic, so the compiler cannot see its axes",
    label = "this needs to know the rank",
    note = "pick the axis with a plain number, or call `into_dyn()` first"
)]
pub trait Listed {
    /// The axes as a forward list.
    type Forwards;
}

/// The same as `Listed`, with an error message that suits `t!`, `pad!` and `size!`.
///
/// The shape is a parameter, and `Self` is a type that users cannot name. If `Self` were the shape,
/// rustc would suggest adding this private trait as a bound on it.
#[diagnostic::on_unimplemented(
    message = "the shape `{S}` is generic, so its axes cannot be listed one by one",
    label = "this needs to know the rank",
    note = "use `slice_axis`, `slice_with` or `pad_with`, which work at any rank"
)]
pub trait ListAxes<S> {
    /// The axes as a forward list.
    type Forwards;
}
#[diagnostic::do_not_recommend]
impl<Any, S: Listed<Forwards = Forwards>, Forwards> ListAxes<S> for Any {
    type Forwards = Forwards;
}

#[diagnostic::do_not_recommend]
impl Listed for DynRank {
    type Forwards = Self;
}

/// The first extent of a forward list.
pub trait Peek {
    /// The extent, or `usize` if there is none.
    type Dim;
}
impl<const AXIS: usize, A: MaybeNamed, Tail> Peek for Slot<AXIS, A, Tail> {
    type Dim = A::Dim;
}
impl<const RANK: usize> Peek for End<RANK> {
    type Dim = usize;
}
impl Peek for DynRank {
    type Dim = usize;
}

/// Applies the effect `E` to the first axis of a forward list, and adds any axis that results to
/// the backward list `Out`.
pub trait Step<E, Out> {
    /// A `Pass` of the rest of the list paired with the new `Out`, or a mistake.
    type Verdict;
}
impl<const AXIS: usize, A, Tail, E: Effect<A, Tail, Out, AXIS>, Out> Step<E, Out>
    for Slot<AXIS, A, Tail>
{
    type Verdict = E::Verdict;
}
impl<E, Out> Step<E, Out> for DynRank {
    type Verdict = Pass<(Self, Self)>;
}

/// The length of a list.
pub trait Length {
    /// As a typenum number.
    type Number;
}
impl Length for () {
    type Number = U0;
}
impl<const RANK: usize> Length for End<RANK> {
    type Number = U0;
}
impl<A, Tail: Length<Number: Add<B1>>> Length for (A, Tail) {
    type Number = Add1<Tail::Number>;
}
impl<const AXIS: usize, A, Tail: Length<Number: Add<B1>>> Length for Slot<AXIS, A, Tail> {
    type Number = Add1<Tail::Number>;
}

/// Moves axes from a forward list to `Out` until at most `Leave` are left. This is what `...` does.
pub trait Skip<Leave, Out> {
    /// The axes that are left.
    type Rest;
    /// `Out` with those that moved.
    type List;
}
impl<Leave, Out> Skip<Leave, Out> for DynRank {
    type Rest = Self;
    type List = Self;
}
impl<const AXIS: usize, A, Tail, Len, Leave, Out> Skip<Leave, Out> for Slot<AXIS, A, Tail>
where
    Self: Length<Number = Len>,
    Len: IsGreater<Leave, Output: SkipIf<Self, Leave, Out>>,
{
    type Rest = <Gr<Len, Leave> as SkipIf<Self, Leave, Out>>::Rest;
    type List = <Gr<Len, Leave> as SkipIf<Self, Leave, Out>>::List;
}

/// One step of `Skip`. It is implemented for the typenum bit that says whether `List` still has
/// more than `Leave` axes.
pub trait SkipIf<List, Leave, Out> {
    /// The axes that are left.
    type Rest;
    /// `Out` with those that moved.
    type List;
}
impl<List, Leave, Out> SkipIf<List, Leave, Out> for B0 {
    type Rest = List;
    type List = Out;
}
impl<const AXIS: usize, A, Tail: Skip<Leave, (A, Out)>, Leave, Out>
    SkipIf<Slot<AXIS, A, Tail>, Leave, Out> for B1
{
    type Rest = Tail::Rest;
    type List = Tail::List;
}

/// Adds the axis `A` to a backward list.
pub trait Push<A> {
    /// The longer list.
    type List;
}
impl<A> Push<A> for () {
    type List = (A, ());
}
impl<A, Last, Tail> Push<A> for (Last, Tail) {
    type List = (A, Self);
}
impl<A> Push<A> for DynRank {
    type List = Self;
}

/// Moves all the axes of a forward list to `Out`.
pub trait Drain<Out> {
    /// `Out` with them.
    type List;
}
impl<Out> Drain<Out> for DynRank {
    type List = Self;
}
impl<const AXIS: usize, A, Tail: Drain<Out::List>, Out: Push<A>> Drain<Out>
    for Slot<AXIS, A, Tail>
{
    type List = Tail::List;
}

/// Turns a backward list into a shape.
pub trait ToShape {
    /// A `Pass` of the shape, or the mistake of a rank above 8.
    type Verdict;
}
impl ToShape for DynRank {
    type Verdict = Pass<Self>;
}
impl<A, B, C, D, E, F, G, H, I, More, const RANK: usize> ToShape
    for (A, (B, (C, (D, (E, (F, (G, (H, (I, More)))))))))
where
    Self: Length<Number: ToConst<Const = Const<RANK>>>,
{
    type Verdict = Mistake<BadRank, 0, RANK>;
}

/// Ends a `pad!` or a `size!`, which must have had an item for each axis. It is implemented for the
/// list of the axes that remain.
pub trait Exhaust<Out> {
    /// A `Pass` of the shape in `Out`, or the mistake of too few items.
    type Verdict;
}
impl<Out> Exhaust<Out> for DynRank {
    type Verdict = Pass<Self>;
}
impl<const AXIS: usize, const RANK: usize, A, Tail, Out> Exhaust<Out> for Slot<AXIS, A, Tail>
where
    Self: Skip<U0, (), Rest = End<RANK>>,
{
    type Verdict = Mistake<TooFew, AXIS, RANK>;
}

// These impls are written for each rank on purpose, and not once for any `RANK`. If a `t!` is
// stored in a variable and its shape is never inferred, rustc reports a separate error for each
// bound that has only a few impls.
macro_rules! ends {
    ($($rank:literal)*) => {$(
        impl<E, Out> Step<E, Out> for End<$rank> {
            type Verdict = Mistake<TooMany, 0, $rank>;
        }
        impl<Leave, Out> Skip<Leave, Out> for End<$rank> {
            type Rest = Self;
            type List = Out;
        }
        impl<Out> Drain<Out> for End<$rank> {
            type List = Out;
        }
        impl<Out: ToShape> Exhaust<Out> for End<$rank> {
            type Verdict = Out::Verdict;
        }
    )*};
}
ends!(0 1 2 3 4 5 6 7 8);

/// Puts a pair or a triple of shapes end to end.
pub trait Join {
    /// A `Pass` of the shape, or the mistake of a rank above 8.
    type Verdict;
}
impl<A: Shape, B: Listed<Forwards: Drain<A::Backwards, List = List>>, List: ToShape> Join
    for (A, B)
{
    type Verdict = List::Verdict;
}
impl<A: Shape, B, C, Front, List: ToShape> Join for (A, B, C)
where
    B: Listed<Forwards: Drain<A::Backwards, List = Front>>,
    C: Listed<Forwards: Drain<Front, List = List>>,
{
    type Verdict = List::Verdict;
}

/// The shape `Self` followed by the axes of `B`.
pub trait Append<B>: Shape {
    /// The longer shape.
    type Output: Shape;
}
impl<A: Shape, B> Append<B> for A
where
    (A, B): Join<Verdict: Holds<Value: Shape>>,
{
    type Output = <<(A, B) as Join>::Verdict as Holds>::Value;
}
