//! Reorders the inner loops of a copy so that the innermost is long, and cuts them into tiles so
//! that a cache line is used up while it is cached. Strides are in bytes here.

use super::loops::{CACHE_LINE, Pair, move_inward, positions};

/// A loop of fewer turns spends its time starting and stopping.
const SHORT: usize = 12;

/// The part of the two innermost loops that a kernel is given at a time.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub rows: usize,
    pub cols: usize,
    /// How many more loops, all short, are walked in full for each tile.
    pub depth: usize,
}

/// If the first loop is short, moves a longer one from nearby in front of it. Returns how many
/// loops that one has passed. Each turn moves `width` bytes.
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
    /// Brings the loops that share cache lines with the columns, `loops[0]`, next to them. In the
    /// destination those are the `skipped` loops that follow. It returns `None` if there are none on
    /// either side, or if one tile holds them all.
    ///
    /// Columns that are a multiple of 1,024 bytes apart compete for a few sets of the cache, so a
    /// tile takes only `competing_cols` of those.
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
        // The longest of them gives the rows.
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
