//! Iterators over elements.

use crate::Shape;
use crate::layout::Offsets;
use crate::tensor::{Tensor, TensorRef, View, ViewMut};
use core::{fmt, iter::FusedIterator, marker::PhantomData, ptr::NonNull};

macro_rules! elements {
    ($(#[$doc:meta])* $name:ident of $view:ident gives $item:ty, by $borrow:ident) => {
        $(#[$doc])*
        #[must_use = "iterators are lazy"]
        pub struct $name<'a, T, S: Shape> {
            first: NonNull<T>,
            offsets: Offsets<S>,
            borrow: PhantomData<$item>,
        }

        // SAFETY: it holds what its items borrow, and nothing else.
        unsafe impl<'a, T, S: Shape> Send for $name<'a, T, S> where $item: Send {}
        // SAFETY: as for `Send`.
        unsafe impl<'a, T, S: Shape> Sync for $name<'a, T, S> where $item: Sync {}

        impl<'a, T, S: Shape> IntoIterator for $view<'a, T, S> {
            type Item = $item;
            type IntoIter = $name<'a, T, S>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                $name { first: self.raw.ptr, offsets: Offsets::new(&self.raw.layout), borrow: PhantomData }
            }
        }

        impl<'a, T, S: Shape> $name<'a, T, S> {
            /// Borrows the element at an offset that `offsets` has just yielded.
            #[inline(always)]
            fn element(first: NonNull<T>) -> impl Fn(isize) -> $item {
                // SAFETY: by rule 2 the offset is that of an element, borrowed for `'a`. Each index
                // comes once, so by rule 3 no mutable element is handed out twice.
                move |offset| unsafe { first.offset(offset).$borrow() }
            }
        }

        impl<'a, T, S: Shape> Iterator for $name<'a, T, S> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.offsets.next().map(Self::element(self.first))
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<$item> {
                self.offsets.nth(n).map(Self::element(self.first))
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.offsets.size_hint()
            }

            #[inline]
            fn count(self) -> usize {
                self.len()
            }

            #[inline]
            fn fold<B, F: FnMut(B, $item) -> B>(self, init: B, f: F) -> B {
                self.offsets.map(Self::element(self.first)).fold(init, f)
            }
        }

        impl<'a, T, S: Shape> DoubleEndedIterator for $name<'a, T, S> {
            fn next_back(&mut self) -> Option<$item> {
                self.offsets.next_back().map(Self::element(self.first))
            }
        }

        impl<T, S: Shape> ExactSizeIterator for $name<'_, T, S> {}
        impl<T, S: Shape> FusedIterator for $name<'_, T, S> {}

        impl<T, S: Shape> fmt::Debug for $name<'_, T, S> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("remaining", &self.len()).finish()
            }
        }
    };
}
elements! {
    /// The elements of a tensor in row-major order. See [`TensorRef::iter`].
    Iter of View gives &'a T, by as_ref
}
elements! {
    /// The elements of a tensor in row-major order, to change. See [`TensorRef::iter_mut`].
    IterMut of ViewMut gives &'a mut T, by as_mut
}

impl<T, S: Shape> Clone for Iter<'_, T, S> {
    fn clone(&self) -> Self {
        Self {
            offsets: self.offsets.clone(),
            ..*self
        }
    }
}

macro_rules! by_reference {
    ($iter:ident, $method:ident: $($reference:ty),*) => {$(
        impl<'a, T, S: Shape> IntoIterator for $reference {
            type Item = <$iter<'a, T, S> as Iterator>::Item;
            type IntoIter = $iter<'a, T, S>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.$method()
            }
        }
    )*};
}
by_reference!(Iter, iter: &'a TensorRef<T, S>, &'a Tensor<T, S>, &'a View<'_, T, S>, &'a ViewMut<'_, T, S>);
by_reference!(IterMut, iter_mut: &'a mut TensorRef<T, S>, &'a mut Tensor<T, S>, &'a mut ViewMut<'_, T, S>);

impl<T, S: Shape> IntoIterator for Tensor<T, S> {
    type Item = T;
    type IntoIter = alloc::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}
