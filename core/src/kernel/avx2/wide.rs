//! Runs moved a cache line at a time, on processors that also have AVX-512.
//!
//! With half the instructions, the processor sees further ahead, and fetches the next run sooner.

use core::ops::RangeInclusive;

use super::stream::LINE;
use crate::kernel::axes::{Axis, Cursor, Grid};
use crate::kernel::gather::each_pick;
use crate::kernel::moves::{each_run, move_bytes};

/// In a shorter run, the extra move that aligns the stores costs more than it saves.
const ALIGNED_RUN: usize = 512;

#[cfg(test)]
std::thread_local! {
    /// Lets the tests reach the kernels that these replace.
    pub static IS_HIDDEN: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Whether the processor has AVX-512 and keeps its clock while using it, as those with VBMI2 do.
#[inline]
pub fn is_available() -> bool {
    #[cfg(test)]
    if IS_HIDDEN.get() {
        return false;
    }
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx512vbmi2")
        && std::is_x86_feature_detected!("avx512f");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "avx512vbmi2");
}

/// # Safety
///
/// As for a [`GridKernel`](crate::kernel::axes::GridKernel), for a width of at least 64, and
/// [`is_available`].
#[target_feature(enable = "avx512f")]
pub unsafe fn runs(grid: &Grid, at: Cursor) {
    let last = grid.width - LINE;
    let alignment = if grid.width < ALIGNED_RUN { 1 } else { LINE };
    each_run(grid, at, |run| {
        let (mut offset, mut next) = (0, LINE - (run.dst.addr() & (alignment - 1)));
        // One instruction makes every move. With one for each end too, the processor would learn
        // the step between runs, and fetch past the last run of each row.
        loop {
            // SAFETY: no move ends after the one at `last`.
            unsafe { move_bytes(run, offset, LINE) };
            if offset == last {
                return;
            }
            (offset, next) = (next.min(last), next + LINE);
        }
    });
}

/// The widths that [`pick_runs`] takes.
pub const PICKED: RangeInclusive<usize> = LINE..=32 * LINE;

/// # Safety
///
/// Each position and its index lead to a run of `width` bytes of the destination and the source,
/// which is within [`PICKED`], and [`is_available`].
#[target_feature(enable = "avx512f")]
pub unsafe fn pick_runs(width: usize, along: Axis, indices: &[usize], at: Cursor) {
    let last = width - LINE;
    // SAFETY: no move ends after the one at `last`.
    each_pick(along, indices, at, |run| unsafe {
        // Here the next run's place cannot be guessed, and without a loop it is reached soonest.
        macro_rules! move_lines {
            ($($nth:literal)*) => {$(
                if $nth * LINE >= last {
                    return move_bytes(run, last, LINE);
                }
                move_bytes(run, $nth * LINE, LINE);
            )*};
        }
        move_lines!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    });
}
