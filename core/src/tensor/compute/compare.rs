//! Element-wise comparisons, which give masks.

use crate::tensor::compute::operators::combine;
use crate::{BroadcastsTo, Element, Operand, Shape, Tensor, TensorRef};

/// Calls a macro with each comparison: its name, its alias, its bound, its operator and an example.
macro_rules! comparisons {
    ($declare:ident) => {
        $declare! {
            equal, "eq", PartialEq, ==, "[false, true, false]";
            not_equal, "ne", PartialEq, !=, "[true, false, true]";
            less, "lt", PartialOrd, <, "[true, false, false]";
            less_equal, "le", PartialOrd, <=, "[true, true, false]";
            greater, "gt", PartialOrd, >, "[false, false, true]";
            greater_equal, "ge", PartialOrd, >=, "[false, true, true]";
        }
    };
}
#[cfg(feature = "rayon")]
pub(in crate::tensor) use comparisons;

macro_rules! methods {
    ($($name:ident, $alias:literal, $bound:ident, $operator:tt, $example:literal;)*) => {$(
        #[doc = concat!("`self ", stringify!($operator), " right` for each element.")]
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        #[doc = concat!("assert_eq!(Tensor::from([1, 2, 3]).", stringify!($name), "(2).to_vec(), ", $example, ");")]
        /// ```
        ///
        /// # Panics
        /// If `right` does not broadcast to the extents of `self`, or the result is too large to
        /// allocate.
        #[doc(alias = $alias)]
        #[track_caller]
        pub fn $name<R: Operand<T>>(&self, right: R) -> Tensor<bool, S>
        where
            T: Element + $bound,
            R::Shape: BroadcastsTo<S>,
        {
            combine(stringify!($name), self, right.operand(), |x, y| x $operator y)
        }
    )*};
}

/// Comparisons with a scalar, or with a tensor that is broadcast to this one's shape. Masks combine
/// with `&`, `|`, `^` and `!`.
impl<T, S: Shape> TensorRef<T, S> {
    comparisons!(methods);
}
