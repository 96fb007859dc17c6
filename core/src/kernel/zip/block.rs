//! Chooses how much of a zip its loop is shown at a time.

use super::stage::Buffer;
use super::{MAX_OPERANDS, Operand};
use crate::kernel::MAX_RANK;

/// Shorter rows are gathered into blocks, to spread the cost of a call.
const LONG_ROW: usize = 32;
/// In a block of this many elements the cost of a call no longer shows.
const AMPLE_BLOCK: usize = 512;
/// The bytes of further rows that are staged with the first.
const STAGED_ROWS: usize = 8 << 10;

/// The axes that are left after merging, innermost first.
pub(super) struct Merged {
    pub rank: usize,
    pub extents: [usize; MAX_RANK],
    /// The original axis whose strides each one has.
    source: [usize; MAX_RANK],
}

impl Merged {
    pub fn new(extents: &[usize], operands: &[Operand]) -> Self {
        let mut merged = Self {
            rank: 0,
            extents: [1; MAX_RANK],
            source: [0; MAX_RANK],
        };
        for axis in (0..extents.len()).rev().filter(|&axis| extents[axis] > 1) {
            let continues = merged.rank.checked_sub(1).is_some_and(|last| {
                let (inner, len) = (merged.source[last], merged.extents[last].cast_signed());
                operands.iter().all(|operand| {
                    operand.strides[inner].checked_mul(len) == Some(operand.strides[axis])
                })
            });
            if !continues {
                merged.source[merged.rank] = axis;
                merged.rank += 1;
            }
            merged.extents[merged.rank - 1] *= extents[axis];
        }
        merged
    }

    pub fn stride(&self, operand: &Operand, axis: usize) -> isize {
        operand.strides[self.source[axis]]
    }
}

/// A block spans the merged axes below `axis`, which hold `inner` elements, and `rows` of `axis`.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub axis: usize,
    pub inner: usize,
    pub rows: usize,
    /// Whether the loop is shown each row by itself, so that only a row need be contiguous.
    pub is_split: bool,
}

impl Block {
    pub fn choose(merged: &Merged, operands: &[Operand]) -> Self {
        let inner_strides = || operands.iter().map(|operand| merged.stride(operand, 0));
        let row = merged.extents[0];
        // Several rows make one block at no cost if each operand runs on or repeats its row.
        let rows_join = merged.rank > 1
            && row < AMPLE_BLOCK
            && operands
                .iter()
                .all(|operand| match merged.stride(operand, 1) {
                    0 => (2..merged.rank).all(|axis| merged.stride(operand, axis) == 0),
                    stride => (merged.stride(operand, 0), stride) == (1, row.cast_signed()),
                });
        let by_rows = !rows_join && row >= LONG_ROW;
        if inner_strides().all(|stride| stride == 1) && (by_rows || merged.rank == 1) {
            return Self {
                axis: 0,
                inner: 1,
                rows: row,
                is_split: false,
            };
        }
        let bytes = operands.iter().fold(0_usize, |sum, operand| {
            sum.saturating_add(operand.element.size())
        });
        let aligned = operands
            .iter()
            .all(|operand| operand.element.align() <= align_of::<Buffer>());
        let room = size_of::<Buffer>() - MAX_OPERANDS * align_of::<Buffer>();
        // A block of one element is always contiguous, and so needs no buffer.
        let capacity = if aligned {
            (room / bytes.max(1)).max(1)
        } else {
            1
        };
        let in_place_or_constant = inner_strides().all(|stride| stride == 0 || stride == 1);
        // Joining long rows would stage an operand that has gaps between them for nothing.
        let has_gaps = |operand: &Operand| {
            merged.stride(operand, 0) == 1 && merged.stride(operand, 1) != row.cast_signed()
        };
        let by_rows = by_rows
            && (in_place_or_constant
                || (row >= AMPLE_BLOCK / 2 && merged.rank > 1 && operands.iter().any(has_gaps)));

        if by_rows && merged.rank > 1 && row <= capacity {
            // A copy of several rows costs less for each, and fetches the next while it works.
            let varying: usize = operands
                .iter()
                .filter(|operand| merged.stride(operand, 0) != 1 && merged.stride(operand, 1) != 0)
                .map(|operand| row * operand.element.size())
                .sum();
            let more = (room - row * bytes).min(STAGED_ROWS) / varying.max(1);
            return Self {
                axis: 1,
                inner: row,
                rows: merged.extents[1].min(1 + more),
                is_split: true,
            };
        }

        let (mut axis, mut inner) = (0, 1);
        while !by_rows && axis + 1 < merged.rank && merged.extents[axis] <= capacity / inner / 2 {
            inner *= merged.extents[axis];
            axis += 1;
        }
        let rows = match capacity / inner {
            most if most >= merged.extents[axis] => merged.extents[axis],
            // Whole vectors leave the loop no remainder.
            most @ 64.. => most / 64 * 64,
            most => most,
        };
        Self {
            axis,
            inner,
            rows,
            is_split: false,
        }
    }

    pub fn is_contiguous(self, merged: &Merged, operand: &Operand) -> bool {
        let mut expected = 1;
        let spanned = if self.rows == 1 || self.is_split {
            self.axis
        } else {
            self.axis + 1
        };
        (0..spanned).all(|axis| {
            let in_order = merged.stride(operand, axis) == expected;
            expected *= merged.extents[axis].cast_signed();
            in_order
        })
    }
}
