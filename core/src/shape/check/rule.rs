//! What one item of `t!`, `pad!` or `size!` does to the extent of its axis.
//!
//! A macro knows an item's numbers, but not the extent of its axis. So it writes a type that covers
//! every extent, and the compiler evaluates that with the traits here. There are three levels.
//!
//! A [`Rule`] is the whole type for one item. It chooses by whether the extent is *in the table*,
//! which means that it is static and at most 4096. For such an extent, a [`Tree`] compares it with
//! the item's numbers. The leaf that this reaches gives an [`Effect`], which is what happens to the
//! axis: it gets a new extent, is kept, is dropped, or the item is a mistake.

use super::arithmetic::{AtLeast, Bit, Counted, Difference, Nat, Tree};
use super::table::{Known, ToConst};
use super::verdict::{BadBound, BadOrder, Mistake, Pass};
use crate::shape::{Const, Dim, MaybeNamed};
use core::{marker::PhantomData, ops::Add};
use typenum::{B0, B1, Sum, UTerm};

/// How much the compiler knows of an extent.
pub trait Class {
    /// The effect of the tree `InTable` if the extent is in the table, and that of the tree
    /// `Otherwise` if not.
    type Walk<InTable: Tree, Otherwise: Tree>;
    /// The effect `Formula` if the compiler follows the extent, and `usize` if not.
    type Follow<Formula>;
}

/// An extent in the table, as the typenum number `U`.
pub struct InTable<U>(PhantomData<U>);
impl<U: Nat> Class for InTable<U> {
    type Walk<InTable: Tree, Otherwise: Tree> = InTable::Effect<U>;
    type Follow<Formula> = usize;
}

/// An extent that the compiler does not follow: `usize`, a generic `Dim` or constant, or a constant
/// past the table.
pub struct Unknown;
impl Class for Unknown {
    type Walk<InTable: Tree, Otherwise: Tree> = Otherwise::Effect<UTerm>;
    type Follow<Formula> = usize;
}

/// An extent whose [`Class`] the compiler can tell here: `usize`, or a constant in the table. A
/// generic extent and a larger constant do not implement it.
#[diagnostic::on_unimplemented(
    message = "for an axis of extent `{Self}`, the shape must be known where the macro is written",
    label = "the shape is inferred only after this",
    note = "write the macro inside the call, or annotate it: `let s: Slice<MyShape, _> = t![..];`"
)]
pub trait Settled {
    /// `InTable` or `Unknown`.
    type Class: Class;
}
#[diagnostic::do_not_recommend]
impl Settled for usize {
    type Class = Unknown;
}
#[diagnostic::do_not_recommend]
impl<U: Nat, const N: usize> Settled for Const<N>
where
    Self: Known<Number = U>,
{
    type Class = InTable<U>;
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

/// Whether an operation adds elements or leaves some out. The same `pad!` or `size!` has different
/// rules for the two.
pub trait Direction {
    /// The effect of the rule `G` if it grows, and of `S` if it shrinks.
    type Apply<G: Rule, S: Rule, C: Class>;
}
impl Direction for Grow {
    type Apply<G: Rule, S: Rule, C: Class> = G::Effect<C, Self>;
}
impl Direction for Shrink {
    type Apply<G: Rule, S: Rule, C: Class> = S::Effect<C, Self>;
}
impl Direction for GrowOrShrink {
    type Apply<G: Rule, S: Rule, C: Class> = G::Effect<Unknown, Self>;
}

/// What an item does to an axis of any extent.
pub trait Rule {
    /// The [`Effect`] on an extent of class `C`.
    type Effect<C: Class, Way: Direction>;
}

/// Has the effect `E` on any extent. It serves both as a rule and as the leaf of a tree.
pub struct Always<E>(PhantomData<E>);
impl<E> Rule for Always<E> {
    type Effect<C: Class, Way: Direction> = E;
}
impl<E> Tree for Always<E> {
    type Effect<U: Nat> = E;
}

/// The rule that evaluates the tree `T` if the extent is in the table. For any other extent it
/// takes the leaf `Otherwise`.
pub struct Static<T, Otherwise>(PhantomData<(T, Otherwise)>);
impl<T: Tree, Otherwise: Tree> Rule for Static<T, Otherwise> {
    type Effect<C: Class, Way: Direction> = C::Walk<T, Otherwise>;
}

/// The rule `G` when growing, and `S` when shrinking.
pub struct Either<G, S>(PhantomData<(G, S)>);
impl<G: Rule, S: Rule> Rule for Either<G, S> {
    type Effect<C: Class, Way: Direction> = Way::Apply<G, S, C>;
}

type Branch<If, Then, Else, U> = <<If as Bit>::Branch<Then, Else> as Tree>::Effect<U>;

/// The tree `Then` if the extent is at least `K`, and `Else` if not.
pub struct IfAtLeast<K, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K: Nat, Then: Tree, Else: Tree> Tree for IfAtLeast<K, Then, Else> {
    type Effect<U: Nat> = Branch<AtLeast<U, K>, Then, Else, U>;
}

/// The tree `Then` if the extent is at least `K + LEN`, and `Else` if not.
pub struct IfAtLeastSum<K, const LEN: usize, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K, Need: Nat, Then: Tree, Else: Tree, const LEN: usize> Tree
    for IfAtLeastSum<K, LEN, Then, Else>
where
    Const<LEN>: Known<Number: Add<K, Output = Need>>,
{
    type Effect<U: Nat> = Branch<AtLeast<U, Need>, Then, Else, U>;
}

/// The tree `Then` if `K` is at least `LEN`, and `Else` if not.
pub struct IfCovers<K, const LEN: usize, Then, Else>(PhantomData<(K, Then, Else)>);
impl<K: Nat, Len: Nat, Then: Tree, Else: Tree, const LEN: usize> Tree
    for IfCovers<K, LEN, Then, Else>
where
    Const<LEN>: Known<Number = Len>,
{
    type Effect<U: Nat> = Branch<AtLeast<K, Len>, Then, Else, U>;
}

/// The tree that keeps every `Step`th of `extent - K` positions. If the extent is below `K`, it
/// continues with the tree `Else`.
pub struct ExtentMinus<K, Step, Else>(PhantomData<(K, Step, Else)>);
impl<K: Nat, Step: Nat, Else: Tree> Tree for ExtentMinus<K, Step, Else> {
    type Effect<U: Nat> = <Difference<U, K> as Nat>::StepsOr<Step, Else, U>;
}

/// The leaf for every `Step`th of `K - extent` positions.
pub struct MinusExtent<K, Step>(PhantomData<(K, Step)>);
impl<K: Nat, Step: Nat> Tree for MinusExtent<K, Step> {
    type Effect<U: Nat> = Counted<Step::Steps<Difference<K, U>>>;
}

/// The leaf for every `Step`th of `LEN` positions.
pub struct Every<Step, const LEN: usize>(PhantomData<Step>);
impl<Step: Nat, Len: Nat, const LEN: usize> Tree for Every<Step, LEN>
where
    Const<LEN>: Known<Number = Len>,
{
    type Effect<U: Nat> = Counted<Step::Steps<Len>>;
}

/// The leaf for `extent + K` positions.
pub struct ExtentPlus<K>(PhantomData<K>);
impl<K> Tree for ExtentPlus<K> {
    type Effect<U: Nat> = Summed<U, K>;
}

/// A mistake of this `Kind`. It serves both as the leaf of a tree and as an effect.
pub struct Fail<Kind>(PhantomData<Kind>);
impl<Kind> Tree for Fail<Kind> {
    type Effect<U: Nat> = Self;
}

/// What happens to the axis `A`, whose number is `AXIS`. `Rest` is the list of the input axes after
/// it, and `Out` is the list of the output axes so far.
///
/// `usize` and `Const<N>` are effects too. They give the axis that extent.
pub trait Effect<A, Rest, Out, const AXIS: usize> {
    /// A `Pass` of the new pair of lists, or a mistake.
    type Verdict;
}

// `usize` and `Const` each have their own impl. With one blanket impl for any `Dim`, rustc would
// have two candidates to compare for every item, which slows it down.
impl<A: MaybeNamed, Rest, Out, const AXIS: usize> Effect<A, Rest, Out, AXIS> for usize {
    type Verdict = Pass<(Rest, (A::With<Self>, Out))>;
}
impl<A: MaybeNamed, Rest, Out, const N: usize, const AXIS: usize> Effect<A, Rest, Out, AXIS>
    for Const<N>
{
    type Verdict = Pass<(Rest, (A::With<Self>, Out))>;
}

/// The effect of an index.
pub struct Dropped;
impl<A, Rest, Out, const AXIS: usize> Effect<A, Rest, Out, AXIS> for Dropped {
    type Verdict = Pass<(Rest, Out)>;
}

/// The effect of an item that takes the whole axis.
pub struct Kept;
impl<A, Rest, Out, const AXIS: usize> Effect<A, Rest, Out, AXIS> for Kept {
    type Verdict = Pass<(Rest, (A, Out))>;
}

impl<A: MaybeNamed, Rest, Out, U: ToConst<Const: Dim>, const AXIS: usize> Effect<A, Rest, Out, AXIS>
    for Counted<U>
{
    type Verdict = Pass<(Rest, (A::With<U::Const>, Out))>;
}

/// The effect of giving the axis the extent `U + K`, which is in the table.
pub struct Summed<U, K>(PhantomData<(U, K)>);
impl<A, Rest, Out, U: Add<K>, K, const AXIS: usize> Effect<A, Rest, Out, AXIS> for Summed<U, K>
where
    Counted<Sum<U, K>>: Effect<A, Rest, Out, AXIS>,
{
    type Verdict = <Counted<Sum<U, K>> as Effect<A, Rest, Out, AXIS>>::Verdict;
}

impl<A, Rest, Out, Kind, const N: usize, const AXIS: usize> Effect<A, Rest, Out, AXIS>
    for Fail<Kind>
where
    A: MaybeNamed<Dim = Const<N>>,
{
    type Verdict = Mistake<Kind, AXIS, N>;
}

/// The effect of a Rust range from `START` to `END` that does not fit its axis. `LOW` and `HIGH`
/// are the distances of the two bounds from the ends of the axis that they count from.
///
/// The start may be out of bounds, the end may be, or they may be in the wrong order. That is
/// worked out only when this effect is reached, so correct slices do not pay for it.
pub struct Misfit<const START: i128, const END: i128, const LOW: usize, const HIGH: usize>;
impl<
    A,
    Rest,
    Out,
    U,
    Low,
    High,
    E,
    const START: i128,
    const END: i128,
    const LOW: usize,
    const HIGH: usize,
    const AXIS: usize,
> Effect<A, Rest, Out, AXIS> for Misfit<START, END, LOW, HIGH>
where
    A: MaybeNamed<Dim: Known<Number = U>>,
    Const<LOW>: Known<Number = Low>,
    Const<HIGH>: Known<Number = High>,
    U: Nat,
    IfAtLeast<
        Low,
        IfAtLeast<High, Fail<BadOrder<START, END>>, Fail<BadBound<END>>>,
        Fail<BadBound<START>>,
    >: Tree<Effect<U> = E>,
    E: Effect<A, Rest, Out, AXIS>,
{
    type Verdict = E::Verdict;
}
impl<const START: i128, const END: i128, const LOW: usize, const HIGH: usize> Tree
    for Misfit<START, END, LOW, HIGH>
{
    type Effect<U: Nat> = Self;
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
