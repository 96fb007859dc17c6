//! Plans a zip, which is any operation that calls a closure on the matching elements of an output
//! and its inputs. The plan says how many elements the loop around the closure gets at a time.
//!
//! That loop takes plain slices, so that it vectorizes. A *row* is the elements that one call of it
//! gets. An operand whose row is not contiguous is *staged*: it is copied through a buffer. Several
//! rows may be staged with one copy, and those make a *band*.
//!
//! The planner joins short rows, so that the cost of starting the loop is spread over more elements.
//! It splits long rows, so that the buffer stays in the cache. If an operand is transposed, each
//! cache line of it holds elements of several rows, so the band gets enough rows to use all of each
//! line. If the closure must follow the destination's memory, a band has to hold entire rows of it,
//! and may then need a buffer on the heap.

use super::cut::Cut;
use super::loops::{CACHE_LINE, Loop, Loops, Order, loop_at, move_inward, positions};

/// Twelve inputs and an output.
pub const MAX_OPERANDS: usize = 13;

/// The bytes of the buffer that every zip has on its stack.
pub const STACK_BUFFER: usize = 32 << 10;
/// The largest buffer that a zip allocates on the heap. It needs one when an operand is transposed,
/// and the buffer on the stack cannot hold enough of its rows.
pub const HEAP_BUFFER: usize = 4 << 20;
/// The size of that buffer if the rows may be cut, so that it can stay in the second-level cache.
const HEAP_TILE: usize = 256 << 10;

/// The usable bytes of the buffer on the stack, after each operand's part of it has been aligned to
/// a cache line.
const ROOM: usize = STACK_BUFFER - MAX_OPERANDS * CACHE_LINE;
/// A row of this many bytes, over all the operands together, stays in the first-level cache.
const CACHED: usize = 20 << 10;
/// Rows with fewer elements than this are joined, to spread the cost of starting the loop.
const LONG_ROW: usize = 32;
/// In a row of this many elements, the cost of starting the loop is negligible.
const AMPLE_ROW: usize = 512;
/// How many bytes of further rows may be staged in the same copy as the first row of a band.
const STAGED_ROWS: usize = 8 << 10;

type ZipLoop = Loop<MAX_OPERANDS>;

/// What the planner may do for a zip.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// Whether the elements may be visited in any order.
    pub reorder: bool,
    /// Whether the order may be that of an input's memory, in which case the output has to be
    /// staged.
    pub follow_input: bool,
    /// Whether operands can be staged at all. They cannot if their elements need a stricter
    /// alignment than the buffer has.
    pub stage: bool,
    /// Whether the buffer may be on the heap.
    pub allocate: bool,
}

/// The rows and the bands of a zip.
#[derive(Clone, Copy, Debug)]
pub struct ZipBands {
    /// Which loops make up a row. The next loop outside those steps from one row to the next.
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

    /// Plans the bands if an operand is *crossed*, which means that elements which are neighbours
    /// in its memory belong to different rows, as in a transposed view. A band then gets enough
    /// rows to use all of each cache line that it loads from that operand.
    ///
    /// It returns `None` if no operand is crossed, or if such a band would not fit the buffer.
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
            // The buffer can be spent on longer rows or on more rows. Longer rows usually help
            // more, because the processor can prefetch along them. But if the crossed operand is
            // the output, which is operand 0, more rows help more.
            let is_large = positions(loops).saturating_mul(size) >= 4 * HEAP_TILE;
            let room = if freedom.allocate && is_large {
                HEAP_TILE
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
        // In row-major order, a row must be finished before the next one starts. So the band has to
        // hold its rows at their full length.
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
        // The transposing kernels move at least four rows at a time, so round down to a multiple of
        // four.
        let height = if height < extent {
            height / 4 * 4
        } else {
            height
        };
        (height > 1).then_some(Self { row, height })
    }

    /// Plans the bands if no operand is crossed. `bytes` is the size of one element of each
    /// operand, added up.
    fn along(loops: &[ZipLoop], sizes: &[usize], bytes: usize) -> Self {
        let (cols, rows, operands) = (loops[0], loop_at(loops, 1), 0..sizes.len());
        let len = cols.extent;
        let runs_on = |k: usize| cols.strides[k] == 1 && rows.strides[k] == len.cast_signed();
        let repeats = |k: usize| loops[1..].iter().all(|axis| axis.strides[k] == 0);
        // Joining rows needs no extra copying if, in each operand, the next row either follows
        // directly in memory or is the same row again. A repeated row is staged only once.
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
        // If an operand has gaps between its rows, joining the rows would force it to be staged.
        // That is not worthwhile for rows that are already long.
        let has_gaps = |k: usize| cols.strides[k] == 1 && !runs_on(k);
        let stay_apart = is_long
            && (operands.clone().all(|k| matches!(cols.strides[k], 0 | 1))
                || (len >= AMPLE_ROW / 2 && operands.clone().any(has_gaps)));
        if !stay_apart || len > capacity {
            let row = Cut::new(if stay_apart { &loops[..1] } else { loops }, capacity);
            return Self { row, height: 1 };
        }
        // Stage several rows with one copy. That costs less for each row, and lets the copy
        // prefetch the next row while it works on one.
        let varies = |&k: &usize| cols.strides[k] != 1 && rows.strides[k] != 0;
        let varying: usize = operands.filter(varies).map(|k| pitch(len * sizes[k])).sum();
        Self {
            row: whole_row,
            height: rows.extent.min(1 + STAGED_ROWS / varying.max(1)),
        }
    }
}

/// The distance in bytes from one staged row to the next. Rows that are a multiple of 512 bytes
/// apart would evict each other from the cache, so those get an extra cache line between them.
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

/// The loop with the smallest stride in `operand`, leaving out those whose stride is zero.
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

/// Picks the operand whose order in memory the loops should follow. It is the one that lets the
/// most bytes be used in place, without staging. In a tie, the earlier operand wins.
fn lead(loops: &[ZipLoop], sizes: &[usize]) -> usize {
    let (mut lead, mut most) = (0, 0);
    for operand in 0..sizes.len() {
        // A broadcast operand cannot lead, because its strides of zero give no order for those
        // loops.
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
