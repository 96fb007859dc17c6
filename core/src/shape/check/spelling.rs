//! Spells two extents that differ as formulas, such as `H - 1` and `(H + 1) / 2`.
//!
//! All of this runs only after a mistake, so it may be slow, and it may use `Mistaken` to get a
//! fallback impl. It goes from an extent to the operation that gave it, from there to a formula of
//! `formula.rs`, and from there to a form of `sentence.rs`.

use super::formula::{Amount, Bare, Fold, Shift, Write};
use super::list::{Length, Slot};
use super::matches::Differ;
use super::sentence::{Alike, Mistaken, Says};
use super::table::ToConst;
use super::verdict::Ready;
use crate::shape::dim::Const;
use crate::shape::extent::MadeFrom;
use crate::shape::symbols::{Added, Divided, Minus, Multiplied, Plus, Sym};
use core::marker::PhantomData;

/// Turns the verdict of `Matches` into an error, if it is a mistake. `Before` is the `Place` of the
/// axis that is compared.
pub trait Report<Mode, Before> {
    /// `()` if the check passes. Later checks wait for it through `Gate`.
    type Open;
}
impl<Mode, Before> Report<Mode, Before> for () {
    type Open = ();
}
impl<L, R, Mode, Before, Unknown, const AXIS: usize> Report<Mode, Before> for Differ<L, R>
where
    for<'a> (): Mistaken<Unknown = Unknown>,
    Before: Place<Axis = Const<AXIS>>,
    (L, R): Forms<Pair: Tell<Mode, AXIS, Unknown>>,
{
    type Open = Unknown;
}

/// A pair of forms. This step keeps the compiler from looking for a sentence before it has them.
pub trait Tell<Mode, const AXIS: usize, Unknown> {}
impl<L, R, Mode, Unknown, const AXIS: usize> Tell<Mode, AXIS, Unknown> for (L, R) where
    for<'a> (): Says<Mode, L, R, AXIS, Unknown>
{
}

/// The forward list that starts at an axis, or the backward list of the axes before it.
pub trait Place {
    /// The number as a `Const`.
    type Axis;
}
impl<const AXIS: usize, A, Tail> Place for Slot<AXIS, A, Tail> {
    type Axis = Const<AXIS>;
}
impl Place for () {
    type Axis = Const<0>;
}
impl<A, Rest> Place for (A, Rest)
where
    Self: Length<Number: ToConst>,
{
    type Axis = <<Self as Length>::Number as ToConst>::Const;
}

/// A pair of extents. Without `Ready`, here and below, the compiler would guess a formula that it
/// does not know yet from the one impl that it can use without `Mistaken`.
pub trait Forms {
    /// The pair of their forms.
    type Pair;
}
impl<L: Spell<Formula = A>, R: Spell<Formula = B>, A, B, Both: Contrast> Forms for (L, R)
where
    A: Ready<B, Then: Ready<(A, B), Then = Both>>,
{
    type Pair = Both::Pair;
}

/// A pair of formulas.
pub trait Contrast {
    /// The pair of their forms, or `Alike` twice if they are the same.
    type Pair;
}
impl<F> Contrast for (F, F) {
    type Pair = (Alike, Alike);
}
impl<A: Write, B: Write> Contrast for (A, B)
where
    for<'a> (): Mistaken,
{
    type Pair = (A::Form, B::Form);
}

/// An extent, or the `E` of a symbol.
pub trait Spell {
    /// Its formula.
    type Formula;
}
impl<X: Origin<Operation = Operation>, Operation: Evaluate> Spell for X {
    type Formula = Operation::Formula;
}

/// An extent that no operation gave: a name or a type parameter.
pub struct Root<X>(PhantomData<X>);

/// An extent, or the `E` of a symbol.
pub trait Origin {
    /// The last operation that gave it, or `Root`.
    type Operation;
}
macro_rules! own_origin {
    ($([$($generics:tt)*] $own:ty;)*) => {$(
        impl<$($generics)*> Origin for $own {
            type Operation = Self;
        }
    )*};
}
own_origin! {
    [const N: usize] Const<N>;
    [E] Sym<E>;
    [E, const K: usize] Plus<E, K>;
    [E, const K: usize] Minus<E, K>;
    [A, B] Added<A, B>;
    [A, B] Multiplied<A, B>;
    [A, B] Divided<A, B>;
}
// For an associated type such as `H::Minus2`, the compiler infers `Operation` from its declared
// bound. `OrRoot` is one level deeper, so the compiler comes to it afterwards.
impl<X: MadeFrom<Operation> + OrRoot<Operation>, Operation> Origin for X
where
    for<'a> (): Mistaken<Unknown = Operation>,
{
    type Operation = Operation;
}

/// Infers `Root` for an `Operation` that is still unknown.
pub trait OrRoot<Operation> {}
impl<X: RootOrAny<Operation>, Operation> OrRoot<Operation> for X {}

/// The choice behind `OrRoot`.
pub trait RootOrAny<Operation> {}
impl<X> RootOrAny<Root<X>> for X {}
impl<X, Operation> RootOrAny<Operation> for X where for<'a> (): Mistaken {}

/// An operation on extents.
pub trait Evaluate {
    /// The formula for its result.
    type Formula;
}
impl<X> Evaluate for Root<X> {
    type Formula = Bare<X>;
}
impl<const N: usize> Evaluate for Const<N> {
    type Formula = Self;
}
impl<E: Spell> Evaluate for Sym<E> {
    type Formula = E::Formula;
}

macro_rules! offsets {
    ($($operation:ident $amount:ident;)*) => {$(
        impl<E: Spell<Formula = F>, F, const K: usize> Evaluate for $operation<E, K>
        where
            Const<K>: Amount,
            F: Shift<<Const<K> as Amount>::$amount, Self>,
        {
            type Formula = F::Formula;
        }
    )*};
}
offsets! {
    Plus Positive;
    Minus Negative;
}

macro_rules! terms {
    ($($operation:ident)*) => {$(
        impl<L, R, A, B, Term: Fold<Self>> Evaluate for $operation<L, R>
        where
            L: Spell<Formula = A>,
            R: Spell<Formula = B>,
            A: Ready<B, Then: Ready<$operation<A, B>, Then = Term>>,
        {
            type Formula = Term::Formula;
        }
    )*};
}
terms!(Added Multiplied Divided);
