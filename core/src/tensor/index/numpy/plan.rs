//! Splits an advanced index into a basic slice and one list of positions.

use super::entry::Index;
use crate::layout::check_bytes;
use crate::shape::{check_together, resolve_index, side, spliced};
use crate::tensor::index::mask::Mask;
use crate::tensor::index::positions::{Positions, positions};
use crate::tensor::view::stretch;
use crate::{DynRank, Error, Item, Permutation, Shape, Slice, View};
use alloc::{vec, vec::Vec};
use core::{iter::Cycle, ops::Range};

impl Index<'_> {
    /// The value of an integer, or of an array of rank 0, which counts as an integer.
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

/// A *term* of an index: an item that is an index array or a mask.
struct Term<'a> {
    /// The axes that it picks from, numbered as they are after the basic slice has been applied.
    axes: Range<usize>,
    source: TermKind<'a>,
}

enum TermKind<'a> {
    /// An array, and the axis of the input that it indexes.
    Array(View<'a, i64, DynRank>, usize),
    Mask(Mask<'a>),
}

impl Term<'_> {
    #[inline]
    fn extents(&self) -> Vec<usize> {
        match &self.source {
            TermKind::Array(array, _) => array.extents().to_vec(),
            TermKind::Mask(mask) => vec![mask.count()],
        }
    }
}

pub struct IndexPlan<'a> {
    /// The basic part of the index. It keeps the whole of each axis that a term covers.
    pub slice: Slice<DynRank, DynRank>,
    terms: Vec<Term<'a>>,
    /// How many axes of the result come before those of the terms.
    place: usize,
}

/// What the terms pick from the basic slice.
pub struct Picks<P> {
    /// The permutation that brings the axes of the terms together.
    pub order: Permutation<DynRank, DynRank>,
    /// Where those axes stand after it, and how many of their positions are picked.
    pub axes: (Range<usize>, usize),
    /// The picked positions, counted through those axes in row-major order.
    pub positions: P,
    /// The shape of the result.
    pub shape: DynRank,
}

impl<'a> IndexPlan<'a> {
    /// The mask, if it is the only term and covers the first axes. The index then does the same as
    /// `select`. A mask of rank 0 does not qualify, because it picks from a new axis.
    pub fn leading_mask(&self) -> Option<&Mask<'a>> {
        match &self.terms[..] {
            [
                Term {
                    axes,
                    source: TermKind::Mask(mask),
                },
            ] if *axes == mask.picks().0 && self.place == 0 => Some(mask),
            _ => None,
        }
    }

    #[inline]
    pub fn new(op: &'static str, extents: &[usize], index: &[Index<'a>]) -> Result<Self, Error> {
        let (count, rank) = (index.iter().map(Index::axes).sum(), extents.len());
        if count > rank {
            return Err(Error::TooManyItems { op, count, rank });
        }
        let (mut items, mut terms) = (Vec::new(), Vec::new());
        // `axis` is the next axis of the input, and `sliced` is the next axis of the basic slice's
        // result.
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
                        source: TermKind::Array(array, axis),
                    });
                }
                (Index::Mask(mask), _) => {
                    // A mask of rank 0 covers a new axis.
                    items.extend(
                        whole(mask.rank()).chain((mask.rank() == 0).then_some(Item::NewAxis)),
                    );
                    let source = TermKind::Mask(Mask::new(op, mask, extents, axis)?);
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

    /// What the terms pick from the basic slice, which has `extents`. It is `None` if the index has
    /// no array and no mask.
    #[inline]
    pub fn picks(
        &self,
        op: &'static str,
        extents: &[usize],
    ) -> Result<Option<Picks<impl Positions + use<'a>>>, Error> {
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
        let common: DynRank = spliced(op, &[], 0..0, &common)?;
        let count = common.extents().iter().product();
        let mut lists = Vec::new();
        // If the arrays broadcast to an empty shape, NumPy does not check their indices, so neither
        // do we.
        for term in self.terms.iter().filter(|_| count > 0) {
            let extent = extents[term.axes.clone()].iter().product();
            let list = match term.source {
                TermKind::Array(array, axis) => {
                    Selection::Array(positions(op, axis, stretch(array, op, common)?, extent)?)
                }
                TermKind::Mask(ref mask) => {
                    if mask.count() < count && mask.count() <= FEW_POSITIONS {
                        Selection::Few(mask.positions().collect(), (0..mask.count()).cycle())
                    } else {
                        Selection::Mask(mask.positions().cycle())
                    }
                }
            };
            lists.push((list, extent));
        }
        Ok(Some(Picks {
            order: Permutation::new(&order),
            axes: (axes, count),
            positions: combined(lists),
            shape,
        }))
    }

    /// The extents that all the terms broadcast to.
    #[inline]
    fn common_extents(&self, op: &'static str) -> Result<Vec<usize>, Error> {
        let all: Vec<_> = self.terms.iter().map(Term::extents).collect();
        let mut common = vec![1; all.iter().map(Vec::len).max().unwrap_or(0)];
        for extents in all {
            check_together(op, [side::<DynRank>(&common), side::<DynRank>(&extents)])?;
            for (common, own) in common.iter_mut().rev().zip(extents.into_iter().rev()) {
                if *common == 1 {
                    *common = own;
                }
            }
        }
        Ok(common)
    }
}

/// When a mask is broadcast, its positions are kept in a list if there are at most this many. A mask
/// with more is searched again for each repetition, so that memory stays bounded.
const FEW_POSITIONS: usize = 4096;

/// The positions of one term, broadcast.
#[derive(Clone)]
enum Selection<A, M> {
    Array(A),
    Mask(Cycle<M>),
    Few(Vec<usize>, Cycle<Range<usize>>),
}

/// Combines the positions of several terms into one. Each list comes with the extent that it picks
/// from, and the result counts through those extents in row-major order.
#[inline]
fn combined(mut lists: Vec<(Selection<impl Positions, impl Positions>, usize)>) -> impl Positions {
    core::iter::from_fn(move || {
        lists.iter_mut().try_fold(0, |flat, (list, extent)| {
            let position = match list {
                Selection::Array(list) => list.next(),
                Selection::Mask(list) => list.next(),
                Selection::Few(list, nth) => nth.next().map(|nth| list[nth]),
            };
            Some(flat * *extent + position?)
        })
    })
}
