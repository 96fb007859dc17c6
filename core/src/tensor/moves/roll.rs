//! A shift along an axis that wraps around.

use crate::error::or_panic;
use crate::tensor::padding::window::read_window;
use crate::{AxisOf, DynRank, Element, Error, PadMode, Shape, Tensor, TensorRef};

/// Rolling along an axis.
impl<T, S: Shape> TensorRef<T, S> {
    /// A copy with each element moved `shift` positions up an axis. Those that leave one end come
    /// back at the other.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([1, 2, 3, 4]).roll(0, -1).to_vec(), [2, 3, 4, 1]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the result is too large to allocate.
    #[doc(alias = "fftshift")]
    #[track_caller]
    pub fn roll(&self, axis: impl AxisOf<S>, shift: isize) -> Tensor<T, S>
    where
        T: Element,
    {
        or_panic(self.try_roll(axis, shift))
    }

    /// Like [`roll`](Self::roll), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    pub fn try_roll(&self, axis: impl AxisOf<S>, shift: isize) -> Result<Tensor<T, S>, Error>
    where
        T: Element,
    {
        let op = "roll";
        let axis = axis.position(op, self.rank())?;
        let mut origin = [0; DynRank::MAX];
        origin[axis] = -shift.rem_euclid(self.extents()[axis].max(1).cast_signed());
        read_window(
            self,
            op,
            &origin[..self.rank()],
            self.shape(),
            PadMode::Wrap,
        )
    }
}
