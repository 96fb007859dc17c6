//! One item of a `t!`, `pad!` or `size!`: its value, with its rule in the type.

use crate::layout::{Item, Span};
use crate::shape::check::rule::{Always, Dropped, Kept};
use crate::shape::check::table::Known;
use crate::shape::{Const, Integer};
use core::marker::PhantomData;

/// The value `E` of an item with the rule `R`.
#[derive(Debug)]
pub struct Typed<R, E>(pub(super) E, PhantomData<R>);

/// Any item, with the rule that the macro worked out.
#[inline(always)]
pub fn typed<R, E>(value: E) -> Typed<R, E> {
    Typed(value, PhantomData)
}

/// A run-time value of any integer type.
#[inline(always)]
pub fn integer<I: Integer>(value: I) -> i128 {
    value.widen()
}

/// One width for both sides of an axis.
#[inline(always)]
pub fn both_sides(width: i128) -> (i128, i128) {
    (width, width)
}

/// A Rust range from its parts. An open end is `..=-1`.
#[inline(always)]
pub fn between(start: i128, end: i128, inclusive: bool, step: i128) -> Item {
    Item::Span(Span::between(start, end, inclusive, step))
}

/// `..` or `:`.
pub const WHOLE: Item = Item::Span(Span::WHOLE);

/// What a lone expression in `t!` may be, and its `Effect` on the axis.
#[diagnostic::on_unimplemented(
    message = "expected an integer or a range of integers, found `{Self}`",
    label = "not an index",
    note = "convert a number with `as`; index with a tensor through `gather` or `select`"
)]
pub trait IndexOrRange<Effect> {
    /// The value as an item.
    fn item(self) -> Item;
}

// One blanket impl, so that the type of `i` in `for i in 0..3` need not be settled yet.
#[diagnostic::do_not_recommend]
impl<I: Integer> IndexOrRange<Dropped> for I {
    #[inline(always)]
    fn item(self) -> Item {
        Item::index(self)
    }
}

macro_rules! spans {
    ($([$($generics:tt)*] $span:ty => $effect:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> IndexOrRange<$effect> for $span {
            #[inline(always)]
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

/// A lone expression.
#[inline(always)]
pub fn value<V: IndexOrRange<Effect>, Effect>(value: V) -> Typed<Always<Effect>, Item> {
    typed(value.item())
}

/// The constant in braces of an item.
#[derive(Debug)]
pub struct Braced<const N: usize>;

impl<const N: usize> Braced<N>
where
    Const<N>: Known,
{
    /// The constant is in the table, so the item keeps its rule.
    #[inline(always)]
    pub fn or_else<Fallback, R, E>(self, item: Typed<R, E>) -> Typed<R, E> {
        item
    }
}

/// Serves a constant that is generic or past the table.
pub trait BracedLater: Sized {
    /// The item is checked at run time, and has the effect `Fallback`.
    #[inline(always)]
    fn or_else<Fallback, R, E>(self, item: Typed<R, E>) -> Typed<Always<Fallback>, E> {
        typed(item.0)
    }
}
impl<const N: usize> BracedLater for Braced<N> {}
