//! Arguments that hold one number for each axis.

use super::check::count::IndexCount;
use super::{DynIndex, DynRank, Extents, Shape};
use alloc::vec::Vec;

/// One `V` for each axis of an `S`, such as an index or the origin of a crop.
///
/// The length of an array is checked by the compiler. That of a borrowed slice or `Vec` is checked
/// at run time, which serves code that is generic over the shape.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give one `{V}` for each axis",
    label = "expected an array such as `[i, j]`, or a borrowed slice"
)]
pub trait PerAxis<S: Shape, V = usize>: GivesValues<S, V> {}
// This has a single blanket impl. With several, rustc would list them all in each error.
impl<S: Shape, V, P: GivesValues<S, V>> PerAxis<S, V> for P {}

/// The trait behind `PerAxis`, with an impl for each kind of argument.
pub trait GivesValues<S: Shape, V> {
    /// The values, however many there are.
    fn values(&self) -> &[V];
}

impl<S: Shape<Rank: IndexCount<R>>, V, const R: usize> GivesValues<S, V> for [V; R] {
    #[inline(always)]
    fn values(&self) -> &[V] {
        self
    }
}

impl<S: Shape, V> GivesValues<S, V> for &[V] {
    #[inline(always)]
    fn values(&self) -> &[V] {
        self
    }
}

impl<S: Shape, V> GivesValues<S, V> for &Vec<V> {
    #[inline(always)]
    fn values(&self) -> &[V] {
        self
    }
}

impl<S: Shape, O: Shape> GivesValues<S, usize> for Extents<O> {
    #[inline(always)]
    fn values(&self) -> &[usize] {
        self
    }
}

impl GivesValues<DynRank, usize> for DynIndex {
    #[inline]
    fn values(&self) -> &[usize] {
        self
    }
}
