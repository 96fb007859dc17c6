//! Staging: copying a block of strided elements to a buffer in which they lie side by side, or back
//! from it. Zips and reductions do that so that their loops see only contiguous slices.

use super::addresses::Addresses;
use super::copy::copier::{Copier, Usage};
use crate::plan::loops::Pair;
use crate::shape::List;
use core::mem::MaybeUninit;

/// `BYTES` bytes that start on a cache line.
#[repr(C, align(64))]
pub(super) struct Buffer<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> Buffer<BYTES> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// The two extents that can differ between the blocks of one operation, because the last block
/// along a loop may be smaller. Neither is zero.
pub(super) type BlockSize = [usize; 2];

/// Copies the blocks of one operand into the buffer, or out of it.
///
/// Preparing a copier takes time, so two are kept: one for the size of the first block, which most
/// blocks share, and one for the latest block of any other size.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    sizes: [BlockSize; 2],
    copiers: [MaybeUninit<Copier>; 2],
}

impl Stage {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            sizes: [[0; 2]; 2],
            copiers: [MaybeUninit::uninit(); 2],
        }
    }

    /// Copies a block of elements of `size` bytes. `loops` must list the block's loops with strides
    /// in bytes. It is called only if no copier is ready for this size of block.
    ///
    /// # Safety
    ///
    /// The block meets [the contract](super#the-contract) at `at`. Each call has the same `size` and
    /// `usage`, and the same loops for the same `block`.
    #[inline]
    pub unsafe fn copy(
        &mut self,
        (size, usage): (usize, Usage),
        block: BlockSize,
        at: Addresses,
        loops: &dyn Fn(&mut List<Pair>),
    ) {
        debug_assert!(!block.contains(&0));
        let slot = usize::from(self.sizes[0] != block && self.sizes[0] != [0; 2]);
        if self.sizes[slot] != block {
            self.sizes[slot] = block;
            prepare(&mut self.copiers[slot], size, usage, loops);
        }
        // SAFETY: a slot whose size is not zero has been prepared for that block, and the caller
        // guarantees that the block has the same loops each time and meets the contract at `at`.
        unsafe { self.copiers[slot].assume_init_ref().run(at) }
    }
}

fn prepare(
    slot: &mut MaybeUninit<Copier>,
    size: usize,
    usage: Usage,
    loops: &dyn Fn(&mut List<Pair>),
) {
    let (copier, mut list) = (slot.write(Copier::of_run(size)), List::new());
    loops(&mut list);
    for &axis in &*list {
        copier.add(axis);
    }
    copier.prepare(usage);
}

/// Appends the loops that copy a block into the buffer to `list`, and returns how many bytes of the
/// buffer they span.
///
/// `block` gives the extent and the source stride of each loop, innermost first. Those strides
/// count elements of `size` bytes. In the buffer, the first loop has a stride of `pitch` bytes, and
/// each further loop steps over all of the one before.
pub(super) fn pack(
    list: &mut List<Pair>,
    block: impl Iterator<Item = (usize, isize)>,
    size: usize,
    mut pitch: usize,
) -> usize {
    for (extent, stride) in block.filter(|&(extent, _)| extent > 1) {
        list.push(Pair::new(
            extent,
            pitch.cast_signed(),
            stride.wrapping_mul(size.cast_signed()),
        ));
        pitch *= extent;
    }
    pitch
}

/// Turns a copy into the buffer into the copy back out of it.
pub(super) fn turn_around(list: &mut List<Pair>) {
    for axis in &mut **list {
        axis.strides.reverse();
    }
}
