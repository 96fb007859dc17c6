//! Copies the positions that a tensor of indices or a mask picks.

use super::along::{GatherAxis, gather_along};
use super::mask::Mask;
use super::nonzero::nonzero;
use super::positions::positions;
use crate::MaskedBy;
use crate::error::or_panic;
use crate::shape::{same_extents, spliced};
use crate::tensor::index::picks::{copy_at, copy_at_into};
use crate::{
    DynRank, Element, Error, Integer, Reshape, SameShape, Scalar, Shape, SpliceAxis, Split, Tensor,
    TensorRef, ViewMut,
};

/// Reading by a tensor of indices or by a mask.
impl<T, S: Shape> TensorRef<T, S> {
    /// The positions of one axis that `indices` lists, as NumPy's `take`. The axes of `indices`
    /// replace that axis, and a negative index counts from its end.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let table = Tensor::from([[0, 1], [10, 11], [20, 21]]);
    /// let rows: Tensor<i32, shape![1, 2, 2]> = table.gather(Axis::<0>, &Tensor::from([[-1, 0]]));
    /// assert_eq!(rows.to_vec(), [20, 21, 0, 1]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, an index is out of bounds, or the result is too large to allocate.
    #[doc(alias("take", "index_select", "embedding"))]
    #[track_caller]
    pub fn gather<A: SpliceAxis<S, X>, X: Shape>(
        &self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Tensor<T, A::Spliced>
    where
        T: Element,
    {
        or_panic(self.try_gather(axis, indices))
    }

    /// Like [`gather`](Self::gather), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, an index is out of bounds, or the result is too large to allocate.
    pub fn try_gather<A: SpliceAxis<S, X>, X: Shape>(
        &self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Result<Tensor<T, A::Spliced>, Error>
    where
        T: Element,
    {
        let (op, extents) = ("gather", self.extents());
        let axis = axis.position(op, self.rank())?;
        let shape = spliced(op, &extents, axis..axis + 1, &indices.extents())?;
        let positions = || positions(op, axis, indices.view(), extents[axis]);
        copy_at(self, op, (axis..axis + 1, indices.len()), positions, shape)
    }

    /// Like [`gather`](Self::gather), but writes into an existing tensor or view.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut picked = Tensor::zeros(shape![2]);
    /// Tensor::from([5, 6, 7]).gather_into(&mut picked, Axis::<0>, &Tensor::from([2, 2]));
    /// assert_eq!(picked.to_vec(), [7, 7]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, an index is out of bounds, or `target` does not have the extents
    /// of the result.
    #[track_caller]
    pub fn gather_into<A: SpliceAxis<S, X, Spliced: SameShape<D>>, X: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) where
        T: Element,
    {
        or_panic(self.try_gather_into(target, axis, indices));
    }

    /// Like [`gather_into`](Self::gather_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, an index is out of bounds, or `target` does not have the extents
    /// of the result.
    pub fn try_gather_into<A: SpliceAxis<S, X, Spliced: SameShape<D>>, X: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        let (op, extents) = ("gather_into", self.extents());
        let axis = axis.position(op, self.rank())?;
        let shape: DynRank = spliced(op, &extents, axis..axis + 1, &indices.extents())?;
        same_extents(op, &shape.extents(), &target.extents())?;
        let mut positions = positions(op, axis, indices.view(), extents[axis])?;
        if target.is_empty() {
            return Ok(());
        }
        take_into(
            op,
            self.lend_threads(&self.view().into_dyn()),
            target.view_mut().into_dyn(),
            axis,
            &mut positions,
        )
    }

    /// For each lane of one axis, the positions that the same lane of `indices` lists, as NumPy's
    /// `take_along_axis`. So it applies the results of [`argsort`](crate::TensorRef::argsort) and
    /// [`top_k`](crate::TensorRef::top_k). The other axes of `indices` are broadcast, and a negative index
    /// counts from the end.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[10, 30, 20], [60, 40, 50]]);
    /// let picked: Tensor<i32, shape![2, 1]> = x.gather_along(Axis::<1>, &Tensor::from([[1], [-1]]));
    /// assert_eq!(picked.to_vec(), [30, 50]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, the ranks differ, `indices` does not broadcast, an index is out of
    /// bounds, or the result is too large to allocate.
    #[doc(alias("take_along_axis", "take_along_dim"))]
    #[track_caller]
    pub fn gather_along<A: GatherAxis<S, X>, X: Shape>(
        &self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Tensor<T, A::Gathered>
    where
        T: Element,
    {
        or_panic(self.try_gather_along(axis, indices))
    }

    /// Like [`gather_along`](Self::gather_along), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, the ranks differ, `indices` does not broadcast, an index is out of
    /// bounds, or the result is too large to allocate.
    pub fn try_gather_along<A: GatherAxis<S, X>, X: Shape>(
        &self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Result<Tensor<T, A::Gathered>, Error>
    where
        T: Element,
    {
        gather_along(self, axis, indices.view())
    }

    /// The index of each element that is `true` or a number other than 0, one to a row and in
    /// row-major order. This is PyTorch's `nonzero` and NumPy's `argwhere`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let found: Tensor<usize, shape![_, 2]> = Tensor::from([[0, 7], [8, 0]]).nonzero();
    /// assert_eq!(found, Tensor::from([[0, 1], [1, 0]]));
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[doc(alias("argwhere", "flatnonzero"))]
    #[track_caller]
    pub fn nonzero(&self) -> Tensor<usize, (usize, S::Rank)>
    where
        T: Scalar,
    {
        or_panic(nonzero(self))
    }

    /// The positions where `mask` is `true`, as NumPy's `x[mask]`. The mask covers one or several
    /// leading axes, which become one.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1, 2], [3, 4], [5, 6]]);
    /// let rows: Tensor<i32, shape![_, 2]> = x.select(&Tensor::from([true, false, true]));
    /// assert_eq!(rows.to_vec(), [1, 2, 5, 6]);
    /// assert_eq!(x.select(&x.map(|x| x > 3)).to_vec(), [4, 5, 6]);
    /// ```
    ///
    /// # Panics
    /// If the mask's extents are not those of the leading axes, or the result is too large to
    /// allocate.
    #[doc(alias("masked_select", "compress", "extract"))]
    #[track_caller]
    pub fn select<M: Shape>(&self, mask: &TensorRef<bool, M>) -> Tensor<T, S::Selected>
    where
        T: Element,
        S: MaskedBy<M>,
    {
        or_panic(self.try_select(mask))
    }

    /// Like [`select`](Self::select), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the mask's extents are not those of the leading axes, or the result is too large to
    /// allocate.
    pub fn try_select<M: Shape>(
        &self,
        mask: &TensorRef<bool, M>,
    ) -> Result<Tensor<T, S::Selected>, Error>
    where
        T: Element,
        S: MaskedBy<M>,
    {
        let op = "select";
        Mask::new(op, mask.view().into_dyn(), &self.extents(), 0)?
            .select(op, self.view().into_dyn())
    }

    /// Like [`select`](Self::select), but writes into the first rows of an existing tensor or view.
    /// It returns their number, and leaves any further rows as they are.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut buffer = Tensor::zeros(shape![3]);
    /// let count = Tensor::from([5, 6, 7]).select_into(&mut buffer, &Tensor::from([false, true, true]));
    /// assert_eq!((count, buffer.to_vec()), (2, vec![6, 7, 0]));
    /// ```
    ///
    /// # Panics
    /// If the mask's extents are not those of the leading axes, or `target` has too few rows or
    /// rows of another shape.
    #[track_caller]
    pub fn select_into<M: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        mask: &TensorRef<bool, M>,
    ) -> usize
    where
        T: Element,
        S: MaskedBy<M, Selected: SameShape<D>>,
    {
        or_panic(self.try_select_into(target, mask))
    }

    /// Like [`select_into`](Self::select_into), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the mask's extents are not those of the leading axes, or `target` has too few rows or
    /// rows of another shape.
    pub fn try_select_into<M: Shape, D: Shape>(
        &self,
        target: &mut TensorRef<T, D>,
        mask: &TensorRef<bool, M>,
    ) -> Result<usize, Error>
    where
        T: Element,
        S: MaskedBy<M, Selected: SameShape<D>>,
    {
        let op = "select_into";
        let mask = Mask::new(op, mask.view().into_dyn(), &self.extents(), 0)?;
        mask.select_into(op, self.view().into_dyn(), target.view_mut().into_dyn())
    }
}

/// Gathers into a `target` that is not empty, and has any number of axes in place of `axis`.
fn take_into<T: Element>(
    op: &'static str,
    source: &TensorRef<T, DynRank>,
    mut target: ViewMut<T, DynRank>,
    axis: usize,
    positions: &mut impl Iterator<Item = usize>,
) -> Result<(), Error> {
    let count = target.extents()[axis..axis + 1 + target.rank() - source.rank()]
        .iter()
        .product();
    let flat: DynRank = spliced(op, &source.extents(), axis..axis + 1, &[count])?;
    if let Ok(mut target) = target.view_mut().try_reshape(flat) {
        return copy_at_into(source, op, &mut target, (axis..axis + 1, count), positions);
    }
    // Those axes cannot be merged into one without a copy, so fill each position of the first of
    // them separately.
    target
        .axis_iter(axis)
        .try_for_each(|target| take_into(op, source, target, axis, positions))
}
