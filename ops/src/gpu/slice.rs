//! Slices GPU tensors with `t![..]`. All other view methods come from the same traits as on the
//! CPU.

use super::tensor::{GpuTensor, GpuView, GpuViewMut};
use crate::__ops::or_panic;
use crate::{Error, Shape, Slice};

/// Defines a slicing method and its `try_` form. `$cpu` is the CPU type that has the same method,
/// which the generated docs link to.
macro_rules! slice {
    ($cpu:ident, $op:literal, $name:ident / $twin:ident($receiver:ty) -> $view:ident<$borrow:lifetime>) => {
        #[doc = concat!("Like [`", stringify!($name), "`](crate::", stringify!($cpu), "::", stringify!($name), ") on the CPU.")]
        ///
        /// # Panics
        /// If an index, a Rust range or a window does not fit its axis, or a step is 0.
        #[track_caller]
        pub fn $name<O: Shape>(self: $receiver, slice: Slice<S, O>) -> $view<$borrow, T, O> {
            or_panic(self.$twin(slice))
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), but returns an error instead of panicking.")]
        ///
        /// # Errors
        /// If an index, a Rust range or a window does not fit its axis, or a step is 0.
        pub fn $twin<O: Shape>(
            self: $receiver,
            slice: Slice<S, O>,
        ) -> Result<$view<$borrow, T, O>, Error> {
            Ok($view::new(&self.storage, self.place.slice($op, &slice)?))
        }
    };
}

impl<T, S: Shape> GpuTensor<T, S> {
    slice!(TensorRef, "slice", slice / try_slice(&Self) -> GpuView<'_>);
    slice!(TensorRef, "slice_mut", slice_mut / try_slice_mut(&mut Self) -> GpuViewMut<'_>);
}

impl<'a, T, S: Shape> GpuView<'a, T, S> {
    slice!(TensorRef, "slice", slice / try_slice(&Self) -> GpuView<'a>);
}

impl<'a, T, S: Shape> GpuViewMut<'a, T, S> {
    slice!(TensorRef, "slice", slice / try_slice(&Self) -> GpuView<'_>);
    slice!(TensorRef, "slice_mut", slice_mut / try_slice_mut(&mut Self) -> GpuViewMut<'_>);
    slice!(ViewMut, "slice_mut", into_slice_mut / try_into_slice_mut(Self) -> GpuViewMut<'a>);
}
