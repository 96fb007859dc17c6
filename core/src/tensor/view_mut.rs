//! The view that can change its elements.

use super::raw::Raw;
use super::{TensorRef, View};
use crate::error::{or_panic, reported_as};
use crate::layout::StridedLayout;
use crate::{DynRank, Error, IntoExtents, PerAxis, SameShape, Shape};
use core::ops::{Deref, DerefMut};
use core::{marker::PhantomData, ptr::NonNull};

/// An exclusive borrow of elements, with the shape `S` and signed strides.
///
/// The methods of [`Crop`](crate::Crop), [`Reshape`](crate::Reshape) and [`Split`](crate::Split)
/// consume it and give mutable views for all of `'a`. Call `view_mut()` first to keep it.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut buffer = [0; 6];
/// let grid = ViewMut2::from_slice(&mut buffer, [2, 3])?;
/// grid.transpose().slice_mut(t![0]).fill(7);
/// assert_eq!(buffer, [7, 0, 0, 7, 0, 0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[doc(alias = "ArrayViewMut")]
pub struct ViewMut<'a, T, S: Shape> {
    pub(super) raw: Raw<T, S>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T, S: Shape> ViewMut<'a, T, S> {
    /// # Safety
    /// `raw` keeps the layout invariant for a mutable borrow of `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(raw: Raw<T, S>) -> Self {
        Self {
            raw,
            borrow: PhantomData,
        }
    }

    /// Borrows all of `data`, in row-major order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut buffer = [0; 4];
    /// ViewMut2::from_slice(&mut buffer, [2, 2])?[[1, 0]] = 7;
    /// assert_eq!(buffer, [0, 0, 7, 0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the extents disagree with `S` or with the length of `data`.
    #[inline]
    pub fn from_slice(data: &'a mut [T], extents: impl IntoExtents<S>) -> Result<Self, Error> {
        let raw = Raw::over("from_slice", data.into(), extents.into_shape("from_slice")?)?;
        Ok(Self {
            raw,
            borrow: PhantomData,
        })
    }

    /// Mutably borrows the elements of `data` that the `strides` reach from the one at `first`.
    /// Strides count elements, and may be negative. [`View::from_strided`] has an example.
    ///
    /// # Errors
    /// If the extents disagree with `S`, some position lies outside `data`, or two positions could
    /// share an element. To rule that out, the axes are sorted by the size of their strides, and
    /// each must step past all the elements that the axes with smaller strides reach.
    pub fn from_strided(
        data: &'a mut [T],
        extents: impl IntoExtents<S>,
        strides: impl PerAxis<S, isize>,
        first: usize,
    ) -> Result<Self, Error> {
        let op = "from_strided";
        let raw = Raw::within(
            op,
            data.into(),
            extents.into_shape(op)?,
            strides.values(),
            first,
        )?;
        raw.layout.check_distinct(op)?;
        Ok(Self {
            raw,
            borrow: PhantomData,
        })
    }

    /// Mutably borrows elements that foreign code owns. `first` is the address of the one at
    /// index 0. [`View::from_raw_parts`] has an example.
    ///
    /// # Errors
    /// If the extents disagree with `S`, their product overflows, or two positions could share an
    /// element.
    ///
    /// # Safety
    /// `first` is aligned. Each position leads to an initialized element of one allocation, at an
    /// offset that fits `isize`. Those elements may be written through `first`, and nothing else
    /// reads or changes them during `'a`.
    ///
    /// A vector load may also read the gaps between the elements. So the whole span from the lowest
    /// element to the highest must lie in that allocation and be readable, with no unmapped or
    /// protected page in it. The gaps are never written, and other threads may use them.
    pub unsafe fn from_raw_parts(
        first: NonNull<T>,
        extents: impl IntoExtents<S>,
        strides: impl PerAxis<S, isize>,
    ) -> Result<Self, Error> {
        let op = "from_raw_parts";
        let layout = StridedLayout::strided(op, extents.into_shape(op)?, strides.values())?;
        layout.check_distinct(op)?;
        Ok(Self {
            raw: Raw { ptr: first, layout },
            borrow: PhantomData,
        })
    }

    /// Turns this into a shared view of the same elements, which lives for `'a`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// fn cleared(mut x: ViewMut1<'_, u8>) -> View1<'_, u8> {
    ///     x.fill(0);
    ///     x.into_view()
    /// }
    /// assert_eq!(cleared(Tensor1::full([2], 9).view_mut()).to_vec(), [0, 0]);
    /// ```
    #[inline]
    pub fn into_view(self) -> View<'a, T, S> {
        // SAFETY: `self` is consumed, so nothing can write through it while the shared view exists.
        unsafe { View::new(self.raw) }
    }

    /// Like [`TensorRef::as_mut_slice`], but it consumes the view, so the slice lives for `'a`.
    #[inline]
    pub(crate) fn into_contiguous(self) -> Option<&'a mut [T]> {
        let mut elements = self.raw.contiguous()?;
        // SAFETY: the slice is exactly the elements (rule 2 of the layout invariant), whose mutable
        // borrow it takes over.
        Some(unsafe { elements.as_mut() })
    }

    /// Forgets the static extents, and keeps the rank and any names.
    #[inline]
    pub fn erase(self) -> ViewMut<'a, T, S::Erased> {
        ViewMut {
            raw: self.raw.forget(),
            borrow: PhantomData,
        }
    }

    /// Forgets the rank, the static extents and the names, so that all checks happen at run time.
    #[inline]
    pub fn into_dyn(self) -> ViewMut<'a, T, DynRank> {
        ViewMut {
            raw: self.raw.forget(),
            borrow: PhantomData,
        }
    }

    /// The same view as one of shape `O`, which may know more of the extents or fewer. See
    /// [`Tensor::into_shape`](crate::Tensor::into_shape).
    ///
    /// # Panics
    /// If the view's rank or one of its extents is not the one that `O` states.
    #[inline]
    #[track_caller]
    pub fn into_shape<O: Shape + SameShape<S>>(self) -> ViewMut<'a, T, O> {
        or_panic(self.try_into_shape().map_err(reported_as("into_shape")))
    }

    /// Checks the extents against the shape `O`, and takes on that type with its names.
    ///
    /// # Errors
    /// If the rank or a static extent differs.
    #[inline]
    pub fn try_into_shape<O: Shape>(self) -> Result<ViewMut<'a, T, O>, Error> {
        Ok(ViewMut {
            raw: self.raw.part(|layout| layout.cast("try_into_shape"))?,
            borrow: PhantomData,
        })
    }
}

impl<T, S: Shape> Deref for ViewMut<'_, T, S> {
    type Target = TensorRef<T, S>;

    #[inline(always)]
    fn deref(&self) -> &TensorRef<T, S> {
        // SAFETY: the layout invariant holds, and nothing can write while `self` is borrowed.
        unsafe { TensorRef::new(&self.raw) }
    }
}

impl<T, S: Shape> DerefMut for ViewMut<'_, T, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut TensorRef<T, S> {
        // SAFETY: the layout invariant holds for a mutable borrow that outlives this one.
        unsafe { TensorRef::new_mut(&mut self.raw) }
    }
}
