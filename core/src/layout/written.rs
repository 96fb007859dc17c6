//! Items for axes as they were written, before the rank says how many axes `...` stands for.

use crate::Error;
use crate::shape::{DynRank, Items, Plain, Shape};

/// The items of a `t!`, `pad!` or `size!` that each take an axis of an `S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Written<S: Shape, E: Plain> {
    items: S::Items<E>,
    /// May exceed the room in `items`, and then no rank passes `check`.
    count: usize,
    /// How many items stand before the `...`, or in all. As an `Option`, whose unset bytes get
    /// copied about, it would slow each slice of a `DynRank`.
    leading: usize,
    has_ellipsis: bool,
}

impl<S: Shape, E: Plain> Written<S, E> {
    #[inline(always)]
    pub fn new(filler: E) -> Self {
        Self {
            items: Items::unset(filler),
            count: 0,
            leading: 0,
            has_ellipsis: false,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, item: E) {
        self.items.set(self.count, item);
        self.count += 1;
        self.leading += usize::from(!self.has_ellipsis);
    }

    #[inline(always)]
    pub fn push_ellipsis(&mut self) {
        self.has_ellipsis = true;
    }

    #[inline(always)]
    pub fn has_ellipsis(&self) -> bool {
        self.has_ellipsis
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Refuses more items than axes.
    #[inline(always)]
    pub fn check_at_most(&self, op: &'static str, rank: usize) -> Result<(), Error> {
        let count = self.count;
        if count > rank {
            return Err(Error::TooManyItems { op, count, rank });
        }
        Ok(())
    }

    /// Refuses more items than axes, and fewer unless there is a `...`.
    #[inline(always)]
    pub fn check_each(&self, op: &'static str, rank: usize) -> Result<(), Error> {
        self.check_at_most(op, rank)?;
        if self.has_ellipsis() {
            return Ok(());
        }
        crate::shape::same_rank(op, rank, self.count)
    }

    /// The item for `axis` of a `rank` that passed a check, or `None` if the axis is left alone.
    #[inline(always)]
    pub fn get(&self, axis: usize, rank: usize) -> Option<E> {
        let (before, skipped) = (self.leading, rank - self.count);
        let index = if axis < before {
            axis
        } else if axis < before + skipped {
            return None;
        } else {
            axis - skipped
        };
        Some(self.items.at(index))
    }

    /// The same items for another shape.
    pub fn cast<O: Shape>(&self, filler: E) -> Written<O, E> {
        let mut items = O::Items::<E>::unset(filler);
        for index in 0..self.count.min(S::RANK.unwrap_or(DynRank::MAX)) {
            items.set(index, self.items.at(index));
        }
        Written {
            items,
            count: self.count,
            leading: self.leading,
            has_ellipsis: self.has_ellipsis,
        }
    }
}
