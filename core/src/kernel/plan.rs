//! Turns extents and two sets of strides into the loops of a copy.

use super::axes::{Axes, Axis, Cursor};
use super::inner::{Inner, Usage};
use super::small::{self, SHORT_RUN};
use super::walk::walk;
use super::{Source, Target};

/// `dst[i] = src[i]`. A fill or a broadcast is a copy with zero source strides.
///
/// # Safety
///
/// The contract of [the module](super).
pub(crate) unsafe fn copy(size: usize, extents: &[usize], dst: Target, src: Source) {
    if let Some(grid) = small::grid(size, extents, dst.strides, src.strides) {
        let (dst, src) = (dst.ptr, src.ptr);
        // SAFETY: the grid is the caller's elements.
        return unsafe { small::copy(&grid, Cursor { dst, src }) };
    }
    // Built in place: moving a plan costs about as much as making it.
    let mut plan = Plan::of_run(size);
    plan.add_all(extents, dst.strides, src.strides, Usage::Once);
    // SAFETY: the caller's promise.
    unsafe { plan.run(dst.ptr, src.ptr) }
}

/// A copy that is ready to run at any pair of addresses.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Innermost first.
    axes: Axes,
    /// The bytes that are contiguous on both sides. Zero if there is nothing to copy.
    width: usize,
    /// From index 0 to where the loops start, in the destination and the source.
    start: (isize, isize),
    /// The kernel for the first axes. A single short run needs none.
    inner: Option<Inner>,
}

impl Plan {
    /// Plans a copy of `size`-byte elements, to run many times. The strides count elements.
    pub(crate) fn new(size: usize, extents: &[usize], dst: &[isize], src: &[isize]) -> Self {
        let mut plan = Self::of_run(size);
        plan.add_all(extents, dst, src, Usage::Repeated);
        plan
    }

    fn add_all(&mut self, extents: &[usize], dst: &[isize], src: &[isize], usage: Usage) {
        let size = self.width;
        for k in (0..extents.len()).rev() {
            self.add(Axis::scaled(size, extents[k], dst[k], src[k]));
        }
        self.finish(usage);
    }

    /// A plan with no axes yet: [`add`](Self::add) them, then [`finish`](Self::finish).
    #[inline]
    pub(super) fn of_run(width: usize) -> Self {
        Self {
            axes: Axes::new(),
            width,
            start: (0, 0),
            inner: None,
        }
    }

    /// Inserts `axis` so that the destination is written in the order of its addresses.
    #[inline]
    pub(super) fn add(&mut self, mut axis: Axis) {
        if axis.extent <= 1 {
            self.width *= axis.extent;
            return;
        }
        if axis.dst < 0 {
            let last = (axis.extent - 1) as isize;
            self.start.0 = self.start.0.wrapping_add(axis.dst.wrapping_mul(last));
            self.start.1 = self.start.1.wrapping_add(axis.src.wrapping_mul(last));
            (axis.dst, axis.src) = (axis.dst.wrapping_neg(), axis.src.wrapping_neg());
        }
        self.axes.push(axis);
        let axes = &mut *self.axes;
        let mut place = axes.len() - 1;
        while place > 0 && axes[place - 1].dst > axis.dst {
            axes.swap(place - 1, place);
            place -= 1;
        }
    }

    /// Widens the run over the axes that are contiguous on both sides, merges neighbours, and
    /// picks the inner kernel.
    pub(super) fn finish(&mut self, usage: Usage) {
        if self.width == 0 {
            return;
        }
        let axes = &mut *self.axes;
        let mut kept = 0;
        for index in 0..axes.len() {
            let axis = axes[index];
            if kept == 0 && axis.dst == self.width as isize && axis.src == axis.dst {
                self.width *= axis.extent;
            } else if kept > 0 && axes[kept - 1].continues_as(axis) {
                axes[kept - 1].extent *= axis.extent;
            } else {
                axes[kept] = axis;
                kept += 1;
            }
        }
        self.axes.truncate(kept);
        if kept > 0 || self.width > SHORT_RUN {
            Inner::choose(&mut self.inner, self.width, &mut self.axes, usage);
        }
    }

    /// The number of bytes, if the whole copy is one short run that begins at index 0.
    pub(super) fn as_run(&self) -> Option<usize> {
        (self.inner.is_none() && self.start == (0, 0)).then_some(self.width)
    }

    /// Copies, given the addresses of the two elements at index 0.
    ///
    /// # Safety
    ///
    /// The contract of [the module](super), for the extents and strides that were planned.
    pub(crate) unsafe fn run(&self, dst: *mut u8, src: *const u8) {
        let start = Cursor { dst, src }.offset(self.start.0, self.start.1);
        let Some(inner) = &self.inner else {
            // SAFETY: the caller's elements are this one run. An empty run needs no valid address.
            return unsafe { start.dst.copy_from_nonoverlapping(start.src, self.width) };
        };
        // SAFETY: the inner axes at each outer position are exactly the caller's elements, and the
        // fence follows.
        let visit = |at| unsafe { inner.run(&self.axes, at) };
        if self.axes.len() <= inner.rank {
            visit(start);
        } else {
            walk(&self.axes[inner.rank..], start, &visit);
        }
        inner.fence();
    }
}
