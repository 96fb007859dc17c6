//! The inner kernel for rows that repeat one short run: fills, broadcasts and most borders.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{Isa, LANE, Vectors};

/// Whether each row of the destination is contiguous, is at least one vector long, and repeats a
/// single run of a width that this kernel handles.
#[inline]
pub(super) fn fits(grid: &Grid) -> bool {
    let Grid { width, cols, .. } = *grid;
    let repeats = cols.src() == 0 && grid.writes_whole_rows() && cols.extent * width >= LANE;
    repeats && (matches!(width, 1 | 2 | 4 | 8 | 16) || (width == 3 && cols.extent >= 8))
}

/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract), and [`fits`].
pub(super) unsafe fn copy(isa: Isa, grid: &Grid, at: Addresses) {
    debug_assert!(fits(grid));
    // SAFETY: the caller guarantees that the grid meets the contract and `fits`. Each kernel gets
    // the width that it is for.
    unsafe {
        match (grid.width, isa.wide()) {
            (3, _) => triples(grid, at),
            (_, Some(wide)) => wide.enable(
                #[inline(always)]
                move || even(grid, at),
            ),
            (_, None) => even(grid, at),
        }
    }
}

/// Fills rows with runs of 1, 2, 4, 8 or 16 bytes. Those widths divide 16, so the same 16-byte
/// pattern can be stored at the start of any run.
///
/// # Safety
///
/// As for [`copy`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn even(grid: &Grid, mut at: Addresses) {
    let Grid { width, cols, rows } = *grid;
    let bytes = cols.extent * width;
    for _ in 0..rows.extent {
        // SAFETY: each arm reads the row's one source run.
        let pattern: [u64; 2] = unsafe {
            match width {
                1 => [u64::from(at.src.read()) * 0x0101_0101_0101_0101; 2],
                2 => [u64::from(at.src.cast::<u16>().read_unaligned()) * 0x0001_0001_0001_0001; 2],
                4 => [u64::from(at.src.cast::<u32>().read_unaligned()) * 0x0000_0001_0000_0001; 2],
                8 => [at.src.cast::<u64>().read_unaligned(); 2],
                _ => at.src.cast::<[u64; 2]>().read_unaligned(),
            }
        };
        // SAFETY: the row holds a vector, and no store starts after `bytes - LANE`.
        let store = |offset| unsafe {
            let words = at.dst.add(offset).cast::<u64>();
            words.write_unaligned(pattern[0]);
            words.add(1).write_unaligned(pattern[1]);
        };
        let mut offset = 0;
        // Aligned stores are faster. So in a long row, write the start unaligned and continue from
        // an aligned address, provided that a run begins at that address.
        if bytes >= 16 * LANE && at.dst.addr() & (width - 1) == 0 {
            store(0);
            store(LANE);
            offset = at.dst.addr().wrapping_neg() % (2 * LANE);
        }
        while offset + 4 * LANE <= bytes {
            store(offset);
            store(offset + LANE);
            store(offset + 2 * LANE);
            store(offset + 3 * LANE);
            offset += 4 * LANE;
        }
        if offset + LANE < bytes {
            store(offset);
            if offset + 2 * LANE < bytes {
                store(offset + LANE);
                if offset + 3 * LANE < bytes {
                    store(offset + 2 * LANE);
                }
            }
        }
        store(bytes - LANE);
        at = at.along(rows, 1);
    }
}

/// Fills rows of at least eight runs of three bytes, such as RGB pixels. Eight runs make three
/// 64-bit words, which are stored together. For other widths that do not divide 16, this method is
/// hardly faster than plain moves.
///
/// # Safety
///
/// As for [`copy`].
unsafe fn triples(grid: &Grid, mut at: Addresses) {
    let Grid { cols, rows, .. } = *grid;
    let last = 3 * (cols.extent - 8);
    for _ in 0..rows.extent {
        // SAFETY: this reads the one source run of the row.
        let [a, b, c] = unsafe { at.src.cast::<[u8; 3]>().read() };
        let run = u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0]);
        let first = run | run << 24 | run << 48;
        let pattern = [
            first.to_le(),
            (run >> 16 | first << 8).to_le(),
            (run >> 8 | first << 16).to_le(),
        ];
        // SAFETY: no store starts after `last`, eight runs before the row's end.
        let store = |offset| unsafe {
            at.dst
                .add(offset)
                .cast::<[u64; 3]>()
                .write_unaligned(pattern)
        };
        let mut offset = 0;
        while offset < last {
            store(offset);
            offset += 24;
        }
        store(last);
        at = at.along(rows, 1);
    }
}
