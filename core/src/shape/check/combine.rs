//! The sum or the product of two dims, for `concat`, `merge_axes` and the einops macros.
//!
//! It is that of `Extent`, with three exceptions, which are tried in this order:
//!
//! 1. `usize` with any dim gives `usize`, even if that dim is no `Extent`.
//! 2. Two constants whose result lies past the table give `usize`.
//! 3. A constant goes to the right, as it does in `shape!`, so that `1 + N` is `N + 1`.
//!
//! An impl for an exception would overlap the one for generic extents. So the result is a parameter
//! that the compiler infers at the user's call, and both results are allowed there.

use super::counts::Operation;
use super::family::{Family, Fixed, RunTime, Symbolic};
use crate::shape::dim::Dim;
use crate::shape::extent::Extent;
use core::marker::PhantomData;

/// This dim and `Right` give the dim `Out` under `Op`.
pub trait Combine<Op, Right, Out> {}
impl<Op, L: Dim, R: Dim, Out> Combine<Op, R, Out> for L where
    Both<L, R>: Chooses<RunTime, usize, Followed<Op, L, R>, Out>
{
}

type Both<L, R> = <<L as Dim>::Family as Family>::With<<R as Dim>::Family>;

/// A computation that may give `Out`.
pub trait Yields<Out> {}

/// The operation on two `Extent`s.
pub struct Followed<Op, L, R>(PhantomData<(Op, L, R)>);
impl<Op: Operation, L: Extent, R: Extent, Out> Yields<Out> for Followed<Op, L, R> where
    <Both<L, R> as Family>::IfFixed<<Op::Of<L, R> as Dim>::Family>:
        Chooses<Symbolic, usize, Ordered<Op, L, R>, Out>
{
}

/// The same, once the result is known to stand.
pub struct Ordered<Op, L, R>(PhantomData<(Op, L, R)>);
impl<Op: Operation, L: Extent, R: Extent, Out> Yields<Out> for Ordered<Op, L, R> where
    L::Family: Chooses<Fixed, Op::Of<R, L>, Exactly<Op::Of<L, R>>, Out>
{
}

/// The dim `D`.
pub struct Exactly<D>(PhantomData<D>);
impl<D> Yields<D> for Exactly<D> {}

/// `Out` is `Then` if `Self` is `When`, and what `Else` yields if not. The compiler waits until it
/// knows `Self`, so `When` must be a type with no parameter that it could still guess.
pub trait Chooses<When, Then, Else, Out> {}
impl<Key, When, Then, Else, Out> Chooses<When, Then, Else, Out> for Key where
    dyn Prefers<When, Then, Else>: Allows<Key, Else, Out, Open = ()>
{
}

/// In the case `Key`, the result may be `Out`.
pub trait Allows<Key, Else, Out> {
    /// `()`. The compiler infers `Out` when it looks this up.
    type Open;
}
impl<Any: ?Sized, Key, Else: Yields<Out>, Out> Allows<Key, Else, Out> for Any {
    type Open = ();
}

/// The compiler tries the supertraits of a trait object before any impl.
pub trait Prefers<When, Then, Else>: Allows<When, Else, Then, Open = ()> {}
