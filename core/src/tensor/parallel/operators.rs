//! Operators and comparisons on several threads.

use super::handle::Par;
use crate::tensor::compute::arithmetic;
use crate::tensor::compute::compare::comparisons;
use crate::tensor::compute::operators::binary_operators;
use crate::{Broadcast, BroadcastsTo, Element, Operand, Shape, Tensor, TensorRef};
use core::ops;

macro_rules! binary {
    ($($op:ident $method:ident $op_assign:ident $method_assign:ident,)*) => {$(
        impl<T, S: Shape + Broadcast<R::Shape>, R: Operand<T>> ops::$op<R> for Par<&TensorRef<T, S>>
        where
            T: Element + Send + Sync + ops::$op<Output = T>,
        {
            type Output = Tensor<T, S>;

            #[track_caller]
            fn $method(self, right: R) -> Tensor<T, S> {
                if const { R::IS_OWNED } && right.operand().raw.layout.has_extents_of(&self.raw.layout) {
                    let mut result = right.into_owned(self.shape());
                    result.par_mut().combine_in_place(stringify!($method), &self, |y, x| arithmetic::$method(x, y));
                    return result;
                }
                self.combine(stringify!($method), &right.operand(), arithmetic::$method)
            }
        }

        impl<T, S: Shape + Broadcast<R::Shape>, R: Operand<T>> ops::$op_assign<R> for Par<&mut TensorRef<T, S>>
        where
            T: Element + Send + Sync + ops::$op<Output = T>,
        {
            #[track_caller]
            fn $method_assign(&mut self, right: R) {
                self.combine_in_place(stringify!($method_assign), &right.operand(), arithmetic::$method);
            }
        }
    )*};
}
binary_operators!(binary);

macro_rules! methods {
    ($($name:ident, $alias:literal, $bound:ident, $operator:tt, $example:literal;)*) => {$(
        #[doc = concat!("Like [`TensorRef::", stringify!($name), "`], but on several threads.")]
        ///
        /// # Panics
        /// If `right` does not broadcast, or the result is too large to allocate.
        #[track_caller]
        pub fn $name<R: Operand<T, Shape: BroadcastsTo<S>>>(self, right: R) -> Tensor<bool, S>
        where
            T: Element + Send + Sync + $bound,
        {
            self.combine(stringify!($name), &right.operand(), |x, y| x $operator y)
        }
    )*};
}

impl<T, S: Shape> Par<&TensorRef<T, S>> {
    comparisons!(methods);
}
