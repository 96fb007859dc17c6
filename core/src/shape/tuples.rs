//! Tuples of dims are the shapes of rank 0 to 8.

use super::check::agree::{Broadcast, Lists, Stretch};
use super::check::list::{End, Listed, Slot, ToShape};
use super::check::verdict::Pass;
use super::room::ExtentArray;
use super::{AxisKinds, Const, Dim, DynRank, MaybeNamed, Plain, Shape, Symbol};
use crate::sealed::Sealed;
use core::ops::Deref;
use generic_array::GenericArray;

/// The shape with `R` axes whose extents are known only at run time: `Rank<3>` is
/// `shape![_, _, _]`.
pub type Rank<const R: usize> = <Const<R> as StaticRank>::Shape;

/// A rank that a tuple can have.
#[diagnostic::on_unimplemented(
    message = "the rank `{Self}` is not a number from 0 to 8",
    note = "`DynRank` holds up to 16 axes, and `S: Shape` is generic over the rank"
)]
pub trait StaticRank {
    /// The shape of this rank with no static extent.
    type Shape: Shape;
}

macro_rules! each {
    ($_axis:ident => $($tokens:tt)*) => { $($tokens)* };
}

macro_rules! forwards {
    ($rank:literal;) => { End<$rank> };
    ($rank:literal; $axis:tt $head:ident $($rest:tt)*) => {
        Slot<$axis, $head, forwards!($rank; $($rest)*)>
    };
}

macro_rules! backwards {
    ($list:ty;) => { $list };
    ($list:ty; $head:ident $($rest:ident)*) => { backwards!(($head, $list); $($rest)*) };
}

macro_rules! reversed {
    ([$($done:ident)*]) => { ($($done,)*) };
    ([$($done:ident)*] $head:ident $($rest:ident)*) => { reversed!([$head $($done)*] $($rest)*) };
}

macro_rules! grown {
    ($shape:ty;) => { $shape };
    ($shape:ty; $_head:ident $($rest:ident)*) => { grown!(<$shape as Shape>::Larger; $($rest)*) };
}

macro_rules! tuple {
    ($rank:literal, $smaller:ty, $larger:ty; $($axis:tt $dim:ident)*) => {
        impl<$($dim),*> Sealed for ($($dim,)*) {}

        #[diagnostic::do_not_recommend]
        #[allow(unused, clippy::unused_unit, reason = "rank 0 has no axis to visit")]
        impl<$($dim: MaybeNamed),*> Shape for ($($dim,)*) {
            const RANK: Option<usize> = Some($rank);
            const STATIC: &'static [Option<usize>] = &[$($dim::Dim::STATIC),*];
            const SYMBOLS: &'static [Option<Symbol>] = &[$($dim::Dim::SYMBOL),*];
            const NAMES: &'static [Option<&'static str>] = &[$($dim::NAME),*];
            const KINDS: AxisKinds = AxisKinds {
                fixed: 0 $(| ($dim::Dim::STATIC.is_some() as u8) << $axis)*,
                symbols: 0 $(| ($dim::Dim::SYMBOL.is_some() as u8) << $axis)*,
            };
            type Erased = ($($dim::With<usize>,)*);
            type Unnamed = ($(each!($dim => usize),)*);
            type Reversed = reversed!([] $($dim)*);
            type Index = [usize; $rank];
            type Rank = Const<$rank>;
            type Smaller = $smaller;
            type Larger = $larger;
            type AddedTo<O: Shape> = grown!(O::Unnamed; $($dim)*);
            type Backwards = backwards!((); $($dim)*);
            type Axes<T: Plain> = GenericArray<T, typenum::U<$rank>>;
            type Items<T: Plain> = Self::Axes<T>;

            #[inline(always)]
            fn rank(self) -> usize {
                $rank
            }

            #[inline(always)]
            fn write_extents(self, extents: &mut [usize]) {
                $(extents[$axis] = self.$axis.dim().get();)*
            }

            #[inline(always)]
            fn origin(self) -> Self::Index {
                [0; $rank]
            }

            #[inline(always)]
            fn assume(extents: &[usize], _: usize) -> Self {
                ($($dim::from_dim(Dim::assume(extents[$axis])),)*)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn borrow_extents(&self) -> impl Deref<Target = [usize]> {
                ExtentArray([$(self.$axis.dim().get()),*])
            }
        }

        impl<From: Shape, $($dim: MaybeNamed),*> Broadcast<From> for ($($dim,)*)
        where
            (backwards!((); $($dim)*), From::Backwards): Lists<Stretch>,
        {
        }

        #[diagnostic::do_not_recommend]
        impl StaticRank for Const<$rank> {
            type Shape = ($(each!($dim => usize),)*);
        }

        #[diagnostic::do_not_recommend]
        impl<$($dim),*> Listed for ($($dim,)*) {
            type Forwards = forwards!($rank; $($axis $dim)*);
        }

        impl<$($dim),*> ToShape for backwards!((); $($dim)*) {
            type Verdict = Pass<($($dim,)*)>;
        }
    };
}

tuple!(0, DynRank, Rank<1>;);
tuple!(1, Rank<0>, Rank<2>; 0 A);
tuple!(2, Rank<1>, Rank<3>; 0 A 1 B);
tuple!(3, Rank<2>, Rank<4>; 0 A 1 B 2 C);
tuple!(4, Rank<3>, Rank<5>; 0 A 1 B 2 C 3 D);
tuple!(5, Rank<4>, Rank<6>; 0 A 1 B 2 C 3 D 4 E);
tuple!(6, Rank<5>, Rank<7>; 0 A 1 B 2 C 3 D 4 E 5 F);
tuple!(7, Rank<6>, Rank<8>; 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
tuple!(8, Rank<7>, DynRank; 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
