//! The view that shares its elements.

use super::raw::Raw;
use super::{Iter, TensorRef};
use crate::error::{or_panic, reported_as};
use crate::layout::{StridedLayout, check_bytes};
use crate::{DynRank, Error, IntoExtents, PerAxis, SameShape, Shape};
use core::{marker::PhantomData, ops::Deref, ptr::NonNull};

/// A shared borrow of elements, with the shape `S` and signed strides.
///
/// It is `Copy`, and whatever is borrowed from it lives for `'a`, so a chain of views can be bound
/// with `let` or returned.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn red(pixels: View<'_, u8, shape![_, 3]>) -> View<'_, u8, shape![_]> {
///     pixels.slice(t![.., 0])
/// }
/// let pixels = View::from_slice(&[1, 2, 3, 4, 5, 6], [2, 3])?;
/// assert_eq!(red(pixels).to_vec(), [1, 4]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[doc(alias = "ArrayView")]
pub struct View<'a, T, S: Shape> {
    pub(super) raw: Raw<T, S>,
    borrow: PhantomData<&'a T>,
}

impl<'a, T, S: Shape> View<'a, T, S> {
    /// # Safety
    /// `raw` keeps the layout invariant for a shared borrow of `'a`.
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
    /// assert_eq!(View2::from_slice(&[1, 2, 3, 4], [2, 2])?[[1, 0]], 3);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the extents disagree with `S` or with the length of `data`.
    #[doc(alias("from_shape", "frombuffer"))]
    #[inline]
    pub fn from_slice(data: &'a [T], extents: impl IntoExtents<S>) -> Result<Self, Error> {
        let raw = Raw::over("from_slice", data.into(), extents.into_shape("from_slice")?)?;
        Ok(Self {
            raw,
            borrow: PhantomData,
        })
    }

    /// Borrows the elements of `data` that the `strides` reach from the one at `first`. Strides
    /// count elements, and may be zero or negative.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// // A bottom-up image of 2×2 pixels, whose rows are padded to 3.
    /// let buffer = [3, 4, 0, 1, 2, 0];
    /// let image = View2::from_strided(&buffer, [2, 2], [-3, 1], 3)?;
    /// assert_eq!(image.to_vec(), [1, 2, 3, 4]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the extents disagree with `S`, or some position lies outside `data`.
    #[doc(alias = "as_strided")]
    pub fn from_strided(
        data: &'a [T],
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
        Ok(Self {
            raw,
            borrow: PhantomData,
        })
    }

    /// Borrows elements that foreign code owns. `first` is the address of the one at index 0.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let buffer = [1, 2, 3, 4];
    /// let first = std::ptr::NonNull::from(&buffer).cast::<i32>();
    /// // SAFETY: the offsets are 0 to 3, and nothing changes `buffer`.
    /// let columns = unsafe { View2::from_raw_parts(first, [2, 2], [1, 2]) }?;
    /// assert_eq!(columns.to_vec(), [1, 3, 2, 4]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the extents disagree with `S`, or their product overflows.
    ///
    /// # Safety
    /// `first` is aligned. Each position leads to an initialized element of one allocation, at an
    /// offset that fits `isize`, and nothing changes those elements during `'a`.
    ///
    /// A vector load may also read the gaps between the elements. So the whole span from the lowest
    /// element to the highest must lie in that allocation and be readable, with no unmapped or
    /// protected page in it. The gaps may be uninitialized, and other threads may write them.
    #[doc(alias("from_shape_ptr", "from_blob"))]
    pub unsafe fn from_raw_parts(
        first: NonNull<T>,
        extents: impl IntoExtents<S>,
        strides: impl PerAxis<S, isize>,
    ) -> Result<Self, Error> {
        let op = "from_raw_parts";
        let layout = StridedLayout::strided(op, extents.into_shape(op)?, strides.values())?;
        Ok(Self {
            raw: Raw { ptr: first, layout },
            borrow: PhantomData,
        })
    }

    /// Forgets the static extents, and keeps the rank and any names.
    #[inline]
    pub fn erase(self) -> View<'a, T, S::Erased> {
        View {
            raw: self.raw.forget(),
            borrow: PhantomData,
        }
    }

    /// Forgets the rank, the static extents and the names, so that all checks happen at run time.
    #[inline]
    pub fn into_dyn(self) -> View<'a, T, DynRank> {
        View {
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
    pub fn into_shape<O: Shape + SameShape<S>>(self) -> View<'a, T, O> {
        or_panic(self.try_into_shape().map_err(reported_as("into_shape")))
    }

    /// Checks the extents against the shape `O`, and takes on that type with its names.
    ///
    /// # Errors
    /// If the rank or a static extent differs.
    #[inline]
    pub fn try_into_shape<O: Shape>(self) -> Result<View<'a, T, O>, Error> {
        Ok(View {
            raw: self.raw.part(|layout| layout.cast("try_into_shape"))?,
            borrow: PhantomData,
        })
    }

    /// Like [`TensorRef::view`], but the result lives for `'a`, and so may outlive this view.
    #[inline(always)]
    pub fn view(&self) -> Self {
        *self
    }

    /// Like [`TensorRef::get`], but the result lives for `'a`, and so may outlive this view.
    #[inline]
    pub fn get(&self, index: impl PerAxis<S>) -> Option<&'a T> {
        let element = self.raw.element("get", index.values()).ok()?;
        // SAFETY: by rule 2 of the layout invariant this is an element, which is borrowed for `'a`.
        Some(unsafe { element.as_ref() })
    }

    /// Like [`TensorRef::as_slice`], but the result lives for `'a`, and so may outlive this view.
    #[inline]
    pub fn as_slice(&self) -> Option<&'a [T]> {
        // SAFETY: the slice is exactly the elements (rule 2 of the layout invariant), which are
        // borrowed for `'a`.
        self.raw
            .contiguous()
            .map(|elements| unsafe { elements.as_ref() })
    }

    /// Like [`TensorRef::iter`], but the result lives for `'a`, and so may outlive this view.
    #[inline]
    pub fn iter(&self) -> Iter<'a, T, S> {
        (*self).into_iter()
    }
}

impl<T, S: Shape> Copy for View<'_, T, S> {}
impl<T, S: Shape> Clone for View<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> View<'a, T, ()> {
    /// Borrows one value as a tensor of rank 0, which broadcasts to any shape.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(View::scalar(&7).broadcast([2]).to_vec(), [7, 7]);
    /// ```
    #[inline(always)]
    pub fn scalar(value: &'a T) -> Self {
        Self::from_slice(core::slice::from_ref(value), ()).expect("rank 0 has one element")
    }
}

impl<T, S: Shape> Deref for View<'_, T, S> {
    type Target = TensorRef<T, S>;

    #[inline(always)]
    fn deref(&self) -> &TensorRef<T, S> {
        // SAFETY: the layout invariant holds for a shared borrow that outlives this one.
        unsafe { TensorRef::new(&self.raw) }
    }
}

/// Broadcasts `view` to `shape` in the way that `assign` broadcasts its source, so leading axes of
/// extent 1 may be dropped. An error names the operation `op`.
pub fn stretch<'a, T, S: Shape, O: Shape>(
    view: View<'a, T, S>,
    op: &'static str,
    shape: O,
) -> Result<View<'a, T, O>, Error> {
    let Raw { ptr, layout } = view.raw;
    check_bytes(op, &shape.extents(), 1)?;
    let layout = layout.stretch(op, shape)?;
    // SAFETY: `check_bytes` has checked rule 1 of the layout invariant, and broadcasting keeps
    // rule 2. Rule 3 does not apply, because the borrow is shared.
    Ok(unsafe { View::new(Raw { ptr, layout }) })
}
