//! What `t![..]` evaluates to.

use super::{Item, Takes};
use crate::Error;
use crate::shape::{DynRank, Shape};
use core::marker::PhantomData;

/// A slice as a plain value, which takes a tensor of shape `In` to a view of shape `Out`.
///
/// [`t!`](crate::t) makes one. For a tensor of run-time rank, one can also be
/// [built from items](Self::from_items) or parsed from text in either spelling of `t!`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let interior: Slice<shape![4, 6], shape![2, 4]> = t![1..-1, 1..-1];
/// assert_eq!(Tensor::<u8, _>::zeros(shape![4, 6]).slice(interior).len(), 8);
///
/// let x = Tensor::<u8, DynRank>::zeros([4, 5, 6]);
/// assert_eq!(x.slice("1:-1, ..., ::2".parse()?).extents(), [2, 5, 3]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a slice does nothing until it is applied to a tensor"]
pub struct Slice<In: Shape, Out> {
    pub(crate) takes: Takes<In::Items<Item>>,
    pub(crate) out: PhantomData<fn() -> Out>,
}

impl Slice<DynRank, DynRank> {
    /// A slice whose items are known only at run time.
    ///
    /// ```
    /// use rankwise::{Item, prelude::*};
    ///
    /// let slice = Slice::from_items([Item::index(-1), Item::Ellipsis, (1..3).into()])?;
    /// assert_eq!(Tensor::<u8, DynRank>::zeros([4, 5, 6]).slice(slice).extents(), [5, 2]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is a second [`Item::Ellipsis`], or there are more than 1024 items. The rest is checked
    /// when the slice is applied.
    pub fn from_items(items: impl IntoIterator<Item = Item>) -> Result<Self, Error> {
        /// Far more than any tensor can take. The limit only stops an endless iterator.
        const MOST_ITEMS: usize = 1024;

        let mut slice = Self::empty();
        for (position, item) in items.into_iter().enumerate() {
            if position == MOST_ITEMS {
                let (op, count, rank) = ("slice", position + 1, DynRank::MAX);
                return Err(Error::TooManyItems { op, count, rank });
            } else if item == Item::Ellipsis && slice.takes.has_ellipsis() {
                return Err(Error::SecondEllipsis {
                    op: "slice",
                    position,
                });
            }
            slice.takes.push(item);
        }
        Ok(slice)
    }

    pub(super) fn empty() -> Self {
        let (takes, out) = (Takes::new(), PhantomData);
        Self { takes, out }
    }
}
