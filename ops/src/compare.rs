//! Element-wise comparisons, which give masks.

use crate::__private::combine;
use crate::{AsView, BroadcastsTo, Element, Operand, Shape, Tensor, TensorRef};

macro_rules! comparisons {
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
        fn $name<R: Operand<Self::Elem>>(&self, right: R) -> Tensor<bool, Self::Shape>
        where
            Self::Elem: $bound,
            R::Shape: BroadcastsTo<Self::Shape>,
        {
            combine(stringify!($name), &self.as_view(), right.operand(), |x, y| x $operator y)
        }
    )*};
}

/// Comparisons with a scalar, or with a tensor that is broadcast to this one's shape. Masks combine
/// with `&`, `|`, `^` and `!`.
pub trait Compare: AsView<Elem: Element> {
    comparisons! {
        equal, "eq", PartialEq, ==, "[false, true, false]";
        not_equal, "ne", PartialEq, !=, "[true, false, true]";
        less, "lt", PartialOrd, <, "[true, false, false]";
        less_equal, "le", PartialOrd, <=, "[true, true, false]";
        greater, "gt", PartialOrd, >, "[false, false, true]";
        greater_equal, "ge", PartialOrd, >=, "[false, true, true]";
    }
}

impl<T: Element, S: Shape> Compare for TensorRef<T, S> {}
