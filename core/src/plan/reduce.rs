//! Plans a reduction over any set of axes.
//!
//! The axes that are kept and those that are reduced each become loops of their own. The results
//! are made a *tile* at a time, and a tile is small enough for its running results to stay in the
//! first-level cache. When there are few tiles, the reduced loops are also divided into *slabs*, so
//! that threads can share them. Neither depends on the number of threads, and so the rounding of a
//! sum does not either.

use super::cut::Cut;
use super::loops::{Loop, Loops, Order, Pair, loop_at, positions};

/// The most results in a tile.
pub const TILE: usize = 1024;
/// The size in bytes of the buffer into which elements are copied when the source has no long
/// contiguous runs.
pub const STAGED_BYTES: usize = 16 << 10;
/// The fewest elements in a slab. So a reduction of fewer than twice this many elements has only
/// one slab.
pub const SLAB: usize = 1 << 17;
/// A contiguous run of this many elements is long enough for a vectorized loop to pay off.
pub const LONG_RUN: usize = 32;

const MAX_SLABS: usize = 32;

/// How the contiguous runs of the source relate to the results, which decides how the loops
/// vectorize.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    /// Each contiguous run of elements goes into one result.
    Along,
    /// Each result comes from a single run of one to four elements, and the runs lie end to end.
    /// Reducing the channels of pixels is the typical case.
    Pixels,
    /// Each contiguous run has one element for each of several results.
    Across,
}

/// The loops of a reduction, with strides that count elements.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    /// The loops over the axes that are kept. Their first stride is in the results, and their
    /// second in the source.
    pub kept: Loops<2>,
    /// The loops over the axes that are reduced. Their first stride advances the element's
    /// row-major position among those of its result, which `argmax` needs. Their second is in the
    /// source.
    pub reduced: Loops<2>,
    pub heading: Heading,
    /// How the kept loops are divided into tiles.
    pub tile: Cut,
    /// How the reduced loops are divided into blocks that are copied to the buffer, or `None` if
    /// the source is read in place.
    pub staged: Option<Cut>,
    pub slabs: usize,
}

/// What to reduce.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The extents of the source, none of which is zero.
    pub extents: &'a [usize],
    pub strides: &'a [isize],
    /// The stride of each axis in the results, which is zero if the axis is reduced.
    pub result_strides: &'a [isize],
    /// The bytes of an element, from 1 to 8.
    pub size: usize,
    /// Whether a result depends on the positions of its elements.
    pub needs_positions: bool,
    /// Whether the reducer has a fast loop for two neighbouring columns.
    pub takes_pairs: bool,
}

impl Request<'_> {
    /// Adds the kept axes to `loops`, in the order of the source's memory.
    pub fn kept(&self, loops: &mut Loops<2>) {
        for axis in (0..self.extents.len()).rev() {
            if let result @ 1.. = self.result_strides[axis] {
                loops.push(Pair::new(self.extents[axis], result, self.strides[axis]));
            }
        }
        loops.arrange(Order::MemoryOf(1));
    }

    /// Adds the reduced axes to `loops`.
    pub fn reduced(&self, loops: &mut Loops<2>, order: Order) {
        // If the reducer does not need positions, their strides stay zero, so that they never
        // prevent two loops from merging.
        let mut position = isize::from(self.needs_positions);
        for axis in (0..self.extents.len()).rev() {
            if self.result_strides[axis] == 0 {
                loops.push(Pair::new(self.extents[axis], position, self.strides[axis]));
                position *= self.extents[axis].cast_signed();
            }
        }
        loops.arrange(order);
    }
}

impl Reduction {
    pub fn new(request: &Request) -> Self {
        let (mut kept, mut reduced) = (Loops::new(), Loops::new());
        request.kept(&mut kept);
        request.reduced(&mut reduced, Order::MemoryOf(1));
        let is_long_run = |axis: Pair| axis.src() == 1 && axis.extent >= LONG_RUN;
        // Finding a position in a run takes so long to finish that, for many short runs, it is
        // faster to transpose them.
        let long = match request.needs_positions && positions(&kept) >= LONG_RUN {
            true => LONG_RUN.max(256 / request.size),
            false => LONG_RUN,
        };
        let is_long_along = |axis: Pair| axis.src() == 1 && axis.extent >= long;
        let first = loop_at(&reduced, 0);
        // Ties are decided by position. Long forward runs may come in any order, because the result
        // of each run is merged by its position. In every other case the elements must come in
        // row-major order.
        if request.needs_positions && !(is_long_along(first) && first.dst() > 0) {
            reduced = Loops::new();
            request.reduced(&mut reduced, Order::RowMajor);
        }

        let (results, count) = (positions(&kept), positions(&reduced));
        let (cols, run) = (loop_at(&kept, 0), loop_at(&reduced, 0));
        let tile = Cut::new(&kept, TILE);
        let rows_follow_on = cols.src() == 1 && run.src() == cols.extent.cast_signed();
        let are_pixels = count <= 4
            && run.extent == count
            && cols.src() == count.cast_signed()
            && (count == 1 || run.src() == 1);
        // A vector holds only a few 8-byte elements. So even short runs of them are faster to read
        // in place than to copy to the buffer.
        let is_wide_run = request.size == 8 && run.src() == 1 && run.extent > 4;
        let is_run_of_pairs = request.takes_pairs
            && (cols.extent, cols.src()) == (2, 1)
            && run.extent >= LONG_RUN
            && kept
                .get(1)
                .is_none_or(|next| run.src().unsigned_abs() < next.src().unsigned_abs());
        let (heading, tile, staged) = if is_long_along(run) || is_wide_run {
            (Heading::Along, tile, None)
        } else if are_pixels && cols.extent >= LONG_RUN {
            (Heading::Pixels, tile, None)
        } else if is_long_run(cols)
            || is_run_of_pairs
            || (rows_follow_on && cols.extent * run.extent >= 16 * LONG_RUN)
        {
            (Heading::Across, tile, None)
        } else {
            let capacity = STAGED_BYTES / request.size;
            let is_finer = cols.src() == 0 || run.src().unsigned_abs() < cols.src().unsigned_abs();
            if results == 1 || (is_finer && run.extent >= long) {
                let block = Cut::new(&reduced, capacity);
                let tile = Cut::new(&kept, TILE.min(capacity / block.len()));
                (Heading::Along, tile, Some(block))
            } else {
                let depth = if is_finer { LONG_RUN } else { 8 };
                let tile = Cut::new(&kept, TILE.min(capacity / count.min(depth)));
                let block = Cut::new(&reduced, capacity / tile.len());
                (Heading::Across, tile, Some(block))
            }
        };

        let mut slabs = 1;
        if results * count >= 2 * SLAB && heading != Heading::Pixels {
            let outermost = reduced.last().map_or(1, |axis| axis.extent);
            // Each slab must have at least 256 elements for each result, or merging the slabs would
            // cost too much in comparison.
            let most = (tile.len() * count / SLAB).min(count / 256).min(outermost);
            slabs = most.min(MAX_SLABS / tile.count(&kept)).max(1);
        }
        Self {
            kept,
            reduced,
            heading,
            tile,
            staged,
            slabs,
        }
    }

    pub fn tiles(&self) -> usize {
        self.tile.count(&self.kept)
    }

    /// The reduced loops of the slab with this `number`.
    pub fn slab(&self, number: usize) -> Loops<2> {
        let mut slab = self.reduced;
        if let Some(&outermost) = self.reduced.last().filter(|_| self.slabs > 1) {
            let (each, extra) = (outermost.extent / self.slabs, outermost.extent % self.slabs);
            slab.start = outermost.advance(slab.start, number * each + number.min(extra));
            slab[self.reduced.len() - 1].extent = each + usize::from(number < extra);
        }
        slab
    }
}

/// If the elements fill a range of memory with no gaps, in whatever order, this is the offset of
/// the one at the lowest address. No extent may be zero.
pub fn lowest_if_dense(extents: &[usize], strides: &[isize]) -> Option<isize> {
    let mut loops = Loops::new();
    for (&extent, &stride) in extents.iter().zip(strides).rev() {
        let strides = [stride];
        loops.push(Loop { extent, strides });
    }
    loops.arrange(Order::MemoryOf(0));
    matches!(*loops, [] | [Loop { strides: [1], .. }]).then_some(loops.start[0])
}
