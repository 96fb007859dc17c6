//! What `shape![..]` expands to if an axis has a name.
//!
//! A macro cannot tell a type from an expression, so its expansion must be both. `Const::<3>` is a
//! type and a value, but `Named::<N, D>` has a field and is only a type. So the tuple is wrapped in
//! `NamedShape`, which is two items of one name: an alias that gives the tuple back where a type is
//! expected, and a unit variant that stands for the shape where a value is expected.

use crate::Error;
use crate::shape::{Const, GivesExtents, IntoShape, MaybeNamed, Shape};
use core::{convert::Infallible, marker::PhantomData};

/// The shape `S` itself.
pub type NamedShape<S> = S;
// The alias above shadows the variant's name as a type, which only a glob import allows.
pub use ShapeLiteral::*;

/// Stands for the one value of a shape `S` whose extents are all static.
#[derive(Clone, Copy, Debug)]
pub enum ShapeLiteral<S> {
    /// The value.
    NamedShape,
    /// Uses the parameter, and cannot be made.
    Unused(Infallible, PhantomData<S>),
}

#[diagnostic::do_not_recommend]
impl<S: Shape<Backwards: AllStatic>> GivesExtents<S> for ShapeLiteral<S> {
    #[inline]
    fn into_shape(self, _: &'static str) -> Result<S, Error> {
        Ok(S::default())
    }
}
#[diagnostic::do_not_recommend]
impl<S: Shape<Backwards: AllStatic>> IntoShape for ShapeLiteral<S> {
    type Shape = S;
}

/// A backward list of axes whose extents are all static.
pub trait AllStatic {}
#[diagnostic::do_not_recommend]
impl AllStatic for () {}
#[diagnostic::do_not_recommend]
impl<A: MaybeNamed<Dim: StaticDim>, Rest: AllStatic> AllStatic for (A, Rest) {}

/// A `Const`.
pub trait StaticDim {}
impl<const N: usize> StaticDim for Const<N> {}
