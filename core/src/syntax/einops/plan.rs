//! What a pattern does to given extents: a split, a permutation and a broadcast.

use crate::shape::{check_rank, same_extent, same_rank, shape_of};
use crate::{DynRank, Error, Permutation, Reshape, View};
use alloc::{format, string::String};
use core::ops::{Deref, DerefMut, Range};

/// Stands for `...` among the parts of a group.
pub const ELLIPSIS: usize = usize::MAX;

/// A pattern that the macro has checked. Its axes are numbered in the order in which they are
/// first written.
#[derive(Debug)]
pub struct Pattern<'a> {
    /// How each axis is written.
    pub names: &'a [&'a str],
    /// The parts of each axis of the input, or `None` for a bare `...`.
    pub left: &'a [Option<&'a [usize]>],
    /// The same for the result.
    pub right: &'a [Option<&'a [usize]>],
    /// The axes whose lengths are given, with those lengths.
    pub sizes: &'a [(usize, i128)],
}

/// A number for each axis of a view.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbers {
    values: [usize; DynRank::MAX],
    len: usize,
}

impl Numbers {
    fn push(&mut self, op: &'static str, value: usize) -> Result<(), Error> {
        check_rank::<DynRank>(op, self.len + 1)?;
        self.values[self.len] = value;
        self.len += 1;
        Ok(())
    }
}

impl Deref for Numbers {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.values[..self.len]
    }
}

impl DerefMut for Numbers {
    fn deref_mut(&mut self) -> &mut [usize] {
        &mut self.values[..self.len]
    }
}

/// The parts are those of the input's axes, in order, and then the new ones.
#[derive(Default)]
pub(super) struct Rearrangement {
    /// The length of each part.
    lengths: Numbers,
    /// The axis of the input that each old part comes from.
    origins: Numbers,
    /// The parts in the result's order, and then those that are reduced.
    order: Numbers,
    /// How many parts the result has.
    pub kept: usize,
    /// The extents of the result.
    pub extents: Numbers,
}

impl Rearrangement {
    pub fn new(op: &'static str, pattern: &Pattern, input: &[usize]) -> Result<Self, Error> {
        let mut plan = Self::default();
        let given = pattern.lengths(op)?;
        let skipped = pattern.ellipsis(op, input.len())?;
        let mut groups = pattern.left.iter().flatten();
        let mut ellipsis = 0..0;
        for (axis, &extent) in input.iter().enumerate() {
            if skipped.contains(&axis) {
                plan.lengths.push(op, extent)?;
                plan.origins.push(op, axis)?;
                ellipsis = plan.lengths.len() - (axis + 1 - skipped.start)..plan.lengths.len();
            } else if let Some(parts) = groups.next() {
                let open = infer(op, axis, extent, parts.iter().map(|&part| given[part]))?;
                for &part in *parts {
                    plan.lengths.push(op, given[part].unwrap_or(open))?;
                    plan.origins.push(op, axis)?;
                }
            }
        }
        for length in &given[plan.lengths.len() - ellipsis.len()..pattern.names.len()] {
            plan.lengths.push(op, length.unwrap_or(1))?;
        }
        plan.regroup(op, pattern, &ellipsis).map(|()| plan)
    }

    /// Works out the right side. `...` stands for the parts in `ellipsis`.
    fn regroup(
        &mut self,
        op: &'static str,
        pattern: &Pattern,
        ellipsis: &Range<usize>,
    ) -> Result<(), Error> {
        let places = |&part: &usize| match part {
            ELLIPSIS => ellipsis.clone(),
            _ if part < ellipsis.start => part..part + 1,
            _ => part + ellipsis.len()..part + ellipsis.len() + 1,
        };
        for group in pattern.right {
            let start = self.order.len();
            for part in group.unwrap_or(&[ELLIPSIS]).iter().flat_map(places) {
                self.order.push(op, part)?;
            }
            let mut lengths = self.order[start..].iter().map(|&part| self.lengths[part]);
            match group {
                Some(_) => self
                    .extents
                    .push(op, product(op, self.extents.len(), lengths)?)?,
                None => lengths.try_for_each(|length| self.extents.push(op, length))?,
            }
        }
        self.kept = self.order.len();
        for part in 0..self.lengths.len() {
            if !self.order.contains(&part) {
                self.order.push(op, part)?;
            }
        }
        Ok(())
    }

    /// The first axis of the input with an empty part that is reduced.
    pub fn empty_reduced_axis(&self) -> Option<usize> {
        let empty = self.order[self.kept..]
            .iter()
            .find(|&&part| self.lengths[part] == 0);
        empty.map(|&part| self.origins[part])
    }

    /// `input` with an axis for each part. Splitting never needs a copy.
    pub fn split<'a, T>(&self, input: View<'a, T, DynRank>) -> Result<View<'a, T, DynRank>, Error> {
        let mut lengths = self.lengths;
        lengths[self.origins.len()..].fill(1);
        input.try_reshape(&*lengths)
    }

    /// The `parts` in order, with the new ones stretched to their lengths.
    pub fn arrange<'a, T>(
        &self,
        parts: View<'a, T, DynRank>,
    ) -> Result<View<'a, T, DynRank>, Error> {
        let mut lengths = self.order;
        lengths
            .iter_mut()
            .for_each(|part| *part = self.lengths[*part]);
        let shape: DynRank = shape_of("broadcast", &lengths)?;
        parts
            .try_permute(Permutation::new(&self.order))?
            .try_broadcast(shape)
    }
}

impl Pattern<'_> {
    /// The given length of each axis.
    fn lengths(&self, op: &'static str) -> Result<[Option<usize>; DynRank::MAX], Error> {
        let mut lengths = [None; DynRank::MAX];
        for &(axis, size) in self.sizes {
            let Ok(length @ 0..) = isize::try_from(size) else {
                let (name, most) = (self.names[axis], isize::MAX);
                return invalid(
                    op,
                    format!("the size of `{name}` is {size}, and must be from 0 to {most}"),
                );
            };
            lengths[axis] = Some(length.cast_unsigned());
        }
        Ok(lengths)
    }

    /// The axes of an input of `rank` that `...` stands for.
    fn ellipsis(&self, op: &'static str, rank: usize) -> Result<Range<usize>, Error> {
        let count = self.left.iter().flatten().count();
        match self.left.iter().position(Option::is_none) {
            None => same_rank(op, count, rank).map(|()| 0..0),
            Some(_) if rank < count => Err(Error::TooManyItems { op, count, rank }),
            Some(start) => Ok(start..start + rank - count),
        }
    }
}

/// The length of the one part of `axis` that is not given, if there is one.
fn infer(
    op: &'static str,
    axis: usize,
    extent: usize,
    mut given: impl Iterator<Item = Option<usize>> + Clone,
) -> Result<usize, Error> {
    let divisor = product(op, axis, given.clone().flatten())?;
    if given.all(|length| length.is_some()) {
        same_extent(op, axis, divisor, extent).map(|()| 1)
    } else if divisor == 0 {
        invalid(
            op,
            format!("axis {axis}, whose extent is {extent}, cannot be divided by a size of 0"),
        )
    } else if extent.is_multiple_of(divisor) {
        Ok(extent / divisor)
    } else {
        Err(Error::NotDivisible {
            op,
            axis,
            extent,
            divisor,
        })
    }
}

/// As for any shape, the lengths other than 0 must have a product that fits `isize`.
fn product(
    op: &'static str,
    axis: usize,
    lengths: impl Iterator<Item = usize>,
) -> Result<usize, Error> {
    let (mut product, mut is_empty) = (1, false);
    for length in lengths {
        let extent = product as i128 * length.max(1) as i128;
        product = crate::shape::to_extent(op, axis, extent)?;
        is_empty |= length == 0;
    }
    Ok(if is_empty { 0 } else { product })
}

fn invalid<T>(op: &'static str, reason: String) -> Result<T, Error> {
    Err(Error::InvalidArgument { op, reason })
}
