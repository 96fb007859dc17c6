//! Writes to the positions that a tensor of indices or a mask picks.

use super::blend::overwriting;
use super::mask::Mask;
use super::positions::{only_value, positions};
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
        // A single pass over the whole tensor then does the work, and that pass vectorizes. But it is
        // quicker to fill long rows one by one, and skip the others.
        let (flags, single) = (mask.padded_to(self.rank()), only_value(values));
        let has_long_rows =
            self.len() / LONG_ROW >= flags.len() && self.strides().last() == Some(&1);
        let (whole, overwrite) = (&mut self.view_mut().erase(), overwriting());
        match single {
            Some(_) if has_long_rows => {}
            Some(new) => {
                return update_as(zip((flags,)), op, whole, move |old, (is_set,)| {
                    overwrite(old, is_set, new);
                });
            }
            None if values.rank() < stretched.rank() => {
                return update_as(
                    zip((flags, values)),
                    op,
                    whole,
                    move |old, (is_set, new)| {
                        overwrite(old, is_set, new);
                    },
                );
            }
            None => {}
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

/// A row of this many elements, or as many indices, repays setting up a loop for it alone.
const LONG_ROW: usize = 32;

/// Calls `f` with each element that `gather` would read for these indices, and with the matching
/// one of `values`.
fn scatter<T: Element, S: Shape, Picked: Shape>(
    op: &'static str,
    target: &mut TensorRef<T, S>,
    axis: impl AxisOf<S>,
    indices: &TensorRef<impl Integer, impl Shape>,
    values: View<T, impl Shape>,
    f: impl Fn(&mut T, T) + Copy,
) -> Result<(), Error> {
    let (axis, extents) = (axis.position(op, target.rank())?, target.extents());
    let picked = spliced::<Picked>(op, &extents, axis..axis + 1, &indices.extents())?;
    let values = stretch(values, op, picked)?.into_dyn();
    let positions = positions(op, axis, indices.view(), extents[axis])?;
    let picks_elements = extents[axis + 1..].iter().all(|&extent| extent == 1);
    if picks_elements
        && indices.len() >= LONG_ROW
        && let Some(elements) = target.as_mut_slice()
    {
        // `update_at` works on rows, which here would have one element each.
        let lanes = elements.chunks_mut(extents[axis]);
        if let Some(value) = only_value(values) {
            for lane in lanes {
                indices.iter().fold(lane, move |lane, &index| {
                    f(element_at(lane, index), value);
                    lane
                });
            }
            return Ok(());
        }
        if let (Some(indices), Some(values)) = (indices.as_slice(), values.as_slice()) {
            for (lane, values) in lanes.zip(values.chunks(indices.len())) {
                for (&index, &value) in indices.iter().zip(values) {
                    f(element_at(lane, index), value);
                }
            }
            return Ok(());
        }
    }
    update_at(
        target,
        op,
        (axis..axis + 1, indices.len()),
        positions,
        &values,
        f,
    )
}

/// The element at an `index` that has been checked. One comparison serves as the bounds check and
/// as the test for a negative index.
#[inline(always)]
fn element_at<T>(lane: &mut [T], index: impl Integer) -> &mut T {
    let position = index.widen() as usize;
    if position < lane.len() {
        return &mut lane[position];
    }
    core::hint::cold_path();
    &mut lane[position.wrapping_add(lane.len())]
}
