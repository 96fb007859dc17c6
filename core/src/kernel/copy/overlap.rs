//! A copy between two slices of one tensor that overlap, through a buffer of a fixed size.
//!
//! If both slices go through their elements in the same order, the copy can work as `memmove` does.
//! Elements that move to higher addresses are copied from the top down, and those that move to
//! lower addresses from the bottom up, so nothing is overwritten before it is read.
//!
//! Two other cases are reduced to that one. If the source is reversed along an axis, it is first
//! copied without the reversal, and the result is then reversed in place by swapping. If the source
//! is broadcast, it is copied once, and that part of the result is then repeated.

use core::mem::MaybeUninit;

use super::copier::copy;
use crate::kernel::contract::{MAX_RANK, Source, Target};

/// Holds one block between reading and writing it.
#[repr(C, align(64))]
struct Holding([u8; 16 << 10]);

/// Where a slice lies in its tensor, in elements.
#[derive(Clone, Copy)]
pub(crate) struct SliceAt {
    first: isize,
    strides: [isize; MAX_RANK],
}

impl SliceAt {
    pub(crate) fn new(first: isize, given: &[isize]) -> Self {
        let mut strides = [0; MAX_RANK];
        strides[..given.len()].copy_from_slice(given);
        Self { first, strides }
    }

    fn flip(&mut self, axis: usize, extent: usize) {
        self.first += self.strides[axis] * (extent - 1).cast_signed();
        self.strides[axis] = -self.strides[axis];
    }
}

/// One of the two slices. `memory` gives its addresses. `order` gives the positions by which the
/// copy decides what to move first, which may be the same.
#[derive(Clone, Copy)]
struct Side {
    memory: SliceAt,
    order: SliceAt,
}

impl Side {
    fn flip(&mut self, axis: usize, extent: usize) {
        self.memory.flip(axis, extent);
        self.order.flip(axis, extent);
    }
}

/// `dst[i] = src[i]`, as if all of the source were read first.
///
/// `memory` and `row_major` each hold the destination and then the source. `memory` says where they
/// really lie, counted from `origin`. `row_major` says where they would lie if the tensor were
/// row-major.
///
/// # Safety
///
/// Each side by itself meets [the contract](crate::kernel#the-contract), and `size` and the extents
/// are not zero. Both are slices of a mutably borrowed tensor, and the source may then be
/// broadcast.
pub(crate) unsafe fn copy_overlapping(
    size: usize,
    extents: &[usize],
    origin: *mut u8,
    memory: [SliceAt; 2],
    row_major: [SliceAt; 2],
) {
    debug_assert!(size > 0 && !extents.contains(&0));
    let is_used = |&axis: &usize| extents[axis] > 1 && memory[1].strides[axis] != 0;
    let used = || (0..extents.len()).filter(is_used);
    let is_wider = |side: usize, a: usize, b: usize| {
        memory[side].strides[a].abs() > memory[side].strides[b].abs()
    };
    // Copying in the order of the addresses is fastest. But if the tensor is a permuted view, the
    // two slices may disagree on which axis has the larger stride. Then only the tensor's row-major
    // order suits both.
    let agree = used().all(|a| used().all(|b| is_wider(0, a, b) == is_wider(1, a, b)));
    let order = if agree { memory } else { row_major };
    let [dst, src] = [0, 1].map(|side| Side {
        memory: memory[side],
        order: order[side],
    });
    let mut job = Overlap {
        size,
        origin,
        rank: extents.len(),
        extents: [1; MAX_RANK],
        dst,
        src,
    };
    job.extents[..job.rank].copy_from_slice(extents);
    debug_assert!(job.target(&job.dst).is_valid(size, extents));
    debug_assert!(job.source(&job.src).is_valid(size, extents));
    // SAFETY: the caller guarantees that each side meets the contract by itself, and that both are
    // slices of one mutably borrowed tensor.
    unsafe { job.run(&mut MaybeUninit::uninit()) }
}

/// A copy, or a part of one. Its unsafe methods need the promise of [`copy_overlapping`].
#[derive(Clone, Copy)]
struct Overlap {
    size: usize,
    origin: *mut u8,
    rank: usize,
    extents: [usize; MAX_RANK],
    dst: Side,
    src: Side,
}

impl Overlap {
    unsafe fn run(&mut self, buffer: &mut MaybeUninit<Holding>) {
        if self.fits_buffer() {
            // SAFETY: the caller guarantees that each side meets the contract by itself, and this
            // part fits the buffer.
            return unsafe { self.move_block(buffer) };
        }
        if let Some(axis) = self.axes().find(|&axis| self.src.memory.strides[axis] == 0) {
            let mut rest = *self;
            rest.narrow(axis, 1, self.extents[axis] - 1);
            self.narrow(axis, 0, 1);
            rest.src = self.dst;
            rest.src.memory.strides[axis] = 0;
            // SAFETY: `self` and `rest` write separate parts of the destination, and `rest` reads
            // only the part that `self` has written.
            return unsafe {
                self.run(buffer);
                rest.copy(rest.target(&rest.dst), rest.source(&rest.src));
            };
        }
        let mut is_reversed = [false; MAX_RANK];
        for axis in self.axes() {
            let extent = self.extents[axis];
            if self.dst.order.strides[axis] < 0 {
                self.dst.flip(axis, extent);
                self.src.flip(axis, extent);
            }
            is_reversed[axis] = self.src.order.strides[axis] < 0;
            if is_reversed[axis] {
                self.src.flip(axis, extent);
            }
        }
        let [dst, src] = [self.dst.memory, self.src.memory];
        if dst.first != src.first
            || self
                .axes()
                .any(|axis| dst.strides[axis] != src.strides[axis])
        {
            // SAFETY: each block is a part of the same two slices.
            self.each_block(&mut |block| unsafe { block.move_block(buffer) });
        }
        // SAFETY: the caller guarantees that the destination meets the contract, and only its
        // elements are swapped.
        unsafe { self.reverse(is_reversed, buffer) }
    }

    /// Reverses the destination in place along the marked axes.
    unsafe fn reverse(&mut self, marked: [bool; MAX_RANK], buffer: &mut MaybeUninit<Holding>) {
        let reversed = self.axes().filter(|&axis| marked[axis]);
        self.src = self.dst;
        for axis in reversed.clone() {
            self.src.flip(axis, self.extents[axis]);
        }
        for axis in reversed {
            let extent = self.extents[axis];
            self.narrow(axis, 0, extent / 2);
            // SAFETY: the two sides are in different halves of the axis.
            self.each_block(&mut |block| unsafe { block.swap_block(buffer) });
            if extent.is_multiple_of(2) {
                return;
            }
            // With an odd extent, the middle position stays where it is on this axis, but must
            // still be reversed along the other axes.
            self.narrow(axis, extent.cast_signed() / 2, 1);
        }
    }

    /// Cuts the copy into parts that each fit the buffer or are a single element, and calls `visit`
    /// with each. If all the strides in `order` are positive on both sides, no part overwrites what
    /// a later part reads.
    fn each_block(&mut self, visit: &mut dyn FnMut(&Self)) {
        // The axis with the largest stride steps past all that the other axes cover. So on each
        // side, its two halves lie in ranges that do not overlap.
        let widest = self.axes().max_by_key(|&axis| self.dst.order.strides[axis]);
        let Some(axis) = widest.filter(|_| !self.fits_buffer()) else {
            return visit(self);
        };
        let (extent, half) = (self.extents[axis], self.extents[axis] / 2);
        let middle = |side: &Side| side.order.first + side.order.strides[axis] * half.cast_signed();
        let mut halves = [(0, half), (half.cast_signed(), extent - half)];
        if middle(&self.dst) > middle(&self.src) {
            halves.reverse();
        }
        for (start, len) in halves {
            self.narrow(axis, start, len);
            self.each_block(visit);
            self.narrow(axis, -start, extent);
        }
    }

    /// Copies this part through the buffer. Besides the usual promise, the part must fit the buffer
    /// or be a single element.
    unsafe fn move_block(&self, buffer: &mut MaybeUninit<Holding>) {
        let (dst, src) = (self.target(&self.dst), self.source(&self.src));
        // SAFETY: the caller guarantees that each side meets the contract by itself, and that the
        // part fits the buffer or is one element. The buffer overlaps neither side, and `copy_from`
        // allows an overlap.
        unsafe {
            if self.fits_buffer() {
                self.stage(buffer, |staged| self.copy(dst, staged));
            } else {
                dst.ptr.copy_from(src.ptr, self.size);
            }
        }
    }

    /// Swaps the two sides through the buffer. It needs what [`move_block`](Self::move_block) does,
    /// and the sides must not overlap.
    unsafe fn swap_block(&self, buffer: &mut MaybeUninit<Holding>) {
        let (dst, src) = (self.target(&self.dst), self.target(&self.src));
        // SAFETY: the caller guarantees that the sides can be written and do not overlap, and that
        // the part fits the buffer or is one element. The buffer overlaps neither side.
        unsafe {
            if self.fits_buffer() {
                self.stage(buffer, |staged| {
                    self.copy(src, self.source(&self.dst));
                    self.copy(dst, staged);
                });
            } else {
                core::ptr::swap_nonoverlapping(dst.ptr, src.ptr, self.size);
            }
        }
    }

    /// Copies the source, which must fit, to the buffer, and calls `then` with that.
    unsafe fn stage(&self, buffer: &mut MaybeUninit<Holding>, then: impl FnOnce(Source)) {
        // Lay the buffer out in the order of the destination's strides, which is usually the
        // source's order too.
        let width = |axis: usize| self.dst.memory.strides[axis].abs();
        let mut strides = [0; MAX_RANK];
        for axis in self.axes() {
            let inside = self.axes().filter(|&other| width(other) < width(axis));
            strides[axis] = inside
                .map(|other| self.extents[other].cast_signed())
                .product();
        }
        let (ptr, strides) = (buffer.as_mut_ptr().cast::<u8>(), &strides[..self.rank]);
        // SAFETY: no two axes of the destination have strides of the same size, so these strides
        // put the elements side by side, and they fit the buffer.
        unsafe { self.copy(Target { ptr, strides }, self.source(&self.src)) };
        then(Source { ptr, strides });
    }

    /// Makes an ordinary copy with this part's extents. Both sides must meet
    /// [the contract](crate::kernel#the-contract).
    unsafe fn copy(&self, dst: Target, src: Source) {
        // SAFETY: the caller guarantees that both sides meet the contract for this part's extents.
        unsafe { copy(self.size, &self.extents[..self.rank], dst, src) }
    }

    fn target<'a>(&self, side: &'a Side) -> Target<'a> {
        let offset = side.memory.first * self.size.cast_signed();
        Target {
            ptr: self.origin.wrapping_offset(offset),
            strides: &side.memory.strides[..self.rank],
        }
    }

    fn source<'a>(&self, side: &'a Side) -> Source<'a> {
        let Target { ptr, strides } = self.target(side);
        Source { ptr, strides }
    }

    /// The axes whose extent is above 1. The strides of the others mean nothing.
    fn axes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let used = (0..self.rank).fold(0_u32, |bits, axis| {
            bits | u32::from(self.extents[axis] > 1) << axis
        });
        (0..self.rank).filter(move |axis| used >> axis & 1 == 1)
    }

    fn fits_buffer(&self) -> bool {
        self.extents[..self.rank].iter().product::<usize>() * self.size <= size_of::<Holding>()
    }

    /// Moves both sides `start` positions along `axis`, and gives that axis a new extent.
    fn narrow(&mut self, axis: usize, start: isize, extent: usize) {
        self.extents[axis] = extent;
        for side in [&mut self.dst, &mut self.src] {
            for place in [&mut side.memory, &mut side.order] {
                place.first += place.strides[axis] * start;
            }
        }
    }
}
