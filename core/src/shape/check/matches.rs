//! Whether two dims may be equal as far as symbols go. `agree.rs` then compares the constants.
//!
//! A generic extent can only be served by an impl for any type, and that would overlap all others.
//! So the impl for a mistake has the bound `(): Mistaken`, which never holds. The compiler picks it
//! only if no other impl fits, and then goes on to work out the sentence.

use super::sentence::Mistaken;
use super::verdict::Ready;
use crate::shape::dim::Const;
use crate::shape::symbols::{Minus, Plus, Sym};
use core::marker::PhantomData;

/// If `Self` is a symbol or a generic extent, `Other` may be equal to it.
pub trait Matches<Other> {
    /// `()`, or `Differ`.
    type Verdict;
}

/// The verdict on two dims that do not match.
pub struct Differ<L, R>(PhantomData<(L, R)>);

impl<L, R> Matches<R> for L
where
    <(L, R) as Ready<()>>::Then: Mistaken,
{
    type Verdict = Differ<L, R>;
}

// None of these may have a bound. If one failed, the compiler would report that no impl fits.
macro_rules! matches {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        impl<$($generics)*> Matches<$right> for $left {
            type Verdict = ();
        }
    )*};
}
matches! {
    [R] usize, R;
    [const N: usize, R] Const<N>, R;
}

macro_rules! symbols {
    ($([$($generics:tt)*] $symbol:ty;)*) => {$(
        matches! {
            [$($generics)*] $symbol, $symbol;
            [$($generics)*] $symbol, usize;
            [$($generics)*, const N: usize] $symbol, Const<N>;
        }
    )*};
}
symbols! {
    [E] Sym<E>;
    [E, const K: usize] Plus<E, K>;
    [E, const K: usize] Minus<E, K>;
}
