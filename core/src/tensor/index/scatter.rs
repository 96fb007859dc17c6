//! Writes to the positions that a tensor of indices or a mask picks.

use super::mask::Mask;
use super::positions::positions;
use crate::MaskedBy;
use crate::error::or_panic;
use crate::shape::spliced;
use crate::tensor::compute::zip::update_as;
use crate::tensor::index::picks::update_at;
use crate::tensor::view::stretch;
use crate::{
    AxisOf, BroadcastsTo, Element, Error, Integer, Number, Operand, Shape, SpliceAxis, TensorRef,
    View, zip,
};

/// Writing by a tensor of indices or by a mask. In each method, `values` is a scalar or a tensor,
/// and is broadcast to the shape that [`gather`](Self::gather) or [`select`](Self::select) would read.
impl<T, S: Shape> TensorRef<T, S> {
    /// Overwrites the positions of one axis that `indices` lists. If one is listed twice, the last
    /// write wins.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([0, 0, 0]);
    /// x.scatter(Axis::<0>, &Tensor::from([0, -1, 0]), Tensor::from([1, 2, 3]));
    /// assert_eq!(x.to_vec(), [3, 0, 2]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, an index is out of bounds, or `values` does not broadcast to the
    /// shape of what the indices select.
    #[doc(alias("put", "index_put_", "index_copy_", "index_fill_"))]
    #[track_caller]
    pub fn scatter<A: SpliceAxis<S, X>, X: Shape, V: Operand<T, Shape: BroadcastsTo<A::Spliced>>>(
        &mut self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
        values: V,
    ) where
        T: Element,
    {
        or_panic(self.try_scatter(axis, indices, values));
    }

    /// Like [`scatter`](Self::scatter), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, an index is out of bounds, or `values` does not broadcast to the
    /// shape of what the indices select.
    pub fn try_scatter<
        A: SpliceAxis<S, X>,
        X: Shape,
        V: Operand<T, Shape: BroadcastsTo<A::Spliced>>,
    >(
        &mut self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
        values: V,
    ) -> Result<(), Error>
    where
        T: Element,
    {
        scatter::<_, _, A::Spliced>(
            "scatter",
            self,
            axis,
            indices,
            values.operand(),
            |old, new| *old = new,
        )
    }

    /// Like [`scatter`](Self::scatter), but adds with `+=`, once for each time that a position is
    /// listed, as NumPy's `add.at`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut histogram = Tensor::from([0, 0, 0]);
    /// histogram.scatter_add(Axis::<0>, &Tensor::from([0, 2, 0]), 1);
    /// assert_eq!(histogram.to_vec(), [2, 0, 1]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, an index is out of bounds, or `values` does not broadcast to the
    /// shape of what the indices select.
    #[doc(alias("add.at", "index_add_"))]
    #[track_caller]
    pub fn scatter_add<
        A: SpliceAxis<S, X>,
        X: Shape,
        V: Operand<T, Shape: BroadcastsTo<A::Spliced>>,
    >(
        &mut self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
        values: V,
    ) where
        T: Number,
    {
        or_panic(self.try_scatter_add(axis, indices, values));
    }

    /// Like [`scatter_add`](Self::scatter_add), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, an index is out of bounds, or `values` does not broadcast to the
    /// shape of what the indices select.
    pub fn try_scatter_add<
        A: SpliceAxis<S, X>,
        X: Shape,
        V: Operand<T, Shape: BroadcastsTo<A::Spliced>>,
    >(
        &mut self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
        values: V,
    ) -> Result<(), Error>
    where
        T: Number,
    {
        scatter::<_, _, A::Spliced>(
            "scatter_add",
            self,
            axis,
            indices,
            values.operand(),
            T::add_assign,
        )
    }

    /// Overwrites the positions where `mask` is `true`, as NumPy's `x[mask] = values`. The mask
    /// covers one or several leading axes.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([[1, -2], [-3, 4]]);
    /// let negative = x.map(|x| x < 0);
    /// x.assign_where(&negative, 0);
    /// x.assign_where(&Tensor::from([false, true]), Tensor::from([7, 8]));
    /// assert_eq!(x, Tensor::from([[1, 0], [7, 8]]));
    /// ```
    ///
    /// # Panics
    /// If the mask's extents are not those of the leading axes, or `values` does not broadcast to
    /// the shape of what the mask selects.
    #[doc(alias("masked_fill", "masked_fill_", "masked_scatter_", "putmask", "place"))]
    #[track_caller]
    pub fn assign_where<M: Shape, V: Operand<T>>(&mut self, mask: &TensorRef<bool, M>, values: V)
    where
        T: Element,
        S: MaskedBy<M>,
        V::Shape: BroadcastsTo<S::Selected>,
    {
        or_panic(self.try_assign_where(mask, values));
    }

    /// Like [`assign_where`](Self::assign_where), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the mask's extents are not those of the leading axes, or `values` does not broadcast to
    /// the shape of what the mask selects.
    pub fn try_assign_where<M: Shape, V: Operand<T>>(
        &mut self,
        mask: &TensorRef<bool, M>,
        values: V,
    ) -> Result<(), Error>
    where
        T: Element,
        S: MaskedBy<M>,
        V::Shape: BroadcastsTo<S::Selected>,
    {
        let op = "assign_where";
        let mask = Mask::new(op, mask.view().into_dyn(), &self.extents(), 0)?;
        let selected = mask.selected::<S::Selected>(op, &self.extents())?;
        let stretched = stretch(values.operand(), op, selected)?.into_dyn();
        let values = values.operand().into_dyn();
        // If the values have no axis for the selected positions, each position gets the same ones.
        // A single pass over the whole tensor then does the work, and that pass vectorizes.
        if values.rank() < stretched.rank() {
            let inputs = (mask.padded_to(self.rank()), values);
            return update_as(
                zip(inputs),
                op,
                &mut self.view_mut().erase(),
                |old, (keep, new)| *old = if keep { new } else { *old },
            );
        }
        update_at(
            self,
            op,
            mask.picks(),
            mask.positions(),
            &stretched,
            |old, new| *old = new,
        )
    }
}

/// Calls `f` with each element that `gather` would read for these indices, and with the matching
/// one of `values`.
fn scatter<T: Element, S: Shape, Picked: Shape>(
    op: &'static str,
    target: &mut TensorRef<T, S>,
    axis: impl AxisOf<S>,
    indices: &TensorRef<impl Integer, impl Shape>,
    values: View<T, impl Shape>,
    f: impl Fn(&mut T, T),
) -> Result<(), Error> {
    let (axis, extents) = (axis.position(op, target.rank())?, target.extents());
    let picked = spliced::<Picked>(op, &extents, axis..axis + 1, &indices.extents())?;
    let values = stretch(values, op, picked)?.into_dyn();
    update_at(
        target,
        op,
        (axis..axis + 1, indices.len()),
        positions(op, axis, indices.view(), extents[axis])?,
        &values,
        f,
    )
}
