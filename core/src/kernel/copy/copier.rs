//! Prepares a copy once, so that it can run at any pair of addresses.

use super::choice::Choice;
pub(in crate::kernel) use super::choice::Usage;
use crate::kernel::addresses::Addresses;
use crate::kernel::contract::{Source, Target};
use crate::plan::loops::{Loops, Order, Pair, loops_from};

/// If the whole copy is one run of up to this many bytes, calling `memcpy` is faster than choosing
/// a kernel.
const SHORT_RUN: usize = 2048;

/// `dst[i] = src[i]`. A fill or a broadcast is a copy with zero source strides.
///
/// # Safety
///
/// [The contract](crate::kernel#the-contract).
pub(crate) unsafe fn copy(size: usize, extents: &[usize], dst: Target, src: Source) {
    debug_assert!(dst.is_valid(size, extents) && src.is_valid(size, extents));
    let (to, from) = (&dst.strides[..extents.len()], &src.strides[..extents.len()]);
    let mut copier = Copier::of_run(size);
    for k in (0..extents.len()).rev() {
        copier.add(Pair::scaled(size, extents[k], to[k], from[k]));
    }
    copier.prepare(Usage::Once);
    let (dst, src) = (dst.ptr, src.ptr);
    // SAFETY: the caller guarantees that both sides meet the contract for these extents, which are
    // those that the copier was prepared for.
    unsafe { copier.run(Addresses { dst, src }) }
}

/// A copy that is ready to run at any pair of addresses.
///
/// It is built in place, because moving it costs about as much as preparing it: start from
/// [`of_run`](Self::of_run), [`add`](Self::add) the axes, and then [`prepare`](Self::prepare).
#[derive(Clone, Copy, Debug)]
pub(in crate::kernel) struct Copier {
    /// The loops of the copy, with strides in bytes.
    loops: Loops<2>,
    /// The length of a run: the number of bytes that are contiguous on both sides. It is zero if
    /// there is nothing to copy.
    width: usize,
    /// How many of the innermost loops have been merged into that run, and so are not run as loops.
    absorbed: usize,
    choice: Choice,
}

impl Copier {
    /// A copy of one element of `size` bytes.
    #[inline]
    pub fn of_run(size: usize) -> Self {
        Self {
            loops: Loops::new(),
            width: size,
            absorbed: 0,
            choice: Choice::blank(),
        }
    }

    /// Repeats the copy along `axis`, whose strides are in bytes.
    #[inline]
    pub fn add(&mut self, axis: Pair) {
        if axis.extent == 0 {
            self.width = 0;
        }
        self.loops.push(axis);
    }

    /// Plans the loops, so that the destination is written in the order of its addresses, and picks
    /// the inner kernel.
    pub fn prepare(&mut self, usage: Usage) {
        if self.width == 0 {
            self.absorbed = self.loops.len();
            return;
        }
        self.loops.arrange(Order::MemoryOf(0));
        if let Some(first) = self.loops.first()
            && first.strides == [self.width.cast_signed(); 2]
        {
            (self.width, self.absorbed) = (self.width * first.extent, 1);
        }
        if !self.is_short_run() {
            self.choice
                .choose(self.width, &mut self.loops[self.absorbed..], usage);
        }
    }

    #[inline]
    fn is_short_run(&self) -> bool {
        self.absorbed == self.loops.len() && self.width <= SHORT_RUN
    }

    /// The number of bytes, if the whole copy is one short run that begins at index 0.
    pub fn as_run(&self) -> Option<usize> {
        (self.is_short_run() && self.loops.start == [0, 0]).then_some(self.width)
    }

    /// Copies, given the addresses of the two elements at index 0.
    ///
    /// # Safety
    ///
    /// It is prepared, and its axes meet [the contract](crate::kernel#the-contract) at `at`.
    pub unsafe fn run(&self, at: Addresses) {
        let start = at.offset(self.loops.start[0], self.loops.start[1]);
        if self.is_short_run() {
            // SAFETY: the caller's elements are this one run. An empty run needs no valid address.
            return unsafe { start.move_bytes(0, self.width) };
        }
        let loops = &self.loops[self.absorbed..];
        // SAFETY: the inner loops at each outer position are exactly the caller's elements, and
        // `finish` follows.
        start.walk(loops_from(loops, self.choice.depth), |at| unsafe {
            self.choice.run(loops, at)
        });
        self.choice.finish();
    }
}
