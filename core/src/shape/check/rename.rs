//! The shape that has another name on one axis.

use super::find::Search;
use super::list::{Join, Listed};
use super::position::At;
use super::verdict::{Gate, Holds};
use crate::shape::{Const, MaybeNamed, Named, Shape};

/// A position that the compiler knows.
#[diagnostic::on_unimplemented(
    message = "only an axis that the compiler can find takes a name",
    label = "expected `Axis::<K>` or a name, on a shape whose rank is known"
)]
pub trait Found {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<const P: usize> Found for Const<P> {
    type Open = ();
}

/// A position in `S` whose axis can take the name `N`.
pub trait Rename<S, N> {
    /// The result.
    type Renamed: Shape;
}
impl<S, N, Axis, Parts, Renamed: Shape, const P: usize> Rename<S, N> for Const<P>
where
    Self: At<S, Picked: MaybeNamed<Dim = Axis>>,
    <Self as At<S>>::Removed: Listed<
        Forwards: Search<
            N,
            Found: Unused<
                N,
                Open: Gate<
                    (
                        <Self as At<S>>::Before,
                        (Named<N, Axis>,),
                        <Self as At<S>>::After,
                    ),
                    Then = Parts,
                >,
            >,
        >,
    >,
    Parts: Join<Verdict: Holds<Value = Renamed>>,
{
    type Renamed = Renamed;
}

/// The result of a search that found no axis.
#[diagnostic::on_unimplemented(
    message = "another axis of this shape is already named `{N}`",
    label = "a name stands on one axis only"
)]
pub trait Unused<N> {
    /// A `Gate`.
    type Open;
}
#[diagnostic::do_not_recommend]
impl<N> Unused<N> for () {
    type Open = ();
}
