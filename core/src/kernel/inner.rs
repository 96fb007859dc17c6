//! Picks the kernel for the innermost axes of a copy, and runs it tile by tile.

#[cfg(target_arch = "x86_64")]
use super::avx2::{self, Shuffle};
use super::axes::{Axes, Axis, Cursor, Grid, GridKernel};
use super::{Path, fill, moves};

const CACHE_LINE: usize = 64;

/// With fewer runs than this, a clever kernel does not win back the time to plan it.
const FEW_RUNS: usize = 64;

/// The innermost loops of a plan.
#[derive(Clone, Debug)]
pub(super) struct Inner {
    kernel: Kernel,
    grid: Grid,
    /// How many rows and columns the kernel is given at a time, if not all.
    tile: Option<(usize, usize)>,
    /// How many of the plan's axes this covers.
    pub rank: usize,
}

#[derive(Clone, Debug)]
#[cfg_attr(
    target_arch = "x86_64",
    expect(clippy::large_enum_variant, reason = "planning must not allocate")
)]
enum Kernel {
    Plain(GridKernel),
    /// Its stores bypass the cache, and need a fence.
    #[cfg(target_arch = "x86_64")]
    Streaming(GridKernel),
    #[cfg(target_arch = "x86_64")]
    Shuffle(Shuffle),
}

impl Inner {
    /// Chooses for runs of `width` bytes along `axes`, which are merged and in the destination's
    /// order. Moves the axes that the choice covers to the front.
    ///
    /// The choice is written to `slot` because returning it would copy a shuffle's tables, used or not.
    pub fn choose(slot: &mut Option<Self>, width: usize, axes: &mut Axes) {
        let path = Path::current();
        let runs = axes.iter().fold(1, |runs, axis| runs * axis.extent);
        let mut grid = grid_at(width, axes, 0);
        if let Some(kernel) = fill::kernel(&grid, path) {
            *slot = Some(Self::whole(Kernel::Plain(kernel), grid));
            return;
        }
        let mut tile = None;
        if runs >= FEW_RUNS {
            #[cfg(target_arch = "x86_64")]
            if path == Path::Avx2 && Self::choose_avx2(slot, width, axes, runs) {
                return;
            }
            let crossed = bring_source_neighbour(width, axes, 0);
            grid = grid_at(width, axes, 0);
            // A loop of a few turns spends its time starting and stopping.
            let short =
                width <= 32 && grid.cols.extent < 8 && grid.rows.extent > 2 * grid.cols.extent;
            if short {
                (grid.rows, grid.cols) = (grid.cols, grid.rows);
            }
            tile = (crossed || short).then(|| tile_for(grid.cols));
        }
        *slot = Some(Self {
            kernel: Kernel::Plain(moves::kernel(width, path)),
            grid,
            tile,
            rank: 2,
        });
    }

    /// Returns whether one of the vector kernels fits.
    #[cfg(target_arch = "x86_64")]
    fn choose_avx2(slot: &mut Option<Self>, width: usize, axes: &mut Axes, runs: usize) -> bool {
        let bytes = runs * width;
        if width > 8 {
            let kernel = avx2::streaming_kernel(width, bytes);
            if let Some(kernel) = kernel {
                *slot = Some(Self::whole(
                    Kernel::Streaming(kernel),
                    grid_at(width, axes, 0),
                ));
            }
            return kernel.is_some();
        }
        if let Some(rows) = axes
            .iter()
            .position(|axis| axis.src.unsigned_abs() == width)
        {
            let grid = Grid {
                width,
                cols: axes[0],
                rows: axes[rows],
            };
            if rows > 0
                && let Some((kernel, streams)) = avx2::transpose_kernel(&grid, bytes)
            {
                move_inward(axes, rows, 1);
                let kernel = if streams {
                    Kernel::Streaming(kernel)
                } else {
                    Kernel::Plain(kernel)
                };
                *slot = Some(Self::whole(kernel, grid));
                return true;
            }
        }
        let Some((shuffle, cell_rank)) = Shuffle::plan(width, axes) else {
            return false;
        };
        let crossed = bring_source_neighbour(width, axes, cell_rank);
        let grid = grid_at(width, axes, cell_rank);
        *slot = Some(Self {
            kernel: Kernel::Shuffle(shuffle),
            grid,
            tile: crossed.then(|| tile_for(grid.cols)),
            rank: cell_rank + 2,
        });
        true
    }

    #[inline]
    fn whole(kernel: Kernel, grid: Grid) -> Self {
        Self {
            kernel,
            grid,
            tile: None,
            rank: 2,
        }
    }

    /// # Safety
    ///
    /// The axes that this covers, at `at`, meet the contract of [the module](super).
    /// [`fence`](Self::fence) is called before the destination is used.
    #[inline]
    pub unsafe fn run(&self, at: Cursor) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.tile {
                None => self.kernel.run(&self.grid, at),
                Some(tile) => self.run_tiles(tile, at),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn run_tiles(&self, (tile_rows, tile_cols): (usize, usize), at: Cursor) {
        let Grid { rows, cols, .. } = self.grid;
        let mut row = 0;
        while row < rows.extent {
            let mut col = 0;
            while col < cols.extent {
                let tile = self.grid.resized(
                    tile_rows.min(rows.extent - row),
                    tile_cols.min(cols.extent - col),
                );
                // SAFETY: a part of the grid, and kernels that are tiled take any extents.
                unsafe { self.kernel.run(&tile, at.along(rows, row).along(cols, col)) };
                col += tile_cols;
            }
            row += tile_rows;
        }
    }

    /// Orders the kernel's stores before whatever follows.
    #[inline]
    pub fn fence(&self) {
        #[cfg(target_arch = "x86_64")]
        if let Kernel::Streaming(_) = self.kernel {
            avx2::fence();
        }
    }
}

impl Kernel {
    /// # Safety
    ///
    /// As for a [`GridKernel`].
    #[inline]
    unsafe fn run(&self, grid: &Grid, at: Cursor) {
        // SAFETY: the caller's promise. Kernels that need AVX2 are only chosen on that path.
        unsafe {
            match self {
                Self::Plain(kernel) => kernel(grid, at),
                #[cfg(target_arch = "x86_64")]
                Self::Streaming(kernel) => kernel(grid, at),
                #[cfg(target_arch = "x86_64")]
                Self::Shuffle(shuffle) => shuffle.run(grid, at),
            }
        }
    }
}

#[inline]
fn grid_at(width: usize, axes: &Axes, cols: usize) -> Grid {
    Grid {
        width,
        cols: axes.or_unit(cols),
        rows: axes.or_unit(cols + 1),
    }
}

/// If an outer axis moves less far in the source than `axes[cols]` does, puts it next after that
/// one and returns true: the two share cache lines, so they are worth walking in tiles.
fn bring_source_neighbour(width: usize, axes: &mut [Axis], cols: usize) -> bool {
    let mut nearest = cols;
    for index in cols + 1..axes.len() {
        let stride = axes[index].src.unsigned_abs();
        if stride != 0 && stride < axes[nearest].src.unsigned_abs() {
            nearest = index;
        }
    }
    let crossed = nearest != cols && width < 2 * CACHE_LINE;
    if crossed {
        move_inward(axes, nearest, cols + 1);
    }
    crossed
}

fn move_inward(axes: &mut [Axis], from: usize, to: usize) {
    for index in (to..from).rev() {
        axes.swap(index, index + 1);
    }
}

/// Rows and columns such that the lines which one row touches are still cached for the next.
fn tile_for(cols: Axis) -> (usize, usize) {
    let stride = cols.src.unsigned_abs().max(cols.dst.unsigned_abs());
    let tile_cols = if stride <= CACHE_LINE {
        4096 / stride.next_power_of_two()
    } else if stride.is_multiple_of(1024) {
        // These lines compete for a few sets of the cache.
        8
    } else {
        64
    };
    (64, tile_cols)
}
