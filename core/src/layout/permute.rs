//! What `axes![..]` evaluates to, and the layouts with their axes in another order.

use super::{Part, StridedLayout};
use crate::Error;
use crate::shape::{DynRank, Integer, Shape, resolve_axis, same_rank};
use core::marker::PhantomData;

/// An order of axes, which takes a tensor of shape `In` to a view of shape `Out`.
///
/// [`axes!`](crate::axes) makes one whose order the compiler knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a permutation does nothing until it is applied to a tensor"]
pub struct Permutation<In: Shape, Out> {
    axes: In::Axes<i128>,
    /// How many axes were given. If they do not all fit in `axes`, there are more than the input
    /// can have, so applying the permutation fails.
    count: usize,
    out: PhantomData<fn() -> Out>,
}

impl<S: Shape> Permutation<S, S::Unnamed> {
    /// An order that is known only at run time: axis `i` of the result is axis `axes[i]` of the
    /// input, and a negative one counts from the last. It is checked when it is applied.
    ///
    /// ```
    /// use rankwise::{Permutation, prelude::*};
    ///
    /// let x = Tensor3::<u8>::zeros([2, 3, 4]);
    /// assert_eq!(x.permute(Permutation::new(&[-1, 0, 1])).extents(), [4, 2, 3]);
    /// ```
    pub fn new(axes: &[impl Integer]) -> Self {
        permutation(axes)
    }
}

/// Makes a permutation without checking the order or the shape `Out`. Both are checked when it is
/// applied.
#[inline]
pub fn permutation<In: Shape, Out>(given: &[impl Integer]) -> Permutation<In, Out> {
    let mut axes = In::axes(0);
    axes.iter_mut()
        .zip(given)
        .for_each(|(slot, axis)| *slot = axis.widen());
    Permutation {
        axes,
        count: given.len(),
        out: PhantomData,
    }
}

impl<S: Shape> StridedLayout<S> {
    /// Applies a permutation, and checks the result against `O`.
    #[inline]
    pub fn permute<O: Shape>(
        &self,
        op: &'static str,
        order: &Permutation<S, O>,
    ) -> Result<Part<'_, O>, Error> {
        let (extents, rank) = (self.extents(), self.rank());
        same_rank(op, rank, order.count)?;
        let (mut sources, mut seen) = (S::axes(0), [false; DynRank::MAX]);
        for i in 0..rank {
            let axis = resolve_axis(op, order.axes[i], rank)?;
            if core::mem::replace(&mut seen[axis], true) {
                return Err(Error::RepeatedAxis { op, axis });
            }
            sources[i] = axis;
        }
        StridedLayout::from_fn(op, rank, |i| {
            (extents[sources[i]], self.strides[sources[i]])
        })
        .map(StridedLayout::in_place)
    }

    /// The axes in reverse order.
    #[inline]
    pub fn transpose(&self, op: &'static str) -> Result<Part<'_, S::Reversed>, Error> {
        let (extents, rank) = (self.extents(), self.rank());
        StridedLayout::from_fn(op, rank, |i| {
            (extents[rank - 1 - i], self.strides[rank - 1 - i])
        })
        .map(StridedLayout::in_place)
    }
}
