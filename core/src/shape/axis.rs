//! The three ways to pick an axis: by a constant, by its name, and by a run-time number.

use super::check::list::{Append, Join};
use super::check::position::{Find, Gap, MergeInto, Normalize, Position, RoomForAxis};
use super::check::verdict::{Holds, Value};
use super::{AxisName, Const, Dim, MaybeNamed, Shape};
use crate::Error;

/// The axis at a position that the compiler knows. A negative one counts from the last.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::<f32, _>::zeros(shape![2, 1, 4]);
/// let _: View<f32, shape![2, 4]> = x.remove_axis(Axis::<1>);
/// let _: View<f32, shape![2, 1, 4, 1]> = x.insert_axis(Axis::<-1>);
///
/// // A plain number is checked at run time, so the compiler knows only the result's rank.
/// let y: View<f32, shape![_, _]> = x.remove_axis(1);
/// assert_eq!(y.extents(), [2, 4]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axis<const K: isize>;

pub(super) mod sealed {
    pub trait Selector {}
    impl Selector for usize {}
    impl<const K: isize> Selector for super::Axis<K> {}
    impl<N: super::AxisName> Selector for N {}
}

/// Picks one axis of an `S`: an [`Axis::<K>`](Axis), an [axis name](crate::axis_names), or a
/// `usize`. The first two keep the static extents of the other axes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis of `{S}`",
    label = "expected `Axis::<K>`, the name of an axis, or a `usize`"
)]
pub trait AxisOf<S: Shape>: Copy + sealed::Selector {
    /// The axis that is picked.
    type Picked: MaybeNamed;

    /// `S` without the axis.
    type Removed: Shape;

    /// `S` with the extent `E` on the axis.
    type Resized<E: Dim>: Shape;

    /// The position, which counts from the last if it is negative.
    #[doc(hidden)]
    fn number(self) -> i128;

    #[doc(hidden)]
    #[inline]
    fn position(self, op: &'static str, rank: usize) -> Result<usize, Error> {
        resolve_axis(op, self.number(), rank)
    }
}

/// An [`AxisOf`] whose axis can give way to all the axes of the shape `X`.
pub trait SpliceAxis<S: Shape, X: Shape>: AxisOf<S> {
    /// `S` with the axes of `X` in place of the axis.
    type Spliced: Shape;
}

/// An [`AxisOf`] whose axis can merge with the next one.
pub trait MergeAxes<S: Shape>: AxisOf<S> {
    /// `S` with one axis for the two.
    type Merged: Shape;
}

/// An [`AxisOf`] along which windows of extent `D` can slide.
pub trait WindowAxis<S: Shape, D: Dim>: AxisOf<S> {
    /// `S` with a run-time extent on the axis, and `D` as a new last axis.
    type Windowed: Shape;
}

/// Picks the position that a new axis has in the result: an [`Axis::<K>`](Axis) or a `usize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick a place for a new axis in `{S}`",
    label = "expected `Axis::<K>` or a `usize`"
)]
pub trait NewAxisOf<S: Shape>: Copy + sealed::Selector {
    /// `S` with a new axis of extent `E`.
    type Inserted<E: Dim>: Shape;

    /// `rank` is the result's.
    #[doc(hidden)]
    fn new_position(self, op: &'static str, rank: usize) -> Result<usize, Error>;
}

/// The position of `axis`, which counts from the last if it is negative.
#[inline]
pub fn resolve_axis(op: &'static str, axis: i128, rank: usize) -> Result<usize, Error> {
    let from_start = if axis < 0 { axis + rank as i128 } else { axis };
    match usize::try_from(from_start) {
        Ok(position) if position < rank => Ok(position),
        _ => Err(Error::AxisOutOfRange { op, axis, rank }),
    }
}

impl<S: Shape> AxisOf<S> for usize {
    type Picked = usize;
    type Removed = S::Smaller;
    type Resized<E: Dim> = S::Erased;

    #[inline]
    fn number(self) -> i128 {
        self as i128
    }
}

impl<S: Shape, X: Shape> SpliceAxis<S, X> for usize {
    type Spliced = X::AddedTo<S::Smaller>;
}

impl<S: Shape> NewAxisOf<S> for usize {
    type Inserted<E: Dim> = S::Larger;

    #[inline]
    fn new_position(self, op: &'static str, rank: usize) -> Result<usize, Error> {
        resolve_axis(op, self as i128, rank)
    }
}

impl<S, P, const K: isize> AxisOf<S> for Axis<K>
where
    S: Shape<Rank: Normalize<K, Position = P>> + Position<P>,
{
    type Picked = S::Picked;
    type Removed = S::Removed;
    type Resized<E: Dim> = S::Resized<E>;

    #[inline]
    fn number(self) -> i128 {
        K as i128
    }
}

impl<S, X: Shape, P, const K: isize> SpliceAxis<S, X> for Axis<K>
where
    S: Shape<Rank: Normalize<K, Position = P>> + Position<P>,
    (S::Before, X, S::After): Join<Verdict: Holds<Value: Shape>>,
{
    type Spliced = Value<<(S::Before, X, S::After) as Join>::Verdict>;
}

impl<S, R, P, const K: isize> NewAxisOf<S> for Axis<K>
where
    S: Shape<Rank: RoomForAxis<Grown = R>> + Gap<P>,
    R: Normalize<K, Position = P>,
{
    type Inserted<E: Dim> = S::Inserted<E>;

    #[inline]
    fn new_position(self, op: &'static str, rank: usize) -> Result<usize, Error> {
        resolve_axis(op, K as i128, rank)
    }
}

impl<S, N: AxisName, const P: usize> AxisOf<S> for N
where
    S: Shape + Find<N, Position = Const<P>> + Position<Const<P>>,
{
    type Picked = S::Picked;
    type Removed = S::Removed;
    type Resized<E: Dim> = S::Resized<E>;

    #[inline]
    fn number(self) -> i128 {
        P as i128
    }
}

impl<S, X: Shape, N: AxisName, const P: usize> SpliceAxis<S, X> for N
where
    S: Shape + Find<N, Position = Const<P>> + Position<Const<P>>,
    (S::Before, X, S::After): Join<Verdict: Holds<Value: Shape>>,
{
    type Spliced = Value<<(S::Before, X, S::After) as Join>::Verdict>;
}

impl<S: Shape> MergeAxes<S> for usize {
    type Merged = S::Smaller;
}

impl<S, P, const K: isize> MergeAxes<S> for Axis<K>
where
    S: Shape<Rank: Normalize<K, Position = P>> + Position<P>,
    S::After: MergeInto<S::Before, S::Picked>,
{
    type Merged = <S::After as MergeInto<S::Before, S::Picked>>::Merged;
}

impl<S, N: AxisName, const P: usize> MergeAxes<S> for N
where
    S: Shape + Find<N, Position = Const<P>> + Position<Const<P>>,
    S::After: MergeInto<S::Before, S::Picked>,
{
    type Merged = <S::After as MergeInto<S::Before, S::Picked>>::Merged;
}

impl<S: Shape, D: Dim> WindowAxis<S, D> for usize {
    type Windowed = S::Larger;
}

impl<S: Shape, D: Dim, const K: isize> WindowAxis<S, D> for Axis<K>
where
    Self: AxisOf<S, Resized<usize>: Append<(D,)>>,
{
    type Windowed = <Self::Resized<usize> as Append<(D,)>>::Output;
}

impl<S: Shape, D: Dim, N: AxisName> WindowAxis<S, D> for N
where
    Self: AxisOf<S, Resized<usize>: Append<(D,)>>,
{
    type Windowed = <Self::Resized<usize> as Append<(D,)>>::Output;
}
