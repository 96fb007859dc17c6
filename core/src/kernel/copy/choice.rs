//! Picks the kernel for the innermost loops of a copy, and runs it tile by tile.

use super::grid::Grid;
use super::shuffle::Shuffle;
use super::spread::{self, Spread};
use super::transpose::Transpose;
use super::{fill, planes, runs, stream};
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{Isa, LANE, VectorSet, fence};
use crate::plan::loops::{Pair, move_inward, positions};
use crate::plan::tiling::{Tiling, lead_with_long_loop};

/// With fewer runs than this, planning a vector kernel takes more time than it saves.
const FEW_RUNS: usize = 64;

/// What a copy is prepared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::kernel) enum Usage {
    /// The copy runs once, so only a little planning is worthwhile.
    Once,
    /// The copy runs many times, so even a slow search for the best kernel is worthwhile.
    Repeated,
    /// The copy runs many times, on elements that may hold padding or pointers. It is undefined
    /// behaviour to load those as integers, so they must not go through a vector. Only the untyped
    /// moves of `runs` may copy them.
    Untyped,
}

#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "planning must not allocate")]
enum InnerKernel {
    Runs,
    Fill,
    Stream(VectorSet),
    Planes(VectorSet),
    Transpose(Transpose),
    Shuffle(Shuffle),
    Spread(Spread),
}

/// The kernel for the innermost loops of a copy, and the tiles that it is given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    isa: Isa,
    kernel: InnerKernel,
    grid: Grid,
    tiling: Option<Tiling>,
    /// How many of the innermost loops the kernel runs itself. The copy may have fewer loops than
    /// that.
    pub depth: usize,
}

impl Choice {
    /// A placeholder for [`choose`](Self::choose) to overwrite. A `Choice` is large, because it has
    /// room for a shuffle's tables, so it is filled in place and not returned.
    #[inline]
    pub fn blank() -> Self {
        Self {
            isa: Isa::current(),
            kernel: InnerKernel::Runs,
            grid: Grid::of(0, &[], 0),
            tiling: None,
            depth: 2,
        }
    }

    /// Picks the kernel for runs of `width` bytes along `loops`, which are sorted by their strides
    /// in the destination. It may reorder `loops`, so that those which the kernel runs come first.
    #[inline]
    pub fn choose(&mut self, width: usize, loops: &mut [Pair], usage: Usage) {
        let count = positions(loops);
        let set = self.isa.vectors.filter(|_| usage != Usage::Untyped);
        self.grid = Grid::of(width, loops, 0);
        if usage != Usage::Untyped && fill::fits(&self.grid) {
            self.kernel = InnerKernel::Fill;
        } else if let Some(set) = set.filter(|&set| stream::pays(set, width, count * width)) {
            self.kernel = InnerKernel::Stream(set);
        } else if count >= FEW_RUNS {
            self.choose_for_many(set.filter(|_| width < LANE), loops, usage);
        }
    }

    /// Picks among the kernels that only pay off on many runs. `set` is `None` if vectors cannot be
    /// used for these runs.
    fn choose_for_many(&mut self, set: Option<VectorSet>, loops: &mut [Pair], usage: Usage) {
        let width = self.grid.width;
        if let Some(set) = set {
            if self.choose_crossed(set, loops) {
                return;
            }
            // A shuffle takes the longest of all kernels to plan, so the copy must be large or run
            // many times.
            let repays = usage == Usage::Repeated || positions(loops) >= 16 * FEW_RUNS;
            if repays && let Some(shuffle) = Shuffle::plan(self.isa, width, loops) {
                self.kernel = InnerKernel::Shuffle(shuffle);
                return self.tile(loops, shuffle.depth(), 0);
            }
        }
        if let Some(spread) = spread::pick(&self.grid).filter(|_| usage != Usage::Untyped) {
            self.kernel = InnerKernel::Spread(spread);
            return;
        }
        let skipped = lead_with_long_loop(width, loops);
        self.tile(loops, 0, skipped);
    }

    /// Tries `planes` and `transpose`, which are for a source that is contiguous along a different
    /// loop than the destination. Returns whether it picked one.
    fn choose_crossed(&mut self, set: VectorSet, loops: &mut [Pair]) -> bool {
        let is_contiguous = |axis: &Pair| axis.src().unsigned_abs() == self.grid.width;
        let Some(rows @ 1..) = loops.iter().position(is_contiguous) else {
            return false;
        };
        let grid = Grid {
            rows: loops[rows],
            ..self.grid
        };
        let by_planes = planes::fits(&grid);
        if !by_planes && !Transpose::fits(&grid) {
            return false;
        }
        move_inward(loops, rows, 1);
        self.grid = grid;
        if by_planes {
            self.kernel = InnerKernel::Planes(set);
        } else {
            let transpose = Transpose::new(set, &grid, &loops[2..]);
            self.kernel = InnerKernel::Transpose(transpose);
            self.depth += transpose.depth();
        }
        true
    }

    /// Sets up the grid with `loops[cols]` as its columns, and cuts it into tiles if that uses the
    /// cache better. `skipped` is the number of short loops that the columns were moved in front
    /// of. They are run inside each tile.
    fn tile(&mut self, loops: &mut [Pair], cols: usize, skipped: usize) {
        let width = self.grid.width;
        // Columns whose stride is a large power of two evict each other from the cache, so a tile
        // normally has few of them. A kernel that moves whole cache lines reads each line only
        // once. It loses more from short loops than from evictions, so it gets wider tiles.
        let competing_cols = runs::line_mover(self.isa, width).map_or(8, |_| 32);
        self.tiling = Tiling::arrange(width, &mut loops[cols..], skipped, competing_cols);
        self.grid = Grid::of(width, loops, cols);
        self.depth = cols + 2 + self.tiling.map_or(0, |tiling| tiling.depth);
    }

    /// # Safety
    ///
    /// `loops` are those that this was chosen for, and the ones that it covers meet
    /// [the contract](crate::kernel#the-contract) at `at`. [`finish`](Self::finish) is called before
    /// the destination is used.
    #[inline]
    pub unsafe fn run(&self, loops: &[Pair], at: Addresses) {
        let Some(tiling) = self.tiling else {
            // SAFETY: the caller guarantees that the loops meet the contract at `at`, and that
            // `finish` follows. The grid is the whole of those that this covers.
            return unsafe { self.run_kernel(&self.grid, loops, at) };
        };
        let (Grid { rows, cols, .. }, short) =
            (self.grid, &loops[self.depth - tiling.depth..self.depth]);
        let mut row = 0;
        while row < rows.extent {
            let mut col = 0;
            while col < cols.extent {
                let tile = self.grid.resized(
                    tiling.rows.min(rows.extent - row),
                    tiling.cols.min(cols.extent - col),
                );
                let corner = at.along(rows, row).along(cols, col);
                // SAFETY: the tile is a part of the grid, and kernels that are tiled take any extents.
                corner.walk(short, |at| unsafe { self.run_kernel(&tile, loops, at) });
                col += tiling.cols;
            }
            row += tiling.rows;
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run), for the grid or a tile of it.
    #[inline]
    unsafe fn run_kernel(&self, grid: &Grid, loops: &[Pair], at: Addresses) {
        // SAFETY: the caller guarantees that the grid meets the contract and that `finish` follows.
        // Each kernel was chosen for a grid that it takes.
        unsafe {
            match &self.kernel {
                InnerKernel::Runs => runs::copy(self.isa, grid, at),
                InnerKernel::Fill => fill::copy(self.isa, grid, at),
                InnerKernel::Stream(set) => stream::copy(*set, grid, at),
                InnerKernel::Planes(set) => planes::copy(*set, grid, at),
                InnerKernel::Transpose(transpose) => transpose.run(self.isa, grid, &loops[2..], at),
                InnerKernel::Shuffle(shuffle) => shuffle.run(grid, at),
                InnerKernel::Spread(spread) => spread(grid, at),
            }
        }
    }

    /// Waits for any streaming stores, so that they are visible before later accesses to the
    /// destination.
    #[inline]
    pub fn finish(&self) {
        match self.kernel {
            InnerKernel::Stream(_) => fence(),
            InnerKernel::Transpose(transpose) if transpose.streams() => fence(),
            _ => {}
        }
    }
}
