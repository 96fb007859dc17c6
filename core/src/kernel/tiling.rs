//! Reorders the inner loops so that the innermost is long, and cuts them into tiles so that a cache
//! line is used up while it is cached.

use super::Path;
use super::axes::{Axis, Cursor, Grid};
use super::moves::moves_whole_lines;
use super::walk::walk;

const CACHE_LINE: usize = 64;

/// A loop of fewer turns spends its time starting and stopping.
const SHORT: usize = 12;

/// The part of a grid that a kernel is given at a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    rows: usize,
    cols: usize,
    /// How many more axes, all short, are walked in full for each tile.
    pub depth: usize,
}

/// If the first axis is short, moves a longer one from nearby in front of it. Returns how many axes
/// that one has passed.
pub(super) fn lead_with_long_axis(width: usize, axes: &mut [Axis]) -> usize {
    let (mut best, mut passed) = (0, 1);
    for index in 1..axes.len() {
        passed *= axes[index - 1].extent;
        if axes[best].extent >= SHORT || passed * width > 4 * CACHE_LINE {
            break;
        }
        if axes[index].extent > 2 * axes[best].extent {
            best = index;
        }
    }
    move_inward(axes, best, 0);
    best
}

impl Tiling {
    /// Brings the axes that share cache lines with the columns, `axes[0]`, next to them. In the
    /// destination those are the `skipped` axes that follow. `None` if there are none on either side,
    /// or if one tile holds them all.
    pub fn arrange(width: usize, axes: &mut [Axis], skipped: usize) -> Option<Self> {
        let cols = axes[0];
        let mut last = skipped;
        loop {
            let (mut nearest, mut least) = (0, cols.src.unsigned_abs());
            for (index, axis) in axes.iter().enumerate().skip(last + 1) {
                if axis.src != 0 && axis.src.unsigned_abs() < least {
                    (nearest, least) = (index, axis.src.unsigned_abs());
                }
            }
            if nearest == 0 || width > 4 * CACHE_LINE || least > CACHE_LINE.max(width) {
                break;
            }
            last += 1;
            move_inward(axes, nearest, last);
            if least * axes[last].extent >= CACHE_LINE {
                break;
            }
        }
        // The longest of them gives the rows.
        let rows = (1..=last).max_by_key(|&index| axes[index].extent)?;
        move_inward(axes, rows, 1);
        let repeats: usize = axes[2..=last].iter().map(|axis| axis.extent).product();

        let stride = cols.src.unsigned_abs().max(cols.dst.unsigned_abs());
        let cols = if stride <= CACHE_LINE {
            4096 / stride.next_power_of_two()
        } else if stride.is_multiple_of(1024) {
            // These lines compete for a few sets of the cache. A kernel that reads each line once
            // minds that less than it minds short loops.
            if moves_whole_lines(width, Path::current()) {
                32
            } else {
                8
            }
        } else {
            64
        };
        let (rows, depth) = ((64 / repeats).max(SHORT), last - 1);
        let is_one_tile = depth == 0 && axes[0].extent <= cols && axes[1].extent <= rows;
        (!is_one_tile).then_some(Self { rows, cols, depth })
    }

    /// Calls `kernel` for each tile of `grid`, at each position of the `short` axes.
    pub fn walk(self, grid: &Grid, short: &[Axis], at: Cursor, kernel: &impl Fn(&Grid, Cursor)) {
        let Grid { rows, cols, .. } = *grid;
        let mut row = 0;
        while row < rows.extent {
            let mut col = 0;
            while col < cols.extent {
                let tile = grid.resized(
                    self.rows.min(rows.extent - row),
                    self.cols.min(cols.extent - col),
                );
                let corner = at.along(rows, row).along(cols, col);
                if short.is_empty() {
                    kernel(&tile, corner);
                } else {
                    walk(short, corner, &|at| kernel(&tile, at));
                }
                col += self.cols;
            }
            row += self.rows;
        }
    }
}

/// Moves `axes[from]` to `to`, and keeps the order of the others.
pub(super) fn move_inward(axes: &mut [Axis], from: usize, to: usize) {
    for index in (to..from).rev() {
        axes.swap(index, index + 1);
    }
}
