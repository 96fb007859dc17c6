//! The standard traits that tensors have wherever `Vec` and slices do.

use crate::error::or_panic;
use crate::tensor::compute::equal::equal;
use crate::tensor::owned::allocate;
use crate::tensor::{AsView, Tensor, TensorRef, View, ViewMut};
use crate::{Element, Shape};
use alloc::borrow::{Borrow, BorrowMut, ToOwned};
use core::hash::{Hash, Hasher};

impl<T: Clone, S: Shape> Clone for Tensor<T, S> {
    #[track_caller]
    fn clone(&self) -> Self {
        let (mut data, _) = or_panic(allocate("clone", self.shape()));
        data.extend_from_slice(self.as_slice());
        or_panic(Self::new("clone", data, self.shape()))
    }
}

/// Each run-time extent is 0, and each element that remains is the default.
impl<T: Default, S: Shape> Default for Tensor<T, S> {
    #[track_caller]
    fn default() -> Self {
        Self::from_fn(S::default(), |_| T::default())
    }
}

macro_rules! by_elements {
    ($($kind:ty),*) => {$(
        /// Tensors of any kind and shape type are equal if their extents and elements are.
        impl<T: PartialEq, S: Shape, R: AsView<Elem = T> + ?Sized> PartialEq<R> for $kind {
            fn eq(&self, other: &R) -> bool {
                equal(self.view(), other.as_view())
            }
        }

        impl<T: Eq, S: Shape> Eq for $kind {}

        impl<T: Hash, S: Shape> Hash for $kind {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.extents().hash(state);
                self.iter().for_each(|element| element.hash(state));
            }
        }

        impl<T, S: Shape> AsRef<TensorRef<T, S>> for $kind {
            fn as_ref(&self) -> &TensorRef<T, S> {
                self
            }
        }
    )*};
}
by_elements!(TensorRef<T, S>, Tensor<T, S>, View<'_, T, S>, ViewMut<'_, T, S>);

impl<T, S: Shape> AsMut<TensorRef<T, S>> for Tensor<T, S> {
    fn as_mut(&mut self) -> &mut TensorRef<T, S> {
        self
    }
}

impl<T, S: Shape> AsMut<TensorRef<T, S>> for ViewMut<'_, T, S> {
    fn as_mut(&mut self) -> &mut TensorRef<T, S> {
        self
    }
}

impl<T, S: Shape> Borrow<TensorRef<T, S>> for Tensor<T, S> {
    fn borrow(&self) -> &TensorRef<T, S> {
        self
    }
}

impl<T, S: Shape> BorrowMut<TensorRef<T, S>> for Tensor<T, S> {
    fn borrow_mut(&mut self) -> &mut TensorRef<T, S> {
        self
    }
}

impl<T: Element, S: Shape> ToOwned for TensorRef<T, S> {
    type Owned = Tensor<T, S>;

    #[track_caller]
    fn to_owned(&self) -> Tensor<T, S> {
        self.to_tensor()
    }
}

impl<'a, T, S: Shape> From<&'a Tensor<T, S>> for View<'a, T, S> {
    fn from(tensor: &'a Tensor<T, S>) -> Self {
        tensor.view()
    }
}

impl<'a, T, S: Shape> From<&'a mut Tensor<T, S>> for ViewMut<'a, T, S> {
    fn from(tensor: &'a mut Tensor<T, S>) -> Self {
        tensor.view_mut()
    }
}
