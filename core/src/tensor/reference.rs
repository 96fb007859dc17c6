//! What tensors and views all deref to: extents, elements and iterators.

use super::raw::Raw;
use super::{Iter, IterMut, View, ViewMut};
use crate::error::or_panic;
use crate::kernel::threads::Threads;
use crate::{AxisOf, Dim, Error, Extents, MaybeNamed, PerAxis, Shape};
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// The elements of a tensor or a view, behind a reference.
///
/// It is to [`Tensor`](crate::Tensor), [`View`] and [`ViewMut`] what `[T]` is to `Vec<T>`: they all
/// deref to it, so they share its methods, and a parameter of type `&TensorRef<T, S>` takes any of
/// them.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn corner(x: &TensorRef<u8, shape![2, 2]>) -> u8 {
///     x[[1, 1]]
/// }
/// let x = Tensor::from([[1, 2], [3, 4]]);
/// assert_eq!(corner(&x), 4);
/// assert_eq!(corner(&x.slice(t![::-1])), 2);
/// ```
#[doc(alias = "ArrayRef")]
#[repr(C)]
pub struct TensorRef<T, S: Shape> {
    pub(super) raw: Raw<T, S>,
    elements: PhantomData<T>,
    /// This makes the type unsized, so that safe code cannot swap two of them. A swap would leave a
    /// view with elements that its borrow does not cover.
    ///
    /// Its length is part of the reference, and takes no memory. It is 1 in a reference from `par()`,
    /// whose `T` is `Send` and `Sync`, and 0 in any other.
    threads: [()],
}

impl<T, S: Shape> TensorRef<T, S> {
    /// # Safety
    /// `raw` keeps the layout invariant for a shared borrow as long as it is borrowed here.
    #[inline(always)]
    pub(super) unsafe fn new(raw: &Raw<T, S>) -> &Self {
        // SAFETY: `Self` is `repr(C)`, and has only fields of size 0 after the `Raw`.
        unsafe { &*(core::ptr::slice_from_raw_parts(raw, 0) as *const Self) }
    }

    /// # Safety
    /// `raw` keeps the layout invariant for a mutable borrow as long as it is borrowed here.
    #[inline(always)]
    pub(super) unsafe fn new_mut(raw: &mut Raw<T, S>) -> &mut Self {
        // SAFETY: as in `new`.
        unsafe { &mut *(core::ptr::slice_from_raw_parts_mut(raw, 0) as *mut Self) }
    }

    /// Where the operations on this reference run.
    #[inline(always)]
    pub(crate) fn threads(&self) -> Threads {
        match self.threads.len() {
            0 => Threads::One,
            _ => Threads::Pool,
        }
    }

    /// The same elements, with their operations on these `threads`.
    #[inline]
    pub(crate) fn on(&self, threads: Threads) -> &Self
    where
        T: Send + Sync,
    {
        let len = usize::from(threads == Threads::Pool);
        // SAFETY: this is `self` with another length of a field that takes no memory.
        unsafe { &*(core::ptr::slice_from_raw_parts(&self.raw, len) as *const Self) }
    }

    /// The same elements, with their operations on the pool.
    #[cfg(feature = "rayon")]
    pub(super) fn on_pool_mut(&mut self) -> &mut Self
    where
        T: Send + Sync,
    {
        // SAFETY: this is `self` with another length of a field that takes no memory.
        unsafe { &mut *(core::ptr::slice_from_raw_parts_mut(&mut self.raw, 1) as *mut Self) }
    }

    /// `view`, with its operations where those of `self` run.
    #[inline]
    pub(crate) fn lend_threads<'a, O: Shape>(&self, view: &'a View<T, O>) -> &'a TensorRef<T, O> {
        // SAFETY: this is what `view` derefs to, but for the length. If that is 1, `T` may cross
        // threads, as it does for `self`.
        unsafe { &*(core::ptr::slice_from_raw_parts(&view.raw, self.threads.len()) as *const _) }
    }

    /// The shape, as a value of its type.
    #[inline(always)]
    pub fn shape(&self) -> S {
        self.raw.layout.shape()
    }

    /// The extent of each axis.
    #[doc(alias("shape", "size", "dim"))]
    #[inline(always)]
    pub fn extents(&self) -> Extents<S> {
        self.shape().extents()
    }

    /// The extent of one axis.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[1, 2, 3]]).extent(-1), 3);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis. `extents().get(axis)` does not panic.
    #[doc(alias("len_of", "size"))]
    #[inline]
    #[track_caller]
    pub fn extent(&self, axis: impl AxisOf<S>) -> usize {
        self.extents()[or_panic(axis.position("extent", self.rank()))]
    }

    /// The extent of one axis with the type that the shape gives it, to size another tensor.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// axis_names!(Seq, S);
    /// let x = Tensor::<f32, shape![Seq: dyn S, 64]>::zeros([5, 64]);
    /// let mask: Tensor<bool, shape![dyn S, dyn S]> = Tensor::zeros((x.dim(Seq), x.dim(Seq)));
    /// assert_eq!(mask.extents(), [5, 5]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis.
    #[inline]
    #[track_caller]
    pub fn dim<A: AxisOf<S>>(&self, axis: A) -> <A::Picked as MaybeNamed>::Dim {
        Dim::assume(self.extent(axis))
    }

    /// The distance in elements between neighbours on each axis. It means nothing for an axis of
    /// extent 1, or if there are no elements.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor2::<u8>::zeros([4, 6]).slice(t![::-1, ::2]).strides(), [-6, 2]);
    /// ```
    #[doc(alias = "stride")]
    #[inline(always)]
    pub fn strides(&self) -> &[isize] {
        self.raw.layout.strides()
    }

    /// The number of axes.
    #[doc(alias("ndim", "dim"))]
    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.raw.layout.rank()
    }

    /// The number of elements.
    #[doc(alias("numel", "size"))]
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.raw.layout.len()
    }

    /// Whether some extent is 0.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Borrows the elements.
    #[inline(always)]
    pub fn view(&self) -> View<'_, T, S> {
        // SAFETY: the layout invariant holds for as long as `self` is borrowed.
        unsafe { View::new(self.raw) }
    }

    /// Borrows the elements to change them.
    #[inline(always)]
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        // SAFETY: the layout invariant holds, with rule 3, for as long as `self` is mutably
        // borrowed.
        unsafe { ViewMut::new(self.raw) }
    }

    /// The element at `index`, or `None` if that is out of bounds. `x[index]` panics instead.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// assert_eq!((x.get([1, 0]), x.get([2, 0]), x[[0, 1]]), (Some(&3), None, 2));
    /// ```
    #[inline]
    pub fn get(&self, index: impl PerAxis<S>) -> Option<&T> {
        self.view().get(index)
    }

    /// A mutable reference to the element at `index`, or `None` if that is out of bounds.
    #[inline]
    pub fn get_mut(&mut self, index: impl PerAxis<S>) -> Option<&mut T> {
        self.element_mut("get_mut", index.values()).ok()
    }

    #[inline(always)]
    fn element_mut(&mut self, op: &'static str, index: &[usize]) -> Result<&mut T, Error> {
        let mut element = self.raw.element(op, index)?;
        // SAFETY: by rule 2 of the layout invariant this is an element, and `self` is mutably
        // borrowed.
        Ok(unsafe { element.as_mut() })
    }

    /// The elements with no copy, if they lie side by side in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// assert_eq!(x.slice(t![1]).as_slice(), Some(&[3, 4][..]));
    /// assert_eq!(x.slice(t![.., 1]).as_slice(), None);
    /// ```
    #[doc(alias("is_contiguous", "is_standard_layout"))]
    #[inline]
    pub fn as_slice(&self) -> Option<&[T]> {
        self.view().as_slice()
    }

    /// The elements as a mutable slice, if they lie side by side in row-major order.
    #[inline]
    pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        self.view_mut().into_contiguous()
    }

    /// The address of the element at index 0, for use with [`strides`](Self::strides).
    #[doc(alias = "data_ptr")]
    #[inline]
    pub fn as_ptr(&self) -> *const T {
        self.raw.ptr.as_ptr()
    }

    /// The address of the element at index 0, as a pointer through which the elements may be
    /// changed.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.raw.ptr.as_ptr()
    }

    /// The elements in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4]]);
    /// assert!(x.transpose().iter().eq(&[1, 3, 2, 4]));
    /// ```
    #[doc(alias = "flat")]
    #[inline]
    pub fn iter(&self) -> Iter<'_, T, S> {
        self.view().into_iter()
    }

    /// Mutable references to the elements, in row-major order.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, T, S> {
        self.view_mut().into_iter()
    }
}

impl<T, S: Shape, I: PerAxis<S>> Index<I> for TensorRef<T, S> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: I) -> &T {
        let element = or_panic(self.raw.element("index", index.values()));
        // SAFETY: by rule 2 of the layout invariant this is an element, and `self` is borrowed.
        unsafe { element.as_ref() }
    }
}

impl<T, S: Shape, I: PerAxis<S>> IndexMut<I> for TensorRef<T, S> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut T {
        or_panic(self.element_mut("index", index.values()))
    }
}
