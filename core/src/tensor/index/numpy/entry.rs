//! One entry of a NumPy index.

use crate::{DynRank, Item, Shape, Tensor, View};

/// One item of an index. It converts from an [`Item`], and from a view of,
/// or a reference to, a tensor of `i64` or `bool`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Index<'a> {
    /// An integer, a slice, `None` or `...`.
    Basic(Item),
    /// Positions on one axis. A negative one counts from the end.
    Array(View<'a, i64, DynRank>),
    /// A mask over as many axes as it has.
    Mask(View<'a, bool, DynRank>),
}

impl From<Item> for Index<'_> {
    #[inline]
    fn from(item: Item) -> Self {
        Self::Basic(item)
    }
}

macro_rules! from_tensors {
    ($($variant:ident $element:ty),*) => {$(
        impl<'a, S: Shape> From<View<'a, $element, S>> for Index<'a> {
            fn from(view: View<'a, $element, S>) -> Self {
                Self::$variant(view.into_dyn())
            }
        }

        impl<'a, S: Shape> From<&'a Tensor<$element, S>> for Index<'a> {
            fn from(tensor: &'a Tensor<$element, S>) -> Self {
                tensor.view().into()
            }
        }
    )*};
}
from_tensors!(Array i64, Mask bool);
