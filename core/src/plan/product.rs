//! Plans a batch of matrix products.

use super::loops::{Loop, Loops, Order, loop_at};

/// The number of the result among the operands of a loop.
pub const OUT: usize = 0;
/// The number of the left side.
pub const LEFT: usize = 1;
/// The number of the right side.
pub const RIGHT: usize = 2;

/// The three loops of one matrix product.
#[derive(Clone, Copy, Debug)]
pub struct Matrices {
    /// Moves through the result and the left side.
    pub rows: Loop<3>,
    /// Moves through the result and the right side.
    pub columns: Loop<3>,
    /// Moves through both sides, and is summed over.
    pub inner: Loop<3>,
}

impl Matrices {
    /// The same product with every matrix transposed. The caller swaps the two sides' addresses.
    #[inline]
    pub fn transposed(self) -> Self {
        let swapped = |mut axis: Loop<3>| {
            axis.strides.swap(LEFT, RIGHT);
            axis
        };
        Self {
            rows: swapped(self.columns),
            columns: swapped(self.rows),
            inner: swapped(self.inner),
        }
    }
}

/// One product for each position of the `batches`.
#[derive(Clone, Copy, Debug)]
pub struct ProductPlan {
    pub matrices: Matrices,
    pub batches: Loops<3>,
}

impl ProductPlan {
    /// Plans the product of tensors with these extents, which the caller has checked, and with
    /// these strides for the result and the two sides. The result is not empty.
    ///
    /// Axes of the batch that share one right side join the rows if they follow on in memory,
    /// because one tall product is faster than many short ones.
    pub fn new(left: &[usize], right: &[usize], strides: [&[isize]; 3]) -> Self {
        let (outer, right_inner) = (left.len() - 1, right.len().saturating_sub(2));
        let inner = tame(
            left[outer],
            [0, strides[LEFT][outer], strides[RIGHT][right_inner]],
        );
        let columns = match right.get(right_inner + 1) {
            Some(&extent) => tame(
                extent,
                [strides[OUT][outer], 0, strides[RIGHT][right_inner + 1]],
            ),
            None => Loop::ONCE,
        };
        let mut loops = Loops::new();
        for axis in (0..outer).rev() {
            let in_right = (axis + right.len()).checked_sub(left.len());
            let in_batch = in_right.filter(|&own| own < right_inner && right[own] != 1);
            let right_stride = in_batch.map_or(0, |own| strides[RIGHT][own]);
            loops.push(Loop {
                extent: left[axis],
                strides: [strides[OUT][axis], strides[LEFT][axis], right_stride],
            });
        }
        loops.arrange(Order::RowMajor);
        let mut rows = loop_at(&loops, 0);
        if rows.strides[RIGHT] != 0 {
            rows = Loop::ONCE;
        } else if let Some(first) = loops.first_mut() {
            *first = Loop::ONCE;
        }
        Self {
            matrices: Matrices {
                rows,
                columns,
                inner,
            },
            batches: loops,
        }
    }

    /// The loop that `shares` threads should divide. Whole products are best, if there are enough
    /// to divide evenly. Otherwise it is the longest loop that is not summed over.
    pub fn loop_to_share(&mut self, shares: usize) -> &mut Loop<3> {
        let Matrices { rows, columns, .. } = &mut self.matrices;
        let longer = if rows.extent >= columns.extent {
            rows
        } else {
            columns
        };
        match self.batches.iter_mut().max_by_key(|axis| axis.extent) {
            Some(batch)
                if batch.extent.is_multiple_of(shares)
                    || batch.extent >= longer.extent.min(8 * shares) =>
            {
                batch
            }
            _ => longer,
        }
    }
}

/// A loop with no strides if it takes one turn at most, since such an axis may have any.
fn tame(extent: usize, strides: [isize; 3]) -> Loop<3> {
    let strides = if extent > 1 { strides } else { [0; 3] };
    Loop { extent, strides }
}
