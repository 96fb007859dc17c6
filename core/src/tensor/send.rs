//! When the types that may stand for a shared borrow can go to another thread.
//!
//! Their `Raw` is `Send` only if the elements are, as suits a tensor or a mutable view. A shared
//! borrow needs elements that are `Sync` instead.

use super::any_view::Viewable;
use super::view::View;
use super::views::lanes::Lanes;
use super::views::parts::{AxisIter, Tiles};
use crate::Shape;

// SAFETY: a `View` gives only `&T`, which is `Send` if `T` is `Sync`.
unsafe impl<T: Sync, S: Shape> Send for View<'_, T, S> {}

// SAFETY: it has the borrow of a `V`, which is `Send`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Send, O> Send for AxisIter<V, O> {}
// SAFETY: it has the borrow of a `V`, which is `Sync`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Sync, O> Sync for AxisIter<V, O> {}

// SAFETY: it has the borrow of a `V`, which is `Send`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Send> Send for Tiles<V> {}
// SAFETY: it has the borrow of a `V`, which is `Sync`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Sync> Sync for Tiles<V> {}

// SAFETY: it has the borrow of a `V`, which is `Send`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Send, L, O: Shape> Send for Lanes<V, L, O> {}
// SAFETY: it has the borrow of a `V`, which is `Sync`, and its other fields are plain numbers.
unsafe impl<V: Viewable + Sync, L, O: Shape> Sync for Lanes<V, L, O> {}
