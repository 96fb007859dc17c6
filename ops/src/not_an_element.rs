//! The error for a method that needs an [`Element`], on a tensor of some other type.
//!
//! rustc would say that there is no such method, or for `map` that the tensor is not an iterator.
//! The trait here has methods of the same names and receivers. Method lookup prefers an inherent
//! method, so it comes to these only if the real one does not apply. Their bound then fails with the
//! message of `Element`. A method of another trait cannot be listed, as both would apply.

use crate::{Element, Shape, TensorRef};

/// Stands in for the methods of [`TensorRef`] that need an [`Element`].
// A macro could write these, but rustc would then show the macro in each error.
#[allow(missing_docs, reason = "no program that compiles calls these")]
#[rustfmt::skip]
pub trait NotAnElement<T> {
    fn to_tensor<R>(&self) -> R where T: Element { never() }
    fn try_to_tensor<R>(&self) -> R where T: Element { never() }
    fn to_vec<R>(&self) -> R where T: Element { never() }
    fn map<A, R>(&self, _: A) -> R where T: Element { never() }
    fn pad<A, B, R>(&self, _: A, _: B) -> R where T: Element { never() }
    fn try_pad<A, B, R>(&self, _: A, _: B) -> R where T: Element { never() }
    fn pad_with<A, B, R>(&self, _: A, _: B) -> R where T: Element { never() }
    fn try_pad_with<A, B, R>(&self, _: A, _: B) -> R where T: Element { never() }
    fn pad_into<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn try_pad_into<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn crop_padded<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn try_crop_padded<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn crop_padded_into<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn try_crop_padded_into<A, B, C, R>(&self, _: A, _: B, _: C) -> R where T: Element { never() }
    fn map_in_place<A, R>(&mut self, _: A) -> R where T: Element { never() }
    fn fill<A, R>(&mut self, _: A) -> R where T: Element { never() }
    fn assign<A, R>(&mut self, _: A) -> R where T: Element { never() }
    fn try_assign<A, R>(&mut self, _: A) -> R where T: Element { never() }
    fn copy_within<A, B, R>(&mut self, _: A, _: B) -> R where T: Element { never() }
    fn try_copy_within<A, B, R>(&mut self, _: A, _: B) -> R where T: Element { never() }
}

impl<T, S: Shape> NotAnElement<T> for TensorRef<T, S> {}

fn never() -> ! {
    unreachable!("the method of `TensorRef` serves each `Element`")
}
