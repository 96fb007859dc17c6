//! Gathers along one axis from a stream of positions, a batch at a time, with no list of them all.

use super::raw::Raw;
use super::{Tensor, TensorRef};
use crate::kernel;
use crate::layout::Run;
use crate::shape::{resolve_axis, same_extent, same_rank};
use crate::{DynRank, Element, Error, Shape, Span};

const BATCH: usize = 1024;

impl<T: Element, S: Shape> TensorRef<T, S> {
    /// A copy of the `indices` of `axis`. `flat` is this shape with their number on that axis, and
    /// `shape` has as many elements.
    #[doc(hidden)]
    pub fn take<O: Shape>(
        &self,
        op: &'static str,
        axis: usize,
        mut indices: impl Iterator<Item = i128>,
        (flat, shape): (DynRank, O),
    ) -> Result<Tensor<T, O>, Error> {
        let write = |new: Raw<T, O>| {
            let new = new.part(|layout| layout.reshape(op, flat))?;
            // SAFETY: the new elements are nobody else's.
            unsafe { self.take_raw(op, new, axis, &mut indices) }
        };
        // SAFETY: `take_raw` has written each element if it succeeds.
        unsafe { Tensor::build(op, shape, write) }
    }

    /// As `take`, into a `target` whose extent on `axis` says how many of `indices` to use. A bad
    /// index stops it part of the way, so the caller checks them first.
    #[doc(hidden)]
    pub fn take_into(
        &self,
        op: &'static str,
        target: &mut TensorRef<T, DynRank>,
        axis: usize,
        indices: &mut impl Iterator<Item = i128>,
    ) -> Result<(), Error> {
        // SAFETY: `target` is mutably borrowed.
        unsafe { self.take_raw(op, target.raw, axis, indices) }
    }

    /// # Safety
    /// `target` keeps the invariant for a mutable borrow, though it may be uninitialized.
    unsafe fn take_raw(
        &self,
        op: &'static str,
        target: Raw<T, DynRank>,
        axis: usize,
        indices: &mut impl Iterator<Item = i128>,
    ) -> Result<(), Error> {
        let (from, to) = (self.extents(), target.layout.extents());
        same_rank(op, from.len(), to.len())?;
        resolve_axis(op, axis as i128, from.len())?;
        let mut others = (0..from.len()).filter(|&other| other != axis);
        others.try_for_each(|other| same_extent(op, other, from[other], to[other]))?;

        let mut batch = [0; BATCH];
        for start in (0..to[axis]).step_by(BATCH) {
            let batch = &mut batch[..BATCH.min(to[axis] - start)];
            for position in batch.iter_mut() {
                let index = indices.next().expect("there is an index for each position");
                *position = Run::at(op, axis, index, from[axis])?.start;
            }
            let span = Span::window(start, batch.len());
            let part = target.part(|layout| layout.narrow_axis::<DynRank>(op, axis, span))?;
            let extents = part.layout.extents();
            // SAFETY: the caller's promise. The other extents agree, and each position is checked.
            unsafe {
                kernel::gather(
                    size_of::<T>(),
                    &extents,
                    part.target(),
                    self.raw.source(),
                    axis,
                    batch,
                )
            };
        }
        Ok(())
    }
}
