//! The two innermost loops of a copy, which are the part that an inner kernel runs.

use crate::kernel::addresses::Addresses;
use crate::plan::loops::{Pair, loop_at};

/// Two nested loops over *runs*: stretches of bytes that are contiguous on both sides.
///
/// A function that takes a grid and its [`Addresses`] needs those bytes to meet
/// [the contract](crate::kernel#the-contract).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::kernel) struct Grid {
    /// The bytes in a run.
    pub width: usize,
    /// The inner loop.
    pub cols: Pair,
    /// The outer loop.
    pub rows: Pair,
}

impl Grid {
    /// The grid whose columns are `loops[first]`.
    #[inline]
    pub fn of(width: usize, loops: &[Pair], first: usize) -> Self {
        Self {
            width,
            cols: loop_at(loops, first),
            rows: loop_at(loops, first + 1),
        }
    }

    /// The same grid with other extents.
    #[inline]
    pub fn resized(&self, rows: usize, cols: usize) -> Self {
        Self {
            width: self.width,
            cols: self.cols.with_extent(cols),
            rows: self.rows.with_extent(rows),
        }
    }

    /// Whether each row is contiguous in the destination.
    #[inline]
    pub fn writes_whole_rows(&self) -> bool {
        self.cols.dst() == self.width.cast_signed()
    }

    /// Calls `visit` with the start of each run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn each_run(self, mut row: Addresses, visit: impl Fn(Addresses)) {
        for _ in 0..self.rows.extent {
            let mut run = row;
            for _ in 0..self.cols.extent {
                visit(run);
                run = run.along(self.cols, 1);
            }
            row = row.along(self.rows, 1);
        }
    }
}
