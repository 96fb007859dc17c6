//! Holds the items of a macro as they were written. How many axes a `...` stands for is known only
//! later, from the rank of the tensor.

use crate::Error;
use crate::shape::{Items, unrolled};

/// One entry of a `pad!` or a `size!`.
#[derive(Clone, Copy, Debug)]
pub enum AxisEntry<E> {
    /// What is given for one axis.
    Given(E),
    /// `...`.
    Ellipsis,
}

/// The items of a `t!`, `pad!` or `size!` that each take an axis.
///
/// `R` is the array that holds them, `Shape::Items`. It depends only on the rank, so all the shapes
/// of one rank share this code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Written<R> {
    items: R,
    /// How many items were written. If they do not all fit in `items`, there are more than any
    /// tensor of this shape has axes, so the checks below refuse them.
    count: usize,
    /// How many items stand before the `...`, or how many there are if there is none. One `Option`
    /// in place of these two fields makes each slice of a `DynRank` slower.
    leading: usize,
    has_ellipsis: bool,
}

/// Calls `f` on each item in order. The first eight calls are unrolled, so that the optimizer sees
/// constant items in time to fold their checks away.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn each_item<E: Copy, const N: usize>(items: &[E; N], mut f: impl FnMut(E)) {
    unrolled!(for index if const { index < N } => f(items[index]));
    if const { N > 8 } {
        for &item in &items[8..] {
            f(item);
        }
    }
}

impl<R: Items> Written<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(filler: R::Item) -> Self {
        Self {
            items: Items::unset(filler),
            count: 0,
            leading: 0,
            has_ellipsis: false,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_array<const N: usize>(filler: R::Item, entries: [AxisEntry<R::Item>; N]) -> Self {
        let mut written = Self::new(filler);
        each_item(
            &entries,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |entry| match entry {
                AxisEntry::Given(item) => written.push(item),
                AxisEntry::Ellipsis => written.push_ellipsis(),
            },
        );
        written
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, item: R::Item) {
        self.items.set(self.count, item);
        self.count += 1;
        self.leading += usize::from(!self.has_ellipsis);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_ellipsis(&mut self) {
        self.has_ellipsis = true;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_ellipsis(&self) -> bool {
        self.has_ellipsis
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Refuses more items than axes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_at_most(&self, op: &'static str, rank: usize) -> Result<(), Error> {
        let count = self.count;
        if count > rank {
            return Err(Error::TooManyItems { op, count, rank });
        }
        Ok(())
    }

    /// Refuses more items than axes, and fewer unless there is a `...`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_each(&self, op: &'static str, rank: usize) -> Result<(), Error> {
        self.check_at_most(op, rank)?;
        if self.has_ellipsis() {
            return Ok(());
        }
        crate::shape::same_rank(op, rank, self.count)
    }

    /// The item for `axis` of a `rank` that passed a check, or `None` if the axis is left alone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self, axis: usize, rank: usize) -> Option<R::Item> {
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

    /// The item that was written at `index`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(&self, index: usize) -> R::Item {
        self.items.at(index)
    }

    /// Copies the items into the array type of another shape.
    pub fn cast<O: Items<Item = R::Item>>(&self, filler: R::Item) -> Written<O> {
        let mut items = O::unset(filler);
        for index in 0..self.count.min(R::ROOM) {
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
