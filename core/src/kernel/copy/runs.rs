//! The inner kernel that can copy any grid. It moves one run at a time, and calls `memcpy` only for
//! long runs.
//!
//! It uses only untyped moves, so it may also copy elements that hold padding or pointers.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{Isa, MaskedStores, Masking, Vectors};
use crate::plan::loops::CACHE_LINE;
use core::hint::black_box;

/// From this many bytes on, the C library's `memcpy` may use the x86 instruction `rep movsb`. So may
/// a WebAssembly runtime, which calls it.
const MOVSB_RUN: usize = 2 << 10;
/// From this many bytes on, `rep movsb` is faster than any loop.
const LONG_RUN: usize = 32 << 10;
/// From this many bytes on, a call to the C library beats a loop of narrow vectors.
const NARROW_RUN: usize = 512;

/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract), and its width is not zero.
pub(super) unsafe fn copy(isa: Isa, grid: &Grid, at: Addresses) {
    debug_assert!(grid.width > 0);
    // SAFETY: the caller guarantees that the grid meets the contract, and each kernel gets a width
    // that it takes.
    unsafe {
        match grid.width {
            1 => exact::<1>(grid, at),
            2 => exact::<2>(grid, at),
            3 => short::<2, 1>(grid, at),
            4 => exact::<4>(grid, at),
            5..8 => short::<4, 4>(grid, at),
            8 => exact::<8>(grid, at),
            9..16 => short::<8, 8>(grid, at),
            16 => exact::<16>(grid, at),
            17..=32 => short::<16, 16>(grid, at),
            width => match (line_mover(isa, width), isa.wide()) {
                (Some(set), _) => set.enable(
                    #[inline(always)]
                    move || lines(grid, at),
                ),
                (_, Some(wide)) => wide.enable(
                    #[inline(always)]
                    move || long(isa, true, grid, at),
                ),
                _ => long(isa, false, grid, at),
            },
        }
    }
}

/// The instruction set with which [`copy`] moves runs of `width` bytes a whole cache line at a
/// time, or `None` if it does not do that.
#[inline]
pub(super) fn line_mover(isa: Isa, width: usize) -> Option<Masking> {
    isa.line_mover()
        .filter(|_| CACHE_LINE < width && width < LONG_RUN)
}

/// Copies runs whose width is the constant `N`, so that each is one load and one store.
///
/// # Safety
///
/// As for [`copy`], with a width of `N`.
#[inline(never)]
unsafe fn exact<const N: usize>(grid: &Grid, mut row: Addresses) {
    debug_assert_eq!(grid.width, N);
    // SAFETY: it moves one whole run.
    let visit = |run: Addresses| unsafe { run.move_bytes(0, N) };
    if !grid.writes_whole_rows() || grid.cols.extent < 4 {
        return grid.each_run(row, visit);
    }
    // The stride in the destination is `N`. Making it a constant lets each store use a fixed
    // offset.
    let (rows, cols) = (grid.rows, grid.cols.with_dst(N.cast_signed()));
    // If the compiler knew that these are multiples of the stride, it would compute each load's
    // address by adding to the one before. The loads would then have to wait for each other.
    let [three, four] = black_box([cols.src().wrapping_mul(3), cols.src().wrapping_mul(4)]);
    let visit_four = |run: Addresses| {
        for nth in 0..3 {
            visit(run.along(cols, nth));
        }
        visit(run.offset(3 * cols.dst(), three));
    };
    for _ in 0..rows.extent {
        let mut run = row;
        for _ in 0..(cols.extent - 1) / 4 {
            visit_four(run);
            run = run.offset(4 * cols.dst(), four);
        }
        // The last four runs end at the end of the row, and may overlap the four before them.
        visit_four(row.along(cols, cols.extent - 4));
        row = row.along(rows, 1);
    }
}

/// A copy of [`both_ends`] that is not inlined, which keeps [`copy`] as small as a table of jumps.
///
/// # Safety
///
/// As for `both_ends`.
#[inline(never)]
unsafe fn short<const HEAD: usize, const TAIL: usize>(grid: &Grid, at: Addresses) {
    // SAFETY: the caller guarantees that the grid meets the contract, with a width from `HEAD` to
    // `HEAD + TAIL`.
    unsafe { both_ends::<HEAD, TAIL>(grid, at) }
}

/// Copies each run by two moves that overlap in the middle.
///
/// # Safety
///
/// As for [`copy`], with a width from `HEAD` to `HEAD + TAIL`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn both_ends<const HEAD: usize, const TAIL: usize>(grid: &Grid, at: Addresses) {
    debug_assert!(HEAD <= grid.width && grid.width <= HEAD + TAIL);
    let last = grid.width - TAIL;
    // SAFETY: these are the first and the last bytes of the run.
    grid.each_run(at, |run| unsafe {
        move_in_order(run, 0, HEAD);
        move_in_order(run, last, TAIL);
    });
}

/// Copies runs of more than 32 bytes. `is_wide` says whether this is compiled for 32-byte vectors.
///
/// # Safety
///
/// As for [`copy`], with a width of more than 32.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn long(isa: Isa, is_wide: bool, grid: &Grid, at: Addresses) {
    let width = grid.width;
    // Some processors run `rep movsb` twenty times slower when the two addresses are aligned
    // differently. So if we have vectors, such runs use our own loop however long they are.
    let needs_alignment = width >= MOVSB_RUN && isa.vectors.is_some();
    let shortest = if is_wide { LONG_RUN } else { NARROW_RUN };
    let by_library = |run: Addresses| {
        width >= shortest && (!needs_alignment || run.dst.addr() % 32 == run.src.addr() % 32)
    };
    // SAFETY: the caller guarantees that the grid meets the contract with a width above 32, and
    // each kernel gets a width that it takes.
    unsafe {
        match width {
            ..=48 => both_ends::<32, 16>(grid, at),
            49..=64 => both_ends::<32, 32>(grid, at),
            65..=128 => both_ends::<64, 64>(grid, at),
            _ => grid.each_run(
                at,
                #[inline(always)]
                |run| match by_library(run) {
                    true => run.move_bytes(0, width),
                    false => move_vectors(run, width),
                },
            ),
        }
    }
}

/// Copies runs with one instruction for each cache line. That takes half as many instructions as
/// 32-byte vectors do, so the processor can look further ahead and starts to fetch the next run
/// sooner.
///
/// # Safety
///
/// As for [`copy`], with a width of at least a line.
#[inline(always)]
unsafe fn lines(grid: &Grid, at: Addresses) {
    /// In a shorter run, the extra move that aligns the stores costs more than it saves.
    const ALIGNED_RUN: usize = 512;
    debug_assert!(grid.width >= CACHE_LINE);
    let last = grid.width - CACHE_LINE;
    let alignment = if grid.width < ALIGNED_RUN {
        1
    } else {
        CACHE_LINE
    };
    grid.each_run(at, |run| {
        let (mut offset, mut next) = (0, CACHE_LINE - (run.dst.addr() & (alignment - 1)));
        // All the moves of a run go through this one load instruction. If its first and last had
        // instructions of their own, the processor's prefetcher would learn the distance between
        // runs from them, and would fetch useless lines past the last run of each row.
        loop {
            // SAFETY: no move ends after the one at `last`.
            unsafe { run.move_bytes(offset, CACHE_LINE) };
            if offset == last {
                return;
            }
            (offset, next) = (next.min(last), next + CACHE_LINE);
        }
    });
}

/// Copies `len` bytes in ascending order, where `len` is a constant power of two. Given one large
/// move, the compiler would store the last vector first. Stores in descending order are slow where
/// they straddle cache lines.
///
/// # Safety
///
/// As for [`Addresses::move_bytes`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn move_in_order(run: Addresses, offset: usize, len: usize) {
    for part in 0..len.div_ceil(32) {
        // SAFETY: the parts make up the caller's bytes.
        unsafe { run.move_bytes(offset + 32 * part, len.min(32)) };
    }
}

/// Copies a run of at least 32 bytes. All stores but the first and the last are aligned.
///
/// # Safety
///
/// As for [`Addresses::move_bytes`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::kernel) unsafe fn move_vectors(run: Addresses, len: usize) {
    debug_assert!(len >= 32);
    let last = len - 32;
    // SAFETY: no move ends after the one at `last`.
    unsafe {
        run.move_bytes(0, 32);
        let mut offset = 32 - run.dst.addr() % 32;
        while offset + 96 < last {
            move_in_order(run, offset, 128);
            offset += 128;
        }
        while offset < last {
            run.move_bytes(offset, 32);
            offset += 32;
        }
        run.move_bytes(last, 32);
    }
}

/// Copies up to 32 bytes inline, without the call that a length known only at run time would cost.
///
/// # Safety
///
/// As for [`core::ptr::copy_nonoverlapping`], and `len` is from 1 to 32.
#[inline]
pub(crate) unsafe fn move_short(dst: *mut u8, src: *const u8, len: usize) {
    debug_assert!((1..=32).contains(&len));
    let run = Addresses { dst, src };
    // SAFETY: `part` is at most `len` in each call below, so both moves stay within the caller's
    // bytes.
    let both_ends = |part| unsafe {
        run.move_bytes(0, part);
        run.move_bytes(len - part, part);
    };
    match len {
        16.. => both_ends(16),
        8.. => both_ends(8),
        4.. => both_ends(4),
        2.. => both_ends(2),
        _ => both_ends(1),
    }
}
