//! What stands at one position of a shape, and which position has a name.

use super::agree::{Label, Unlabelled};
use super::extent::Times;
use super::list::{Append, End, Listed, Slot};
use super::rule::Choose;
use crate::shape::{AxisName, Const, Dim, DynRank, MaybeNamed, Shape};
use typenum::{Eq, IsEqual};

/// The axis at position `P`: a `Const`, or `usize` in a `DynRank`.
pub trait Position<P> {
    /// The axis itself.
    type Picked: MaybeNamed;
    /// The axes before it.
    type Before: Shape;
    /// The axes after it.
    type After: Shape;
    /// The shape without it.
    type Removed: Shape;
    /// The shape with the extent `E` on it.
    type Resized<E: Dim>: Shape;
}

/// The place before the axis at position `P`, or after the last.
pub trait Gap<P> {
    /// The shape with a new axis of extent `E` there.
    type Inserted<E: Dim>: Shape;
}

impl Position<usize> for DynRank {
    type Picked = usize;
    type Before = Self;
    type After = Self;
    type Removed = Self;
    type Resized<E: Dim> = Self;
}
impl Gap<usize> for DynRank {
    type Inserted<E: Dim> = Self;
}

/// A rank in which `Axis<K>` exists.
#[diagnostic::on_unimplemented(
    message = "the shape is generic, so the compiler cannot find axis {K} in it",
    label = "this needs to know the rank",
    note = "pick the axis with a plain number, which is checked at run time"
)]
pub trait Normalize<const K: isize> {
    /// The position from the start.
    type Position;
}
impl<const K: isize> Normalize<K> for usize {
    type Position = usize;
}
impl<const K: isize, const RANK: usize> Normalize<K> for Const<RANK>
where
    (): AxisExists<K, RANK>,
{
    type Position = <() as AxisExists<K, RANK>>::Position;
}

/// Implemented for each axis `K` of each `RANK`.
#[diagnostic::on_unimplemented(
    message = "axis {K} is out of range for rank {RANK}",
    label = "no such axis",
    note = "axes count from 0, and -1 is the last"
)]
pub trait AxisExists<const K: isize, const RANK: usize> {
    /// The position from the start.
    type Position;
}

/// A rank below the highest.
#[diagnostic::on_unimplemented(
    message = "the result would have rank 9, and a static shape has at most 8 axes",
    label = "too many axes",
    note = "call `into_dyn()` first; on a generic shape, pick the axis with a plain number"
)]
pub trait RoomForAxis {
    /// The next rank.
    type Grown;
}
#[diagnostic::do_not_recommend]
impl RoomForAxis for usize {
    type Grown = usize;
}

macro_rules! positions {
    ($rank:literal [$($before:ident)*]) => {
        #[diagnostic::do_not_recommend]
        impl RoomForAxis for Const<{ $rank - 1 }> {
            type Grown = Const<$rank>;
        }
    };
    ($rank:literal [$($before:ident)*] $at:literal $own:ident $($later:literal $after:ident)*) => {
        impl<$($before: MaybeNamed,)* $own: MaybeNamed, $($after: MaybeNamed),*>
            Position<Const<$at>> for ($($before,)* $own, $($after,)*)
        {
            type Picked = $own;
            type Before = ($($before,)*);
            type After = ($($after,)*);
            type Removed = ($($before,)* $($after,)*);
            type Resized<X: Dim> = ($($before,)* $own::With<X>, $($after,)*);
        }
        impl<$($before: MaybeNamed,)* $($after: MaybeNamed),*> Gap<Const<$at>>
            for ($($before,)* $($after,)*)
        {
            type Inserted<X: Dim> = ($($before,)* X, $($after,)*);
        }
        #[diagnostic::do_not_recommend]
        impl AxisExists<$at, $rank> for () {
            type Position = Const<$at>;
        }
        #[diagnostic::do_not_recommend]
        impl AxisExists<{ $at - $rank }, $rank> for () {
            type Position = Const<$at>;
        }
        positions!($rank [$($before)* $own] $($later $after)*);
    };
}
positions!(1 [] 0 A);
positions!(2 [] 0 A 1 B);
positions!(3 [] 0 A 1 B 2 C);
positions!(4 [] 0 A 1 B 2 C 3 D);
positions!(5 [] 0 A 1 B 2 C 3 D 4 E);
positions!(6 [] 0 A 1 B 2 C 3 D 4 E 5 F);
positions!(7 [] 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
positions!(8 [] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);

/// The axes after `Picked`, the first of which merges with it.
#[diagnostic::on_unimplemented(
    message = "this is the last axis, so there is no next one to merge it with",
    label = "pick the first of the two axes"
)]
pub trait MergeInto<Before, Picked> {
    /// `Before`, the product, and the other axes.
    type Merged: Shape;
}
#[diagnostic::do_not_recommend]
impl<Before, Picked> MergeInto<Before, Picked> for DynRank {
    type Merged = Self;
}

macro_rules! merges {
    () => {};
    ($next:ident $($after:ident)*) => {
        impl<Before, Picked: MaybeNamed, Product, $next: MaybeNamed, $($after),*>
            MergeInto<Before, Picked> for ($next, $($after,)*)
        where
            Picked::Dim: Times<$next::Dim, Dim = Product>,
            Before: Append<(Product, $($after,)*)>,
        {
            type Merged = Before::Output;
        }
        merges!($($after)*);
    };
}
merges!(A B C D E F G);

/// A shape with exactly one axis named `N`.
pub trait Find<N> {
    /// Its position, as a `Const`.
    type Position;
}
impl<S: Listed<Forwards: Search<N, Found: NamedOnce<N>>>, N> Find<N> for S {
    type Position = <<S::Forwards as Search<N>>::Found as NamedOnce<N>>::Position;
}

/// The result of a search that found one axis.
#[diagnostic::on_unimplemented(
    message = "this shape has no single axis named `{N}`",
    label = "exactly one axis must have this name",
    note = "name an axis in the shape, as in `shape![{N}: _, 3]`"
)]
pub trait NamedOnce<N> {
    /// The position of the axis.
    type Position;
}
#[diagnostic::do_not_recommend]
impl<N, const AXIS: usize> NamedOnce<N> for (Const<AXIS>, Label<N>, ()) {
    type Position = Const<AXIS>;
}

/// Lists the axes of a forward list whose names have the same hash as `N`.
pub trait Search<N> {
    /// `()`, or the position and label of the first with the list of the others.
    type Found;
}
impl<N> Search<N> for DynRank {
    type Found = ();
}
impl<N, const RANK: usize> Search<N> for End<RANK> {
    type Found = ();
}
impl<N, A, Tail: Search<N>, const AXIS: usize> Search<N> for Slot<AXIS, A, Tail>
where
    A: MaybeNamed<Label: Collect<N, AXIS, Tail::Found>>,
{
    type Found = <A::Label as Collect<N, AXIS, Tail::Found>>::Found;
}

/// One step of `Search`, on the label of `AXIS`.
pub trait Collect<N, const AXIS: usize, Later> {
    /// `Later`, with this axis in front if it matches.
    type Found;
}
impl<N, const AXIS: usize, Later> Collect<N, AXIS, Later> for Unlabelled {
    type Found = Later;
}
impl<N: AxisName, M: AxisName, const AXIS: usize, Later> Collect<N, AXIS, Later> for Label<M>
where
    M::Id: IsEqual<N::Id, Output: Choose<(Const<AXIS>, Self, Later), Later>>,
{
    type Found = <Eq<M::Id, N::Id> as Choose<(Const<AXIS>, Self, Later), Later>>::Chosen;
}
