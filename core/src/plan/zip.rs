//! Plans a zip: how much of its operands the closure's loop is shown at a time.
//!
//! That loop takes plain slices, so that it vectorizes. A *row* is the elements that one call of it
//! gets. An operand whose row is not contiguous is *staged*: it is copied through a buffer. Several
//! rows may be staged with one copy, and those make a *band*.

use super::cut::Cut;
use super::loops::{CACHE_LINE, Loop, Loops, Order, loop_at, move_inward, positions};

/// Twelve inputs and an output.
pub const MAX_OPERANDS: usize = 13;

/// The bytes of the buffer that every zip has on its stack.
pub const STACK_BUFFER: usize = 32 << 10;
/// The most bytes that a zip borrows from the heap, when an operand is transposed and enough of its
/// rows do not fit the stack.
pub const HEAP_BUFFER: usize = 1 << 20;

/// What can be used of the buffer if each operand's place in it starts on a cache line.
const ROOM: usize = STACK_BUFFER - MAX_OPERANDS * CACHE_LINE;
/// Blocks of this many bytes stay in the first-level cache beside the operands that are not staged.
const CACHED: usize = 20 << 10;
/// Shorter rows are joined, to spread the cost of a call.
const LONG_ROW: usize = 32;
/// In a row of this many elements the cost of a call no longer shows.
const AMPLE_ROW: usize = 512;
/// The bytes of further rows that are staged with the first.
const STAGED_ROWS: usize = 8 << 10;

type ZipLoop = Loop<MAX_OPERANDS>;

/// What the planner may do for a zip.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// Whether the elements may be visited in any order.
    pub reorder: bool,
    /// Whether that order may follow an input, so that the output is staged.
    pub follow_input: bool,
    /// Whether the elements are aligned no more strictly than the buffer.
    pub stage: bool,
    /// Whether the buffer may be on the heap.
    pub allocate: bool,
}

/// The rows and the bands of a zip.
#[derive(Clone, Copy, Debug)]
pub struct ZipBands {
    /// The row. The loop after its last one leads from row to row.
    pub row: Cut,
    /// How many rows a band has.
    pub height: usize,
}

impl ZipBands {
    /// Arranges the `loops` of a zip that is not empty, and divides them. The strides count
    /// elements, and the operands' elements have these `sizes`.
    pub fn plan(loops: &mut Loops<MAX_OPERANDS>, sizes: &[usize], freedom: Freedom) -> Self {
        loops.arrange(if freedom.reorder {
            Order::MemoryOf(if freedom.follow_input {
                lead(loops, sizes)
            } else {
                0
            })
        } else {
            Order::RowMajor
        });
        let bytes = sizes
            .iter()
            .fold(0_usize, |sum, &size| sum.saturating_add(size));
        if !freedom.stage || bytes > CACHED / 2 || loops.is_empty() {
            // A row of one element is always contiguous.
            let is_dense = is_dense(&loop_at(loops, 0), sizes.len());
            let row = Cut::new(
                &loops[..loops.len().min(1)],
                if is_dense { usize::MAX } else { 1 },
            );
            return Self { row, height: 1 };
        }
        Self::across(loops, sizes, freedom)
            .unwrap_or_else(|| Self::along(loops, sizes, bytes.max(1)))
    }

    /// Bands for when an operand is *crossed*: its neighbours in memory are in different rows. A
    /// band then has enough rows to use up that operand's cache lines.
    fn across(loops: &mut [ZipLoop], sizes: &[usize], freedom: Freedom) -> Option<Self> {
        let (crossed, crossing) = (0..sizes.len()).find_map(|operand| {
            let crossing = finest(loops, operand)?;
            let is_crossed = sizes[operand] > 0 && positions(&loops[..crossing]) >= LONG_ROW;
            let repeats = loops[..crossing]
                .iter()
                .all(|axis| axis.strides[operand] == 0);
            (is_crossed && !repeats).then_some((operand, crossing))
        })?;
        let (size, extent) = (sizes[crossed], loops[crossing].extent);
        let staged_bytes = |row: Cut, loops: &[ZipLoop]| {
            let staged = (0..sizes.len()).filter(|&operand| !row.is_dense(loops, operand));
            staged.map(|operand| sizes[operand]).sum::<usize>().max(1)
        };
        // `pitch` may add a cache line to each staged row.
        let padding = sizes.len() * CACHE_LINE;
        if freedom.reorder {
            let long = (1..crossing).find(|&count| positions(&loops[..count]) >= LONG_ROW);
            let inside = &loops[..long.unwrap_or(crossing)];
            let bytes = staged_bytes(Cut::whole(inside, inside.len()), inside);
            // Long rows let the processor fetch ahead. They matter more than a tall band, unless it
            // is the output that is written across them.
            let is_large = positions(loops).saturating_mul(size) >= HEAP_BUFFER;
            let room = if freedom.allocate && is_large {
                HEAP_BUFFER / 4
            } else {
                ROOM
            };
            let lines = match crossed {
                _ if room == ROOM => 1,
                0 => 4,
                _ => 2,
            };
            let height = extent.min((lines * CACHE_LINE / size).max(8));
            let row = Cut::new(
                inside,
                ((room / height).checked_sub(padding)? / bytes).max(1),
            );
            let needed = height * (row.len() * staged_bytes(row, inside) + padding);
            if needed > room {
                return None;
            }
            move_inward(loops, crossing, row.axis + 1);
            return Some(Self { row, height });
        }
        // In row-major order a band cannot leave anything out, so its rows are whole.
        let row = Cut::whole(loops, crossing);
        let row_bytes = row
            .len()
            .saturating_mul(staged_bytes(row, loops))
            .saturating_add(padding);
        let wanted = extent.min((CACHE_LINE / size).max(4));
        let mut height = extent.min(ROOM / row_bytes);
        if height < wanted && freedom.allocate && extent >= 4 * wanted {
            height = (2 * wanted).min((HEAP_BUFFER - padding) / row_bytes);
        }
        // A transposing kernel moves four rows or more at a time.
        let height = if height < extent {
            height / 4 * 4
        } else {
            height
        };
        (height > 1).then_some(Self { row, height })
    }

    /// Bands for operands that all follow the rows. One element of each takes `bytes` together.
    fn along(loops: &[ZipLoop], sizes: &[usize], bytes: usize) -> Self {
        let (cols, rows, operands) = (loops[0], loop_at(loops, 1), 0..sizes.len());
        let len = cols.extent;
        let runs_on = |k: usize| cols.strides[k] == 1 && rows.strides[k] == len.cast_signed();
        let repeats = |k: usize| loops[1..].iter().all(|axis| axis.strides[k] == 0);
        // Joining rows is free if each operand runs on, or repeats a row that is staged only once.
        let joins = loops.len() > 1
            && len < AMPLE_ROW
            && (len < LONG_ROW || positions(loops) > CACHED / bytes)
            && operands.clone().all(|k| runs_on(k) || repeats(k));
        let is_long = !joins && len >= LONG_ROW;
        let whole_row = Cut::whole(loops, 1);
        if is_dense(&cols, sizes.len()) && (is_long || loops.len() == 1) {
            return Self {
                row: whole_row,
                height: rows.extent,
            };
        }
        let capacity = CACHED / bytes;
        // Joining long rows would stage an operand that has gaps between them for nothing.
        let has_gaps = |k: usize| cols.strides[k] == 1 && !runs_on(k);
        let stay_apart = is_long
            && (operands.clone().all(|k| matches!(cols.strides[k], 0 | 1))
                || (len >= AMPLE_ROW / 2 && operands.clone().any(has_gaps)));
        if !stay_apart || len > capacity {
            let row = Cut::new(if stay_apart { &loops[..1] } else { loops }, capacity);
            return Self { row, height: 1 };
        }
        // A copy of several rows costs less for each, and fetches the next while it works.
        let varies = |&k: &usize| cols.strides[k] != 1 && rows.strides[k] != 0;
        let varying: usize = operands.filter(varies).map(|k| pitch(len * sizes[k])).sum();
        Self {
            row: whole_row,
            height: rows.extent.min(1 + STAGED_ROWS / varying.max(1)),
        }
    }
}

/// The bytes from one staged row to the next. Rows that are a multiple of 512 bytes apart would
/// compete for a few sets of the cache.
#[inline]
pub fn pitch(row_bytes: usize) -> usize {
    row_bytes
        + if row_bytes.is_multiple_of(512) {
            CACHE_LINE
        } else {
            0
        }
}

fn is_dense(axis: &ZipLoop, operands: usize) -> bool {
    axis.strides[..operands].iter().all(|&stride| stride == 1)
}

/// The loop that takes the smallest steps through `operand`, if any moves in it.
fn finest(loops: &[ZipLoop], operand: usize) -> Option<usize> {
    let (mut finest, mut least) = (None, usize::MAX);
    for (index, axis) in loops.iter().enumerate() {
        let step = axis.strides[operand].unsigned_abs();
        if step != 0 && step < least {
            (finest, least) = (Some(index), step);
        }
    }
    finest
}

/// The operand whose order in memory leaves the fewest bytes to stage. The first wins a tie.
fn lead(loops: &[ZipLoop], sizes: &[usize]) -> usize {
    let (mut lead, mut most) = (0, 0);
    for operand in 0..sizes.len() {
        // A broadcast operand says nothing about the order of the loops that repeat it.
        let is_whole = loops.iter().all(|axis| axis.strides[operand] != 0);
        let Some(inner) = finest(loops, operand).filter(|_| is_whole) else {
            continue;
        };
        let strides = loops[inner].strides;
        let forwards = strides[operand].signum();
        let in_place = (0..sizes.len()).filter(|&k| strides[k] == forwards);
        let bytes = in_place.fold(0_usize, |sum, k| sum.saturating_add(sizes[k]));
        if bytes > most {
            (lead, most) = (operand, bytes);
        }
    }
    lead
}
