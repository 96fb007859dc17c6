//! Items for axes as they were written, before the rank says how many axes `...` stands for.

use crate::Error;
use crate::shape::{Plain, Shape};

/// The items of a `t!`, `pad!` or `size!` that each take an axis of an `S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Written<S: Shape, E: Plain> {
    items: S::Axes<E>,
    /// May exceed the room in `items`, and then no rank passes `check`.
    count: usize,
    /// How many items stand before the `...`.
    ellipsis: Option<usize>,
}

impl<S: Shape, E: Plain> Written<S, E> {
    #[inline(always)]
    pub fn new(filler: E) -> Self {
        Self {
            items: S::axes(filler),
            count: 0,
            ellipsis: None,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, item: E) {
        if let Some(slot) = self.items.get_mut(self.count) {
            *slot = item;
        }
        self.count += 1;
    }

    #[inline(always)]
    pub fn push_ellipsis(&mut self) {
        self.ellipsis = Some(self.count);
    }

    #[inline(always)]
    pub fn has_ellipsis(&self) -> bool {
        self.ellipsis.is_some()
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
        let (before, skipped) = (self.ellipsis.unwrap_or(self.count), rank - self.count);
        if axis < before {
            Some(self.items[axis])
        } else if axis < before + skipped {
            None
        } else {
            Some(self.items[axis - skipped])
        }
    }

    /// The same items for another shape.
    pub fn cast<O: Shape>(&self, filler: E) -> Written<O, E> {
        let mut items = O::axes(filler);
        items
            .iter_mut()
            .zip(self.items.iter())
            .for_each(|(slot, &item)| *slot = item);
        Written {
            items,
            count: self.count,
            ellipsis: self.ellipsis,
        }
    }
}
