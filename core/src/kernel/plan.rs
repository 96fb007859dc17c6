//! Turns extents and two sets of strides into the loops of a copy.

use super::axes::{Axis, Cursor, Grid};
use super::moves::move_runs;
use super::walk::walk;
use super::{MAX_RANK, Source, Target};

/// `dst[i] = src[i]`. A fill or a broadcast is a copy with zero source strides.
///
/// # Safety
///
/// The contract of [the module](super).
pub(crate) unsafe fn copy(size: usize, extents: &[usize], dst: Target, src: Source) {
    // SAFETY: the caller's promise.
    unsafe { Plan::new(size, extents, dst.strides, src.strides).run(dst.ptr, src.ptr) }
}

/// A copy that is ready to run at any pair of addresses.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Innermost first. Those from `rank` on are unit axes.
    axes: [Axis; MAX_RANK],
    rank: usize,
    /// The bytes that are contiguous on both sides. Zero if there is nothing to copy.
    width: usize,
    /// From index 0 to where the loops start, in the destination and the source.
    start: (isize, isize),
}

impl Plan {
    /// Plans a copy of `size`-byte elements. The strides count elements.
    pub(crate) fn new(size: usize, extents: &[usize], dst: &[isize], src: &[isize]) -> Self {
        let mut plan = Self::of_run(size);
        for axis in (0..extents.len()).rev() {
            plan.add(Axis::scaled(size, extents[axis], dst[axis], src[axis]));
        }
        plan.finish();
        plan
    }

    /// A plan with no axes yet: [`add`](Self::add) them, then [`finish`](Self::finish).
    pub(super) fn of_run(width: usize) -> Self {
        Self {
            axes: [Axis::UNIT; MAX_RANK],
            rank: 0,
            width,
            start: (0, 0),
        }
    }

    /// Inserts `axis` so that the destination is written in the order of its addresses.
    pub(super) fn add(&mut self, mut axis: Axis) {
        match axis.extent {
            0 => self.width = 0,
            1 => {}
            _ => {
                if axis.dst < 0 {
                    axis = self.reverse(axis);
                }
                let mut place = self.rank;
                while place > 0 && self.axes[place - 1].dst > axis.dst {
                    self.axes[place] = self.axes[place - 1];
                    place -= 1;
                }
                self.axes[place] = axis;
                self.rank += 1;
            }
        }
    }

    /// The same axis, walked from its other end.
    fn reverse(&mut self, axis: Axis) -> Axis {
        let last = (axis.extent - 1) as isize;
        self.start.0 = self.start.0.wrapping_add(axis.dst.wrapping_mul(last));
        self.start.1 = self.start.1.wrapping_add(axis.src.wrapping_mul(last));
        Axis {
            extent: axis.extent,
            dst: axis.dst.wrapping_neg(),
            src: axis.src.wrapping_neg(),
        }
    }

    /// Widens the run over the axes that are contiguous on both sides, and merges neighbours.
    pub(super) fn finish(&mut self) {
        let added = core::mem::take(&mut self.rank);
        if self.width == 0 {
            return;
        }
        for index in 0..added {
            let axis = core::mem::replace(&mut self.axes[index], Axis::UNIT);
            if self.rank == 0 && axis.dst == self.width as isize && axis.src == axis.dst {
                self.width *= axis.extent;
            } else if self.rank > 0 && self.axes[self.rank - 1].continues_as(axis) {
                self.axes[self.rank - 1].extent *= axis.extent;
            } else {
                self.axes[self.rank] = axis;
                self.rank += 1;
            }
        }
    }

    /// Copies, given the addresses of the two elements at index 0.
    ///
    /// # Safety
    ///
    /// The contract of [the module](super), for the extents and strides that were planned.
    pub(crate) unsafe fn run(&self, dst: *mut u8, src: *const u8) {
        if self.width == 0 {
            return;
        }
        let grid = Grid {
            width: self.width,
            cols: self.axes[0],
            rows: self.axes[1],
        };
        let start = Cursor { dst, src }.offset(self.start.0, self.start.1);
        // SAFETY: the grids at the outer positions are exactly the caller's elements.
        walk(&self.axes[2..self.rank.max(2)], start, &|at| unsafe {
            move_runs(&grid, at)
        });
    }
}
