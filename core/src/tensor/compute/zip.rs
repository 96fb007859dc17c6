//! A closure over the elements of several tensors, in one pass.

use super::walk::{Inputs, Output, sequence_for, walk, writing};
use crate::error::or_panic;
use crate::kernel::zip::{Access, Sequence};
use crate::shape::check::agree::{Each, Stretch};
use crate::tensor::raw::Raw;
use crate::tensor::{AsView, Tensor, TensorRef};
use crate::{Element, Error, Shape};
use core::ptr::NonNull;

/// Pairs up the elements of a tuple of up to 12 tensors or views, for a closure to work on.
///
/// It makes one pass with no temporaries, and vectorizes over strided and broadcast inputs too. The
/// closure sees the destination in the order of its memory, which is row-major for a new tensor. If
/// it captures nothing, it cannot depend on the order, and is called in whichever is fastest.
///
/// ```
/// use rankwise::prelude::*;
///
/// let pixels = Tensor::from([[10_u8, 20], [30, 40]]);
/// let (mean, scale) = (Tensor::from([10.0, 20.0]), Tensor::from([0.5, 0.25]));
/// let normalized = zip((&pixels, &mean, &scale)).map(|(x, mean, scale)| (f32::from(x) - mean) * scale);
/// assert_eq!(normalized, Tensor::from([[0.0, 0.0], [10.0, 5.0]]));
/// ```
#[doc(alias("azip", "nditer", "where"))]
pub fn zip<I: ZipInputs>(inputs: I) -> Zip<I> {
    Zip(inputs)
}

/// Inputs that wait for a closure. See [`zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a zip does nothing until it is given a closure"]
pub struct Zip<I>(pub(in crate::tensor) I);

/// A tuple of one to 12 tensors or views, or references to them, whose elements are [`Element`]s.
#[diagnostic::on_unimplemented(
    message = "`zip` takes a tuple of one to 12 tensors or views",
    label = "expected something like `(&a, &b)`"
)]
pub trait ZipInputs: Inputs<Self::Item> {
    /// The tuple of one element from each.
    type Item;
    /// The shape of the first.
    type Shape: Shape;

    /// All the shapes, as a tuple.
    #[doc(hidden)]
    type Shapes;

    #[doc(hidden)]
    fn first_shape(&self) -> Self::Shape;
}

/// [`ZipInputs`] that may all be broadcast to the shape `S`.
pub trait ZipsInto<S: Shape>: ZipInputs {}
impl<S: Shape, I: ZipInputs<Shapes: Each<Stretch, S>>> ZipsInto<S> for I {}

macro_rules! inputs {
    ($($input:ident)*) => {
        impl<$($input: AsView<Elem: Element>),*> ZipInputs for ($($input,)*) {
            type Item = ($($input::Elem,)*);
            type Shape = A::Shape;
            type Shapes = ($($input::Shape,)*);

            #[inline]
            fn first_shape(&self) -> A::Shape {
                self.0.as_view().shape()
            }
        }
    };
}
inputs!(A);
inputs!(A B);
inputs!(A B C);
inputs!(A B C D);
inputs!(A B C D E);
inputs!(A B C D E F);
inputs!(A B C D E F G);
inputs!(A B C D E F G H);
inputs!(A B C D E F G H I);
inputs!(A B C D E F G H I J);
inputs!(A B C D E F G H I J K);
inputs!(A B C D E F G H I J K L);

impl<I: ZipInputs> Zip<I> {
    /// A new tensor of `f` of the elements, with the first input's shape. The others are broadcast
    /// to it.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let (a, b) = (Tensor::from([1, 5]), Tensor::from([3, 2]));
    /// assert_eq!(zip((&a, &b)).map(|(a, b)| a.max(b)).to_vec(), [3, 5]);
    /// ```
    ///
    /// # Panics
    /// If an input does not broadcast, or the result is too large to allocate.
    #[inline]
    #[track_caller]
    pub fn map<U>(self, f: impl FnMut(I::Item) -> U) -> Tensor<U, I::Shape>
    where
        I: ZipsInto<<I as ZipInputs>::Shape>,
    {
        or_panic(self.try_map(f))
    }

    /// Like [`map`](Self::map), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an input does not broadcast, or the result is too large to allocate.
    #[inline]
    pub fn try_map<U>(self, f: impl FnMut(I::Item) -> U) -> Result<Tensor<U, I::Shape>, Error>
    where
        I: ZipsInto<<I as ZipInputs>::Shape>,
    {
        let sequence = sequence_for(&f, Sequence::RowMajorAllocating);
        map_any(self, "zip", sequence, f)
    }

    /// Overwrites `target` with `f` of the elements. All the inputs are broadcast to its shape.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let (rows, columns) = (Tensor::from([[1], [2]]), Tensor::from([10, 20]));
    /// let mut table = Tensor::zeros(shape![2, 2]);
    /// zip((&rows, &columns)).map_into(&mut table, |(a, b)| a * b);
    /// assert_eq!(table, Tensor::from([[10, 20], [20, 40]]));
    /// ```
    ///
    /// # Panics
    /// If an input does not broadcast to the extents of `target`.
    #[doc(alias = "map_assign_into")]
    #[inline]
    #[track_caller]
    pub fn map_into<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(I::Item) -> U,
    ) where
        I: ZipsInto<S>,
    {
        or_panic(self.try_map_into(target, f));
    }

    /// Like [`map_into`](Self::map_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an input does not broadcast to the extents of `target`.
    #[inline]
    pub fn try_map_into<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(I::Item) -> U,
    ) -> Result<(), Error>
    where
        I: ZipsInto<S>,
    {
        let (out, sequence) = (
            Output::written(&target.raw, Access::Write),
            sequence_for(&f, Sequence::Memory),
        );
        // SAFETY: `target` is mutably borrowed, a `U` has no padding, and the closure writes each.
        unsafe { walk("zip", &self.0, out, sequence, writing(f)) }
    }

    /// Like [`map_into`](Self::map_into), but `f` is given each element of `target` to change.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let (mut weights, gradient) = (Tensor::from([1.0, 2.0]), Tensor::from([2.0, 4.0]));
    /// zip((&gradient,)).update(&mut weights, |w, (g,)| *w -= 0.5 * g);
    /// assert_eq!(weights.to_vec(), [0.0, 0.0]);
    /// ```
    ///
    /// # Panics
    /// If an input does not broadcast to the extents of `target`.
    #[doc(alias = "zip_mut_with")]
    #[inline]
    #[track_caller]
    pub fn update<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(&mut U, I::Item),
    ) where
        I: ZipsInto<S>,
    {
        or_panic(self.try_update(target, f));
    }

    /// Like [`update`](Self::update), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an input does not broadcast to the extents of `target`.
    #[inline]
    pub fn try_update<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(&mut U, I::Item),
    ) -> Result<(), Error>
    where
        I: ZipsInto<S>,
    {
        update_in(
            &self.0,
            "zip",
            sequence_for(&f, Sequence::Memory),
            target,
            f,
        )
    }
}

/// A new tensor of `f` of the elements, which may be of any type. An error names `op`.
#[inline]
pub(super) fn map_any<I: ZipInputs, U>(
    zip: Zip<I>,
    op: &'static str,
    sequence: Sequence,
    f: impl FnMut(I::Item) -> U,
) -> Result<Tensor<U, I::Shape>, Error> {
    // After a panic, only row-major order tells which results there are to drop.
    let needs_drop = core::mem::needs_drop::<U>();
    let sequence = if needs_drop {
        Sequence::RowMajorAllocating
    } else {
        sequence
    };
    let write = |new: Raw<U, I::Shape>| {
        let (mut made, mut write) = (Made(new.ptr, 0), writing(f));
        let count = &mut made.1;
        let counting = move |slot: &mut _, item| {
            write(slot, item);
            if core::mem::needs_drop::<U>() {
                *count += 1;
            }
        };
        // SAFETY: the new elements are nobody else's, and the closure writes each.
        unsafe {
            walk(
                op,
                &zip.0,
                Output::written(&new, Access::WriteUntyped),
                sequence,
                counting,
            )
        }?;
        core::mem::forget(made);
        Ok(())
    };
    // SAFETY: `write` has written each element if it succeeds.
    unsafe { Tensor::build(op, zip.0.first_shape(), write) }
}

/// The first elements of a new tensor, which are dropped if the closure that makes them panics.
struct Made<U>(NonNull<U>, usize);

impl<U> Drop for Made<U> {
    fn drop(&mut self) {
        // SAFETY: a row-major walk writes a row-major output in place and in order, so these have
        // been written, and no tensor owns them yet.
        unsafe { NonNull::slice_from_raw_parts(self.0, self.1).drop_in_place() }
    }
}

/// Calls `f` on each element of `target`, with those of the `inputs`. An error names `op`.
#[inline]
pub(super) fn update_in<Item, U: Element, S: Shape>(
    inputs: &impl Inputs<Item>,
    op: &'static str,
    sequence: Sequence,
    target: &mut TensorRef<U, S>,
    f: impl FnMut(&mut U, Item),
) -> Result<(), Error> {
    // SAFETY: `target` is mutably borrowed, and a `U` has no padding.
    unsafe { walk(op, inputs, Output::updated(&target.raw), sequence, f) }
}

/// `try_map` in any order, for an operation called `op`, with the shapes compared at run time alone.
#[inline]
pub fn map_as<I: ZipInputs, U: Element>(
    zip: Zip<I>,
    op: &'static str,
    f: impl Fn(I::Item) -> U,
) -> Result<Tensor<U, I::Shape>, Error> {
    let write = |new: Raw<U, I::Shape>| {
        // SAFETY: the new elements are nobody else's and have no padding, and the closure writes each.
        unsafe {
            walk(
                op,
                &zip.0,
                Output::written(&new, Access::Write),
                Sequence::AnyAllocating,
                writing(f),
            )
        }
    };
    // SAFETY: `write` has written each element if it succeeds.
    unsafe { Tensor::build(op, zip.0.first_shape(), write) }
}

/// `try_update` in any order, for an operation called `op`, with the shapes compared at run time
/// alone.
#[inline]
pub fn update_as<I: ZipInputs, U: Element, S: Shape>(
    zip: Zip<I>,
    op: &'static str,
    target: &mut TensorRef<U, S>,
    f: impl Fn(&mut U, I::Item),
) -> Result<(), Error> {
    update_in(&zip.0, op, Sequence::Any, target, f)
}
