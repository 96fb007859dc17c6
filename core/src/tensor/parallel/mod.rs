//! The opt-in to threads: copies, pads, zips, reductions and products on rayon's current pool.

mod engine;
mod iter;
#[cfg(feature = "matmul")]
mod matmul;
mod reduce;

pub use iter::ParIter;
#[cfg(feature = "matmul")]
pub(super) use matmul::multiply_on_pool;

use super::compute::walk::{Output, writing};
use super::{Tensor, TensorRef, Zip, ZipInputs, ZipsInto};
use crate::error::or_panic;
use crate::kernel::zip::Access;
use crate::{BroadcastsTo, Element, Error, Pad, PadMode, SameShape, Shape};
use engine::{Pool, map_and_drop_on_panic, walk_on_pool};

/// A tensor or a [`Zip`] whose next operation runs on rayon's current pool.
///
/// Each method gives exactly the result of the one with the same name, and fails in the same cases.
/// Only a product of floats may round differently, since the size of a share decides how it is summed.
/// Work on less than half a megabyte stays on the calling thread, and so does a reduction of fewer
/// than 262,144 elements.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from_fn(shape![512, 1024], |[i, j]| (i + 2 * j) as f32);
/// let mut y = x.transpose().par().to_tensor();
/// zip((&x.transpose(),)).par().update(&mut y, |y, (x,)| *y -= x);
/// assert_eq!(y.max(), 0.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "this only chooses where the next operation runs"]
pub struct Par<V>(V);

impl<T, S: Shape> TensorRef<T, S> {
    /// Runs the next copy, pad, reduction or product of this tensor [on several threads](Par).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2]);
    /// assert_eq!(x.par().pad(pad![1], PadMode::Edge).to_vec(), [1, 1, 2, 2]);
    /// ```
    pub fn par(&self) -> Par<&Self> {
        Par(self)
    }

    /// Runs the next `assign` or `fill` of this tensor [on several threads](Par).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2]);
    /// x.par_mut().fill(0);
    /// assert_eq!(x.to_vec(), [0, 0]);
    /// ```
    pub fn par_mut(&mut self) -> Par<&mut Self> {
        Par(self)
    }
}

impl<I: ZipInputs> Zip<I> {
    /// Runs the closure [on several threads](Par).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2]);
    /// assert_eq!(zip((&x,)).par().map(|(x,)| -x).to_vec(), [-1, -2]);
    /// ```
    pub fn par(self) -> Par<Self> {
        Par(self)
    }
}

/// Declares a method and its `try_` twin, whose docs point to the single-threaded ones.
macro_rules! twins {
    ($(
        $owner:ident::$name:ident, $try_name:ident [$($generics:tt)*] ($self:ident $(, $arg:ident: $type:ty)*) -> $out:ty
        $(where [$($bounds:tt)*])?; fails $when:literal $body:block
    )*) => {$(
        #[doc = concat!("Like [`", stringify!($owner), "::", stringify!($name), "`], but on several threads.")]
        ///
        /// # Panics
        #[doc = $when]
        #[inline]
        #[track_caller]
        pub fn $name<$($generics)*>($self $(, $arg: $type)*) -> $out where $($($bounds)*)? {
            or_panic($self.$try_name($($arg),*))
        }

        #[doc = concat!("Like [`", stringify!($owner), "::", stringify!($try_name), "`], but on several threads.")]
        ///
        /// # Errors
        #[doc = $when]
        #[inline]
        pub fn $try_name<$($generics)*>($self $(, $arg: $type)*) -> Result<$out, Error> where $($($bounds)*)? $body
    )*};
}

impl<T: Element + Send + Sync, S: Shape> Par<&TensorRef<T, S>> {
    twins! {
        TensorRef::to_tensor, try_to_tensor [] (self) -> Tensor<T, S>;
        fails "If the result is too large to allocate." {
            self.0.to_tensor_on::<Pool>()
        }
        TensorRef::pad, try_pad [O: Shape] (self, widths: Pad<S, O>, mode: PadMode<T>) -> Tensor<T, O>;
        fails "If a width is negative, a mode other than `Constant` meets an empty axis, or the result is too large." {
            self.0.pad_on::<Pool, O>("pad", &widths, mode)
        }
        TensorRef::pad_into, try_pad_into [O: Shape + SameShape<D>, D: Shape]
        (self, target: &mut TensorRef<T, D>, widths: Pad<S, O>, mode: PadMode<T>) -> ();
        fails "If a width is negative, a mode other than `Constant` meets an empty axis, or `target` does not have the padded extents." {
            self.0.pad_into_on::<Pool, O, D>(target, &widths, mode)
        }
    }
}

impl<T: Element + Send + Sync, S: Shape> Par<&mut TensorRef<T, S>> {
    twins! {
        TensorRef::assign, try_assign [F: Shape + BroadcastsTo<S>] (self, source: &TensorRef<T, F>) -> ();
        fails "If `source` does not broadcast." {
            self.0.assign_on::<Pool, F>("assign", source)
        }
    }

    /// Like [`TensorRef::fill`], but on several threads.
    pub fn fill(self, value: T) {
        self.0.fill_on::<Pool>(value);
    }
}

impl<I: ZipInputs<Item: Send + Sync>> Par<Zip<I>> {
    twins! {
        Zip::map, try_map [U: Send] (self, f: impl Fn(I::Item) -> U + Sync) -> Tensor<U, I::Shape>
        where [I: ZipsInto<<I as ZipInputs>::Shape>];
        fails "If an input does not broadcast, or the result is too large to allocate." {
            if core::mem::needs_drop::<U>() {
                return map_and_drop_on_panic(self.0.try_map(|item| item)?, f);
            }
            let inputs = self.0.0;
            // SAFETY: the new elements are nobody else's, and the closure writes each. A `U` may hold
            // padding or pointers, so any staging must move it untyped.
            unsafe {
                Tensor::build("zip", inputs.first_shape(), |new| {
                    let out = Output::written(&new, Access::WriteUntyped);
                    walk_on_pool(&inputs, out, |slot, item| writing(&f)(slot, item))
                })
            }
        }
        Zip::map_into, try_map_into [U: Element + Send, S: Shape]
        (self, target: &mut TensorRef<U, S>, f: impl Fn(I::Item) -> U + Sync) -> () where [I: ZipsInto<S>];
        fails "If an input does not broadcast." {
            let out = Output::written(&target.raw, Access::Write);
            // SAFETY: `target` is mutably borrowed, a `U` has no padding, and the closure writes each.
            unsafe { walk_on_pool(&self.0.0, out, |slot, item| writing(&f)(slot, item)) }
        }
        Zip::update, try_update [U: Element + Send, S: Shape]
        (self, target: &mut TensorRef<U, S>, f: impl Fn(&mut U, I::Item) + Sync) -> () where [I: ZipsInto<S>];
        fails "If an input does not broadcast." {
            // SAFETY: `target` is mutably borrowed, and a `U` has no padding.
            unsafe { walk_on_pool(&self.0.0, Output::updated(&target.raw), f) }
        }
    }
}
