//! Closures on several threads. They must be `Fn` and `Sync`, so these methods cannot be those of
//! `Zip` and `TensorRef`.

use super::handle::Par;
use crate::error::or_panic;
use crate::kernel::slabs::{rows_in_slabs, slab_count};
use crate::kernel::threads::{SHARE_BYTES, Threads};
use crate::kernel::zip::{Access, Sequence};
use crate::tensor::compute::walk::{Inputs, Output, operands, vectorized_row, walk, writing};
use crate::tensor::owned::with_room;
use crate::{Element, Error, Shape, Tensor, TensorRef, Zip, ZipInputs, ZipsInto, zip};
use rayon::prelude::*;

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
        $name:ident, $try_name:ident [$($generics:tt)*] ($self:ident $(, $arg:ident: $type:ty)*) -> $out:ty
        $(where [$($bounds:tt)*])?; fails $when:literal $body:block
    )*) => {$(
        #[doc = concat!("Like [`Zip::", stringify!($name), "`], but on several threads.")]
        ///
        /// # Panics
        #[doc = $when]
        #[inline]
        #[track_caller]
        pub fn $name<$($generics)*>($self $(, $arg: $type)*) -> $out where $($($bounds)*)? {
            or_panic($self.$try_name($($arg),*))
        }

        #[doc = concat!("Like [`Zip::", stringify!($try_name), "`], but on several threads.")]
        ///
        /// # Errors
        #[doc = $when]
        #[inline]
        pub fn $try_name<$($generics)*>($self $(, $arg: $type)*) -> Result<$out, Error> where $($($bounds)*)? $body
    )*};
}

impl<I: ZipInputs<Item: Send + Sync>> Par<Zip<I>> {
    twins! {
        map, try_map [U: Send] (self, f: impl Fn(I::Item) -> U + Sync) -> Tensor<U, I::Shape>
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
                    walk_on_pool("zip", &inputs, out, |slot, item| writing(&f)(slot, item))
                })
            }
        }
        map_into, try_map_into [U: Element + Send, S: Shape]
        (self, target: &mut TensorRef<U, S>, f: impl Fn(I::Item) -> U + Sync) -> () where [I: ZipsInto<S>];
        fails "If an input does not broadcast." {
            let out = Output::written(&target.raw, Access::Write);
            // SAFETY: `target` is mutably borrowed, a `U` has no padding, and the closure writes each.
            unsafe { walk_on_pool("zip", &self.0.0, out, |slot, item| writing(&f)(slot, item)) }
        }
        update, try_update [U: Element + Send, S: Shape]
        (self, target: &mut TensorRef<U, S>, f: impl Fn(&mut U, I::Item) + Sync) -> () where [I: ZipsInto<S>];
        fails "If an input does not broadcast." {
            // SAFETY: `target` is mutably borrowed, and a `U` has no padding.
            unsafe { walk_on_pool("zip", &self.0.0, Output::updated(&target.raw), f) }
        }
    }

    /// `try_map` for an operation called `op`, with the shapes compared at run time alone.
    pub(in crate::tensor) fn map_as<U: Element + Send>(
        self,
        op: &'static str,
        f: impl Fn(I::Item) -> U + Sync,
    ) -> Result<Tensor<U, I::Shape>, Error> {
        let inputs = self.0.0;
        // SAFETY: the new elements are nobody else's and have no padding, the closure writes each,
        // and the bounds let all the elements cross threads.
        unsafe {
            Tensor::build(op, inputs.first_shape(), |new| {
                let out = Output::written(&new, Access::Write);
                walk_on_pool(op, &inputs, out, |slot, item| writing(&f)(slot, item))
            })
        }
    }
}

impl<T, S: Shape> Par<&TensorRef<T, S>> {
    /// Like [`TensorRef::map`], but on several threads, and so in no particular order.
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[track_caller]
    pub fn map<U: Send>(self, f: impl Fn(T) -> U + Sync) -> Tensor<U, S>
    where
        T: Element + Send + Sync,
    {
        zip((self.0,)).par().map(|(x,)| f(x))
    }

    /// A new tensor of `f` of each element and the one of `right` that lines up with it.
    #[track_caller]
    pub(in crate::tensor) fn combine<U: Element + Send>(
        self,
        op: &'static str,
        right: &TensorRef<T, impl Shape>,
        f: impl Fn(T, T) -> U + Sync,
    ) -> Tensor<U, S>
    where
        T: Element + Send + Sync,
    {
        or_panic(zip((self.0, right)).par().map_as(op, |(x, y)| f(x, y)))
    }
}

impl<T, S: Shape> Par<&mut TensorRef<T, S>> {
    /// Like [`TensorRef::map_in_place`], but on several threads, and so in no particular order.
    pub fn map_in_place(self, f: impl Fn(T) -> T + Sync)
    where
        T: Element + Send + Sync,
    {
        let out = Output::updated(&self.0.raw);
        // SAFETY: the tensor is mutably borrowed, and a `T` has no padding and may cross threads.
        let replaced = unsafe { walk_on_pool("map_in_place", &(), out, |x, ()| *x = f(*x)) };
        replaced.expect("there is no input that could fail to broadcast");
    }

    /// Replaces each element with `f` of it and the one of `right` that lines up with it.
    #[track_caller]
    pub(in crate::tensor) fn combine_in_place(
        &mut self,
        op: &'static str,
        right: &TensorRef<T, impl Shape>,
        f: impl Fn(T, T) -> T + Sync,
    ) where
        T: Element + Send + Sync,
    {
        let out = Output::updated(&self.0.raw);
        // SAFETY: the tensor is mutably borrowed, and a `T` has no padding and may cross threads.
        or_panic(unsafe { walk_on_pool(op, &(right,), out, |x, (y,)| *x = f(*x, y)) });
    }
}

/// Like [`walk`], in any order and on the pool.
///
/// # Safety
/// As for `walk`, and the elements of all the operands may cross threads.
#[inline]
unsafe fn walk_on_pool<Item, I: Inputs<Item>, O, S: Shape>(
    op: &'static str,
    inputs: &I,
    out: Output<O, S>,
    f: impl Fn(&mut O, Item) + Sync,
) -> Result<(), Error> {
    let extents = out.layout.shape().extents();
    let size = (I::ELEMENTS.iter()).fold(size_of::<O>(), |most, element| most.max(element.0));
    let count = slab_count(Threads::Pool, &extents, size);
    if count < 2 {
        // SAFETY: the caller gives the promises of `walk`.
        return unsafe { walk(op, inputs, out, Sequence::Any, &f) };
    }
    let layouts = inputs.layouts(op, out.layout)?;
    let operands =
        operands::<Item, I, O, S>(inputs.origins(out.first.cast()), &layouts, out.access);
    // SAFETY: the caller promises that the output may be written and that all elements may cross
    // threads. The inputs are borrowed, and the kernel hands out rows of each operand.
    unsafe {
        rows_in_slabs(count, &extents, &operands, &|pointers, len| {
            vectorized_row::<Item, I, O>(pointers, len, &mut &f);
        });
    }
    Ok(())
}

/// `f` of each of `items`, on the pool. If `f` panics, rayon drops the results so far. A walk could
/// not, because it keeps no record of where it has been.
fn map_and_drop_on_panic<Item: Send, U: Send, S: Shape>(
    items: Tensor<Item, S>,
    f: impl Fn(Item) -> U + Sync,
) -> Result<Tensor<U, S>, Error> {
    let (op, shape) = ("zip", items.shape());
    let mut results = with_room(op, items.len())?;
    let share = SHARE_BYTES.div_ceil(size_of::<Item>().max(size_of::<U>()).max(1));
    let items = items.into_vec().into_par_iter().with_min_len(share);
    items.map(&f).collect_into_vec(&mut results);
    Tensor::new(op, results, shape)
}
