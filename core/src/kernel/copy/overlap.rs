//! A copy between two slices of one tensor that overlap, through a buffer of a fixed size.
//!
//! If both slices list their elements in one order, the copy can go as `memmove` does: what moves up
//! is moved from the top down, and what moves down from the bottom up. A source that runs against
//! that order is copied unreversed, and the result reversed by swapping. One that is broadcast is
//! copied once, and the result repeated.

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

/// A slice in memory, and in the order that the copy follows.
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

/// `dst[i] = src[i]`, as if all of the source were read first. Each pair of places is the destination
/// and the source: in `memory`, from `origin`, and as they would lie if the tensor were `row_major`.
///
/// # Safety
///
/// Each side by itself meets [the contract](crate::kernel#the-contract), and `size` and the extents are not
/// zero. Both are slices of a mutably borrowed tensor, and the source may then be broadcast.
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
    // Addresses are the quicker order, but slices along different axes of a permuted view may
    // disagree on it.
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
    // SAFETY: the caller's promise.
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
            // SAFETY: the caller's promise.
            return unsafe { self.move_block(buffer) };
        }
        if let Some(axis) = self.axes().find(|&axis| self.src.memory.strides[axis] == 0) {
            let mut rest = *self;
            rest.narrow(axis, 1, self.extents[axis] - 1);
            self.narrow(axis, 0, 1);
            rest.src = self.dst;
            rest.src.memory.strides[axis] = 0;
            // SAFETY: parts of the destination, and the rest of it does not overlap the first.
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
        // SAFETY: the caller's promise.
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
            // The middle is its own mirror image, and has the other axes still to reverse.
            self.narrow(axis, extent.cast_signed() / 2, 1);
        }
    }

    /// Calls `visit` with parts that fit the buffer or are one element. If both sides ascend in
    /// their order, no part writes what a later one reads.
    fn each_block(&mut self, visit: &mut dyn FnMut(&Self)) {
        // The axes nest, so the halves of the widest one are two separate ranges on each side.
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

    /// Also needs the job to fit the buffer or be one element.
    unsafe fn move_block(&self, buffer: &mut MaybeUninit<Holding>) {
        let (dst, src) = (self.target(&self.dst), self.source(&self.src));
        // SAFETY: the caller's promise. The buffer overlaps neither side.
        unsafe {
            if self.fits_buffer() {
                self.stage(buffer, |staged| self.copy(dst, staged));
            } else {
                dst.ptr.copy_from(src.ptr, self.size);
            }
        }
    }

    /// As [`move_block`](Self::move_block), and the sides do not overlap.
    unsafe fn swap_block(&self, buffer: &mut MaybeUninit<Holding>) {
        let (dst, src) = (self.target(&self.dst), self.target(&self.src));
        // SAFETY: the caller's promise. The buffer overlaps neither side.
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
        // In the destination's order, which is the source's too unless they disagree.
        let width = |axis: usize| self.dst.memory.strides[axis].abs();
        let mut strides = [0; MAX_RANK];
        for axis in self.axes() {
            let inside = self.axes().filter(|&other| width(other) < width(axis));
            strides[axis] = inside
                .map(|other| self.extents[other].cast_signed())
                .product();
        }
        let (ptr, strides) = (buffer.as_mut_ptr().cast::<u8>(), &strides[..self.rank]);
        // SAFETY: the widths differ, as the axes nest, so these strides pack the elements.
        unsafe { self.copy(Target { ptr, strides }, self.source(&self.src)) };
        then(Source { ptr, strides });
    }

    /// Needs [the contract](crate::kernel#the-contract) for the job's extents.
    unsafe fn copy(&self, dst: Target, src: Source) {
        // SAFETY: the caller's promise.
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

    /// Those with several positions. The strides of the others mean nothing.
    fn axes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let used = (0..self.rank).fold(0_u32, |bits, axis| {
            bits | u32::from(self.extents[axis] > 1) << axis
        });
        (0..self.rank).filter(move |axis| used >> axis & 1 == 1)
    }

    fn fits_buffer(&self) -> bool {
        self.extents[..self.rank].iter().product::<usize>() * self.size <= size_of::<Holding>()
    }

    /// Gives `axis` another extent, from `start` positions further on.
    fn narrow(&mut self, axis: usize, start: isize, extent: usize) {
        self.extents[axis] = extent;
        for side in [&mut self.dst, &mut self.src] {
            for place in [&mut side.memory, &mut side.order] {
                place.first += place.strides[axis] * start;
            }
        }
    }
}
