//! The inner kernel that fits every grid: one move for each run.

use super::axes::{Cursor, Grid};

/// # Safety
///
/// The grid at `at` meets the contract of [the module](super).
pub(super) unsafe fn move_runs(grid: &Grid, at: Cursor) {
    for row in 0..grid.rows.extent {
        for col in 0..grid.cols.extent {
            let run = at.along(grid.rows, row).along(grid.cols, col);
            // SAFETY: this is a run of the grid.
            unsafe { run.dst.copy_from_nonoverlapping(run.src, grid.width) };
        }
    }
}
