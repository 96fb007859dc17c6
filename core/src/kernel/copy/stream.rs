//! The inner kernel whose stores bypass the cache.
//!
//! An ordinary store first reads its cache line from memory. If the output is too large to stay in
//! the cache anyway, that read is wasted, and a streaming store avoids it.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{VectorSet, Vectors, with_vectors};
use crate::plan::loops::CACHE_LINE;

/// Whether streaming is faster for a copy of `bytes` bytes in runs of `width` bytes. The copy must
/// be very large, and its runs long.
#[inline]
pub(super) fn pays(set: VectorSet, width: usize, bytes: usize) -> bool {
    set.streams() && width >= 16 * CACHE_LINE && bytes >= 16 << 20
}

/// Streams the whole cache lines of each run, and stores its two ends as usual.
///
/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract), and
/// [`fence`](crate::kernel::vector::fence) is called before the destination is used.
pub(super) unsafe fn copy(set: VectorSet, grid: &Grid, at: Addresses) {
    let width = grid.width;
    with_vectors!(set, |v| grid.each_run(
        at,
        #[inline(always)]
        // SAFETY: the caller guarantees that each run of the grid meets the contract, and that a
        // fence follows.
        |run| unsafe { stream_run(v, run, width) }
    ));
}

/// # Safety
///
/// As for [`copy`], for one run of `width` bytes.
#[inline(always)]
unsafe fn stream_run<V: Vectors>(v: V, run: Addresses, width: usize) {
    let mut offset = (run.dst.addr().wrapping_neg() % CACHE_LINE).min(width);
    // SAFETY: the head, the lines and the tail cut the run into parts that do not overlap, and the
    // lines are aligned in the destination.
    unsafe {
        if offset > 0 {
            run.move_bytes(0, offset);
        }
        while offset + CACHE_LINE <= width {
            debug_assert!((run.dst.addr() + offset).is_multiple_of(CACHE_LINE));
            for _ in 0..CACHE_LINE / V::BYTES {
                v.stream(run.dst.add(offset), v.load(run.src.add(offset)));
                offset += V::BYTES;
            }
        }
        if offset < width {
            run.move_bytes(offset, width - offset);
        }
    }
}
