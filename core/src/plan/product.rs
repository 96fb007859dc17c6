//! Plans a sum of products of two operands, such as a batch of matrix products or a convolution.

use super::loops::{Loop, Loops, Order, loop_at, positions};
use crate::DynRank;
use crate::shape::List;
use core::cmp::Reverse;

/// The number of the result among the operands of a loop.
pub const OUT: usize = 0;
/// The number of the left side.
pub const LEFT: usize = 1;
/// The number of the right side.
pub const RIGHT: usize = 2;
/// The number of the scales and zero points of a quantized right side.
pub const SCALES: usize = 3;

/// One loop of a product.
pub type Step = Loop<4>;
/// A place in each operand.
pub type Offsets = [isize; 4];

/// The three loops of one matrix product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrices {
    /// Moves through the result and the left side.
    pub rows: Step,
    /// Moves through the result and the right side.
    pub columns: Step,
    /// Moves through both sides, and is summed over.
    pub inner: Step,
}

impl Matrices {
    /// The same product with every matrix transposed. The caller swaps the two sides' addresses.
    #[inline]
    pub fn transposed(self) -> Self {
        Self {
            rows: swapped(self.columns),
            columns: swapped(self.rows),
            inner: swapped(self.inner),
        }
    }
}

/// One product for each position of the `batches`. Its rows, columns and terms are those of
/// [`Matrices`], but each may take several loops, as the windows of a convolution do.
#[derive(Clone, Copy, Debug)]
pub struct ProductPlan {
    pub batches: Loops<4>,
    pub rows: Loops<4>,
    pub columns: Loops<4>,
    pub inner: Loops<4>,
    /// The offsets from index 0 to where the loops start.
    pub start: Offsets,
}

impl ProductPlan {
    /// Plans the product whose result has the axes `kept`, none of which is empty, and that sums
    /// over the axes `summed`.
    ///
    /// An axis along which one side repeats joins the rows or the columns, because one large
    /// product is faster than many small ones.
    pub fn new(kept: &[Step], summed: &[Step]) -> Self {
        let mut plan = Self {
            batches: Loops::new(),
            rows: Loops::new(),
            columns: Loops::new(),
            inner: Loops::new(),
            start: [0; 4],
        };
        for &axis in kept {
            match axis.strides {
                [_, _, 0, 0] => plan.rows.push(axis),
                [_, 0, _, _] => plan.columns.push(axis),
                _ => plan.batches.push(axis),
            }
        }
        if summed.iter().any(|axis| axis.extent == 0) {
            plan.inner.push(Step::ONCE.with_extent(0));
        } else {
            summed.iter().for_each(|&axis| plan.inner.push(axis));
        }
        let lead = plan.side_with_denser_terms();
        for (loops, lead) in [
            (&mut plan.batches, OUT),
            (&mut plan.rows, OUT),
            (&mut plan.columns, OUT),
            (&mut plan.inner, lead),
        ] {
            loops.arrange(Order::MemoryOf(lead));
            plan.start = sum(plan.start, core::mem::take(&mut loops.start));
        }
        plan
    }

    /// Plans the matrix product of tensors with these extents, which the caller has checked. The
    /// result is not empty. The scales have a stride for each axis of the right side.
    pub fn of_matrices(left: &[usize], right: &[usize], strides: [&[isize]; 4]) -> Self {
        let (outer, right_inner) = (left.len() - 1, right.len().saturating_sub(2));
        let step = |extent, out, left, in_right: Option<usize>| {
            let [right, scales] =
                [RIGHT, SCALES].map(|side| in_right.map_or(0, |own| strides[side][own]));
            let strides = [out, left, right, scales];
            Step { extent, strides }
        };
        let mut kept = List::new();
        if let Some(&extent) = right.get(right_inner + 1) {
            kept.push(step(extent, strides[OUT][outer], 0, Some(right_inner + 1)));
        }
        for axis in (0..outer).rev() {
            let in_right = (axis + right.len()).checked_sub(left.len());
            let in_batch = in_right.filter(|&own| own < right_inner && right[own] != 1);
            kept.push(step(
                left[axis],
                strides[OUT][axis],
                strides[LEFT][axis],
                in_batch,
            ));
        }
        let inner = step(left[outer], 0, strides[LEFT][outer], Some(right_inner));
        Self::new(&kept, &[inner])
    }

    /// The side in whose memory the terms of one sum lie closer together, or else the larger side.
    /// For a convolution that is the filters, whichever operand they are.
    fn side_with_denser_terms(&self) -> usize {
        let key = |side: usize, own: &[Step]| {
            let reach = |axis: &Step| {
                let steps = axis.extent.saturating_sub(1);
                axis.strides[side].unsigned_abs() * steps
            };
            // A side that repeats one element has no order to follow, so 0 wraps to the largest key.
            let span = self.inner.iter().map(reach).sum::<usize>().wrapping_sub(1);
            (span, Reverse(positions(own)))
        };
        if key(LEFT, &self.rows) <= key(RIGHT, &self.columns) {
            LEFT
        } else {
            RIGHT
        }
    }

    /// How many rows, columns and terms each product has.
    #[inline]
    pub fn extents(&self) -> [usize; 3] {
        [&self.rows, &self.columns, &self.inner].map(|loops| positions(loops))
    }

    /// The innermost loop of each kind.
    #[inline]
    pub fn innermost(&self) -> Matrices {
        Matrices {
            rows: loop_at(&self.rows, 0),
            columns: loop_at(&self.columns, 0),
            inner: loop_at(&self.inner, 0),
        }
    }

    /// Whether the [`innermost`](Self::innermost) loops are the whole of one product.
    pub fn has_plain_matrices(&self) -> bool {
        self.rows.len() <= 1 && self.columns.len() <= 1 && self.inner.len() <= 1
    }

    /// Moves all but the innermost loop of the columns to the batches.
    pub fn batch_outer_columns(&mut self) {
        self.columns = batch_outer(&self.columns, &mut self.batches);
    }

    /// Moves all but the innermost loop of the rows to the batches.
    pub fn batch_outer_rows(&mut self) {
        self.rows = batch_outer(&self.rows, &mut self.batches);
    }

    /// All the loops through the result, in the order of its memory.
    pub fn kept(&self) -> Loops<4> {
        let mut kept = self.batches;
        for &axis in self.rows.iter().chain(&*self.columns) {
            kept.push(axis);
        }
        kept.arrange(Order::MemoryOf(OUT));
        kept
    }

    /// The same product with the sides swapped. The caller swaps their addresses.
    pub fn transposed(&self) -> Self {
        let each_swapped = |mut loops: Loops<4>| {
            loops.iter_mut().for_each(|axis| *axis = swapped(*axis));
            loops
        };
        Self {
            batches: each_swapped(self.batches),
            rows: each_swapped(self.columns),
            columns: each_swapped(self.rows),
            inner: each_swapped(self.inner),
            start: [self.start[OUT], self.start[RIGHT], self.start[LEFT], 0],
        }
    }

    /// The loop that `shares` threads should divide. The result must have several elements. Whole
    /// products are best, and then the larger of the rows and the columns, since each thread reads
    /// all of the other side. If none of those divides evenly enough, it is the longest loop.
    pub fn loop_to_share(&mut self, shares: usize) -> &mut Step {
        let (mut more, mut fewer) = (&mut self.rows, &mut self.columns);
        if positions(more) < positions(fewer) {
            (more, fewer) = (fewer, more);
        }
        let is_even = |axis: &Step| axis.extent.is_multiple_of(shares) || axis.extent >= 8 * shares;
        let best_first = [&mut self.batches, more, fewer]
            .into_iter()
            .flat_map(|loops| loops.iter_mut().rev());
        let best = best_first.min_by_key(|axis| (!is_even(axis)).then_some(Reverse(axis.extent)));
        best.expect("the result has an axis")
    }
}

/// The offsets at each position of some loops, for a kernel that takes them a block at a time.
pub struct Walk<'a> {
    loops: &'a [Step],
    turns: [usize; DynRank::MAX],
    next: Option<Offsets>,
}

impl<'a> Walk<'a> {
    /// None of the `loops` may be empty.
    pub fn new(loops: &'a [Step]) -> Self {
        Self {
            loops,
            turns: [0; DynRank::MAX],
            next: Some([0; 4]),
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Offsets;

    #[inline]
    fn next(&mut self) -> Option<Offsets> {
        let current = self.next.take()?;
        let mut offsets = current;
        for (axis, turns) in self.loops.iter().zip(&mut self.turns) {
            *turns += 1;
            if *turns < axis.extent {
                self.next = Some(axis.advance(offsets, 1));
                break;
            }
            offsets = axis.advance(offsets, 1_usize.wrapping_sub(*turns));
            *turns = 0;
        }
        Some(current)
    }
}

#[inline]
fn sum(a: Offsets, b: Offsets) -> Offsets {
    core::array::from_fn(|operand| a[operand].wrapping_add(b[operand]))
}

#[inline]
fn swapped(mut axis: Step) -> Step {
    axis.strides.swap(LEFT, RIGHT);
    axis
}

/// Adds all but the first of `loops` to `batches`, and returns the first.
fn batch_outer(loops: &[Step], batches: &mut Loops<4>) -> Loops<4> {
    loops.iter().skip(1).for_each(|&axis| batches.push(axis));
    let mut innermost = Loops::new();
    innermost.push(loop_at(loops, 0));
    innermost
}
