//! A copy from one region of a tensor to another that may overlap it.

use super::TensorRef;
use super::engine::{Engine, Serial};
use super::raw::Raw;
use crate::error::or_panic;
use crate::layout::Layout;
use crate::{Broadcast, Element, Error, Shape, Slice, Span};
use core::{mem::MaybeUninit, ptr::NonNull};

const OP: &str = "copy_within";

/// Holds one block between reading and writing it.
#[repr(C, align(64))]
struct Buffer([u8; 16 * 1024]);

impl<T: Element, S: Shape> TensorRef<T, S> {
    /// Copies the slice `from` onto the slice `to`, as if all of it were read first. `from` is
    /// broadcast, as in [`assign`](Self::assign).
    ///
    /// It allocates only if the two overlap and one is not simply the other shifted, as when an
    /// axis is reversed in place.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([0, 1, 2, 3]);
    /// x.copy_within(t![..-1], t![1..]);
    /// assert_eq!(x.to_vec(), [0, 0, 1, 2]);
    /// ```
    ///
    /// # Panics
    /// As [`slice`](Self::slice) and [`assign`](Self::assign).
    #[track_caller]
    pub fn copy_within<F: Shape, O: Shape + Broadcast<F>>(
        &mut self,
        from: Slice<S, F>,
        to: Slice<S, O>,
    ) {
        or_panic(self.try_copy_within(from, to));
    }

    /// As [`copy_within`](Self::copy_within).
    ///
    /// # Errors
    /// Where that panics.
    pub fn try_copy_within<F: Shape, O: Shape + Broadcast<F>>(
        &mut self,
        from: Slice<S, F>,
        to: Slice<S, O>,
    ) -> Result<(), Error> {
        let source = self.raw.slice::<F, Error>(OP, &from)?;
        let dst = self.raw.slice::<O, Error>(OP, &to)?;
        let src = Raw {
            ptr: source.ptr,
            layout: source.layout.stretch(OP, dst.layout.shape())?,
        };
        let fits_buffer =
            size_of::<T>() <= size_of::<Buffer>() && align_of::<T>() <= align_of::<Buffer>();

        if !self
            .raw
            .layout
            .region(OP, &from)?
            .meets(&self.raw.layout.region(OP, &to)?)
        {
            // SAFETY: the extents are equal, and by rule 3 distinct indices are distinct elements.
            unsafe { Serial::copy(&dst, &src) };
        } else if dst.layout.is_like(&src.layout) && fits_buffer {
            // SAFETY: `self` is mutably borrowed, and the rest has just been checked.
            unsafe {
                shift::<T, O::Erased>(dst.forget(), src.forget(), &mut MaybeUninit::uninit())
            }?;
        } else {
            let copy = self.try_slice(from)?.try_to_tensor()?;
            self.try_slice_mut(to)?.assign_on::<Serial, F>(OP, &copy)?;
        }
        Ok(())
    }
}

/// Copies block by block, in the order of addresses that reads each element before overwriting it.
///
/// # Safety
/// Both are parts of one mutably borrowed tensor with the same extents, and a `T` fits the buffer.
unsafe fn shift<T: Element, S: Shape>(
    dst: Raw<T, S>,
    src: Raw<T, S>,
    buffer: &mut MaybeUninit<Buffer>,
) -> Result<(), Error> {
    let (extents, strides) = (dst.layout.extents(), dst.layout.strides());
    let too_long = dst.layout.len() * size_of::<T>() > size_of::<Buffer>();
    // The axes nest (rule 3), so the halves of the widest one are two separate ranges of memory.
    let widest = (0..extents.len())
        .filter(|&axis| too_long && extents[axis] > 1)
        .max_by_key(|&axis| strides[axis].unsigned_abs());
    let Some(axis) = widest else {
        let block = Raw {
            ptr: NonNull::from(buffer).cast(),
            layout: Layout::row_major(OP, dst.layout.shape())?,
        };
        // SAFETY: the block fits the buffer, which is aligned for it and overlaps neither side.
        unsafe {
            Serial::copy(&block, &src);
            Serial::copy(&dst, &block);
        }
        return Ok(());
    };
    let mut halves: [Span; 2] = [(..extents[axis] / 2).into(), (extents[axis] / 2..).into()];
    if (dst.ptr > src.ptr) == (strides[axis] > 0) {
        halves.reverse();
    }
    halves.into_iter().try_for_each(|half| {
        let [dst, src] =
            [dst, src].map(|side| side.part(|layout| layout.narrow_axis::<S>(OP, axis, half)));
        // SAFETY: the same half of each side keeps the caller's promise.
        unsafe { shift(dst?, src?, buffer) }
    })
}
