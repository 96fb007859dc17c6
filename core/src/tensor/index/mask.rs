//! Reads through a mask over the leading axes.

use super::positions::{Positions, without_repeats};
use crate::shape::{same_extent, same_rank, spliced};
use crate::tensor::index::flags::{Flags, pack_strided};
use crate::tensor::index::picks::{copy_at, copy_at_into};
use crate::tensor::view::stretch;
use crate::{DynRank, Element, Error, Reshape, Shape, Split, Tensor, View, ViewMut};
use alloc::vec::Vec;
use core::{num::NonZero, ops::Range};

/// A mask that fits the axes that it covers.
pub struct Mask<'a> {
    view: View<'a, bool, DynRank>,
    /// The mask as a slice, if it is contiguous.
    flags: Option<Flags<'a>>,
    count: usize,
}

impl<'a> Mask<'a> {
    /// Checks `view` against the axes of `extents` from `first` on.
    #[inline]
    pub fn new(
        op: &'static str,
        view: View<'a, bool, DynRank>,
        extents: &[usize],
        first: usize,
    ) -> Result<Self, Error> {
        let (count, rank) = (first + view.rank(), extents.len());
        if count > rank {
            return Err(Error::TooManyItems { op, count, rank });
        }
        for (axis, &found) in (first..).zip(view.extents().iter()) {
            same_extent(op, axis, extents[axis], found)?;
        }
        let flags = view.as_slice().map(Flags::new);
        let count = flags.map_or_else(|| count_strided(view), Flags::count);
        Ok(Self { view, flags, count })
    }

    /// The number of `true`s.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The shape of what it selects from a tensor of `extents`.
    pub fn selected<O: Shape>(&self, op: &'static str, extents: &[usize]) -> Result<O, Error> {
        spliced(op, extents, 0..self.view.rank(), &[self.count])
    }

    /// Where it is `true`, counted in row-major order.
    #[inline]
    pub fn positions(&self) -> impl Positions + use<'a> {
        // Collect 64 flags into a word without branching, and then take its set bits one by one. A
        // branch on each flag would often be mispredicted.
        const WORD: usize = u64::BITS as usize;
        let (mut flags, mut word, mut end) = (self.view.iter(), 0_u64, 0);
        core::iter::from_fn(move || {
            while word == 0 && flags.len() > 0 {
                for (bit, &keep) in (0..WORD).zip(&mut flags) {
                    word |= u64::from(keep) << bit;
                }
                end += WORD;
            }
            let bit = NonZero::new(word)?.trailing_zeros() as usize;
            word &= word - 1;
            Some(end - WORD + bit)
        })
        .take(self.count)
    }

    /// The axes that it covers, and how many of their positions it selects.
    #[inline]
    pub fn picks(&self) -> (Range<usize>, usize) {
        (0..self.view.rank(), self.count)
    }

    pub fn select<T: Element, O: Shape>(
        &self,
        op: &'static str,
        source: View<T, DynRank>,
    ) -> Result<Tensor<T, O>, Error> {
        let shape = self.selected::<O>(op, &source.extents())?;
        if shape.extents().contains(&0) {
            return Tensor::from_vec(Vec::new(), shape);
        }
        if let (Some(flags), Some(rows)) = (self.flags, source.as_slice()) {
            return flags.pack(op, rows, shape);
        }
        // If each flag selects only a few elements, it is faster to broadcast the mask, and select
        // element by element, than to copy row by row.
        if source.len() / self.view.len() < 16 {
            let mask = stretch(self.padded_to(source.rank()), op, source.shape())?;
            return pack_strided(op, source, mask, shape);
        }
        copy_at(&source, op, self.picks(), || Ok(self.positions()), shape)
    }

    /// Fills the first rows of `target`, and returns how many.
    pub fn select_into<T: Element>(
        &self,
        op: &'static str,
        source: View<T, DynRank>,
        target: ViewMut<T, DynRank>,
    ) -> Result<usize, Error> {
        let (needed, room) = (
            self.selected::<DynRank>(op, &source.extents())?.extents(),
            target.extents(),
        );
        same_rank(op, needed.len(), room.len())?;
        (1..room.len()).try_for_each(|axis| same_extent(op, axis, needed[axis], room[axis]))?;
        if room[0] < self.count {
            let (what, value) = ("target's extent", room[0] as i128);
            return Err(Error::TooSmall {
                op,
                axis: 0,
                what,
                value,
                min: self.count,
            });
        }
        let mut target = target.slice_axis(0, ..self.count);
        if let (Some(flags), Some(rows), Some(target)) =
            (self.flags, source.as_slice(), target.as_mut_slice())
        {
            flags.pack_into(rows, target);
        } else if !target.is_empty() {
            copy_at_into(
                &source,
                op,
                &mut target,
                self.picks(),
                &mut self.positions(),
            )?;
        }
        Ok(self.count)
    }

    /// The mask with axes of extent 1 after its own, up to `rank`.
    #[inline]
    pub fn padded_to(&self, rank: usize) -> View<'a, bool, DynRank> {
        (self.view.rank()..rank).fold(self.view, |mask, axis| mask.insert_axis(axis))
    }
}

/// The number of `true`s. An axis along which the mask is broadcast is read only once.
fn count_strided(mask: View<bool, DynRank>) -> usize {
    let distinct = without_repeats(mask);
    let repeats = mask.len().checked_div(distinct.len()).unwrap_or(0);
    distinct.sum() as usize * repeats
}
