//! Copies of a few short runs, for which a plan would take longer than the moves.

use super::axes::{Axis, Cursor, Grid};
use super::inner::FEW_RUNS;
use super::{Path, moves};

/// Up to this many bytes, the C library copies one run faster than a kernel is chosen.
pub(super) const SHORT_RUN: usize = 2048;

/// The copy as a grid, if it is a few short runs along at most two axes, and is neither empty nor
/// a broadcast. The strides count elements.
#[inline]
pub(super) fn grid(size: usize, extents: &[usize], dst: &[isize], src: &[isize]) -> Option<Grid> {
    let (dst, src) = (&dst[..extents.len()], &src[..extents.len()]);
    let (mut width, mut cols, mut rows) = (size, Axis::UNIT, Axis::UNIT);
    for k in (0..extents.len()).rev().filter(|&k| extents[k] != 1) {
        let axis = Axis::scaled(size, extents[k], dst[k], src[k]);
        if axis.dst == width as isize && axis.src == axis.dst {
            width *= axis.extent;
        } else if axis.src == 0 || axis.extent == 0 || rows.extent != 1 {
            return None;
        } else {
            (cols, rows) = match cols.extent {
                1 => (axis, rows),
                _ => (cols, axis),
            };
        }
    }
    let is_small = (1..=SHORT_RUN).contains(&width) && cols.extent * rows.extent < FEW_RUNS;
    is_small.then_some(Grid { width, cols, rows })
}

/// # Safety
///
/// The grid at `at` meets the contract of [the module](super), and is not empty.
#[inline]
pub(super) unsafe fn copy(grid: &Grid, at: Cursor) {
    // SAFETY: the caller's promise, and the kernels of `moves` take any grid of their width.
    unsafe {
        if grid.cols.extent == 1 {
            moves::move_bytes(at, 0, grid.width);
        } else {
            moves::kernel(grid.width, Path::current())(grid, at);
        }
    }
}
