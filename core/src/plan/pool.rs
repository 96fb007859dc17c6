//! Plans a reduction over small windows, such as pooling.
//!
//! Such a reduction has few elements for each result, and its contiguous stretches belong to many
//! windows. So it takes two passes over *lines*, which are stretches of the source without gaps.
//! The first joins the lines that a row of windows covers, element by element. The second joins
//! neighbours within that joined line. Windows that overlap share the work of the first pass.

use super::cut::Cut;
use super::loops::{Loops, Order, Pair, loop_at, positions};
use super::reduce::{LONG_RUN, Request};

/// The bytes of the buffer that holds the joined lines of one block.
pub const LINES_BYTES: usize = 16 << 10;
/// The most terms that either pass can join.
pub const MOST_TERMS: usize = 64;

/// The loops of a reduction over windows, with strides that count elements.
#[derive(Clone, Copy, Debug)]
pub struct Pooling {
    /// The kept loops outside a cell, with strides in the results and in the source. The first goes
    /// along a line, from window to window.
    pub kept: Loops<2>,
    /// The reduced loops. The first goes along a line, and the others from line to line.
    pub reduced: Loops<2>,
    /// How many results lie side by side for each window, as the channels of a pixel do.
    pub cell: usize,
    /// How many cells there are from one window to the next.
    pub step: usize,
    /// How the kept loops are divided into blocks whose lines fit the buffer.
    pub block: Cut,
    /// The distance from one line to the next in the buffer.
    pub pitch: usize,
}

impl Pooling {
    /// The plan, if the request is for small windows that leave no gaps in their lines. A joined
    /// element has `size` bytes, and a pass may join up to `most_terms`.
    pub fn new(request: &Request, size: usize, most_terms: usize) -> Option<Self> {
        debug_assert!(most_terms <= MOST_TERMS);
        let (mut all_kept, mut reduced) = (Loops::new(), Loops::new());
        request.kept(&mut all_kept);
        request.reduced(&mut reduced, Order::MemoryOf(1));
        let (first, window) = (*all_kept.first()?, *reduced.first()?);
        let has_cells = first.strides == [1, 1] && window.src() == first.extent.cast_signed();
        let cell = if has_cells { first.extent } else { 1 };
        let mut kept = Loops::new();
        kept.start = all_kept.start;
        for &axis in &all_kept[usize::from(has_cells)..] {
            kept.push(axis);
        }
        let along = loop_at(&kept, 0);
        let (hop, gap) = (along.src().cast_unsigned(), window.src().cast_unsigned());
        let step = hop / cell;
        let is_covered = match step {
            0 => false,
            1 => (1..=along.extent * cell).contains(&gap),
            _ => gap == cell && step <= window.extent,
        };
        let is_dense = hop == step * cell && along.dst() == cell.cast_signed();
        // A single run for each result is read faster in place, unless it is short and strided.
        let is_shared = 1 < step && step < window.extent;
        let pays = (reduced.len() > 1 || is_shared || (2..LONG_RUN).contains(&cell))
            && along.extent * cell >= 4
            && (step < LONG_RUN || is_shared);
        let terms = window.extent.max(positions(&reduced[1..]));
        if !(is_covered && is_dense && pays && terms <= most_terms) {
            return None;
        }

        let capacity = LINES_BYTES / size;
        let reach = (window.extent - 1) * gap + cell;
        let most = Some(capacity.checked_sub(reach)? / hop).filter(|&most| most > 0)?;
        let part = along.extent.div_ceil(along.extent.div_ceil(most));
        let pitch = ((part - 1) * hop + reach).next_multiple_of(hop);
        let block = if part < along.extent || kept.len() == 1 {
            Cut {
                axis: 0,
                inner: 1,
                part,
            }
        } else {
            let lines = Cut::new(&kept[1..], capacity / pitch);
            Cut {
                axis: lines.axis + 1,
                inner: lines.inner * part,
                part: lines.part,
            }
        };
        Some(Self {
            kept,
            reduced,
            cell,
            step,
            block,
            pitch,
        })
    }

    /// The loop along a line within one window.
    pub fn window(&self) -> Pair {
        self.reduced[0]
    }

    /// How many elements of a line `count` windows cover.
    pub fn span(&self, count: usize) -> usize {
        let window = self.window();
        let reach = (window.extent - 1) * window.src().cast_unsigned() + self.cell;
        (count - 1) * self.step * self.cell + reach
    }
}
