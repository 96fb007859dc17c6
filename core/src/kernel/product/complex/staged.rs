//! A contiguous copy of the right side of a complex product.

use crate::Number;
use crate::plan::product::{Matrices, RIGHT};
use alloc::vec::Vec;
use core::cell::RefCell;

/// A larger right side is never copied.
const MOST_COPIED_BYTES: usize = 16 << 20;

/// Room for a row-major copy of the right side.
pub struct Staged<F> {
    /// The loops of the original.
    source: Matrices,
    buffer: RefCell<Vec<[F; 2]>>,
}

impl<F: Number> Staged<F> {
    /// Gives `matrices` the strides of the copy, unless there is no room for one.
    pub fn new(matrices: &mut Matrices) -> Option<Self> {
        let (source, mut buffer) = (*matrices, Vec::new());
        let len = source.inner.extent.checked_mul(source.columns.extent)?;
        if len > MOST_COPIED_BYTES / size_of::<[F; 2]>() || buffer.try_reserve_exact(len).is_err() {
            return None;
        }
        matrices.columns.strides[RIGHT] = 2;
        matrices.inner.strides[RIGHT] = 2 * source.columns.extent.cast_signed();
        Some(Self {
            source,
            buffer: buffer.into(),
        })
    }

    /// Copies a right side, and returns the address of the copy, which lasts until the next call.
    ///
    /// # Safety
    /// From `right`, the loops of the original lead to initialized complex numbers.
    pub unsafe fn copy(&self, right: *const F) -> *const F {
        /// This many columns are read side by side, so that their cache lines stay loaded.
        const BAND: usize = 8;
        let (Matrices { columns, inner, .. }, mut buffer) = (self.source, self.buffer.borrow_mut());
        let copy = buffer.as_mut_ptr();
        for first in (0..columns.extent).step_by(BAND) {
            for term in 0..inner.extent {
                for column in first..columns.extent.min(first + BAND) {
                    let offset = columns.advance(inner.advance([0; 4], term), column)[RIGHT];
                    // SAFETY: this is an element of the original, and `new` made room for them all.
                    unsafe {
                        copy.add(term * columns.extent + column)
                            .write(right.offset(offset).cast::<[F; 2]>().read())
                    };
                }
            }
        }
        copy.cast()
    }
}
