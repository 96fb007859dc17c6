//! Gives the extent of one axis another type.

use crate::error::{or_panic, reported_as};
use crate::{AxisOf, Dim, Shape, Tensor, View, ViewMut};

impl<T, S: Shape> Tensor<T, S> {
    /// The same tensor, with the extent of one axis as the dim `D`, whatever the type said of it
    /// before. This starts the next round of a loop, in which `P + 1` is called `P` again.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// axis_names!(Seq, P);
    /// let mut cache = Tensor::<f32, shape![Seq: dyn P, 64]>::zeros([0, 64]);
    /// for _ in 0..3 {
    ///     let key = Tensor::<f32, _>::zeros(shape![Seq: 1, 64]);
    ///     let grown: Tensor<f32, shape![Seq: dyn P + 1, 64]> = concat(Seq, (&cache, &key));
    ///     cache = grown.rebind(Seq);
    /// }
    /// assert_eq!(cache.extent(Seq), 3);
    /// ```
    ///
    /// # Panics
    /// If `D` is a constant other than the extent, or a symbol that has another value on another
    /// axis. [`try_into_shape`](Self::try_into_shape) returns those as errors.
    #[track_caller]
    pub fn rebind<D: Dim, A: AxisOf<S>>(self, axis: A) -> Tensor<T, A::Resized<D>> {
        or_panic(axis.position(OP, self.rank()));
        or_panic(self.try_into_shape().map_err(reported_as(OP)))
    }
}

const OP: &str = "rebind";

macro_rules! views {
    ($($view:ident)*) => {$(
        impl<'a, T, S: Shape> $view<'a, T, S> {
            /// The same view, with the extent of one axis as the dim `D`. See [`Tensor::rebind`].
            ///
            /// # Panics
            /// If `D` is a constant other than the extent, or a symbol that has another value on
            /// another axis.
            #[track_caller]
            pub fn rebind<D: Dim, A: AxisOf<S>>(self, axis: A) -> $view<'a, T, A::Resized<D>> {
                or_panic(axis.position(OP, self.rank()));
                or_panic(self.try_into_shape().map_err(reported_as(OP)))
            }
        }
    )*};
}
views!(View ViewMut);
