//! Inline room for one value for each axis.

use super::{DynRank, List, Plain};
use core::ops::{Deref, DerefMut};
use generic_array::{ArrayLength, GenericArray, sequence::GenericSequence};

/// An array that is as long as the highest rank of a shape.
///
/// rustc takes milliseconds to prove that a given number is an `ArrayLength`, again in each generic
/// function. So no function is written for one length.
pub trait Room<E>: Plain + DerefMut<Target = [E]> {
    /// `value` in each place.
    fn filled(value: E) -> Self;
}

impl<E: Plain, N: ArrayLength> Room<E> for GenericArray<E, N>
where
    Self: Plain,
{
    #[inline(always)]
    fn filled(value: E) -> Self {
        Self::generate(|_| value)
    }
}

/// The room of a [`DynRank`]. The compiler checks code on a plain array several times faster than
/// on a `GenericArray` of this length. Aligned, it is quicker to fill and to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub struct DynRoom<E>([E; DynRank::MAX]);

impl<E: Plain> Room<E> for DynRoom<E> {
    #[inline(always)]
    fn filled(value: E) -> Self {
        Self([value; DynRank::MAX])
    }
}

impl<E> Deref for DynRoom<E> {
    type Target = [E];

    #[inline(always)]
    fn deref(&self) -> &[E] {
        &self.0
    }
}

impl<E> DerefMut for DynRoom<E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [E] {
        &mut self.0
    }
}

/// Room for the items of a macro, which are set in order.
pub trait Items<E>: Plain {
    /// Places that are never set hold `filler`, if they exist.
    fn unset(filler: E) -> Self;

    /// Sets the next place, which is at `index`. Does nothing past the last.
    fn set(&mut self, index: usize, item: E);

    /// The item at a place that has been set.
    fn at(&self, index: usize) -> E;
}

/// `$body` with `$index` as a constant, if it is below the highest rank of a tuple.
///
/// One access at a variable index keeps a whole `Slice` in memory, where the optimizer finds its
/// constants too late to remove the checks of static extents.
macro_rules! at_constant {
    ($index:ident, $body:expr, $otherwise:expr) => {
        at_constant!(@ $index, $body, $otherwise, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $body:expr, $otherwise:expr, $($constant:literal)*) => {
        match $index {
            $($constant if const { $constant < N::USIZE } => {
                let $index = $constant;
                $body
            })*
            _ => $otherwise,
        }
    };
}

impl<E: Plain, N: ArrayLength> Items<E> for GenericArray<E, N>
where
    Self: Plain,
{
    #[inline(always)]
    fn unset(filler: E) -> Self {
        Self::filled(filler)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&mut self, index: usize, item: E) {
        at_constant!(index, self[index] = item, ());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at(&self, index: usize) -> E {
        at_constant!(index, self[index], unreachable!())
    }
}

impl<E: Plain> Items<E> for List<E> {
    #[inline(always)]
    fn unset(_: E) -> Self {
        Self::new()
    }

    #[inline(always)]
    fn set(&mut self, index: usize, item: E) {
        if index < DynRank::MAX {
            self.push(item);
        }
    }

    #[inline(always)]
    fn at(&self, index: usize) -> E {
        self[index]
    }
}
