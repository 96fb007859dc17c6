//! What `t![..]` evaluates to.

use super::written::Written;
use super::{Run, RustRange, Span};
use crate::Error;
use crate::shape::{DynRank, Integer, Shape, check_rank, resolve_index};
use core::marker::PhantomData;

/// One item of a slice that is [built at run time](Slice::from_items).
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Take {
    Whole,
    Index(i128),
    Span(Span),
}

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
    takes: Written<In, Take>,
    outputs: Outputs,
    out: PhantomData<fn() -> Out>,
}

/// How the items change the rank, and where the new axes land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Outputs {
    kept: usize,
    /// The axes of the result that the items before the `...` make.
    leading: u32,
    /// Bit `i` is set if axis `i` of the result is new and stands before the `...`.
    new_from_first: u32,
    /// Bit `i` is set if the axis `i` before the last is new and stands after the `...`.
    new_from_last: u32,
}

impl<In: Shape, Out> Slice<In, Out> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self {
            takes: Written::new(Take::Whole),
            outputs: Outputs::default(),
            out: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn with_output<O>(self) -> Slice<In, O> {
        Slice {
            takes: self.takes,
            outputs: self.outputs,
            out: PhantomData,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push(&mut self, item: Item) {
        let outputs = &mut self.outputs;
        let is_new = match item {
            Item::Ellipsis => return self.takes.push_ellipsis(),
            Item::Index(index) => return self.takes.push(Take::Index(index)),
            Item::Span(span) => {
                outputs.kept += 1;
                // A rank that is known only at run time keeps the optimizer from seeing this later.
                if span == Span::WHOLE {
                    self.takes.push(Take::Whole);
                } else {
                    self.takes.push(Take::Span(span));
                }
                0
            }
            Item::NewAxis => {
                outputs.kept += 1;
                1
            }
        };
        // Bits are lost only above rank 32, which `result_rank` refuses.
        if self.takes.has_ellipsis() {
            outputs.new_from_last = outputs.new_from_last << 1 | is_new;
        } else {
            outputs.new_from_first |= u32::wrapping_shl(is_new, outputs.leading);
            outputs.leading = outputs.leading.saturating_add(1);
        }
    }

    /// The positions that the slice takes of `axis`, and whether the axis stays.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn resolve(
        &self,
        op: &'static str,
        axis: usize,
        extents: &[usize],
    ) -> Result<(Run, bool), Error> {
        let extent = extents[axis];
        match self.takes.get(axis, extents.len()) {
            None | Some(Take::Whole) => Ok((Run::new(0, extent), true)),
            Some(Take::Index(index)) => {
                Ok((Run::new(resolve_index(op, axis, index, extent)?, 1), false))
            }
            Some(Take::Span(span)) => Ok((span.resolve(op, axis, extent)?, true)),
        }
    }
}

impl<In: Shape, Out: Shape> Slice<In, Out> {
    /// The rank of the result for an input of `rank`, and a bit for each of its new axes.
    #[inline(always)]
    pub(super) fn result_rank(&self, op: &'static str, rank: usize) -> Result<(usize, u32), Error> {
        self.takes.check_at_most(op, rank)?;
        let outputs = &self.outputs;
        let result = rank - self.takes.len() + outputs.kept;
        check_rank::<Out>(op, result)?;
        let trailing = outputs
            .new_from_last
            .reverse_bits()
            .unbounded_shr(u32::BITS - result as u32);
        Ok((result, outputs.new_from_first | trailing))
    }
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
            slice.push(item);
        }
        Ok(slice)
    }

    pub(super) fn has_ellipsis(&self) -> bool {
        self.takes.has_ellipsis()
    }
}
