//! Works out the byte shuffles that copy a short repeating pattern.
//!
//! A *lane* is 16 bytes. A *cell* is what the innermost loops copy, taking as many loops as fit in
//! one lane of the destination. A pixel is a typical cell. The next loop repeats the cell, and the
//! cells that one store completes are a *group*.
//!
//! Every group takes its bytes from the same places relative to its start. Those places are covered
//! by up to four 16-byte loads from the source, called *windows*. So the shuffle for each window is
//! worked out once, and serves every group.

use crate::kernel::vector::{CLEARED, LANE};
use crate::plan::loops::Pair;

const MAX_WINDOWS: usize = 4;
/// Marks a byte of the destination that belongs to no element.
const GAP: isize = isize::MIN;

/// Whether the instruction set can cope with gaps, which are bytes between the elements of a view.
#[derive(Clone, Copy)]
pub(super) struct Gaps {
    /// Whether a window may cover bytes that belong to no element.
    pub in_source: bool,
    /// Whether a store can leave out such bytes.
    pub in_destination: bool,
}

/// The loads and shuffles that make one group.
#[derive(Clone, Copy, Debug)]
pub(super) struct BytePattern {
    /// Where each byte of a lane comes from, counted from the first cell's start in the source.
    sources: [isize; LANE],
    /// The bytes from one cell to the next in the destination.
    cell_bytes: usize,
    /// How many loops a cell takes.
    pub depth: usize,
    /// The number of cells in a group.
    pub group: usize,
    /// How many cells must remain in the row, counting from a group's first, for its loads and its
    /// store to stay in bounds.
    pub reach: usize,
    /// If the destination has gaps, a mask with a bit for each byte that a group stores. If it has
    /// none, a group stores a whole lane, and the next store overwrites any bytes past the group's
    /// end.
    pub stored: Option<u16>,
    /// The number of windows.
    pub windows: usize,
    /// Where each window starts in the source, counted from the group's first cell.
    pub starts: [isize; MAX_WINDOWS],
    /// The shuffle that moves each window's bytes to their places in the lane.
    pub indices: [[u8; LANE]; MAX_WINDOWS],
}

impl BytePattern {
    /// Finds the pattern for runs of `width` bytes along `loops`, which are sorted by their strides
    /// in the destination. It returns `None` if there is none, or if moving each run by itself
    /// would be faster.
    pub fn find(width: usize, loops: &[Pair], allowed: Gaps) -> Option<Self> {
        let mut sources = [GAP; LANE];
        for (byte, source) in sources[..width].iter_mut().enumerate() {
            *source = byte.cast_signed();
        }
        // A cell spans `used` bytes of the destination, of which `bytes` belong to elements.
        let (mut used, mut bytes, mut depth) = (width, width, 0);
        let fits = |pitch: isize, used: usize| {
            let pitch = pitch.cast_unsigned();
            pitch <= LANE && (pitch == used || (allowed.in_destination && pitch > used))
        };
        if !fits(loops[0].dst(), used) {
            return None;
        }
        while let Some(next) = loops.get(depth + 1) {
            let inner = loops[depth];
            let spanned = used + inner.dst().cast_unsigned() * (inner.extent - 1);
            if !fits(next.dst(), spanned) {
                break;
            }
            repeat(&mut sources[..spanned], inner);
            (used, bytes, depth) = (spanned, bytes * inner.extent, depth + 1);
        }
        let cols = loops[depth];
        let (cell_bytes, step) = (cols.dst().cast_unsigned(), cols.src());
        // If the elements are so far apart that each needs its own window, a shuffle gains nothing.
        // The estimate below would say so too, but only after much work.
        let is_sparse = depth == 0 && width.is_power_of_two() && step.unsigned_abs() >= LANE;
        if is_sparse || cols.extent * cell_bytes < LANE {
            return None;
        }

        let cell = &sources[..used];
        let (mut low, mut high) = (0, 0);
        for &source in cell {
            if source != GAP {
                (low, high) = (low.min(source), high.max(source));
            }
        }
        let has_no_gaps =
            || step.abs() <= high - low + 1 && (low..=high).all(|byte| cell.contains(&byte));
        if !allowed.in_source && !has_no_gaps() {
            return None;
        }
        repeat(&mut sources, cols);
        let span = |cells: usize| {
            (high - low + step.abs() * (cells.cast_signed() - 1) + 1).cast_unsigned()
        };
        let mut reach = LANE.div_ceil(cell_bytes);
        while span(reach) < LANE {
            reach += 1;
            if reach > cols.extent.min(LANE) {
                return None;
            }
        }
        let last_start = high + step.max(0) * (reach.cast_signed() - 1) - (LANE.cast_signed() - 1);

        // If one cell fewer would fit in a single window, take that. A nearly full store from one
        // load is faster than a full one from two.
        let mut group = LANE / cell_bytes;
        if group > 3 && span(group) > LANE && span(group - 1) <= LANE {
            group -= 1;
        }
        let mut pattern = Self {
            sources,
            cell_bytes,
            depth,
            group,
            reach,
            stored: None,
            windows: 0,
            starts: [0; MAX_WINDOWS],
            indices: [[CLEARED; LANE]; MAX_WINDOWS],
        };
        while !pattern.cover(last_start) {
            pattern.group /= 2;
            if pattern.group == 0 {
                return None;
            }
        }
        if bytes < cell_bytes {
            let mut stored = 0;
            for (byte, &source) in sources[..pattern.group * cell_bytes].iter().enumerate() {
                stored |= u16::from(source != GAP) << byte;
            }
            pattern.stored = Some(stored);
        }
        // Estimate the cost of one row, in half cycles, with shuffles and with plain moves. With
        // shuffles, the last cells of the row are copied byte by byte.
        let vectors = cols.extent.div_ceil(pattern.group) * (2 * pattern.windows + 1) + 6;
        let tail = (reach - pattern.group) * cell_bytes * 10;
        let moves = cols.extent * bytes / width * if width.is_power_of_two() { 2 } else { 4 };
        (vectors + tail < moves).then_some(pattern)
    }

    /// Calls `visit` with where each byte of a cell goes and where it comes from.
    #[inline]
    pub fn each_byte(&self, mut visit: impl FnMut(isize, isize)) {
        for (byte, &source) in self.sources[..self.cell_bytes].iter().enumerate() {
            if source != GAP {
                visit(byte.cast_signed(), source);
            }
        }
    }

    /// Chooses windows that cover the source bytes of a group, from the lowest byte up. No window
    /// may start after `last_start`. Returns `false` if that takes more than [`MAX_WINDOWS`].
    fn cover(&mut self, last_start: isize) -> bool {
        let sources = &self.sources[..self.group * self.cell_bytes];
        let mut covered = GAP + 1;
        self.windows = 0;
        loop {
            let mut lowest = isize::MAX;
            for &source in sources {
                if source >= covered {
                    lowest = lowest.min(source);
                }
            }
            if lowest == isize::MAX {
                return true;
            }
            if self.windows == MAX_WINDOWS {
                return false;
            }
            let start = lowest.min(last_start);
            covered = start + LANE.cast_signed();
            let mut indices = [CLEARED; LANE];
            for (index, &source) in indices.iter_mut().zip(sources) {
                if lowest <= source && source < covered {
                    *index = (source - start) as u8;
                }
            }
            (self.starts[self.windows], self.indices[self.windows]) = (start, indices);
            self.windows += 1;
        }
    }
}

/// Given the source offsets for the first iteration of the loop `along`, fills in those of its
/// later iterations.
fn repeat(sources: &mut [isize], along: Pair) {
    let period = along.dst().cast_unsigned();
    for byte in period..sources.len() {
        if sources[byte - period] != GAP {
            sources[byte] = sources[byte - period] + along.src();
        }
    }
}
