//! A shift along an axis that wraps around.

use crate::__private::{or_panic, read_window};
use crate::{AsView, AxisOf, DynRank, Element, Error, PadMode, Shape, Tensor, TensorRef};

/// Rolling along an axis.
pub trait Roll: AsView<Elem: Element> {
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
    fn roll(
        &self,
        axis: impl AxisOf<Self::Shape>,
        shift: isize,
    ) -> Tensor<Self::Elem, Self::Shape> {
        or_panic(self.try_roll(axis, shift))
    }

    /// Like [`roll`](Self::roll), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    fn try_roll(
        &self,
        axis: impl AxisOf<Self::Shape>,
        shift: isize,
    ) -> Result<Tensor<Self::Elem, Self::Shape>, Error> {
        let (op, view) = ("roll", self.as_view());
        let axis = axis.position(op, view.rank())?;
        let mut origin = [0; DynRank::MAX];
        origin[axis] = -shift.rem_euclid(view.extents()[axis].max(1).cast_signed());
        read_window(
            &view,
            op,
            &origin[..view.rank()],
            view.shape(),
            PadMode::Wrap,
        )
    }
}

impl<T: Element, S: Shape> Roll for TensorRef<T, S> {}
