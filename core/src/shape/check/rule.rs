//! What one item of `t!`, `pad!` or `size!` does to the extent of its axis.
//!
//! The macro knows the item's numbers but not the extent, so it writes a small decision tree over
//! the extent, which is walked here.

use super::arithmetic::{CeilDiv, Difference, Subtract};
use super::table::{Known, ToConst};
use super::verdict::{Mistake, Pass};
use crate::shape::{Const, Dim, MaybeNamed};
use core::{marker::PhantomData, ops::Add};
use typenum::{B0, B1, IsLessOrEqual, LeEq, Sum};

/// An extent in the table, as the typenum number `U` and as the constant `N`.
pub struct InTable<U, const N: usize>(PhantomData<U>);
/// An extent that is checked at run time: `usize`, generic, or past the table.
pub struct Unknown;

/// An extent that is plainly `usize` or in the table.
#[diagnostic::on_unimplemented(
    message = "for an axis of extent `{Self}`, the shape must be known where the macro is written",
    label = "the shape is inferred only after this",
    note = "write the macro inside the call, or annotate it: `let s: Slice<MyShape, _> = t![..];`"
)]
pub trait Settled {
    /// `InTable` or `Unknown`.
    type Class;
}
#[diagnostic::do_not_recommend]
impl Settled for usize {
    type Class = Unknown;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> Settled for Const<N>
where
    Self: Known,
{
    type Class = InTable<<Self as Known>::Number, N>;
}

/// The effect of an item on the axis numbered `AXIS`, whose extent is of this `Class`, in an
/// operation that goes in the direction `Way`.
pub trait Rule<Class, Way, const AXIS: usize> {
    /// A `Pass` of an `Effect`, or a `Mistake`.
    type Verdict;
}

/// The rule with the effect `E` on any extent.
pub struct Always<E>(PhantomData<E>);
impl<E, Class, Way, const AXIS: usize> Rule<Class, Way, AXIS> for Always<E> {
    type Verdict = Pass<E>;
}

/// The rule that walks `Tree` on an extent in the table, and has the effect `Otherwise` on others.
pub struct Static<Tree, Otherwise>(PhantomData<(Tree, Otherwise)>);
impl<Tree, Otherwise, Way, const AXIS: usize> Rule<Unknown, Way, AXIS> for Static<Tree, Otherwise> {
    type Verdict = Pass<Otherwise>;
}
impl<Tree: Walk<U, AXIS, N>, Otherwise, U, Way, const AXIS: usize, const N: usize>
    Rule<InTable<U, N>, Way, AXIS> for Static<Tree, Otherwise>
{
    type Verdict = Tree::Verdict;
}

/// Marks a [`Pad`](crate::Pad) or a [`Size`](crate::Size) for an operation that adds elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grow {}
/// Marks a [`Pad`](crate::Pad) or a [`Size`](crate::Size) for an operation that leaves some out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shrink {}

/// Marks a [`Size`](crate::Size) for an operation that may add elements or leave some out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GrowOrShrink {}

/// The rule `G` when growing, and `S` when shrinking.
pub struct Either<G, S>(PhantomData<(G, S)>);
impl<G: Rule<Class, Grow, AXIS>, S, Class, const AXIS: usize> Rule<Class, Grow, AXIS>
    for Either<G, S>
{
    type Verdict = G::Verdict;
}
impl<G, S: Rule<Class, Shrink, AXIS>, Class, const AXIS: usize> Rule<Class, Shrink, AXIS>
    for Either<G, S>
{
    type Verdict = S::Verdict;
}

impl<G: Rule<Unknown, Grow, AXIS>, S, Class, const AXIS: usize> Rule<Class, GrowOrShrink, AXIS>
    for Either<G, S>
{
    type Verdict = G::Verdict;
}

/// A decision tree over the extent `U`, which is `N`, of `AXIS`.
pub trait Walk<U, const AXIS: usize, const N: usize> {
    /// A `Pass` of an `Effect`, or a `Mistake`.
    type Verdict;
}

/// The tree `Then` if the extent is at least `K`, and `Else` if not.
pub struct IfAtLeast<K, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K, Then, Else, U, const AXIS: usize, const N: usize> Walk<U, AXIS, N>
    for IfAtLeast<K, Then, Else>
where
    K: IsLessOrEqual<U, Output: Choose<Then, Else, Chosen: Walk<U, AXIS, N>>>,
{
    type Verdict = <<LeEq<K, U> as Choose<Then, Else>>::Chosen as Walk<U, AXIS, N>>::Verdict;
}

/// The tree `Then` if the extent is at least `K + LEN`, and `Else` if not.
pub struct IfAtLeastSum<K, const LEN: usize, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K, Need, Then, Else, U, const LEN: usize, const AXIS: usize, const N: usize> Walk<U, AXIS, N>
    for IfAtLeastSum<K, LEN, Then, Else>
where
    Const<LEN>: Known<Number: Add<K, Output = Need>>,
    IfAtLeast<Need, Then, Else>: Walk<U, AXIS, N>,
{
    type Verdict = <IfAtLeast<Need, Then, Else> as Walk<U, AXIS, N>>::Verdict;
}

/// The tree `Then` if `K` is at least `LEN`, and `Else` if not.
pub struct IfCovers<K, const LEN: usize, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K, Tree, Then, Else, U, const LEN: usize, const AXIS: usize, const N: usize> Walk<U, AXIS, N>
    for IfCovers<K, LEN, Then, Else>
where
    Const<LEN>: Known<Number: IsLessOrEqual<K, Output: Choose<Then, Else, Chosen = Tree>>>,
    Tree: Walk<U, AXIS, N>,
{
    type Verdict = Tree::Verdict;
}

/// A bit that chooses between two types.
pub trait Choose<Then, Else> {
    /// `Then` for `B1`.
    type Chosen;
}
impl<Then, Else> Choose<Then, Else> for B1 {
    type Chosen = Then;
}
impl<Then, Else> Choose<Then, Else> for B0 {
    type Chosen = Else;
}

impl<E, U, const AXIS: usize, const N: usize> Walk<U, AXIS, N> for Always<E> {
    type Verdict = Pass<E>;
}

/// The leaf for a mistake.
pub struct Fail<Kind>(PhantomData<Kind>);
impl<Kind, U, const AXIS: usize, const N: usize> Walk<U, AXIS, N> for Fail<Kind> {
    type Verdict = Mistake<Kind, AXIS, N>;
}

type Stepped<Len, Step> = <<Len as CeilDiv<Step>>::Output as ToConst>::Const;

/// The leaf for every `Step`th of `extent - K` positions.
pub struct ExtentMinus<K, Step>(PhantomData<(K, Step)>);
impl<K, Step, U, const AXIS: usize, const N: usize> Walk<U, AXIS, N> for ExtentMinus<K, Step>
where
    U: Subtract<K, Output: CeilDiv<Step, Output: ToConst>>,
{
    type Verdict = Pass<Stepped<Difference<U, K>, Step>>;
}

/// The leaf for every `Step`th of `K - extent` positions.
pub struct MinusExtent<K, Step>(PhantomData<(K, Step)>);
impl<K, Step, U, const AXIS: usize, const N: usize> Walk<U, AXIS, N> for MinusExtent<K, Step>
where
    K: Subtract<U, Output: CeilDiv<Step, Output: ToConst>>,
{
    type Verdict = Pass<Stepped<Difference<K, U>, Step>>;
}

/// The leaf for `extent + K` positions.
pub struct ExtentPlus<K>(PhantomData<K>);
impl<K, U: Add<K, Output: ToConst>, const AXIS: usize, const N: usize> Walk<U, AXIS, N>
    for ExtentPlus<K>
{
    type Verdict = Pass<<Sum<U, K> as ToConst>::Const>;
}

/// The effect of an index. The other effects are `Kept` and a new dim.
pub struct Dropped;
/// The effect of an item that takes the whole axis.
pub struct Kept;

/// Carries out a rule's verdict on the axis `A`, between the lists `Rest` and `Out`.
pub trait Effect<A, Rest, Out> {
    /// A `Pass` of the pair of lists, or the same mistake.
    type Verdict;
}
impl<A, Rest, Out> Effect<A, Rest, Out> for Pass<Dropped> {
    type Verdict = Pass<(Rest, Out)>;
}
impl<A, Rest, Out> Effect<A, Rest, Out> for Pass<Kept> {
    type Verdict = Pass<(Rest, (A, Out))>;
}
impl<A: MaybeNamed, Rest, Out, D: Dim> Effect<A, Rest, Out> for Pass<D> {
    type Verdict = Pass<(Rest, (A::With<D>, Out))>;
}
/// The effect of keeping every `Step`th of `LEN` positions.
pub struct Every<Step, const LEN: usize>(PhantomData<Step>);
impl<A: MaybeNamed, Rest, Out, Step, U, const LEN: usize> Effect<A, Rest, Out>
    for Pass<Every<Step, LEN>>
where
    Const<LEN>: Known<Number = U>,
    U: CeilDiv<Step, Output: ToConst>,
{
    type Verdict = Pass<(Rest, (A::With<Stepped<U, Step>>, Out))>;
}
impl<Axis, Rest, Out, Kind, const AXIS: usize, const N: usize> Effect<Axis, Rest, Out>
    for Mistake<Kind, AXIS, N>
{
    type Verdict = Self;
}
