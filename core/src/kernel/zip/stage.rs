//! The buffer in which a zip's strided operands are laid side by side.

use super::Operand;
use super::block::{Block, Merged};
use crate::kernel::{MAX_RANK, Plan};

#[repr(C, align(64))]
pub(super) struct Buffer([u8; 20 * 1024]);

/// The place of one operand in the buffer, and the copies between the two.
pub(super) struct Stage {
    pub place: *mut u8,
    /// By whether the block is the short last one, and then by whether the copy writes back.
    plans: [[Option<Plan>; 2]; 2],
    /// Where the staged elements came from, and how many rows they are.
    pub holds: (*mut u8, usize),
    /// The most rows that it holds: one, if the block is split and they are all the same.
    pub rows: usize,
}

impl Stage {
    pub fn new(place: *mut u8, rows: usize) -> Self {
        Self {
            place,
            plans: Default::default(),
            holds: (core::ptr::null_mut(), 0),
            rows,
        }
    }

    /// The copy of `rows` of a block into the buffer, or `back` out of it.
    pub fn plan(
        &mut self,
        merged: &Merged,
        block: Block,
        rows: usize,
        operand: &Operand,
        back: bool,
    ) -> &Plan {
        self.plans[usize::from(rows < self.rows)][usize::from(back)].get_or_insert_with(|| {
            let (mut extents, mut own, mut packed) = ([0; MAX_RANK], [0; MAX_RANK], [0; MAX_RANK]);
            let (rank, mut stride) = (block.axis + 1, 1);
            for axis in 0..rank {
                let at = block.axis - axis;
                extents[at] = if axis == block.axis {
                    rows
                } else {
                    merged.extents[axis]
                };
                (own[at], packed[at]) = (merged.stride(operand, axis), stride);
                stride *= extents[at].cast_signed();
            }
            let (dst, src) = if back {
                (&own, &packed)
            } else {
                (&packed, &own)
            };
            Plan::new(
                operand.element.size(),
                &extents[..rank],
                &dst[..rank],
                &src[..rank],
            )
        })
    }
}
