//! A closure over the elements of several tensors, in one pass.

use crate::error::or_panic;
use crate::kernel::zip::{
    Access, MAX_OPERANDS, Operand, Pointers, for_each_block, vectorized_into,
};
use crate::layout::Layout;
use crate::shape::check::agree::{Each, Stretch};
use crate::tensor::raw::Raw;
use crate::tensor::{AsView, Tensor, TensorRef};
use crate::{Element, Error, Shape};
use core::{mem::MaybeUninit, ptr::NonNull};

/// Pairs up the elements of a tuple of up to six tensors or views, for a closure to work on.
///
/// It makes one pass with no temporaries, and vectorizes over strided and broadcast inputs too.
///
/// ```
/// use rankwise::prelude::*;
///
/// let pixels = Tensor::from([[10_u8, 20], [30, 40]]);
/// let (mean, scale) = (Tensor::from([10.0, 20.0]), Tensor::from([0.5, 0.25]));
/// let normalized = zip((&pixels, &mean, &scale)).map(|(x, mean, scale)| (f32::from(x) - mean) * scale);
/// assert_eq!(normalized, Tensor::from([[0.0, 0.0], [10.0, 5.0]]));
/// ```
pub fn zip<I: ZipInputs>(inputs: I) -> Zip<I> {
    Zip(inputs)
}

/// Inputs that wait for a closure. See [`zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a zip does nothing until it is given a closure"]
pub struct Zip<I>(pub(in crate::tensor) I);

mod sealed {
    use super::{Error, Input, MAX_OPERANDS, Pointers, Shape};

    pub trait Sealed<Item> {
        /// Each input, broadcast to `shape`, from place 1 on.
        fn stretch<S: Shape>(
            &self,
            op: &'static str,
            shape: S,
        ) -> Result<[Option<Input<S>>; MAX_OPERANDS], Error>;

        /// # Safety
        /// The pointers from place 1 on each lead to more than `i` elements of their input.
        unsafe fn read(pointers: &Pointers, i: usize) -> Item;
    }
}

/// One input as bytes, broadcast to the output's shape.
#[allow(missing_debug_implementations, reason = "it cannot be named outside")]
pub struct Input<S: Shape> {
    ptr: *mut u8,
    layout: Layout<S>,
    element: core::alloc::Layout,
}

/// A tuple of one to six tensors or views, or references to them, whose elements are [`Element`]s.
#[diagnostic::on_unimplemented(
    message = "`zip` takes a tuple of one to six tensors or views",
    label = "expected something like `(&a, &b)`"
)]
pub trait ZipInputs: sealed::Sealed<Self::Item> {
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
    ($($place:tt $input:ident)*) => {
        impl<$($input: AsView<Elem: Element>),*> sealed::Sealed<($($input::Elem,)*)> for ($($input,)*) {
            #[inline]
            fn stretch<S: Shape>(&self, op: &'static str, shape: S) -> Result<[Option<Input<S>>; MAX_OPERANDS], Error> {
                let mut inputs = [const { None }; MAX_OPERANDS];
                $(inputs[$place + 1] = Some(Input::new(op, &self.$place.as_view().raw, shape)?);)*
                Ok(inputs)
            }

            #[inline(always)]
            unsafe fn read(pointers: &Pointers, i: usize) -> ($($input::Elem,)*) {
                // SAFETY: the caller's promise.
                unsafe { ($(pointers[$place + 1].cast::<$input::Elem>().add(i).read(),)*) }
            }
        }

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
inputs!(0 A);
inputs!(0 A 1 B);
inputs!(0 A 1 B 2 C);
inputs!(0 A 1 B 2 C 3 D);
inputs!(0 A 1 B 2 C 3 D 4 E);
inputs!(0 A 1 B 2 C 3 D 4 E 5 F);

impl<S: Shape> Input<S> {
    #[inline]
    fn new<T, F: Shape>(op: &'static str, raw: &Raw<T, F>, shape: S) -> Result<Self, Error> {
        let element = core::alloc::Layout::new::<T>();
        Ok(Self {
            ptr: raw.ptr.as_ptr().cast(),
            layout: raw.layout.stretch(op, shape)?,
            element,
        })
    }
}

/// A closure, and where it runs.
pub(in crate::tensor) trait Body<I: ZipInputs, O> {
    /// Runs the closure on each element of operand 0, as an `O`, with the inputs after it.
    ///
    /// # Safety
    /// As for `for_each_block`, with operands of those types.
    unsafe fn run(&mut self, extents: &[usize], operands: &[Operand]);
}

/// A closure for the calling thread.
pub(in crate::tensor) struct Here<F>(pub F);

impl<I: ZipInputs, O, F: FnMut(&mut O, I::Item)> Body<I, O> for Here<F> {
    #[inline]
    unsafe fn run(&mut self, extents: &[usize], operands: &[Operand]) {
        let f = &mut self.0;
        let block = &mut |pointers: &Pointers, len| {
            // SAFETY: pointer 0 leads to `len` outputs, which nothing else uses.
            let out = unsafe { core::slice::from_raw_parts_mut(pointers[0].cast::<O>(), len) };
            vectorized_into(
                out,
                #[inline(always)]
                |out| {
                    let pointers = *pointers;
                    for (i, slot) in out.iter_mut().enumerate() {
                        // SAFETY: each other pointer leads to `len` elements of its input.
                        f(slot, unsafe { I::read(&pointers, i) });
                    }
                },
            );
        };
        // SAFETY: the caller's promise.
        unsafe { for_each_block(extents, operands, block) }
    }
}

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

    /// As [`map`](Self::map).
    ///
    /// # Errors
    /// Where that panics.
    #[inline]
    pub fn try_map<U>(self, f: impl FnMut(I::Item) -> U) -> Result<Tensor<U, I::Shape>, Error>
    where
        I: ZipsInto<<I as ZipInputs>::Shape>,
    {
        map_as(self, "zip", f)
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
    /// If an input does not broadcast.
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

    /// As [`map_into`](Self::map_into).
    ///
    /// # Errors
    /// Where that panics.
    #[inline]
    pub fn try_map_into<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(I::Item) -> U,
    ) -> Result<(), Error>
    where
        I: ZipsInto<S>,
    {
        // SAFETY: `target` is mutably borrowed, a `U` has no padding, and the closure writes each.
        unsafe { self.drive("zip", &target.raw, Access::Write, Here(writing(f))) }
    }

    /// As [`map_into`](Self::map_into), but `f` is given each element of `target` to change.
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
    /// If an input does not broadcast.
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

    /// As [`update`](Self::update).
    ///
    /// # Errors
    /// Where that panics.
    #[inline]
    pub fn try_update<U: Element, S: Shape>(
        self,
        target: &mut TensorRef<U, S>,
        f: impl FnMut(&mut U, I::Item),
    ) -> Result<(), Error>
    where
        I: ZipsInto<S>,
    {
        update_as(self, "zip", target, f)
    }

    /// # Safety
    /// `out` keeps the invariant for a mutable borrow, and is row-major or has no padding. To
    /// update it, `O` is `U`. To write it, `O` is `MaybeUninit<U>` and `body` writes each.
    #[inline]
    pub(in crate::tensor) unsafe fn drive<U, O, S: Shape>(
        &self,
        op: &'static str,
        out: &Raw<U, S>,
        access: Access,
        mut body: impl Body<I, O>,
    ) -> Result<(), Error> {
        let inputs = self.0.stretch(op, out.layout.shape())?;
        let (mut operands, mut count) = ([Operand::NONE; MAX_OPERANDS], 1);
        operands[0] = operand(out, access);
        for input in inputs.iter().flatten() {
            operands[count] = Operand {
                ptr: input.ptr,
                strides: input.layout.strides(),
                element: input.element,
                access: Access::Read,
            };
            count += 1;
        }
        // SAFETY: the caller's promise for the output. The inputs are borrowed `Element`s.
        unsafe { body.run(&out.layout.extents(), &operands[..count]) };
        Ok(())
    }
}

/// The first elements of a new tensor, which are dropped if the closure that makes them panics.
struct Made<U>(NonNull<U>, usize);

impl<U> Drop for Made<U> {
    fn drop(&mut self) {
        // SAFETY: the walk is row-major, so these have been written, and no tensor owns them yet.
        unsafe { NonNull::slice_from_raw_parts(self.0, self.1).drop_in_place() }
    }
}

#[inline(always)]
pub(in crate::tensor) fn operand<T, S: Shape>(raw: &Raw<T, S>, access: Access) -> Operand<'_> {
    Operand {
        ptr: raw.ptr.as_ptr().cast(),
        strides: raw.layout.strides(),
        element: core::alloc::Layout::new::<T>(),
        access,
    }
}

#[inline(always)]
pub(in crate::tensor) fn writing<Item, U>(
    mut f: impl FnMut(Item) -> U,
) -> impl FnMut(&mut MaybeUninit<U>, Item) {
    move |slot, item| {
        slot.write(f(item));
    }
}

/// `try_map` for an operation called `op`, with the shapes compared at run time alone.
#[inline]
pub fn map_as<I: ZipInputs, U>(
    zip: Zip<I>,
    op: &'static str,
    f: impl FnMut(I::Item) -> U,
) -> Result<Tensor<U, I::Shape>, Error> {
    let write = |new: Raw<U, I::Shape>| {
        let (mut made, mut write) = (Made(new.ptr, 0), writing(f));
        let count = &mut made.1;
        let body = Here(move |slot: &mut _, item| {
            write(slot, item);
            if core::mem::needs_drop::<U>() {
                *count += 1;
            }
        });
        // SAFETY: the new elements are row-major and nobody else's, and the closure writes each.
        unsafe { zip.drive(op, &new, Access::Write, body) }?;
        core::mem::forget(made);
        Ok(())
    };
    // SAFETY: `write` has written each element if it succeeds.
    unsafe { Tensor::build(op, zip.0.first_shape(), write) }
}

/// `try_update` for an operation called `op`, with the shapes compared at run time alone.
#[inline]
pub fn update_as<I: ZipInputs, U: Element, S: Shape>(
    zip: Zip<I>,
    op: &'static str,
    target: &mut TensorRef<U, S>,
    f: impl FnMut(&mut U, I::Item),
) -> Result<(), Error> {
    // SAFETY: `target` is mutably borrowed, and a `U` has no padding.
    unsafe { zip.drive(op, &target.raw, Access::Update, Here(f)) }
}
