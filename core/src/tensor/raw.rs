//! An address with a layout: what every tensor and view is made of.

use crate::kernel::zip::{Access, Strided};
use crate::kernel::{Source, Target};
use crate::layout::{Part, StridedLayout};
use crate::shape::same_len;
use crate::{Error, Shape, Slice};
use core::ptr::NonNull;

/// A pointer to the first element, and the layout. Whatever holds one must keep
/// [the layout invariant](crate::layout) for the kind of borrow that it stands for.
pub struct Raw<T, S: Shape> {
    pub(super) ptr: NonNull<T>,
    pub(super) layout: StridedLayout<S>,
}

// SAFETY: a `Raw` stands at most for the ownership of its elements, which may go to another thread
// if they are `Send`. The types that only share them have their own impls, in `threads`.
unsafe impl<T: Send, S: Shape> Send for Raw<T, S> {}
// SAFETY: the types that hold a `Raw` give only `&T` through a shared reference.
unsafe impl<T: Sync, S: Shape> Sync for Raw<T, S> {}
impl<T, S: Shape> core::panic::UnwindSafe for Raw<T, S> {}

impl<T, S: Shape> Copy for Raw<T, S> {}
impl<T, S: Shape> Clone for Raw<T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Shape> core::fmt::Debug for Raw<T, S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.layout.fmt(f)
    }
}

impl<T, S: Shape> Raw<T, S> {
    /// Some of the same elements, as `select` picks them. The lifetime `'whole` forces `select` to
    /// derive its result from this layout and no other, so the result keeps the layout invariant
    /// for the same borrow.
    #[inline(always)]
    pub(super) fn part<O: Shape>(
        &self,
        select: impl for<'whole> FnOnce(&'whole StridedLayout<S>) -> Result<Part<'whole, O>, Error>,
    ) -> Result<Raw<T, O>, Error> {
        let (offset, layout) = select(&self.layout)?.into_inner();
        // SAFETY: the offset of a `Part` is 0 or that of an element, in bounds by rule 2 of the
        // layout invariant.
        let ptr = unsafe { self.ptr.offset(offset) };
        Ok(Raw { ptr, layout })
    }

    /// The [`part`](Self::part) that a slice selects. It does not call `part`, because
    /// `#[track_caller]` does not pass through a closure, so a panic would not point at the user's
    /// line.
    #[inline(always)]
    #[track_caller]
    pub(super) fn slice<O: Shape, E: From<Error>>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<Raw<T, O>, E> {
        // These are `match`es because `?` would make a debug build compile more functions for each
        // `O`. Since the condition is `const`, even that build compiles only one of the two ways.
        if const { O::RANK.is_some() } {
            return match self.layout.slice_to_static_rank(op, slice) {
                Ok((offset, layout)) => {
                    // SAFETY: the offset of a slice is 0 or that of an element, in bounds by rule 2
                    // of the layout invariant.
                    let ptr = unsafe { self.ptr.offset(offset) };
                    Ok(Raw { ptr, layout })
                }
                Err(error) => Err(error),
            };
        }
        let (ptr, layout) = (self.ptr, StridedLayout::blank());
        let mut part = Raw { ptr, layout };
        let offset = match self.layout.slice(op, slice, &mut part.layout) {
            Ok(offset) => offset,
            Err(error) => return Err(E::from(error)),
        };
        // SAFETY: the offset of a slice is 0 or that of an element, in bounds by rule 2 of the
        // layout invariant.
        part.ptr = unsafe { ptr.offset(offset) };
        Ok(part)
    }

    /// The same elements under a shape type `O` that knows less than `S`, so that the conversion
    /// cannot fail.
    #[inline(always)]
    pub(super) fn forget<O: Shape>(&self) -> Raw<T, O> {
        self.part(|layout| layout.cast("erase"))
            .expect("the new shape says less than the old one")
    }

    /// One field of each element. The result keeps the layout invariant for the same borrow.
    ///
    /// # Safety
    /// A `T` is laid out as an array of `F` that has this `index`.
    #[cfg(any(feature = "complex", feature = "matmul"))]
    #[inline]
    pub(super) unsafe fn field<F>(&self, index: usize) -> Raw<F, S> {
        // The first element of an empty layout never moves.
        let index = if self.layout.is_empty() { 0 } else { index };
        Raw {
            // SAFETY: the index is 0, or the caller guarantees that it is within the first element.
            ptr: unsafe { self.ptr.cast().add(index) },
            layout: self.layout.in_fields(size_of::<T>() / size_of::<F>()),
        }
    }

    /// The address of the element at `index`.
    #[inline(always)]
    pub(super) fn element(&self, op: &'static str, index: &[usize]) -> Result<NonNull<T>, Error> {
        let offset = self.layout.offset(op, index)?;
        // SAFETY: the index is within the extents, so by rule 2 of the layout invariant its offset
        // is in bounds.
        Ok(unsafe { self.ptr.offset(offset) })
    }

    /// All the elements, if they lie side by side in row-major order.
    #[inline]
    pub(super) fn contiguous(&self) -> Option<NonNull<[T]>> {
        self.layout
            .is_row_major()
            .then(|| NonNull::slice_from_raw_parts(self.ptr, self.layout.len()))
    }

    #[inline(always)]
    pub(super) fn source(&self) -> Source<'_> {
        Source {
            ptr: self.ptr.as_ptr().cast(),
            strides: self.layout.strides(),
        }
    }

    #[inline(always)]
    pub(super) fn target(&self) -> Target<'_> {
        Target {
            ptr: self.ptr.as_ptr().cast(),
            strides: self.layout.strides(),
        }
    }

    #[inline(always)]
    pub(super) fn strided(&self, access: Access) -> Strided<'_> {
        Strided {
            ptr: self.ptr.as_ptr().cast(),
            strides: self.layout.strides(),
            size: size_of::<T>(),
            align: align_of::<T>(),
            access,
        }
    }

    /// A layout over the whole of `data`, in row-major order.
    #[inline]
    pub(super) fn over(op: &'static str, data: NonNull<[T]>, shape: S) -> Result<Self, Error> {
        let layout = StridedLayout::row_major(op, shape)?;
        same_len(op, "elements", layout.len(), data.len())?;
        Ok(Self {
            ptr: data.cast(),
            layout,
        })
    }

    /// A layout that stays within `data`, with its first element at `first`.
    pub(super) fn within(
        op: &'static str,
        data: NonNull<[T]>,
        shape: S,
        strides: &[isize],
        first: usize,
    ) -> Result<Self, Error> {
        let layout = StridedLayout::strided(op, shape, strides)?;
        layout.check_within(op, first, data.len())?;
        // SAFETY: `check_within` found `first` inside `data`, or just past it for an empty layout.
        let ptr = unsafe { data.cast().add(first) };
        Ok(Self { ptr, layout })
    }
}
