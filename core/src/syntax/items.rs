//! One item of a `t!`, `pad!` or `size!`: its value, and its rule as a type.

use crate::layout::{AxisEntry, Item, Span};
use crate::shape::check::rule::{Always, Dropped, Kept};
use crate::shape::check::table::Known;
use crate::shape::{Const, Integer};
use core::marker::PhantomData;

/// Carries the rule `R` of an item in its type.
#[derive(Debug)]
pub struct Ruled<R>(PhantomData<R>);

/// The rule that the macro worked out for an item.
pub fn ruled<R>() -> Ruled<R> {
    Ruled(PhantomData)
}

/// A run-time value of any integer type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn integer<I: Integer>(value: I) -> i128 {
    value.widen()
}

/// One width for both sides of an axis.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn both_sides(width: i128) -> AxisEntry<(i128, i128)> {
    AxisEntry::Given((width, width))
}

/// A Rust range from its parts. An open end is `..=-1`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn between(start: i128, end: i128, inclusive: bool, step: i128) -> Item {
    Item::Span(Span::between(start, end, inclusive, step))
}

/// `..` or `:`.
pub const WHOLE: Item = Item::Span(Span::WHOLE);

/// An expression that is a whole item of `t!`, such as a variable. The macro cannot tell whether it
/// is an index or a range, so its type decides the `Effect` on the axis.
#[diagnostic::on_unimplemented(
    message = "expected an integer or a range of integers, found `{Self}`",
    label = "not an index",
    note = "convert a number with `as`; index with a tensor through `gather` or `select`"
)]
pub trait IndexOrRange<Effect> {
    /// The value as an item.
    fn item(self) -> Item;
}

// The integers share one blanket impl, so that the type of `i` in `for i in 0..3`
// need not be known yet.
#[diagnostic::do_not_recommend]
impl<I: Integer> IndexOrRange<Dropped> for I {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn item(self) -> Item {
        Item::index(self)
    }
}

macro_rules! spans {
    ($([$($generics:tt)*] $span:ty => $effect:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> IndexOrRange<$effect> for $span {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn item(self) -> Item {
                self.into()
            }
        }
    )*};
}
spans! {
    [] Span => usize,
    [] core::ops::RangeFull => Kept,
    [I: Integer] core::ops::Range<I> => usize,
    [I: Integer] core::ops::RangeFrom<I> => usize,
    [I: Integer] core::ops::RangeTo<I> => usize,
    [I: Integer] core::ops::RangeInclusive<I> => usize,
    [I: Integer] core::ops::RangeToInclusive<I> => usize,
}

/// The item for a lone expression, with the effect that its type has.
#[derive(Debug)]
pub struct Lone<Effect>(pub Item, PhantomData<Effect>);

/// Turns an expression that is a whole item of `t!` into an [`Item`], and records its effect in the
/// type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn value<V: IndexOrRange<Effect>, Effect>(value: V) -> Lone<Effect> {
    Lone(value.item(), PhantomData)
}

/// The rule of a lone expression.
pub fn rule_of<Effect>(_: Lone<Effect>) -> Ruled<Always<Effect>> {
    ruled()
}

/// The constant `N` of an item such as `a..+{N}`. The macro cannot see its value, so method lookup
/// on this type decides whether the compiler can do arithmetic on it.
#[derive(Debug)]
pub struct Braced<const N: usize>;

impl<const N: usize> Braced<N>
where
    Const<N>: Known,
{
    /// The constant is in the table, so the item keeps its rule.
    pub fn or_else<Fallback, R>(self, rule: Ruled<R>) -> Ruled<R> {
        rule
    }
}

/// Method lookup falls back on this `or_else` if the constant is generic or above 4096.
pub trait BracedLater: Sized {
    /// The item is checked at run time, and has the effect `Fallback`.
    fn or_else<Fallback, R>(self, _: Ruled<R>) -> Ruled<Always<Fallback>> {
        ruled()
    }
}
impl<const N: usize> BracedLater for Braced<N> {}
