//! Picks the kernel for the innermost axes of a copy, and runs it tile by tile.

#[cfg(target_arch = "x86_64")]
use super::avx2::{self, Shuffle};
use super::axes::{Axes, Axis, Cursor, Grid, GridKernel};
#[cfg(target_arch = "x86_64")]
use super::tiling::move_inward;
use super::tiling::{Tiling, lead_with_long_axis};
use super::{Path, fill, moves};

/// With fewer runs than this, a clever kernel does not win back the time to plan it.
pub(super) const FEW_RUNS: usize = 64;

/// How often a plan runs, and so how much planning it can repay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    Once,
    Repeated,
}

/// The innermost loops of a plan.
#[derive(Clone, Debug)]
pub(super) struct Inner {
    kernel: Kernel,
    grid: Grid,
    tiling: Option<Tiling>,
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
    /// A transposition that also covers this many axes after the grid's.
    #[cfg(target_arch = "x86_64")]
    Pieces(usize),
}

impl Inner {
    /// Chooses for runs of `width` bytes along `axes`, which are merged and in the destination's
    /// order. Moves the axes that the choice covers to the front.
    ///
    /// The choice is written to `slot` because returning it would copy a shuffle's tables, used
    /// or not.
    pub fn choose(slot: &mut Option<Self>, width: usize, axes: &mut Axes, usage: Usage) {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = usage;
        let path = Path::current();
        let runs = axes.iter().fold(1, |runs, axis| runs * axis.extent);
        let grid = grid_at(width, axes, 0);
        if let Some(kernel) = fill::kernel(&grid, path) {
            *slot = Some(Self::whole(Kernel::Plain(kernel), grid));
            return;
        }
        #[cfg(target_arch = "x86_64")]
        if path == Path::Avx2
            && let Some(kernel) = avx2::streaming_kernel(width, runs * width)
        {
            *slot = Some(Self::whole(Kernel::Streaming(kernel), grid));
            return;
        }
        if runs < FEW_RUNS {
            *slot = Some(Self::whole(Kernel::Plain(moves::kernel(width, path)), grid));
            return;
        }
        #[cfg(target_arch = "x86_64")]
        if path == Path::Avx2 && Self::choose_avx2(slot, width, axes, runs, usage) {
            return;
        }
        let skipped = lead_with_long_axis(width, axes);
        *slot = Some(Self::tiled(
            Kernel::Plain(moves::kernel(width, path)),
            width,
            axes,
            0,
            skipped,
        ));
    }

    /// Returns whether one of the vector kernels fits.
    #[cfg(target_arch = "x86_64")]
    fn choose_avx2(
        slot: &mut Option<Self>,
        width: usize,
        axes: &mut Axes,
        runs: usize,
        usage: Usage,
    ) -> bool {
        if width > 8 {
            return false;
        }
        if let Some(rows @ 1..) = axes
            .iter()
            .position(|axis| axis.src.unsigned_abs() == width)
        {
            let grid = Grid {
                width,
                cols: axes[0],
                rows: axes[rows],
            };
            if let Some(kernel) = avx2::planes_kernel(&grid) {
                move_inward(axes, rows, 1);
                *slot = Some(Self::whole(Kernel::Plain(kernel), grid));
                return true;
            }
            if let Some((kernel, streams)) = avx2::transpose_kernel(&grid, runs * width) {
                move_inward(axes, rows, 1);
                let depth = avx2::piece_axes(&grid, &axes[2..]);
                let kernel = match depth {
                    1.. => Kernel::Pieces(depth),
                    0 if streams => Kernel::Streaming(kernel),
                    0 => Kernel::Plain(kernel),
                };
                slot.insert(Self::whole(kernel, grid)).rank += depth;
                return true;
            }
        }
        if usage == Usage::Once && runs < 16 * FEW_RUNS {
            // A shuffle takes the longest to plan.
            return false;
        }
        let Some((shuffle, cell_rank)) = Shuffle::plan(width, axes) else {
            return false;
        };
        *slot = Some(Self::tiled(
            Kernel::Shuffle(shuffle),
            width,
            axes,
            cell_rank,
            0,
        ));
        true
    }

    /// With `axes[cols]` as the columns, and the `skipped` axes after it inside each tile.
    #[inline]
    fn tiled(kernel: Kernel, width: usize, axes: &mut Axes, cols: usize, skipped: usize) -> Self {
        let tiling = Tiling::arrange(width, &mut axes[cols..], skipped);
        let rank = cols + 2 + tiling.map_or(0, |tiling| tiling.depth);
        Self {
            kernel,
            grid: grid_at(width, axes, cols),
            tiling,
            rank,
        }
    }

    #[inline]
    fn whole(kernel: Kernel, grid: Grid) -> Self {
        Self {
            kernel,
            grid,
            tiling: None,
            rank: 2,
        }
    }

    /// # Safety
    ///
    /// `axes` are the plan's, and those that this covers, at `at`, meet the contract of
    /// [the module](super). [`fence`](Self::fence) is called before the destination is used.
    #[inline]
    pub unsafe fn run(&self, axes: &[Axis], at: Cursor) {
        // SAFETY: the grid or a part of it. Kernels that are tiled take any extents.
        let run = |grid: &Grid, at| unsafe { self.kernel.run(grid, axes, at) };
        match self.tiling {
            None => run(&self.grid, at),
            Some(tiling) => tiling.walk(
                &self.grid,
                &axes[self.rank - tiling.depth..self.rank],
                at,
                &run,
            ),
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
    /// As for a [`GridKernel`], and `axes` are the plan's.
    #[inline]
    unsafe fn run(&self, grid: &Grid, axes: &[Axis], at: Cursor) {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = axes;
        // SAFETY: the caller's promise. Kernels that need AVX2 are only chosen on that path.
        unsafe {
            match self {
                Self::Plain(kernel) => kernel(grid, at),
                #[cfg(target_arch = "x86_64")]
                Self::Streaming(kernel) => kernel(grid, at),
                #[cfg(target_arch = "x86_64")]
                Self::Shuffle(shuffle) => shuffle.run(grid, at),
                #[cfg(target_arch = "x86_64")]
                Self::Pieces(depth) => avx2::transpose_pieces(grid, &axes[2..][..*depth], at),
            }
        }
    }
}

#[inline]
fn grid_at(width: usize, axes: &[Axis], cols: usize) -> Grid {
    let or_unit = |index| axes.get(index).copied().unwrap_or(Axis::UNIT);
    Grid {
        width,
        cols: or_unit(cols),
        rows: or_unit(cols + 1),
    }
}
