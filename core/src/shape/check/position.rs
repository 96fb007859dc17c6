//! Finds the position of the axis that an `Axis::<K>`, a name or an integer picks, and works out
//! the shape that an operation on that axis gives.
//!
//! A position is a `Const`, or `usize` if it is known only at run time.

use super::agree::Label;
use super::combine::Combine;
use super::counts::Multiply;
use super::find::{NamedOnce, Search};
use super::list::{Append, Join, Listed};
use super::verdict::{Holds, Value};
use crate::shape::{Axis, Const, Dim, Integer, MaybeNamed, Shape};

/// A value that picks an axis.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis: pass one `Axis::<K>`, name or integer",
    label = "expected one axis",
    note = "`reduce!` reduces several axes at once"
)]
pub trait Selector: Copy {
    /// `usize` for any integer, `Numbered`, or the `Label` of a name.
    type Kind;

    /// The number, unless it is a name.
    fn written(self) -> Option<i128>;
}
// The integers share one blanket impl, so that a literal can pick an axis before its type is known.
// A second blanket impl for names would overlap with it, so `axis_names!` writes an impl for each.
#[diagnostic::do_not_recommend]
impl<I: Integer> Selector for I {
    type Kind = usize;

    #[inline]
    fn written(self) -> Option<i128> {
        Some(self.widen())
    }
}
#[diagnostic::do_not_recommend]
impl<const K: isize> Selector for Axis<K> {
    type Kind = Numbered<K>;

    #[inline]
    fn written(self) -> Option<i128> {
        Some(K as i128)
    }
}

/// The `Selector::Kind` of `Axis<K>`.
pub struct Numbered<const K: isize>;

/// Finds the position of an axis in the shape `S`. It is implemented for each `Selector::Kind`.
pub trait Locate<S> {
    /// The position from the start.
    type Position;
}
impl<S> Locate<S> for usize {
    type Position = usize;
}
impl<S: Shape<Rank: Normalize<K>>, const K: isize> Locate<S> for Numbered<K> {
    type Position = <S::Rank as Normalize<K>>::Position;
}
impl<S: Listed<Forwards: Search<N, Found: NamedOnce<N>>>, N> Locate<S> for Label<N> {
    type Position = <<S::Forwards as Search<N>>::Found as NamedOnce<N>>::Position;
}

/// Finds the position of a new axis that is to be inserted into the shape `S`. It is implemented
/// for each `Selector::Kind` but names.
#[diagnostic::on_unimplemented(
    message = "a name does not say where a new axis goes",
    label = "expected `Axis::<K>` or an integer"
)]
pub trait LocateNew<S> {
    /// The position from the start.
    type Position;
}
#[diagnostic::do_not_recommend]
impl<S> LocateNew<S> for usize {
    type Position = usize;
}
impl<S: Shape<Rank: RoomForAxis<Grown = R>>, R: Normalize<K>, const K: isize> LocateNew<S>
    for Numbered<K>
{
    type Position = R::Position;
}

/// Implemented for a rank that has an axis `K`. It turns a negative `K` into a position from the
/// start.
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

/// Implemented for each rank to which an axis can be added: a static rank below 8, or a run-time
/// rank.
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

/// Implemented for each position of an axis in the shape `S`. It gives the shapes that operations
/// on that axis need.
pub trait At<S> {
    /// The position, if it is a `Const`.
    const KNOWN: Option<i128>;
    /// The axis there.
    type Picked: MaybeNamed;
    /// The axes before it, if it is a `Const`.
    type Before;
    /// The axes after it, if it is a `Const`.
    type After;
    /// The shape without it.
    type Removed: Shape;
    /// The shape with the extent `E` on it.
    type Resized<E: Dim>: Shape;
}
impl<S: Shape> At<S> for usize {
    const KNOWN: Option<i128> = None;
    type Picked = usize;
    type Before = ();
    type After = ();
    type Removed = S::Smaller;
    type Resized<E: Dim> = S::Erased;
}

/// Implemented for each position at which an axis can be inserted into `S`: before one of its axes,
/// or after the last.
pub trait Between<S> {
    /// The shape with a new axis of extent `E` there.
    type Inserted<E: Dim>: Shape;
}
impl<S: Shape> Between<S> for usize {
    type Inserted<E: Dim> = S::Larger;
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
            At<($($before,)* $own, $($after,)*)> for Const<$at>
        {
            const KNOWN: Option<i128> = Some($at);
            type Picked = $own;
            type Before = ($($before,)*);
            type After = ($($after,)*);
            type Removed = ($($before,)* $($after,)*);
            type Resized<X: Dim> = ($($before,)* $own::With<X>, $($after,)*);
        }
        impl<$($before: MaybeNamed,)* $($after: MaybeNamed),*>
            Between<($($before,)* $($after,)*)> for Const<$at>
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

/// A position whose axis can be replaced by all the axes of the shape `X`.
pub trait Splice<S, X>: At<S> {
    /// The result.
    type Spliced: Shape;
}
impl<S: Shape, X: Shape> Splice<S, X> for usize {
    type Spliced = X::AddedTo<S::Smaller>;
}
impl<S, X, V: Holds<Value: Shape>, const P: usize> Splice<S, X> for Const<P>
where
    Self: At<S>,
    (Self::Before, X, Self::After): Join<Verdict = V>,
{
    type Spliced = Value<V>;
}

/// A position along which windows of extent `D` can slide.
pub trait Slide<S, D>: At<S> {
    /// The result.
    type Windowed: Shape;
}
impl<S: Shape, D> Slide<S, D> for usize {
    type Windowed = S::Larger;
}
impl<S, D, const P: usize> Slide<S, D> for Const<P>
where
    Self: At<S, Resized<usize>: Append<(D,)>>,
{
    type Windowed = <Self::Resized<usize> as Append<(D,)>>::Output;
}

/// A position whose axis can merge with the next. `Product` is their extent.
pub trait Merge<S, Product>: At<S> {
    /// The result.
    type Merged: Shape;
}
impl<S: Shape> Merge<S, usize> for usize {
    type Merged = S::Smaller;
}
impl<S, Product, const P: usize> Merge<S, Product> for Const<P>
where
    Self: At<S>,
    Self::After: MergeInto<Self::Before, Self::Picked, Product>,
{
    type Merged = <Self::After as MergeInto<Self::Before, Self::Picked, Product>>::Merged;
}

/// Implemented for the tuple of the axes after `Picked`, if it is not empty. It merges the first of
/// them with `Picked`.
#[diagnostic::on_unimplemented(
    message = "this is the last axis, so there is no next one to merge it with",
    label = "pick the first of the two axes"
)]
pub trait MergeInto<Before, Picked, Product> {
    /// `Before`, the product, and the other axes.
    type Merged: Shape;
}

macro_rules! merges {
    () => {};
    ($next:ident $($after:ident)*) => {
        impl<Before, Picked: MaybeNamed, Product, $next: MaybeNamed, $($after),*>
            MergeInto<Before, Picked, Product> for ($next, $($after,)*)
        where
            Picked::Dim: Combine<Multiply, $next::Dim, Product>,
            Before: Append<(Product, $($after,)*)>,
        {
            type Merged = Before::Output;
        }
        merges!($($after)*);
    };
}
merges!(A B C D E F G);
