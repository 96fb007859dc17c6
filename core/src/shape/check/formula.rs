//! Formulas for extents, with their numbers folded together, so that few forms can print them all.
//!
//! They serve only the messages. Numbers here are typenum's signed ones. What no formula can say
//! becomes `Bare`, and is printed as its type.

use super::sentence::{
    Above, Below, Mistaken, Name, Product, Ratio, Scaled, ScaledRatio, Total, Zero,
};
use super::table::{Known, ToDim};
use crate::shape::dim::Const;
use crate::shape::symbols::{Added, Divided, Multiplied};
use core::marker::PhantomData;
use core::ops::{Add, Mul};
use typenum::{NInt, NonZero, P1, PInt, Prod, Sum, U0, UInt, Unsigned, Z0};

/// `A * Factor + Offset`.
pub struct Linear<A, Factor, Offset>(PhantomData<(A, Factor, Offset)>);
/// `(A + Offset) / Divisor * Factor`.
pub struct Rounded<A, Offset, Divisor, Factor>(PhantomData<(A, Offset, Divisor, Factor)>);
/// `A + B + Offset`.
pub struct Joined<A, B, Offset>(PhantomData<(A, B, Offset)>);
/// `A` alone.
pub type Bare<A> = Linear<A, P1, Z0>;

/// A constant above zero.
pub trait Amount {
    /// The constant as a number.
    type Positive;
    /// Minus that.
    type Negative;
}
impl<const N: usize> Amount for Const<N>
where
    Self: Known<Number: Unsigned + NonZero>,
{
    type Positive = PInt<<Self as Known>::Number>;
    type Negative = NInt<<Self as Known>::Number>;
}
type Value<const N: usize> = <Const<N> as Amount>::Positive;

/// A formula to which the number `K` is added. `Whole` is the type of the result.
pub trait Shift<K, Whole> {
    /// The sum.
    type Formula;
}
impl<A, Factor, Offset: Add<K>, K, Whole> Shift<K, Whole> for Linear<A, Factor, Offset> {
    type Formula = Linear<A, Factor, Sum<Offset, K>>;
}
impl<A, Offset: Add<Prod<K, Divisor>>, Divisor, K: Mul<Divisor>, Whole> Shift<K, Whole>
    for Rounded<A, Offset, Divisor, P1>
{
    type Formula = Rounded<A, Sum<Offset, Prod<K, Divisor>>, Divisor, P1>;
}
impl<A, B, Offset: Add<K>, K, Whole> Shift<K, Whole> for Joined<A, B, Offset> {
    type Formula = Joined<A, B, Sum<Offset, K>>;
}
impl<Other, K, Whole> Shift<K, Whole> for Other
where
    for<'a> (): Mistaken,
{
    type Formula = Bare<Whole>;
}

/// A sum, a product or a quotient of two formulas. `Whole` is the type of the result.
pub trait Fold<Whole> {
    /// The one formula.
    type Formula;
}
impl<Other, Whole> Fold<Whole> for Other
where
    for<'a> (): Mistaken,
{
    type Formula = Bare<Whole>;
}

macro_rules! folds {
    ($([$($generics:tt)*] $term:ty => $formula:ty;)*) => {$(
        impl<$($generics)*, Whole> Fold<Whole> for $term {
            type Formula = $formula;
        }
    )*};
    ($([$($generics:tt)*] $term:ty, $constant:ident => $formula:ty;)*) => {$(
        impl<$($generics)*, Whole, const $constant: usize> Fold<Whole> for $term
        where
            Const<$constant>: Amount,
        {
            type Formula = $formula;
        }
    )*};
}
folds! {
    [A, J: Add<K>, B, K] Added<Linear<A, P1, J>, Linear<B, P1, K>> => Joined<A, B, Sum<J, K>>;
    [A, B] Multiplied<Bare<A>, Bare<B>> => Product<A, B>;
}
folds! {
    [A, F, K: Add<Value<N>>] Added<Linear<A, F, K>, Const<N>>, N => Linear<A, F, Sum<K, Value<N>>>;
    [A, F: Mul<Value<N>>, K: Mul<Value<N>>] Multiplied<Linear<A, F, K>, Const<N>>, N
        => Linear<A, Prod<F, Value<N>>, Prod<K, Value<N>>>;
    [A, K, S, F: Mul<Value<N>>] Multiplied<Rounded<A, K, S, F>, Const<N>>, N
        => Rounded<A, K, S, Prod<F, Value<N>>>;
    [A, K] Divided<Linear<A, P1, K>, Const<N>>, N => Rounded<A, K, Value<N>, P1>;
    [A, K, S: Mul<Value<N>>] Divided<Rounded<A, K, S, P1>, Const<N>>, N
        => Rounded<A, K, Prod<S, Value<N>>, P1>;
}

/// A number, taken apart for printing.
pub trait Signed {
    /// `Zero`, `Above` or `Below`.
    type Sign;
    /// The number without its sign, as a `Const`, or `usize` past the table.
    type Size;
}
impl Signed for Z0 {
    type Sign = Zero;
    type Size = <U0 as ToDim>::Dim;
}
impl<U: Unsigned + NonZero + ToDim> Signed for PInt<U> {
    type Sign = Above;
    type Size = U::Dim;
}
impl<U: Unsigned + NonZero + ToDim> Signed for NInt<U> {
    type Sign = Below;
    type Size = U::Dim;
}

/// A formula.
pub trait Write {
    /// The form that prints it.
    type Form;
}
impl<const N: usize> Write for Const<N> {
    type Form = Self;
}
impl<A, B> Write for Product<A, B> {
    type Form = Self;
}
impl<A, B, K: Signed> Write for Joined<A, B, K> {
    type Form = Total<K::Sign, A, B, K::Size>;
}
impl<A, K: Signed> Write for Linear<A, P1, K> {
    type Form = Name<K::Sign, A, K::Size>;
}
impl<A, K: Signed, S: Signed> Write for Rounded<A, K, S, P1> {
    type Form = Ratio<K::Sign, A, K::Size, S::Size>;
}

/// A number above 1.
type Several<High, Second, Low> = PInt<UInt<UInt<High, Second>, Low>>;

impl<A, K: Signed, High: Unsigned, Second: typenum::Bit, Low: typenum::Bit> Write
    for Linear<A, Several<High, Second, Low>, K>
where
    Several<High, Second, Low>: Signed,
{
    type Form = Scaled<K::Sign, A, K::Size, <Several<High, Second, Low> as Signed>::Size>;
}
impl<A, K: Signed, S: Signed, High: Unsigned, Second: typenum::Bit, Low: typenum::Bit> Write
    for Rounded<A, K, S, Several<High, Second, Low>>
where
    Several<High, Second, Low>: Signed,
{
    type Form =
        ScaledRatio<K::Sign, A, K::Size, S::Size, <Several<High, Second, Low> as Signed>::Size>;
}
