//! The inner kernel for rows that repeat one short run: fills, broadcasts and most borders.

use super::Path;
use super::axes::{Cursor, Grid, GridKernel};

const VECTOR: usize = 16;

/// The kernel, if each row of the destination is contiguous, holds a vector, and has one source.
#[inline]
pub(super) fn kernel(grid: &Grid, path: Path) -> Option<GridKernel> {
    let Grid { width, cols, .. } = *grid;
    if cols.src != 0 || cols.dst != width as isize || width > VECTOR || cols.extent * width < VECTOR
    {
        return None;
    }
    Some(match (width.is_power_of_two(), path) {
        #[cfg(target_arch = "x86_64")]
        (true, Path::Avx2) => even_avx2,
        (true, _) => even,
        // Building a pattern costs as much as a few plain moves.
        (false, _) if cols.extent < 8 => return None,
        (false, _) => uneven,
    })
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

/// For other widths. Stores overlap so that each starts on a run, but the last, which ends on one.
unsafe fn uneven(grid: &Grid, mut at: Cursor) {
    let Grid { width, cols, rows } = *grid;
    let last = cols.extent * width - VECTOR;
    let spare = VECTOR % width;
    let repeater = (0..VECTOR)
        .step_by(width)
        .fold(0, |sum, byte| sum | 1u128 << (8 * byte));
    for _ in 0..rows.extent {
        let mut value = 0;
        for byte in (0..width).rev() {
            // SAFETY: a byte of the row's one source run.
            value = value << 8 | u128::from(unsafe { at.src.add(byte).read() });
        }
        let pattern = value.wrapping_mul(repeater);
        let ending = pattern << (8 * spare) | value >> (8 * (width - spare));
        // SAFETY: the row holds a vector, and no store starts after `last`.
        let store = |offset, bytes: u128| unsafe {
            at.dst
                .add(offset)
                .cast::<u128>()
                .write_unaligned(bytes.to_le());
        };
        let mut offset = 0;
        while offset <= last {
            store(offset, pattern);
            offset += VECTOR - spare;
        }
        store(last, ending);
        at = at.along(rows, 1);
    }
}
