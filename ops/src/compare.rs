//! Element-wise comparisons, which give masks.

use crate::__private::combine;
use crate::{AsView, BroadcastsTo, Element, Operand, Shape, Tensor, TensorRef};

macro_rules! comparisons {
    ($($name:ident, $bound:ident, $operator:tt, $example:literal;)*) => {$(
        #[doc = concat!("`self ", stringify!($operator), " right` for each element.")]
        ///
        /// ```
        /// use rankwise::prelude::*;
        ///
        #[doc = concat!("assert_eq!(Tensor::from([1, 2, 3]).", stringify!($name), "(2).to_vec(), ", $example, ");")]
        /// ```
        ///
        /// # Panics
        /// If `right` does not broadcast.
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
        equal, PartialEq, ==, "[false, true, false]";
        not_equal, PartialEq, !=, "[true, false, true]";
        less, PartialOrd, <, "[true, false, false]";
        less_equal, PartialOrd, <=, "[true, true, false]";
        greater, PartialOrd, >, "[false, false, true]";
        greater_equal, PartialOrd, >=, "[false, true, true]";
    }
}

impl<T: Element, S: Shape> Compare for TensorRef<T, S> {}
