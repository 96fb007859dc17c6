//! One item of a slice, as a value.

use super::{RustRange, Span};
use crate::shape::Integer;

/// One item of a slice that is [built at run time](crate::Slice::from_items).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// One position, which drops its axis. A negative one counts from the end.
    Index(i128),
    /// Positions along an axis that stays.
    Span(Span),
    /// `None`: a new axis of extent 1.
    NewAxis,
    /// `...`: as many whole axes as are needed.
    Ellipsis,
}

impl Item {
    /// An [`Item::Index`] from any integer type.
    #[inline]
    pub fn index(index: impl Integer) -> Self {
        Self::Index(index.widen())
    }
}

impl From<Span> for Item {
    #[inline]
    fn from(span: Span) -> Self {
        Self::Span(span)
    }
}

impl<R: RustRange> From<R> for Item {
    #[inline]
    fn from(range: R) -> Self {
        Self::Span(range.span())
    }
}
