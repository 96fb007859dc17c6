//! The inner kernel that fits every grid: each run is moved whole, inline unless it is long.
//!
//! Each unsafe function here is a [`GridKernel`], or says what it needs.

use core::hint::black_box;

use super::Path;
#[cfg(target_arch = "x86_64")]
use super::avx2::wide;
use super::axes::{Cursor, Grid, GridKernel};

/// The kernel for runs of `width` bytes, which is not zero.
#[inline]
pub(super) fn kernel(width: usize, path: Path) -> GridKernel {
    match (width, path) {
        (1, _) => exact::<1>,
        (2, _) => exact::<2>,
        (3, _) => both_ends::<2, 1>,
        (4, _) => exact::<4>,
        (5..8, _) => both_ends::<4, 4>,
        (8, _) => exact::<8>,
        (9..16, _) => both_ends::<8, 8>,
        (16, _) => exact::<16>,
        (17..=32, _) => both_ends::<16, 16>,
        #[cfg(target_arch = "x86_64")]
        (33..=48, Path::Avx2) => both_ends_avx2::<32, 16>,
        #[cfg(target_arch = "x86_64")]
        (49..=64, Path::Avx2) => both_ends_avx2::<32, 32>,
        (33..=64, _) => both_ends::<32, 32>,
        #[cfg(target_arch = "x86_64")]
        _ if moves_whole_lines(width, path) => wide::runs,
        #[cfg(target_arch = "x86_64")]
        (65..=128, Path::Avx2) => both_ends_avx2::<64, 64>,
        (65..=128, _) => both_ends::<64, 64>,
        #[cfg(target_arch = "x86_64")]
        (129..LONG_RUN, Path::Avx2) => vectors_avx2,
        #[cfg(target_arch = "x86_64")]
        (LONG_RUN.., Path::Avx2) => long_avx2,
        _ => library,
    }
}

/// Whether [`kernel`] moves a cache line with each instruction.
#[inline]
pub(super) fn moves_whole_lines(width: usize, path: Path) -> bool {
    match (width, path) {
        #[cfg(target_arch = "x86_64")]
        (65..LONG_RUN, Path::Avx2) => wide::is_available(),
        _ => false,
    }
}

/// Calls `visit` with the start of each run.
#[inline]
pub(super) fn each_run(grid: &Grid, mut row: Cursor, visit: impl Fn(Cursor)) {
    let Grid { rows, cols, .. } = *grid;
    for _ in 0..rows.extent {
        let mut run = row;
        for _ in 0..cols.extent {
            visit(run);
            run = run.along(cols, 1);
        }
        row = row.along(rows, 1);
    }
}

/// Copies `len` bytes, from `offset` on. A constant `len` becomes plain loads and stores.
///
/// # Safety
///
/// Those bytes are within a run that starts at `run`.
#[inline]
pub(super) unsafe fn move_bytes(run: Cursor, offset: usize, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { core::ptr::copy_nonoverlapping(run.src.add(offset), run.dst.add(offset), len) }
}

/// Copies `N` bytes, a power of two. The compiler would store the last vector first, and stores
/// that do not ascend are slow where they straddle cache lines.
///
/// # Safety
///
/// As for [`move_bytes`].
#[inline(always)]
unsafe fn move_in_order<const N: usize>(run: Cursor, offset: usize) {
    for part in 0..N.div_ceil(32) {
        // SAFETY: the parts make up the caller's bytes.
        unsafe { move_bytes(run, offset + 32 * part, N.min(32)) };
    }
}

/// For a width of `N`.
unsafe fn exact<const N: usize>(grid: &Grid, mut row: Cursor) {
    // SAFETY: the whole run.
    let visit = |run| unsafe { move_bytes(run, 0, N) };
    let Grid { rows, mut cols, .. } = *grid;
    if cols.dst != N as isize || cols.extent < 4 {
        return each_run(grid, row, visit);
    }
    // With a constant stride, the stores need no arithmetic.
    cols.dst = N as isize;
    // Knowing these, the compiler would chain the loads' addresses, one addition after another.
    let [three, four] = black_box([3, 4].map(|steps| cols.src.wrapping_mul(steps)));
    let visit_four = |run: Cursor| {
        (0..3).for_each(|nth| visit(run.along(cols, nth)));
        visit(run.offset(3 * cols.dst, three));
    };
    for _ in 0..rows.extent {
        let mut run = row;
        for _ in 0..(cols.extent - 1) / 4 {
            visit_four(run);
            run = run.offset(4 * cols.dst, four);
        }
        // The last four step back and overlap their neighbours.
        visit_four(row.along(cols, cols.extent - 4));
        row = row.along(rows, 1);
    }
}

/// For a width from `HEAD` to `HEAD + TAIL`: two moves that overlap in the middle.
#[inline]
unsafe fn both_ends<const HEAD: usize, const TAIL: usize>(grid: &Grid, at: Cursor) {
    let last = grid.width - TAIL;
    // SAFETY: the first and the last bytes of the run.
    each_run(grid, at, |run| unsafe {
        move_in_order::<HEAD>(run, 0);
        move_in_order::<TAIL>(run, last);
    });
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn both_ends_avx2<const HEAD: usize, const TAIL: usize>(grid: &Grid, at: Cursor) {
    // SAFETY: the caller's promise.
    unsafe { both_ends::<HEAD, TAIL>(grid, at) }
}

/// For a width of at least 32.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
pub(super) unsafe fn vectors_avx2(grid: &Grid, at: Cursor) {
    let width = grid.width;
    // SAFETY: the whole run.
    each_run(grid, at, |run| unsafe { move_vectors(run, width) });
}

/// Copies a run of at least 32 bytes. All stores but the first and the last are aligned.
///
/// # Safety
///
/// As for [`move_bytes`].
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) unsafe fn move_vectors(run: Cursor, len: usize) {
    let last = len - 32;
    // SAFETY: no move ends after the one at `last`.
    unsafe {
        move_bytes(run, 0, 32);
        let mut offset = 32 - run.dst.addr() % 32;
        while offset + 96 < last {
            move_in_order::<128>(run, offset);
            offset += 128;
        }
        while offset < last {
            move_bytes(run, offset, 32);
            offset += 32;
        }
        move_bytes(run, last, 32);
    }
}

/// The C library copies runs of this many bytes with `rep movsb`, which beats any loop.
#[cfg(target_arch = "x86_64")]
const LONG_RUN: usize = 32 << 10;

/// For a width of at least 32. Some processors run `rep movsb` twenty times slower when the two
/// addresses are aligned differently, so those runs keep to the loop.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn long_avx2(grid: &Grid, at: Cursor) {
    let one = grid.resized(1, 1);
    // SAFETY: one run of the grid.
    each_run(grid, at, |run| unsafe {
        if run.dst.addr() % 32 == run.src.addr() % 32 {
            library(&one, run);
        } else {
            vectors_avx2(&one, run);
        }
    });
}

/// For any width.
unsafe fn library(grid: &Grid, at: Cursor) {
    let width = grid.width;
    // SAFETY: the whole run.
    each_run(grid, at, |run| unsafe { move_bytes(run, 0, width) });
}

/// Copies up to 32 bytes inline, without the call that a length known only at run time would cost.
///
/// # Safety
///
/// As for [`core::ptr::copy_nonoverlapping`], and `len` is from 1 to 32.
#[inline]
pub(crate) unsafe fn move_short(dst: *mut u8, src: *const u8, len: usize) {
    // SAFETY: called with no more than `len`.
    let both_ends = |part| unsafe {
        move_bytes(Cursor { dst, src }, 0, part);
        move_bytes(Cursor { dst, src }, len - part, part);
    };
    match len {
        16.. => both_ends(16),
        8.. => both_ends(8),
        4.. => both_ends(4),
        2.. => both_ends(2),
        _ => both_ends(1),
    }
}

/// Starts to fetch the `bytes` bytes at `start`, which may be any address.
#[inline]
pub(super) fn prefetch(start: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..bytes.div_ceil(64) {
        use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(64 * line).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, bytes);
}
