//! The current pair of addresses of a copy, and the outer loops that advance it.

use crate::plan::loops::{Pair, each_offset};

/// A destination address and the source address that belongs to it.
///
/// Its arithmetic wraps, so a loop may step past its last element.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    pub dst: *mut u8,
    pub src: *const u8,
}

impl Addresses {
    /// Moves both addresses by a number of bytes.
    #[inline]
    pub fn offset(self, dst: isize, src: isize) -> Self {
        Self {
            dst: self.dst.wrapping_offset(dst),
            src: self.src.wrapping_offset(src),
        }
    }

    /// Advances both addresses by `turns` iterations of the loop `axis`, whose strides are in
    /// bytes.
    #[inline]
    pub fn along(self, axis: Pair, turns: usize) -> Self {
        let ([dst, src], turns) = (axis.strides, turns.cast_signed());
        self.offset(dst.wrapping_mul(turns), src.wrapping_mul(turns))
    }

    /// Calls `visit` at each position of `loops`, which are listed innermost first.
    #[inline]
    pub fn walk(self, loops: &[Pair], mut visit: impl FnMut(Self)) {
        if loops.is_empty() {
            return visit(self);
        }
        each_offset(loops, [0, 0], &mut |[dst, src]| {
            visit(self.offset(dst, src))
        });
    }

    /// Copies `len` bytes, from `offset` on. A constant `len` becomes plain loads and stores.
    ///
    /// # Safety
    ///
    /// Those bytes can be read at the source and written at the destination, and do not overlap.
    #[inline]
    pub unsafe fn move_bytes(self, offset: usize, len: usize) {
        // SAFETY: the caller guarantees that these `len` bytes can be read at the source and
        // written at the destination, and do not overlap.
        unsafe { core::ptr::copy_nonoverlapping(self.src.add(offset), self.dst.add(offset), len) }
    }
}
