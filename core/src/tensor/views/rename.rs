//! Changes the name of an axis.

use crate::{AxisName, RenameAxis, Shape, Tensor, View, ViewMut};

const SAME_EXTENTS: &str = "a new name changes no extent";

impl<T, S: Shape> Tensor<T, S> {
    /// The same tensor with `name` on one axis, which is picked by its old name or as `Axis::<K>`.
    /// Every extent and every other name stays.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// axis_names!(Seq, Key, Head);
    /// let x = Tensor::<f32, shape![Seq: _, 12, 32]>::zeros([5, 12, 32]);
    /// let _: Tensor<f32, shape![Key: _, Head: 12, 32]> = x.rename(Seq, Key).rename(Axis::<1>, Head);
    /// ```
    #[doc(alias = "refine_names")]
    pub fn rename<A: RenameAxis<S, N, Renamed = O>, N: AxisName, O: Shape>(
        self,
        axis: A,
        name: N,
    ) -> Tensor<T, O> {
        let _ = (axis, name);
        self.try_into_shape().expect(SAME_EXTENTS)
    }
}

impl<'a, T, S: Shape> View<'a, T, S> {
    /// The same view with `name` on one axis. See [`Tensor::rename`].
    #[inline]
    pub fn rename<A: RenameAxis<S, N, Renamed = O>, N: AxisName, O: Shape>(
        self,
        axis: A,
        name: N,
    ) -> View<'a, T, O> {
        let _ = (axis, name);
        self.try_into_shape().expect(SAME_EXTENTS)
    }
}

impl<'a, T, S: Shape> ViewMut<'a, T, S> {
    /// The same view with `name` on one axis. See [`Tensor::rename`].
    #[inline]
    pub fn rename<A: RenameAxis<S, N, Renamed = O>, N: AxisName, O: Shape>(
        self,
        axis: A,
        name: N,
    ) -> ViewMut<'a, T, O> {
        let _ = (axis, name);
        self.try_into_shape().expect(SAME_EXTENTS)
    }
}
