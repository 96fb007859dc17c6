//! Reads through a mask over the leading axes.

use super::positions::spliced;
use crate::__private::{Flags, same_extent, same_rank, with_room};
use crate::{DynRank, Element, Error, Reshape, Shape, Split, Tensor, View, ViewMut};
use alloc::vec::Vec;

/// A mask that fits the axes that it covers.
pub struct Mask<'a> {
    view: View<'a, bool, DynRank>,
    /// If it is contiguous.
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
        let count = flags.map_or_else(|| view.iter().filter(|&&keep| keep).count(), Flags::count);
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
    pub fn positions(&self, op: &'static str) -> Result<Vec<usize>, Error> {
        let mut positions = with_room(op, self.count)?;
        let all = self.view.iter().enumerate();
        positions.extend(all.filter_map(|(position, &keep)| keep.then_some(position)));
        Ok(positions)
    }

    pub fn select<T: Element, O: Shape>(
        &self,
        op: &'static str,
        source: View<T, DynRank>,
    ) -> Result<Tensor<T, O>, Error> {
        let shape = self.selected::<O>(op, &source.extents())?;
        if let (Some(flags), Some(rows)) = (self.flags, source.as_slice()) {
            return flags.pack(op, rows, shape);
        }
        let Some(&filler) = source.iter().next() else {
            return Tensor::from_vec(Vec::new(), shape);
        };
        let mut selected = Tensor::try_full(shape, filler)?;
        self.select_into(op, source, selected.view_mut().into_dyn())?;
        Ok(selected)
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
        } else {
            self.select_strided(op, source, target)?;
        }
        Ok(self.count)
    }

    /// Gathers a batch of positions at a time, so that no list grows with the mask.
    fn select_strided<T: Element>(
        &self,
        op: &'static str,
        source: View<T, DynRank>,
        mut target: ViewMut<T, DynRank>,
    ) -> Result<(), Error> {
        let (mut batch, mut done) = ([0; 512], 0);
        let mut mask = self.view.iter().enumerate();
        while done < self.count {
            let (wanted, mut len) = (batch.len().min(self.count - done), 0);
            while len < wanted
                && let Some((position, &keep)) = mask.next()
            {
                batch[len] = position;
                len += usize::from(keep);
            }
            let mut rows = target.view_mut().slice_axis(0, done..done + len);
            source.copy_at_into(op, &mut rows, 0..self.view.rank(), &batch[..len])?;
            done += len;
        }
        Ok(())
    }

    /// The mask with axes of extent 1 after its own, up to `rank`.
    #[inline]
    pub fn padded_to(&self, rank: usize) -> View<'a, bool, DynRank> {
        (self.view.rank()..rank).fold(self.view, |mask, axis| mask.insert_axis(axis))
    }
}
