//! Splits an advanced index into a basic slice and one list of positions.

use super::Index;
use crate::__private::{check_bytes, resolve_index, spliced, with_room};
use crate::index::{Mask, positions};
use crate::{DynRank, Error, Item, Permutation, Shape, Slice, View};
use alloc::{vec, vec::Vec};
use core::ops::Range;

impl Index<'_> {
    /// The value of an integer, or of an array of rank 0, which counts as one.
    #[inline]
    pub(super) fn integer(&self) -> Option<i128> {
        match self {
            Self::Basic(Item::Index(index)) => Some(*index),
            Self::Array(array) => array.get([0; 0].as_slice()).map(|&index| index.into()),
            _ => None,
        }
    }

    /// How many axes of the input it names.
    #[inline]
    fn axes(&self) -> usize {
        match self {
            Self::Basic(Item::NewAxis | Item::Ellipsis) => 0,
            Self::Mask(mask) => mask.rank(),
            _ => 1,
        }
    }
}

/// An index array or a mask.
struct Term<'a> {
    /// Its axes once the basic slice is applied.
    axes: Range<usize>,
    source: Source<'a>,
}

enum Source<'a> {
    /// With its axis of the input.
    Array(View<'a, i64, DynRank>, usize),
    Mask(Mask<'a>),
}

impl Term<'_> {
    #[inline]
    fn extents(&self) -> Vec<usize> {
        match &self.source {
            Source::Array(array, _) => array.extents().to_vec(),
            Source::Mask(mask) => vec![mask.count()],
        }
    }
}

pub struct Plan<'a> {
    /// Keeps the axes of the terms whole.
    pub slice: Slice<DynRank, DynRank>,
    terms: Vec<Term<'a>>,
    /// How many axes of the result come before those of the terms.
    place: usize,
}

/// What the terms pick from the basic slice.
pub struct Picks {
    /// Brings the axes of the terms together.
    pub order: Permutation<DynRank, DynRank>,
    /// Where they then stand.
    pub axes: Range<usize>,
    /// Counted through those axes in row-major order.
    pub positions: Vec<usize>,
    /// Of the result.
    pub shape: DynRank,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(op: &'static str, extents: &[usize], index: &[Index<'a>]) -> Result<Self, Error> {
        let (count, rank) = (index.iter().map(Index::axes).sum(), extents.len());
        if count > rank {
            return Err(Error::TooManyItems { op, count, rank });
        }
        let (mut items, mut terms) = (Vec::new(), Vec::new());
        // The next axis of the input, and of the basic slice.
        let (mut axis, mut sliced) = (0, 0);
        let (mut place, mut last_advanced, mut unnamed) = (0, None, Some(rank - count));
        for (number, &item) in index.iter().enumerate() {
            if item.integer().is_some() || !matches!(item, Index::Basic(_)) {
                match last_advanced.replace(number) {
                    None => place = sliced,
                    Some(last) if last + 1 < number => place = 0,
                    Some(_) => {}
                }
            }
            let before = items.len();
            let whole = |count| core::iter::repeat_n(Item::from(..), count);
            match (item, item.integer()) {
                (_, Some(index)) => {
                    resolve_index(op, axis, index, extents[axis])?;
                    items.push(Item::Index(index));
                    axis += 1;
                    continue;
                }
                (Index::Basic(Item::Ellipsis), _) => {
                    let count = unnamed.take().ok_or(Error::SecondEllipsis {
                        op,
                        position: number,
                    })?;
                    items.extend(whole(count));
                    axis += count;
                }
                (Index::Basic(item), _) => items.push(item),
                (Index::Array(array), _) => {
                    items.extend(whole(1));
                    terms.push(Term {
                        axes: sliced..sliced + 1,
                        source: Source::Array(array, axis),
                    });
                }
                (Index::Mask(mask), _) => {
                    // A mask of rank 0 covers a new axis.
                    items.extend(
                        whole(mask.rank()).chain((mask.rank() == 0).then_some(Item::NewAxis)),
                    );
                    let source = Source::Mask(Mask::new(op, mask, extents, axis)?);
                    terms.push(Term {
                        axes: sliced..sliced + mask.rank().max(1),
                        source,
                    });
                }
            }
            axis += item.axes();
            sliced += items.len() - before;
        }
        Ok(Self {
            slice: Slice::from_items(items)?,
            terms,
            place,
        })
    }

    /// `None` for a basic index. `extents` are those of the basic slice.
    #[inline]
    pub fn picks(&self, op: &'static str, extents: &[usize]) -> Result<Option<Picks>, Error> {
        if self.terms.is_empty() {
            return Ok(None);
        }
        let covered: Vec<_> = self
            .terms
            .iter()
            .flat_map(|term| term.axes.clone())
            .collect();
        let mut order: Vec<_> = (0..extents.len())
            .filter(|axis| !covered.contains(axis))
            .collect();
        let others: Vec<_> = order.iter().map(|&axis| extents[axis]).collect();
        let (place, common) = (self.place, self.common_extents(op)?);
        let shape: DynRank = spliced(op, &others, place..place, &common)?;
        check_bytes(op, &shape.extents(), 1)?;
        let axes = place..place + covered.len();
        order.splice(place..place, covered);
        let positions = self.positions(op, extents, spliced(op, &[], 0..0, &common)?)?;
        Ok(Some(Picks {
            order: Permutation::new(&order),
            axes,
            positions,
            shape,
        }))
    }

    /// The extents that all the terms broadcast to.
    #[inline]
    fn common_extents(&self, op: &'static str) -> Result<Vec<usize>, Error> {
        let all: Vec<_> = self.terms.iter().map(Term::extents).collect();
        let mut common = vec![1; all.iter().map(Vec::len).max().unwrap_or(0)];
        for extents in all {
            for (axis, from) in (common.len() - extents.len()..).zip(extents) {
                match common[axis] {
                    1 => common[axis] = from,
                    to if from == 1 || from == to => {}
                    to => return Err(Error::Broadcast { op, axis, from, to }),
                }
            }
        }
        Ok(common)
    }

    #[inline]
    fn positions(
        &self,
        op: &'static str,
        extents: &[usize],
        common: DynRank,
    ) -> Result<Vec<usize>, Error> {
        let len = common.extents().iter().product();
        let mut flat = with_room(op, len)?;
        flat.resize(len, 0);
        // As in NumPy, arrays that broadcast to nothing have no index that could be out of bounds.
        for term in self.terms.iter().filter(|_| len > 0) {
            let extent: usize = extents[term.axes.clone()].iter().product();
            let mut own = with_room(op, term.extents().iter().product())?;
            match &term.source {
                Source::Array(array, axis) => own.extend(positions(op, *axis, array, extent)?),
                Source::Mask(mask) => own.extend(mask.positions()),
            }
            let own = View::<_, DynRank>::from_slice(&own, &term.extents())?.stretch(op, common)?;
            flat.iter_mut()
                .zip(own)
                .for_each(|(flat, position)| *flat = *flat * extent + position);
        }
        Ok(flat)
    }
}
