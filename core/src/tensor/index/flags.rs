//! Selects by a mask, for the `rankwise` crate's indexing.

use crate::kernel::zip::{Access, Pointers, Sequence, for_each_row};
use crate::kernel::{self, vectorized};
use crate::shape::{same_extents, same_len};
use crate::tensor::raw::Raw;
use crate::tensor::{Tensor, View};
use crate::{DynRank, Element, Error, Shape};

/// A contiguous mask, with the number of its `true`s.
#[derive(Clone, Copy, Debug)]
pub struct Flags<'a> {
    mask: &'a [bool],
    count: usize,
}

impl<'a> Flags<'a> {
    /// Counts the `true`s.
    #[inline]
    pub fn new(mask: &'a [bool]) -> Self {
        const LANES: usize = 128;
        let count = vectorized(
            #[inline(always)]
            || {
                let (blocks, rest) = mask.as_chunks::<LANES>();
                let mut count = rest.iter().filter(|&&keep| keep).count();
                // One-byte counters let a vector count the most flags at once. They would overflow
                // after 255 blocks, so they are added up that often.
                for blocks in blocks.chunks(u8::MAX.into()) {
                    let mut lanes = [0_u8; LANES];
                    for block in blocks {
                        for lane in 0..LANES {
                            lanes[lane] += u8::from(block[lane]);
                        }
                    }
                    count += lanes.iter().map(|&lane| usize::from(lane)).sum::<usize>();
                }
                count
            },
        );
        Self { mask, count }
    }

    /// The number of `true`s.
    #[inline]
    pub fn count(self) -> usize {
        self.count
    }

    /// Copies the selected rows of `source` into a new tensor of `shape`. `source` must have one
    /// row for each flag.
    pub fn pack<T: Element, O: Shape>(
        self,
        op: &'static str,
        source: &[T],
        shape: O,
    ) -> Result<Tensor<T, O>, Error> {
        // SAFETY: the new elements are contiguous and nobody else's, and `write` writes them all.
        unsafe {
            Tensor::build(op, shape, |new| {
                self.write(source, new.ptr.as_ptr(), new.layout.len());
                Ok(())
            })
        }
    }

    /// As `pack`, into a `target` of exactly the right length.
    pub fn pack_into<T: Element>(self, source: &[T], target: &mut [T]) {
        // SAFETY: `target` is mutably borrowed.
        unsafe { self.write(source, target.as_mut_ptr(), target.len()) }
    }

    /// Writes `len` elements, or panics if that is not the size of the selection.
    ///
    /// # Safety
    /// `target` has room for `len` elements, and overlaps neither `source` nor the mask.
    unsafe fn write<T: Element>(self, source: &[T], target: *mut T, len: usize) {
        let row = source.len().checked_div(self.mask.len()).unwrap_or(0);
        assert!(source.len() == self.mask.len() * row && len == self.count * row);
        if len > 0 {
            let (size, source) = (row * size_of::<T>(), source.as_ptr().cast());
            // SAFETY: `source` has a row for each flag, and `target` room for each selected one.
            unsafe { kernel::compress(size, self.mask, target.cast(), self.count, source) };
        }
    }
}

/// Copies the elements of `source` at which `mask` is true into a new tensor of `shape`. The two
/// views must have the same extents, and may have any strides. `shape` must have exactly as many
/// elements as are selected.
pub fn pack_strided<T: Element, O: Shape>(
    op: &'static str,
    source: View<T, DynRank>,
    mask: View<bool, DynRank>,
    shape: O,
) -> Result<Tensor<T, O>, Error> {
    same_extents(op, &source.extents(), &mask.extents())?;
    let operands = [
        source.raw.strided(Access::Read),
        mask.raw.strided(Access::Read),
    ];
    let write = |new: Raw<T, O>| {
        let (room, mut kept) = (new.layout.len(), 0);
        let pack_row = &mut |pointers: &Pointers, len| {
            // SAFETY: the pointers lead to `len` elements and flags, and the room is what is left of
            // the new elements.
            kept += unsafe {
                let mask = core::slice::from_raw_parts(pointers[1].cast(), len);
                kernel::compress(
                    size_of::<T>(),
                    mask,
                    new.ptr.add(kept).as_ptr().cast(),
                    room - kept,
                    pointers[0],
                )
            };
        };
        if room > 0 {
            // SAFETY: both views are borrowed and have these extents, and neither has padding.
            unsafe {
                for_each_row(
                    &source.extents(),
                    &operands,
                    Sequence::RowMajorAllocating,
                    pack_row,
                )
            };
        }
        same_len(op, "elements", room, kept)
    };
    // SAFETY: `write` succeeds only if it has written each element.
    unsafe { Tensor::build(op, shape, write) }
}
