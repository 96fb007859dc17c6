//! Reorders and tiles the inner loops of a copy.
//!
//! The innermost loop should be long, so that little time goes to starting it. And each cache line
//! should be used completely before it is evicted, which may need the loops to be cut into tiles.
//! Strides are in bytes here.

use super::loops::{CACHE_LINE, Pair, move_inward, positions};

/// A loop with fewer iterations than this spends most of its time starting and stopping.
const SHORT: usize = 12;

/// The part of the two innermost loops that a kernel is given at a time.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub rows: usize,
    pub cols: usize,
    /// How many further loops, all of them short, are run completely for each tile.
    pub depth: usize,
}

/// If the innermost loop is short, moves a longer loop from just outside it to the innermost place.
/// Returns how many loops the longer one skipped over. `width` is the length of a run in bytes.
pub fn lead_with_long_loop(width: usize, loops: &mut [Pair]) -> usize {
    let (mut best, mut passed) = (0, 1);
    for index in 1..loops.len() {
        passed *= loops[index - 1].extent;
        if loops[best].extent >= SHORT || passed * width > 4 * CACHE_LINE {
            break;
        }
        if loops[index].extent > 2 * loops[best].extent {
            best = index;
        }
    }
    move_inward(loops, best, 0);
    best
}

impl Tiling {
    /// Chooses tiles for a copy whose columns are `loops[0]`.
    ///
    /// Other loops may touch the same cache lines as the columns do. In the destination, those are
    /// the `skipped` loops that follow the columns. In the source, they are loops with a smaller
    /// stride. All of them are moved next to the columns, so that they run within a tile. It
    /// returns `None` if there are no such loops, or if one tile would hold everything.
    ///
    /// Columns that are a multiple of 1,024 bytes apart map to only a few sets of the cache, and
    /// evict each other. A tile takes only `competing_cols` of such columns.
    pub fn arrange(
        width: usize,
        loops: &mut [Pair],
        skipped: usize,
        competing_cols: usize,
    ) -> Option<Self> {
        let cols = loops[0];
        let mut last = skipped;
        loop {
            let (mut nearest, mut least) = (0, cols.src().unsigned_abs());
            for (index, axis) in loops.iter().enumerate().skip(last + 1) {
                if axis.src() != 0 && axis.src().unsigned_abs() < least {
                    (nearest, least) = (index, axis.src().unsigned_abs());
                }
            }
            if nearest == 0 || width > 4 * CACHE_LINE || least > CACHE_LINE.max(width) {
                break;
            }
            last += 1;
            move_inward(loops, nearest, last);
            if least * loops[last].extent >= CACHE_LINE {
                break;
            }
        }
        // The longest of those loops becomes the rows of the tile.
        let rows = (1..=last).max_by_key(|&index| loops[index].extent)?;
        move_inward(loops, rows, 1);
        let repeats = positions(&loops[2..=last]);

        let stride = cols.src().unsigned_abs().max(cols.dst().unsigned_abs());
        let cols = if stride <= CACHE_LINE {
            4096 / stride.next_power_of_two()
        } else if stride.is_multiple_of(1024) {
            competing_cols
        } else {
            64
        };
        let (rows, depth) = ((64 / repeats).max(SHORT), last - 1);
        let is_one_tile = depth == 0 && loops[0].extent <= cols && loops[1].extent <= rows;
        (!is_one_tile).then_some(Self { rows, cols, depth })
    }
}
