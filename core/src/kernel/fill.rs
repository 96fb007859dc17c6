//! The inner kernel for rows that repeat one short run: fills, broadcasts and most borders.
//!
//! Each unsafe function here is a [`GridKernel`], or says what it needs.

use super::Path;
use super::axes::{Cursor, Grid, GridKernel};

const VECTOR: usize = 16;

/// The kernel, if each row of the destination is contiguous, holds a vector, and has one source.
#[inline]
pub(super) fn kernel(grid: &Grid, path: Path) -> Option<GridKernel> {
    let Grid { width, cols, .. } = *grid;
    if cols.src != 0 || cols.dst != width as isize || cols.extent * width < VECTOR {
        return None;
    }
    match (width, path) {
        #[cfg(target_arch = "x86_64")]
        (1 | 2 | 4 | 8 | 16, Path::Avx2) => Some(even_avx2),
        (1 | 2 | 4 | 8 | 16, _) => Some(even),
        (3, _) if cols.extent >= 8 => Some(triples),
        _ => None,
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn even_avx2(grid: &Grid, at: Cursor) {
    // SAFETY: the caller's promise.
    unsafe { even(grid, at) }
}

/// For a width that divides a vector, so that one pattern fits at every run.
#[inline(always)]
unsafe fn even(grid: &Grid, mut at: Cursor) {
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
        // SAFETY: the row holds a vector, and no store starts after `bytes - VECTOR`.
        let store = |offset| unsafe {
            let words = at.dst.add(offset).cast::<u64>();
            words.write_unaligned(pattern[0]);
            words.add(1).write_unaligned(pattern[1]);
        };
        let mut offset = 0;
        // A long row goes on from an aligned address, if a run starts there.
        if bytes >= 16 * VECTOR && at.dst.addr() & (width - 1) == 0 {
            store(0);
            store(VECTOR);
            offset = at.dst.addr().wrapping_neg() % (2 * VECTOR);
        }
        while offset + 4 * VECTOR <= bytes {
            store(offset);
            store(offset + VECTOR);
            store(offset + 2 * VECTOR);
            store(offset + 3 * VECTOR);
            offset += 4 * VECTOR;
        }
        if offset + VECTOR < bytes {
            store(offset);
            if offset + 2 * VECTOR < bytes {
                store(offset + VECTOR);
                if offset + 3 * VECTOR < bytes {
                    store(offset + 2 * VECTOR);
                }
            }
        }
        store(bytes - VECTOR);
        at = at.along(rows, 1);
    }
}

/// For at least eight runs of three bytes, which fill three words. Wider runs that do not divide a
/// vector gain too little over plain moves.
unsafe fn triples(grid: &Grid, mut at: Cursor) {
    let Grid { cols, rows, .. } = *grid;
    let last = 3 * (cols.extent - 8);
    for _ in 0..rows.extent {
        // SAFETY: the row's one source run.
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
