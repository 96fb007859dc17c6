//! A closure over the elements of one tensor.

use super::walk::sequence_for;
use super::zip::{map_any, update_in};
use crate::error::or_panic;
use crate::kernel::vectorized;
use crate::kernel::zip::{Access, Pointers, Sequence, for_each_row};
use crate::tensor::owned::allocate;
use crate::tensor::{Tensor, TensorRef, zip};
use crate::{Element, Shape};

impl<T, S: Shape> TensorRef<T, S> {
    /// A new tensor of `f` of each element, called in row-major order. For several inputs or an
    /// existing output, see [`zip()`].
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([1, -2]).map(i32::abs), Tensor::from([1, 2]));
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate. [`Zip::try_map`](crate::Zip::try_map)
    /// does not panic.
    #[doc(alias("mapv", "vectorize"))]
    #[inline]
    #[track_caller]
    pub fn map<U>(&self, mut f: impl FnMut(T) -> U) -> Tensor<U, S>
    where
        T: Element,
    {
        or_panic(map_any(
            zip((self,)),
            "map",
            Sequence::RowMajorAllocating,
            move |(x,)| f(x),
        ))
    }

    /// Replaces each element with `f` of it, in the order of their memory, as [`zip()`] does. For
    /// row-major order, use [`iter_mut`](Self::iter_mut).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, -2]);
    /// x.map_in_place(|x| x.max(0));
    /// assert_eq!(x.to_vec(), [1, 0]);
    /// ```
    #[doc(alias("mapv_inplace", "apply_"))]
    #[inline]
    pub fn map_in_place(&mut self, f: impl FnMut(T) -> T)
    where
        T: Element,
    {
        replace_each(self, sequence_for(&f, Sequence::Memory), f);
    }

    /// A new tensor of `f` of a reference to each element, called in row-major order. It serves
    /// elements of any type, and [`map`](Self::map) is faster for those that are [`Element`]s.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let words = Tensor::from([1, 22]).map(|n| n.to_string());
    /// assert_eq!(words.map_ref(String::len), Tensor::from([1, 2]));
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[track_caller]
    pub fn map_ref<'a, U>(&'a self, f: impl FnMut(&'a T) -> U) -> Tensor<U, S> {
        let (mut results, _) = or_panic(allocate("map_ref", self.shape()));
        results.extend(self.iter().map(f));
        or_panic(Tensor::new("map_ref", results, self.shape()))
    }
}

/// Replaces each element of `tensor` with `f` of it.
#[inline]
pub(super) fn replace_each<T: Element, S: Shape>(
    tensor: &mut TensorRef<T, S>,
    sequence: Sequence,
    mut f: impl FnMut(T) -> T,
) {
    let replaced = update_in(&(), "map_in_place", sequence, tensor, move |x, ()| {
        *x = f(*x)
    });
    replaced.expect("there is no input that could fail to broadcast");
}

/// Shows all the elements to `f` in row-major order, as slices of any length. Mark the closure
/// `#[inline(always)]`, and it is compiled for the vector instructions at hand.
#[inline]
pub fn for_each_run<T: Element, S: Shape>(tensor: &TensorRef<T, S>, mut f: impl FnMut(&[T])) {
    let show = &mut |pointers: &Pointers, len| {
        // SAFETY: pointer 0 leads to `len` elements, which nothing changes.
        let run = unsafe { core::slice::from_raw_parts(pointers[0].cast::<T>(), len) };
        vectorized(
            #[inline(always)]
            || f(run),
        );
    };
    let operands = [tensor.raw.strided(Access::Read)];
    // SAFETY: `tensor` is borrowed, and an `Element` has no padding.
    unsafe { for_each_row(&tensor.extents(), &operands, Sequence::RowMajor, show) }
}
