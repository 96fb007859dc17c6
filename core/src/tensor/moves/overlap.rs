//! A copy from one region of a tensor to another that may overlap it.

use super::engine::copy;
use crate::error::or_panic;
use crate::kernel::threads::Threads;
use crate::kernel::{SliceAt, copy_overlapping};
use crate::layout::StridedLayout;
use crate::tensor::TensorRef;
use crate::tensor::raw::Raw;
use crate::{BroadcastsTo, Element, Error, Shape, Slice};

const OP: &str = "copy_within";

impl<T, S: Shape> TensorRef<T, S> {
    /// Copies the slice `from` onto the slice `to`, as if all of it were read first. `from` is
    /// broadcast, as in [`assign`](Self::assign). It allocates nothing, however the two overlap.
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
    /// If `from` does not broadcast to the extents of `to`, or if in either slice an index, a Rust
    /// range or a window does not fit its axis, a step is 0, or there are more items than axes.
    #[track_caller]
    pub fn copy_within<F: Shape + BroadcastsTo<O>, O: Shape>(
        &mut self,
        from: Slice<S, F>,
        to: Slice<S, O>,
    ) where
        T: Element,
    {
        or_panic(self.try_copy_within(from, to));
    }

    /// Like [`copy_within`](Self::copy_within), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `from` does not broadcast to the extents of `to`, or if in either slice an index, a Rust
    /// range or a window does not fit its axis, a step is 0, or there are more items than axes.
    pub fn try_copy_within<F: Shape + BroadcastsTo<O>, O: Shape>(
        &mut self,
        from: Slice<S, F>,
        to: Slice<S, O>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let source = self.raw.slice::<F, Error>(OP, &from)?;
        let dst = self.raw.slice::<O, Error>(OP, &to)?;
        let src = Raw {
            ptr: source.ptr,
            layout: source.layout.stretch(OP, dst.layout.shape())?,
        };
        let whole = &self.raw.layout;
        if size_of::<T>() == 0 || dst.layout.is_empty() {
            return Ok(());
        } else if !whole.region(OP, &from)?.meets(&whole.region(OP, &to)?) {
            // SAFETY: the extents are equal, and by rule 3 of the layout invariant distinct indices
            // are distinct elements.
            unsafe { copy(Threads::One, &dst, &src) };
            return Ok(());
        }
        // SAFETY: both pointers lie within `self`, and the size of an element is not zero.
        let firsts = [dst.ptr, src.ptr].map(|ptr| unsafe { ptr.offset_from(self.raw.ptr) });
        let memory = [
            SliceAt::new(firsts[0], dst.layout.strides()),
            SliceAt::new(firsts[1], src.layout.strides()),
        ];
        let dense = StridedLayout::row_major(OP, whole.shape())?;
        let (mut written, mut read) = (StridedLayout::blank(), StridedLayout::blank());
        let firsts = [
            dense.slice(OP, &to, &mut written)?,
            dense.slice(OP, &from, &mut read)?,
        ];
        let row_major = [
            SliceAt::new(firsts[0], written.strides()),
            SliceAt::new(firsts[1], read.stretch(OP, written.shape())?.strides()),
        ];
        let (extents, origin) = (dst.layout.extents(), self.raw.ptr.as_ptr().cast());
        // SAFETY: both are slices of `self`, which is mutably borrowed, and hold some bytes.
        unsafe { copy_overlapping(size_of::<T>(), &extents, origin, memory, row_major) };
        Ok(())
    }
}
