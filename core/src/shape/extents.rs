//! Extents as numbers, and the ways to pass them in.

use super::check::count::ExtentCount;
use super::{Const, DynRank, Integer, Rank, Shape, StaticRank, check_rank, shape_of, to_extent};
use crate::Error;
use alloc::vec::Vec;
use core::{fmt, hash, ops::Deref};

/// The extent of each axis of an `S`, stored inline. It derefs to `[usize]`, and compares with
/// arrays and slices.
#[derive(Clone, Copy)]
pub struct Extents<S: Shape> {
    values: S::Axes<usize>,
    rank: usize,
}

impl<S: Shape> Extents<S> {
    #[inline(always)]
    pub(super) fn new(values: S::Axes<usize>, rank: usize) -> Self {
        Self { values, rank }
    }
}

impl<S: Shape> Deref for Extents<S> {
    type Target = [usize];

    #[inline(always)]
    fn deref(&self) -> &[usize] {
        &self.values[..S::RANK.unwrap_or(self.rank)]
    }
}

impl<S: Shape> AsRef<[usize]> for Extents<S> {
    fn as_ref(&self) -> &[usize] {
        self
    }
}

impl<S: Shape> fmt::Debug for Extents<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<S: Shape, O: AsRef<[usize]> + ?Sized> PartialEq<O> for Extents<S> {
    fn eq(&self, other: &O) -> bool {
        **self == *other.as_ref()
    }
}

impl<S: Shape> Eq for Extents<S> {}

impl<S: Shape> hash::Hash for Extents<S> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

/// The extents for a new tensor or view of shape `S`: a `[usize; R]`, a value of `S`, another
/// tensor's [`Extents`], or a borrowed slice, array or `Vec` of any integer type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give the extents of the shape `{S}`",
    label = "expected extents",
    note = "pass an array such as `[2, 3]`, a value of the shape, or a borrowed slice of integers; in place of a `shape!` with `_`, write the tuple, as in `(Named::new(Batch, 8), Const::<3>)`"
)]
pub trait IntoExtents<S: Shape>: GivesExtents<S> {}
// This has a single blanket impl. With several, rustc would list them all in each error.
impl<S: Shape, E: GivesExtents<S>> IntoExtents<S> for E {}

/// The trait behind `IntoExtents`, with an impl for each kind of argument.
pub trait GivesExtents<S: Shape> {
    /// The shape, if the extents agree with `S`.
    fn into_shape(self, op: &'static str) -> Result<S, Error>;
}

/// Extents that decide a shape's type by themselves: a shape value is its own type, `[usize; R]`
/// is [`Rank<R>`], and a borrowed slice or `Vec` of integers is [`DynRank`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give a shape",
    label = "expected a shape",
    note = "pass an array of at most 8 extents, a value such as `shape![2, 3]` or `(Named::new(Batch, 8), Const::<3>)`, or a borrowed slice"
)]
pub trait IntoShape: IntoExtents<Self::Shape> {
    /// The type of the shape.
    type Shape: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Shape> GivesExtents<S> for S {
    #[inline(always)]
    fn into_shape(self, _: &'static str) -> Result<S, Error> {
        Ok(self)
    }
}
#[diagnostic::do_not_recommend]
impl<S: Shape> IntoShape for S {
    type Shape = S;
}

impl<S: Shape<Rank: ExtentCount<R>>, const R: usize> GivesExtents<S> for [usize; R] {
    #[inline(always)]
    fn into_shape(self, op: &'static str) -> Result<S, Error> {
        shape_of(op, &self)
    }
}
#[diagnostic::do_not_recommend]
impl<const R: usize> IntoShape for [usize; R]
where
    Const<R>: StaticRank<Shape: Shape<Rank: ExtentCount<R>>>,
{
    type Shape = Rank<R>;
}

impl<S: Shape, O: Shape> GivesExtents<S> for Extents<O> {
    #[inline(always)]
    fn into_shape(self, op: &'static str) -> Result<S, Error> {
        shape_of(op, &self)
    }
}
impl<S: Shape> IntoShape for Extents<S> {
    type Shape = S;
}

impl<S: Shape, I: Integer> GivesExtents<S> for &[I] {
    fn into_shape(self, op: &'static str) -> Result<S, Error> {
        check_rank::<S>(op, self.len())?;
        let mut extents = S::axes(0);
        for (axis, extent) in self.iter().enumerate() {
            extents[axis] = to_extent(op, axis, extent.widen())?;
        }
        shape_of(op, &extents[..self.len()])
    }
}
impl<I: Integer> IntoShape for &[I] {
    type Shape = DynRank;
}

impl<S: Shape, I: Integer, const R: usize> GivesExtents<S> for &[I; R] {
    fn into_shape(self, op: &'static str) -> Result<S, Error> {
        self.as_slice().into_shape(op)
    }
}

impl<S: Shape, I: Integer> GivesExtents<S> for &Vec<I> {
    fn into_shape(self, op: &'static str) -> Result<S, Error> {
        self.as_slice().into_shape(op)
    }
}
impl<I: Integer> IntoShape for &Vec<I> {
    type Shape = DynRank;
}
