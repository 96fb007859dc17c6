//! Stores that bypass the cache. They save reading each line of an output that could not stay
//! cached anyway.

use core::arch::x86_64::{_mm_sfence, _mm256_loadu_si256, _mm256_stream_si256};

use crate::kernel::axes::{Cursor, Grid, GridKernel};
use crate::kernel::moves::{each_run, move_bytes};

pub(super) const LINE: usize = 64;

/// The kernel for a copy of `bytes` bytes in runs of `width`, if it is large and they are long.
pub(in crate::kernel) fn streaming_kernel(width: usize, bytes: usize) -> Option<GridKernel> {
    (width >= 16 * LINE && bytes >= 16 << 20).then_some(stream_runs)
}

/// Streams the whole cache lines of each run, and stores its two ends as usual.
///
/// # Safety
///
/// As for a [`GridKernel`], and [`fence`] is called before the destination is used.
#[target_feature(enable = "avx2")]
pub(super) unsafe fn stream_runs(grid: &Grid, at: Cursor) {
    let width = grid.width;
    // SAFETY: the head, the lines and the tail cut the run into parts that do not overlap, and the
    // lines are aligned in the destination.
    each_run(grid, at, |run| unsafe {
        let mut offset = (run.dst.addr().wrapping_neg() % LINE).min(width);
        if offset > 0 {
            move_bytes(run, 0, offset);
        }
        while offset + LINE <= width {
            let (dst, src) = (run.dst.add(offset), run.src.add(offset));
            _mm256_stream_si256(dst.cast(), _mm256_loadu_si256(src.cast()));
            _mm256_stream_si256(dst.add(32).cast(), _mm256_loadu_si256(src.add(32).cast()));
            offset += LINE;
        }
        if offset < width {
            move_bytes(run, offset, width - offset);
        }
    });
}

/// Streaming stores are weakly ordered: this makes them visible before any later store.
#[inline]
pub(in crate::kernel) fn fence() {
    // SAFETY: every x86-64 processor has SSE.
    unsafe { _mm_sfence() }
}
