//! An operand or a partial result, and how two of them become one.

use super::axes::OP;
use super::order::{AxisSet, has, set_of};
use crate::kernel::threads::Threads;
use crate::tensor::compute::zip::map_as;
use crate::tensor::product::contract::{sum_of_products, weighted_sum};
use crate::tensor::views::regroup::regroup;
use crate::{Arithmetic, DynRank, Error, Reshape, Scalar, Tensor, View, zip};
use alloc::vec::Vec;
use core::cmp::Reverse;

/// Elements that the caller lent, or that were computed on the way.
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
        let ones = Tensor::<T::Real, DynRank>::try_full(&self.extents_of(&axes), 1_u8.cast_to())?;
        let terms = self.arranged(term, &[result, &axes].concat())?;
        let weights = ones.view().try_broadcast(terms.shape())?;
        weighted_sum(OP, (terms, weights), result.len(), self.threads)
    }

    /// The product of two terms, summed over the axes that both have and `result` lacks.
    pub fn multiply<T: Arithmetic>(
        &self,
        left: &Term<T>,
        right: &Term<T>,
        result: &[usize],
    ) -> Result<Tensor<T, DynRank>, Error> {
        let inner = self.listed(&left.axes, self.set_of(right) & !set_of(result));
        let axes = [result, &inner].concat();
        let sides = [self.arranged(left, &axes)?, self.arranged(right, &axes)?];
        if inner.is_empty() {
            return map_as(zip((sides[0], sides[1])), OP, |(a, b)| a * b);
        }
        sum_of_products(OP, sides, result.len(), self.threads)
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

    fn extents_of(&self, axes: &[usize]) -> Vec<usize> {
        axes.iter().map(|&axis| self.extents[axis]).collect()
    }
}
