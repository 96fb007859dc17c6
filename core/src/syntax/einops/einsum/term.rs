//! An operand or a partial result, and how two of them become one.

use super::axes::OP;
use super::order::{AxisSet, has, set_of};
use crate::kernel::threads::Threads;
use crate::tensor::compute::matmul::matmul_in_order;
use crate::tensor::compute::zip::map_as;
use crate::tensor::views::regroup::regroup;
use crate::{Arithmetic, DynRank, Error, Reshape, Scalar, Tensor, View, zip};
use alloc::vec::Vec;
use core::cmp::Reverse;

/// Elements that the caller lent, or that were computed or copied on the way.
pub enum Elements<'a, T> {
    Borrowed(View<'a, T, DynRank>),
    Owned(Tensor<T, DynRank>),
}

impl<T> Elements<'_, T> {
    fn view(&self) -> View<'_, T, DynRank> {
        match self {
            Self::Borrowed(view) => *view,
            Self::Owned(tensor) => tensor.view(),
        }
    }
}

/// A tensor with the number of each of its axes. A number that is repeated means the diagonal.
pub struct Term<'a, T> {
    pub elements: Elements<'a, T>,
    pub axes: Vec<usize>,
}

/// What all the steps of one `einsum!` share.
pub struct Steps<'a> {
    /// The extent of each axis, none of which is 0.
    pub extents: &'a [usize],
    /// Whether the matrix products run on rayon's pool.
    pub threads: Threads,
}

impl Steps<'_> {
    /// The axes of `term`, but for those of extent 1. They need no loop, so every step ignores them.
    pub fn set_of<T>(&self, term: &Term<T>) -> AxisSet {
        set_of(&self.listed(&term.axes, AxisSet::MAX))
    }

    /// Those of `axes` that are in `set` and longer than 1, each once.
    pub fn listed(&self, axes: &[usize], set: AxisSet) -> Vec<usize> {
        let is_listed = |&(place, &axis): &(usize, &usize)| {
            has(set, axis) && self.extents[axis] > 1 && !axes[..place].contains(&axis)
        };
        axes.iter()
            .enumerate()
            .filter(is_listed)
            .map(|(_, &axis)| axis)
            .collect()
    }

    /// The view of `term` along `axes`, which include all of its own. Along the others it repeats.
    pub fn arranged<'a, T>(
        &self,
        term: &'a Term<T>,
        axes: &[usize],
    ) -> Result<View<'a, T, DynRank>, Error> {
        let place = |own: usize| axes.iter().position(|&axis| axis == term.axes[own]);
        regroup(OP, term.elements.view(), &self.extents_of(axes), &place)
    }

    /// `term` summed over all but the axes in `result`, which are the axes of the sum.
    pub fn sum<T: Arithmetic>(
        &self,
        term: &Term<T>,
        result: &[usize],
    ) -> Result<Tensor<T, DynRank>, Error> {
        // A product with ones keeps the type of integers, and overflows as the operators do.
        let axes = self.in_memory_order(term, self.set_of(term) & !set_of(result));
        let ones = Tensor::try_full(&self.extents_of(&axes), T::from_real(1_u8.cast_to()))?;
        let elements = Elements::Owned(ones);
        self.multiply(term, &Term { elements, axes }, result)
    }

    /// The product of two terms, summed over the axes that both have and `result` lacks.
    pub fn multiply<T: Arithmetic>(
        &self,
        left: &Term<T>,
        right: &Term<T>,
        result: &[usize],
    ) -> Result<Tensor<T, DynRank>, Error> {
        let (in_left, in_right) = (self.set_of(left), self.set_of(right));
        let larger = if left.elements.view().len() >= right.elements.view().len() {
            left
        } else {
            right
        };
        let inner = self.in_memory_order(larger, in_left & in_right & !set_of(result));
        if inner.is_empty() {
            let sides = (self.arranged(left, result)?, self.arranged(right, result)?);
            return map_as(zip(sides), OP, |(a, b)| a * b);
        }

        // Neighbours in the result merge into one axis, so the product is written in its place.
        let rows = self.longest_run(result, in_left & !in_right);
        let columns = self.longest_run(result, in_right & !in_left);
        let batch = self.listed(result, !set_of(rows) & !set_of(columns));
        let place = |axis: Option<&usize>| result.iter().position(|own| Some(own) == axis);
        let starts = batch
            .iter()
            .map(Some)
            .chain([rows.first(), columns.first()])
            .map(place);
        let starts: Vec<_> = starts.zip(0..).collect();
        let places = starts
            .iter()
            .map(|own| starts.iter().filter(|other| *other < own).count());
        let places: Vec<_> = places.collect();

        let mut extents = self.extents_of(&batch);
        extents.extend([self.len(rows), self.len(&inner)]);
        let left = self.matrices(left, &batch, [rows, &inner])?;
        let right = self.matrices(right, &batch, [&inner, columns])?;
        let left = left.view().try_broadcast(&extents)?;
        matmul_in_order(OP, &left, &right.view(), &places, self.threads)?
            .try_into_reshaped(&self.extents_of(result))
    }

    /// `term` with the axes of `batch`, where it has the extent 1 for any that it lacks, and then
    /// with one axis for each of the two groups. It is copied only if no strides can merge those.
    fn matrices<'a, T: Arithmetic>(
        &self,
        term: &'a Term<T>,
        batch: &[usize],
        groups: [&[usize]; 2],
    ) -> Result<Elements<'a, T>, Error> {
        let own_batch = self.listed(batch, self.set_of(term));
        let extent = |axis: &usize| {
            if own_batch.contains(axis) {
                self.extents[*axis]
            } else {
                1
            }
        };
        let extents: Vec<_> = batch
            .iter()
            .map(extent)
            .chain(groups.map(|group| self.len(group)))
            .collect();
        let whole = self.arranged(term, &[&own_batch, groups[0], groups[1]].concat())?;
        Ok(match whole.try_reshape(&extents) {
            Ok(matrices) => Elements::Borrowed(matrices),
            Err(_) => Elements::Owned(whole.try_to_tensor()?.try_into_reshaped(&extents)?),
        })
    }

    /// The axes in `set`, from the one with the largest stride in `term` to the smallest.
    fn in_memory_order<T>(&self, term: &Term<T>, set: AxisSet) -> Vec<usize> {
        let (mut axes, view) = (self.listed(&term.axes, set), term.elements.view());
        let stride = |axis: &usize| {
            let place = term.axes.iter().position(|own| own == axis);
            place.map(|place| view.strides()[place].unsigned_abs())
        };
        axes.sort_by_key(|axis| Reverse(stride(axis)));
        axes
    }

    /// The neighbours among `axes` that are all in `set` and have the most positions.
    fn longest_run<'a>(&self, axes: &'a [usize], set: AxisSet) -> &'a [usize] {
        let runs = axes.split(|&axis| !has(set, axis));
        runs.max_by_key(|run| self.len(run)).unwrap_or_default()
    }

    fn extents_of(&self, axes: &[usize]) -> Vec<usize> {
        axes.iter().map(|&axis| self.extents[axis]).collect()
    }

    /// The number of positions on axes of one term.
    fn len(&self, axes: &[usize]) -> usize {
        axes.iter().map(|&axis| self.extents[axis]).product()
    }
}
