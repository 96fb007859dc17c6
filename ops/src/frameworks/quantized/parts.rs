//! Slicing, permuting, gathering and selecting on a quantized tensor. Each operation is also
//! applied to the scales and the zero points.

use super::channels::{Move, compact};
use super::{Quantized, QuantizedElement};
use crate::__ops::{or_panic, stretch};
use crate::{
    AsView, DynRank, Element, Error, Integer, MaskedBy, Permutation, Reshape, Shape, Slice,
    SpliceAxis, Tensor, TensorRef, View,
};

// The impls for a tensor and for a view differ only in a lifetime. A slice of a tensor borrows that
// tensor. A slice of a view borrows the view's elements, and so may outlive the view.
macro_rules! views {
    ($kind:ty, $life:lifetime $(, $declared:lifetime)?) => {
        impl<$($declared,)? T: QuantizedElement, S: Shape> Quantized<$kind> {
            /// The part that a [`t!`](crate::t) selects, with its own scales and zero points. The
            /// values are not copied.
            ///
            /// # Panics
            /// If the slice has more items than there are axes, a step is 0, or an index or a Rust
            /// range is outside its axis.
            #[track_caller]
            pub fn slice<O: Shape>(&self, slice: Slice<S, O>) -> Quantized<View<$life, T, O>> {
                or_panic(self.try_slice(slice))
            }

            /// Like [`slice`](Self::slice), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If the slice has more items than there are axes, a step is 0, or an index or a Rust
            /// range is outside its axis.
            pub fn try_slice<O: Shape>(&self, slice: Slice<S, O>) -> Result<Quantized<View<$life, T, O>>, Error> {
                let values = self.values.view().try_slice(slice)?;
                Ok(Quantized { values, channels: self.channels.moved(&(self.values.shape(), slice))? })
            }

            /// The axes in another order, as [`Reshape::permute`] gives them. The values are not
            /// copied.
            ///
            /// # Panics
            /// If `order` does not list each axis exactly once.
            #[track_caller]
            pub fn permute<O: Shape>(&self, order: Permutation<S, O>) -> Quantized<View<$life, T, O>> {
                or_panic(self.try_permute(order))
            }

            /// Like [`permute`](Self::permute), but returns an error instead of panicking.
            ///
            /// # Errors
            /// If `order` does not list each axis exactly once.
            pub fn try_permute<O: Shape>(&self, order: Permutation<S, O>) -> Result<Quantized<View<$life, T, O>>, Error> {
                let values = self.values.view().try_permute(order)?;
                Ok(Quantized { values, channels: self.channels.moved(&(self.values.shape(), order))? })
            }
        }
    };
}
views!(Tensor<T, S>, '_);
views!(View<'a, T, S>, 'a, 'a);

impl<T: QuantizedElement, S: Shape, V: AsView<Elem = T, Shape = S>> Quantized<V> {
    /// A copy of the positions of one axis that `indices` lists, as [`gather`](crate::TensorRef::gather) gives them,
    /// with their scales and zero points.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let rows = Quantization::per_axis(0, &[0.5, 2.0], &[])?;
    /// let table = Quantized::new(Tensor::from([[1_i8, 2], [3, 4]]), &rows)?;
    /// assert_eq!(table.gather(Axis::<0>, &Tensor::from([1])).dequantize().to_vec(), [6.0, 8.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, an index is out of bounds, or the result is too large to allocate.
    #[track_caller]
    pub fn gather<A: SpliceAxis<S, X>, X: Shape>(
        &self,
        axis: A,
        indices: &TensorRef<impl Integer, X>,
    ) -> Quantized<Tensor<T, A::Spliced>> {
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
    ) -> Result<Quantized<Tensor<T, A::Spliced>>, Error> {
        let source = self.values.as_view();
        let values = source.try_gather(axis, indices)?;
        let gathered = Gathered(
            axis.position("gather", source.rank())?,
            indices.view().into_dyn(),
        );
        Ok(Quantized {
            values,
            channels: self.channels.moved(&gathered)?,
        })
    }

    /// A copy of the positions where `mask` is `true`, as [`select`](crate::TensorRef::select) gives them, with their
    /// scales and zero points.
    ///
    /// ```
    /// use rankwise::{Quantization, Quantized, prelude::*};
    ///
    /// let rows = Quantization::per_axis(0, &[0.5, 2.0], &[])?;
    /// let x = Quantized::new(Tensor::from([4_i8, 4]), &rows)?;
    /// assert_eq!(x.select(&Tensor::from([false, true])).dequantize().to_vec(), [8.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the mask's extents are not those of the leading axes, or the result is too large to
    /// allocate.
    #[track_caller]
    pub fn select<M: Shape>(&self, mask: &TensorRef<bool, M>) -> Quantized<Tensor<T, S::Selected>>
    where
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
    ) -> Result<Quantized<Tensor<T, S::Selected>>, Error>
    where
        S: MaskedBy<M>,
    {
        let values = self.values.as_view().try_select(mask)?;
        Ok(Quantized {
            values,
            channels: self.channels.moved(&Selected(mask.view().into_dyn()))?,
        })
    }
}

/// Stretches a table to `shape`. Its axes of 1 stretch to symbols too, since a table is not the user's.
fn spread<'a, U, S: Shape>(
    table: View<'a, U, DynRank>,
    op: &'static str,
    shape: S,
) -> Result<View<'a, U, S>, Error> {
    stretch(table, op, S::Erased::assume(&shape.extents(), shape.rank()))?.try_into_shape()
}

impl<S: Shape, O: Shape> Move for (S, Slice<S, O>) {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error> {
        compact(spread(table, "slice", self.0)?.try_slice(self.1)?)
    }
}

impl<S: Shape, O: Shape> Move for (S, Permutation<S, O>) {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error> {
        compact(spread(table, "permute", self.0)?.try_permute(self.1)?)
    }
}

struct Gathered<'a, I>(usize, View<'a, I, DynRank>);

impl<I: Integer> Move for Gathered<'_, I> {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error> {
        let Self(axis, indices) = *self;
        if table.extent(axis) == 1 {
            table.try_gather(axis, &unit(&0, indices.rank())?)
        } else {
            table.try_gather(axis, &indices)
        }
    }
}

struct Selected<'a>(View<'a, bool, DynRank>);

impl Move for Selected<'_> {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error> {
        let (mask, mut extents) = (self.0, table.extents().to_vec());
        let covered = &mut extents[..mask.rank()];
        if covered.iter().all(|&extent| extent == 1) {
            return table.try_select(&unit(&true, mask.rank())?);
        }
        covered.copy_from_slice(&mask.extents());
        table.try_broadcast(&extents)?.try_select(&mask)
    }
}

/// A view of one value, with `rank` axes of extent 1.
fn unit<U>(value: &U, rank: usize) -> Result<View<'_, U, DynRank>, Error> {
    View::from_slice(core::slice::from_ref(value), &[1; DynRank::MAX][..rank])
}
