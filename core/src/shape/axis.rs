//! The three ways to pick an axis: by a constant, by its name, and by a run-time number.
//!
//! Each public trait here has one blanket impl. With more, rustc would report that none of them
//! applies, in place of the sentence that says why.

use super::check::position::{At, Between, Locate, LocateNew, Merge, Selector, Slide, Splice};
use super::check::rename::{Found, Rename};
use super::check::verdict::Gate;
use super::{Const, Dim, MaybeNamed, Shape, resolve_axis};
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
/// let y: View<f32, shape![_, _]> = x.remove_axis(-2);
/// assert_eq!(y.extents(), [2, 4]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axis<const K: isize>;

/// Makes a reduction keep its axis, with extent 1, so that the result broadcasts to the input.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from([[1.0, 3.0], [2.0, 6.0]]);
/// let centred = &x - x.mean_axis(Keep(Axis::<1>));
/// assert_eq!(centred, Tensor::from([[-1.0, 1.0], [-2.0, 2.0]]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keep<A>(pub A);

/// Picks one axis of an `S`: an [`Axis::<K>`](Axis), an [axis name](crate::axis_names), or an
/// integer, which counts from the last if it is negative. The first two keep the static extents of
/// the other axes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis",
    label = "expected `Axis::<K>`, the name of an axis, or an integer"
)]
pub trait AxisOf<S: Shape>: Selector {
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

impl<S: Shape, A: Selector<Kind: Locate<S, Position = P>>, P: At<S>> AxisOf<S> for A {
    type Picked = P::Picked;
    type Removed = P::Removed;
    type Resized<E: Dim> = P::Resized<E>;

    #[inline]
    fn number(self) -> i128 {
        self.written()
            .or(P::KNOWN)
            .expect("a name is found at a known position")
    }
}

/// An [`AxisOf`] whose axis can give way to all the axes of the shape `X`.
pub trait SpliceAxis<S: Shape, X: Shape>: AxisOf<S> {
    /// `S` with the axes of `X` in place of the axis.
    type Spliced: Shape;
}

impl<S: Shape, X: Shape, A: Selector<Kind: Locate<S, Position = P>>, P: Splice<S, X>>
    SpliceAxis<S, X> for A
{
    type Spliced = P::Spliced;
}

/// An [`AxisOf`] whose axis can merge with the next one. The compiler infers `Product`, which is
/// the extent of the two together.
pub trait MergeAxes<S: Shape, Product>: AxisOf<S> {
    /// `S` with one axis for the two.
    type Merged: Shape;
}

impl<S: Shape, A: Selector<Kind: Locate<S, Position = P>>, P: Merge<S, Product>, Product>
    MergeAxes<S, Product> for A
{
    type Merged = P::Merged;
}

/// An [`AxisOf`] along which windows of extent `D` can slide.
pub trait WindowAxis<S: Shape, D: Dim>: AxisOf<S> {
    /// `S` with a run-time extent on the axis, and `D` as a new last axis.
    type Windowed: Shape;
}

impl<S: Shape, D: Dim, A: Selector<Kind: Locate<S, Position = P>>, P: Slide<S, D>> WindowAxis<S, D>
    for A
{
    type Windowed = P::Windowed;
}

/// An [`AxisOf`] whose axis can take the name `N`.
#[diagnostic::on_unimplemented(
    message = "only an axis that the compiler can find takes a name",
    label = "expected `Axis::<K>` or a name, on a shape whose rank is known"
)]
pub trait RenameAxis<S: Shape, N>: Selector {
    /// `S` with that name on the axis.
    type Renamed: Shape;
}

impl<S: Shape, N, A, P, Known: Rename<S, N>> RenameAxis<S, N> for A
where
    A: Selector<Kind: Locate<S, Position = P>>,
    P: Found<Open: Gate<P, Then = Known>>,
{
    type Renamed = Known::Renamed;
}

/// Picks the position that a new axis has in the result: an [`Axis::<K>`](Axis) or an integer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick a place for a new axis",
    label = "expected `Axis::<K>` or an integer"
)]
pub trait NewAxisOf<S: Shape>: Selector {
    /// `S` with a new axis of extent `E`.
    type Inserted<E: Dim>: Shape;

    /// `rank` is the result's.
    #[doc(hidden)]
    #[inline]
    fn new_position(self, op: &'static str, rank: usize) -> Result<usize, Error> {
        resolve_axis(
            op,
            self.written().expect("only a number places a new axis"),
            rank,
        )
    }
}

impl<S: Shape, A: Selector<Kind: LocateNew<S, Position = P>>, P: Between<S>> NewAxisOf<S> for A {
    type Inserted<E: Dim> = P::Inserted<E>;
}

/// A selector, alone or inside [`Keep`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis: pass one `Axis::<K>`, name or integer, or use `reduce!` for several",
    label = "expected one axis, alone or inside `Keep(..)`"
)]
pub trait MaybeKept {
    /// The selector.
    type Axis;
    /// `Kept` for `Keep`, and `Dropped` otherwise.
    type Choose<Dropped: Shape, Kept: Shape>: Shape;

    /// The selector, and whether it was inside `Keep`.
    fn unwrap_kept(self) -> (Self::Axis, bool);
}

#[diagnostic::do_not_recommend]
impl<A: Selector> MaybeKept for A {
    type Axis = A;
    type Choose<Dropped: Shape, Kept: Shape> = Dropped;

    #[inline]
    fn unwrap_kept(self) -> (A, bool) {
        (self, false)
    }
}

#[diagnostic::do_not_recommend]
impl<A> MaybeKept for Keep<A> {
    type Axis = A;
    type Choose<Dropped: Shape, Kept: Shape> = Kept;

    #[inline]
    fn unwrap_kept(self) -> (A, bool) {
        (self.0, true)
    }
}

/// The axis of an `S` that a reduction runs along: an [`AxisOf`], which is dropped, or one inside
/// [`Keep`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not pick an axis",
    label = "expected `Axis::<K>`, the name of an axis or an integer, alone or inside `Keep(..)`"
)]
pub trait ReduceAxis<S: Shape>: MaybeKept {
    /// The shape of the result.
    type Reduced: Shape;

    /// The position, which counts from the last if it is negative, and whether the axis stays.
    #[doc(hidden)]
    fn number_and_kept(self) -> (i128, bool);
}

impl<S: Shape, K: MaybeKept<Axis = A>, A: AxisOf<S>> ReduceAxis<S> for K {
    type Reduced = K::Choose<A::Removed, A::Resized<Const<1>>>;

    #[inline]
    fn number_and_kept(self) -> (i128, bool) {
        let (axis, kept) = self.unwrap_kept();
        (axis.number(), kept)
    }
}
