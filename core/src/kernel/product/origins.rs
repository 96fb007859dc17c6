//! The addresses of the three operands of a product.

use crate::Arithmetic;
use crate::plan::product::{LEFT, OUT, Offsets, RIGHT};

/// The first element of the result and of each side.
#[derive(Clone, Copy, Debug)]
pub struct Origins<T> {
    pub out: *mut T,
    pub left: *const T,
    pub right: *const T,
}

// SAFETY: numbers may cross threads. They are reached only by the unsafe kernels, which give
// each element of the result to one thread.
unsafe impl<T: Arithmetic> Sync for Origins<T> {}

impl<T: Copy> Origins<T> {
    /// The addresses at these offsets, in elements.
    #[inline]
    pub fn offset(self, offsets: Offsets) -> Self {
        Self {
            out: self.out.wrapping_offset(offsets[OUT]),
            left: self.left.wrapping_offset(offsets[LEFT]),
            right: self.right.wrapping_offset(offsets[RIGHT]),
        }
    }

    /// The same addresses, as those of another type.
    #[inline]
    pub fn cast<U>(self) -> Origins<U> {
        Origins {
            out: self.out.cast(),
            left: self.left.cast(),
            right: self.right.cast(),
        }
    }

    /// The addresses for a product whose sides are swapped and transposed.
    #[inline]
    pub(super) fn transposed(self) -> Self {
        Self {
            left: self.right,
            right: self.left,
            ..self
        }
    }
}
