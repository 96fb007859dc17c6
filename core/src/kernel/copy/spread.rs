//! The inner kernel that writes some of the channels of small pixels, from a source without gaps.
//!
//! The other channels may belong to another thread, so without masked stores each run needs a store
//! of its own. What can be saved is the loads, and the arithmetic on addresses.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;

/// The runs that one iteration of the main loop copies.
const TURN: usize = 8;

/// A copy of a grid that it was [picked](pick) for, which must meet
/// [the contract](crate::kernel#the-contract).
pub(super) type Spread = unsafe fn(&Grid, Addresses);

/// The kernel for `grid`, if its runs are one to three bytes of a pixel of up to four channels.
pub(super) fn pick(grid: &Grid) -> Option<Spread> {
    if grid.cols.src() != grid.width.cast_signed() || grid.cols.extent < 4 * TURN {
        return None;
    }
    Some(match (grid.width, grid.cols.dst()) {
        (1, 2) => copy::<1, 2>,
        (1, 3) => copy::<1, 3>,
        (1, 4) => copy::<1, 4>,
        (2, 3) => copy::<2, 3>,
        (2, 4) => copy::<2, 4>,
        (2, 6) => copy::<2, 6>,
        (2, 8) => copy::<2, 8>,
        (3, 4) => copy::<3, 4>,
        _ => return None,
    })
}

/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract). Its runs have `WIDTH` bytes, lie end
/// to end in the source, and are `PITCH` bytes apart in the destination.
unsafe fn copy<const WIDTH: usize, const PITCH: usize>(grid: &Grid, mut row: Addresses) {
    let (Grid { cols, rows, .. }, in_word) = (*grid, size_of::<u64>() / WIDTH);
    debug_assert!(grid.width == WIDTH && cols.strides == [PITCH, WIDTH].map(usize::cast_signed));
    // A word may end with a part of the next run, so the last run is never in a turn.
    let turns = (cols.extent - 1) / TURN;
    for _ in 0..rows.extent {
        for turn in 0..turns {
            let at = row.offset(
                (turn * TURN * PITCH).cast_signed(),
                (turn * TURN * WIDTH).cast_signed(),
            );
            for word in 0..TURN / in_word {
                let first = word * in_word;
                // SAFETY: the word lies within the runs of this turn and the one after them, and
                // each store is one of this turn's runs.
                unsafe {
                    let bytes = at.src.add(first * WIDTH).cast::<u64>().read_unaligned();
                    for nth in 0..in_word {
                        let run = (u64::from_le(bytes) >> (8 * WIDTH * nth)).to_le_bytes();
                        let dst = at.dst.add((first + nth) * PITCH);
                        dst.copy_from_nonoverlapping(run.as_ptr(), WIDTH);
                    }
                }
            }
        }
        for col in turns * TURN..cols.extent {
            // SAFETY: this is one of the grid's runs.
            unsafe { row.along(cols, col).move_bytes(0, WIDTH) };
        }
        row = row.along(rows, 1);
    }
}
