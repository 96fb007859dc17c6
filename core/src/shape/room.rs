//! Arrays that hold one value for each axis of a shape, without allocating. We call such an array
//! the shape's *room*.

use super::{DynRank, List, Plain};
use crate::Error;
use core::ops::{Deref, DerefMut};
use generic_array::{ArrayLength, GenericArray, sequence::GenericSequence};

/// An array with a place for each axis that a shape can have: its rank for a tuple, and 16 for a
/// `DynRank`.
///
/// rustc takes milliseconds to prove that a given number is an `ArrayLength`, and it would prove
/// that again in each generic function that names the number. So functions use this trait, and
/// never name a length.
pub trait Room<E>: Plain + DerefMut<Target = [E]> {
    /// `value` in each place.
    fn filled(value: E) -> Self;
}

impl<E: Plain, N: ArrayLength> Room<E> for GenericArray<E, N>
where
    Self: Plain,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(value: E) -> Self {
        Self::generate(|_| value)
    }
}

/// The room of a [`DynRank`]. It is a plain array because the compiler checks code on that several
/// times faster than on a `GenericArray` of this length. The alignment makes it faster to fill and
/// to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub struct DynRoom<E>([E; DynRank::MAX]);

impl<E: Plain> Room<E> for DynRoom<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(value: E) -> Self {
        Self([value; DynRank::MAX])
    }
}

impl<E> Deref for DynRoom<E> {
    type Target = [E];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &[E] {
        &self.0
    }
}

impl<E> DerefMut for DynRoom<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref_mut(&mut self) -> &mut [E] {
        &mut self.0
    }
}

/// Storage for the items of a `t!`, `pad!` or `size!`, which must be set in order from index 0.
pub trait Items: Plain {
    /// One item.
    type Item: Plain;

    /// How many items there is room for.
    const ROOM: usize;

    /// Storage with no items set yet. An array fills its places with `filler`, and a `List` leaves
    /// them uninitialized.
    fn unset(filler: Self::Item) -> Self;

    /// Sets the item at `index`, which must be the next one. It does nothing if there is no room
    /// for it.
    fn set(&mut self, index: usize, item: Self::Item);

    /// The item at a place that has been set.
    fn at(&self, index: usize) -> Self::Item;

    /// Calls `f` for each axis of a shape that has this room and this `rank`. For a tuple the loop
    /// is unrolled, so that static items fold away.
    fn each_axis(rank: usize, f: impl FnMut(usize) -> Result<(), Error>) -> Result<(), Error>;
}

/// Runs `$body` with `$index` as each constant from 0 to 7 for which `$condition` holds. The
/// optimizer does not always unroll a loop in time to fold the checks of static extents away.
macro_rules! unrolled {
    (for $index:ident if $condition:expr => $body:expr) => {
        unrolled!(@ $index, $condition, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $condition:expr, $body:expr, $($constant:literal)*) => {$({
        #[allow(non_upper_case_globals, reason = "the caller names it as a loop's variable")]
        const $index: usize = $constant;
        if $condition {
            $body;
        }
    })*};
}
pub(crate) use unrolled;

/// Evaluates `$body` with `$index` turned into a constant by a `match`, or `$otherwise` if the
/// index is past the end of the array.
///
/// A single access at a variable index would force the whole `Slice` to stay in memory. The
/// optimizer would then find its constants too late to remove the checks of static extents.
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

impl<E: Plain, N: ArrayLength> Items for GenericArray<E, N>
where
    Self: Plain,
{
    type Item = E;
    const ROOM: usize = N::USIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each_axis(_: usize, mut f: impl FnMut(usize) -> Result<(), Error>) -> Result<(), Error> {
        unrolled!(for axis if const { axis < N::USIZE } => f(axis)?);
        Ok(())
    }
}

impl<E: Plain> Items for List<E> {
    type Item = E;
    const ROOM: usize = DynRank::MAX;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unset(_: E) -> Self {
        Self::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&mut self, index: usize, item: E) {
        if index < DynRank::MAX {
            self.push(item);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at(&self, index: usize) -> E {
        self[index]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each_axis(rank: usize, mut f: impl FnMut(usize) -> Result<(), Error>) -> Result<(), Error> {
        for axis in 0..rank {
            f(axis)?;
        }
        Ok(())
    }
}

/// The extents of a tuple as a value that derefs to a slice. Unlike `Extents<S>`, this is one type
/// for all the shapes of a rank, so a debug build compiles its methods once.
pub struct ExtentArray<const RANK: usize>(pub [usize; RANK]);

impl<const RANK: usize> Deref for ExtentArray<RANK> {
    type Target = [usize];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &[usize] {
        &self.0
    }
}
