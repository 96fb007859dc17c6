//! Conversions with arrays, nested to any static rank, and with `Vec`s and slices.

use crate::error::or_panic;
use crate::tensor::{Tensor, View, ViewMut};
use crate::{Const, Summable};
use alloc::vec::Vec;

macro_rules! array {
    ($element:ty;) => { $element };
    ($element:ty; $outer:ident $($inner:ident)*) => { [array!($element; $($inner)*); $outer] };
}

macro_rules! flatten {
    ($vec:expr;) => { $vec };
    ($vec:expr; $_outer:ident $($inner:ident)*) => { flatten!($vec.into_flattened(); $($inner)*) };
}

macro_rules! unflatten {
    ($next:expr;) => { $next };
    ($next:expr; $_outer:ident $($inner:ident)*) => { core::array::from_fn(|_| unflatten!($next; $($inner)*)) };
}

// The elements must be `Summable`. Otherwise `[[1, 2], [3, 4]]` could also be a tensor of rank 1
// whose elements are arrays, and its type could not be inferred.
macro_rules! nested {
    () => {};
    ($outer:ident $($inner:ident)*) => {
        impl<T: Summable, const $outer: usize, $(const $inner: usize),*> From<array!(T; $outer $($inner)*)>
            for Tensor<T, (Const<$outer>, $(Const<$inner>),*)>
        {
            #[track_caller]
            fn from(array: array!(T; $outer $($inner)*)) -> Self {
                or_panic(Self::new("from", flatten!(Vec::from(array); $($inner)*), Default::default()))
            }
        }

        impl<T: Summable, const $outer: usize, $(const $inner: usize),*> From<Tensor<T, (Const<$outer>, $(Const<$inner>),*)>>
            for array!(T; $outer $($inner)*)
        {
            fn from(tensor: Tensor<T, (Const<$outer>, $(Const<$inner>),*)>) -> Self {
                let mut elements = tensor.into_iter();
                unflatten!(elements.next().expect("the extents are the same"); $outer $($inner)*)
            }
        }

        nested!($($inner)*);
    };
}
nested!(A B C D E F G H);

/// Takes over the elements with no copy.
impl<T> From<Vec<T>> for Tensor<T, (usize,)> {
    #[track_caller]
    fn from(data: Vec<T>) -> Self {
        let len = data.len();
        or_panic(Self::new("from", data, (len,)))
    }
}

impl<T> FromIterator<T> for Tensor<T, (usize,)> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<'a, T> From<&'a [T]> for View<'a, T, (usize,)> {
    #[track_caller]
    fn from(data: &'a [T]) -> Self {
        or_panic(Self::from_slice(data, [data.len()]))
    }
}

impl<'a, T> From<&'a mut [T]> for ViewMut<'a, T, (usize,)> {
    #[track_caller]
    fn from(data: &'a mut [T]) -> Self {
        let len = data.len();
        or_panic(Self::from_slice(data, [len]))
    }
}
