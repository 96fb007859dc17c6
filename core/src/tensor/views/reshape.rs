//! The same elements under other axes, as views.

use crate::error::or_panic;
use crate::shape::assert_same_count;
use crate::shape::check::agree::UnitAxis;
use crate::tensor::any_view::{Viewable, part};
use crate::{
    AxisOf, BroadcastsTo, Const, Dim, Error, IntoShape, MaybeNamed, MergeAxes, NewAxisOf,
    Permutation, Shape, SpliceAxis,
};

/// Reordering, adding, removing and regrouping axes. Each result is a view: [`Viewable`] says of
/// which kind.
pub trait Reshape: Viewable {
    /// The axes in the order of an [`axes!`](crate::axes).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[[1, 2], [3, 4]]]);
    /// assert_eq!(x.permute(axes![2, 0, 1]), Tensor::from([[[1, 3]], [[2, 4]]]));
    /// ```
    ///
    /// # Panics
    /// If an order that is known only at run time does not list each axis once.
    #[doc(alias("permuted_axes", "moveaxis", "movedim", "swapaxes", "swap_axes"))]
    #[inline]
    #[track_caller]
    fn permute<O: Shape>(self, order: Permutation<Self::Shape, O>) -> Self::View<O> {
        or_panic(self.try_permute(order))
    }

    /// Like [`permute`](Self::permute), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an order that is known only at run time does not list each axis once.
    #[inline]
    fn try_permute<O: Shape>(
        self,
        order: Permutation<Self::Shape, O>,
    ) -> Result<Self::View<O>, Error> {
        part(self, |layout| layout.permute("permute", &order))
    }

    /// The axes in reverse order, as NumPy's `.T`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[1, 2, 3]]).transpose(), Tensor::from([[1], [2], [3]]));
    /// ```
    #[doc(alias("T", "t", "reversed_axes"))]
    #[inline]
    fn transpose(self) -> Self::View<<Self::Shape as Shape>::Reversed> {
        part(self, |layout| layout.transpose("transpose"))
            .expect("reversed extents fit the reversed shape")
    }

    /// One axis walked from its end.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[1, 2], [3, 4]]).flip(1), Tensor::from([[2, 1], [4, 3]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis.
    #[doc(alias("invert_axis", "fliplr", "flipud"))]
    #[inline]
    #[track_caller]
    fn flip(self, axis: impl AxisOf<Self::Shape>) -> Self::View<Self::Shape> {
        or_panic(self.try_flip(axis))
    }

    /// Like [`flip`](Self::flip), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis.
    #[inline]
    fn try_flip(self, axis: impl AxisOf<Self::Shape>) -> Result<Self::View<Self::Shape>, Error> {
        part(self, |layout| layout.flip(axis))
    }

    /// With a new axis of extent 1 at this position of the result.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([1, 2]).insert_axis(Axis::<-1>), Tensor::from([[1], [2]]));
    /// ```
    ///
    /// # Panics
    /// If the result has no such axis.
    #[doc(alias("expand_dims", "unsqueeze", "newaxis"))]
    #[inline]
    #[track_caller]
    fn insert_axis<A: NewAxisOf<Self::Shape>>(self, axis: A) -> Self::View<A::Inserted<Const<1>>> {
        or_panic(self.try_insert_axis(axis))
    }

    /// Like [`insert_axis`](Self::insert_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the result has no such axis.
    #[inline]
    fn try_insert_axis<A: NewAxisOf<Self::Shape>>(
        self,
        axis: A,
    ) -> Result<Self::View<A::Inserted<Const<1>>>, Error> {
        part(self, |layout| layout.insert_axis(axis))
    }

    /// Without an axis of extent 1.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[1, 2]]).remove_axis(Axis::<0>), Tensor::from([1, 2]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or its extent is not 1.
    #[doc(alias = "squeeze")]
    #[inline]
    #[track_caller]
    fn remove_axis<A: AxisOf<Self::Shape>>(self, axis: A) -> Self::View<A::Removed>
    where
        A::Picked: UnitAxis,
    {
        or_panic(self.try_remove_axis(axis))
    }

    /// Like [`remove_axis`](Self::remove_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or its extent is not 1.
    #[inline]
    fn try_remove_axis<A: AxisOf<Self::Shape>>(
        self,
        axis: A,
    ) -> Result<Self::View<A::Removed>, Error>
    where
        A::Picked: UnitAxis,
    {
        part(self, |layout| layout.remove_axis(axis))
    }

    /// One axis as several, whose extents multiply to its own.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let tokens = Tensor::<f32, shape![_, 768]>::zeros([5, 768]);
    /// let heads: View<f32, shape![_, 12, 64]> = tokens.split_axis(Axis::<1>, shape![12, 64]);
    /// assert_eq!(heads.strides(), [768, 64, 1]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the product differs. If all those extents are static, the
    /// program does not build.
    #[doc(alias = "unflatten")]
    #[inline]
    #[track_caller]
    fn split_axis<A: SpliceAxis<Self::Shape, Z::Shape>, Z: IntoShape>(
        self,
        axis: A,
        into: Z,
    ) -> Self::View<A::Spliced> {
        const { assert_same_count(<A::Picked as MaybeNamed>::Dim::STATIC, Z::Shape::COUNT) };
        or_panic(split(self, axis, into))
    }

    /// Like [`split_axis`](Self::split_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the product differs. If all those extents are static, the
    /// program does not build.
    #[inline]
    fn try_split_axis<A: SpliceAxis<Self::Shape, Z::Shape>, Z: IntoShape>(
        self,
        axis: A,
        into: Z,
    ) -> Result<Self::View<A::Spliced>, Error> {
        const { assert_same_count(<A::Picked as MaybeNamed>::Dim::STATIC, Z::Shape::COUNT) };
        split(self, axis, into)
    }

    /// An axis and the next one as a single axis, with no name.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let heads = Tensor::<f32, shape![_, 12, 64]>::zeros([5, 12, 64]);
    /// let tokens: View<f32, shape![_, 768]> = heads.merge_axes(Axis::<1>);
    /// assert_eq!(tokens.extents(), [5, 768]);
    /// ```
    ///
    /// # Panics
    /// If either axis is missing, or they do not follow on in memory and so would need a copy.
    #[doc(alias = "flatten")]
    #[inline]
    #[track_caller]
    fn merge_axes<A: MergeAxes<Self::Shape, Product, Merged = O>, Product, O: Shape>(
        self,
        first: A,
    ) -> Self::View<O> {
        or_panic(self.try_merge_axes(first))
    }

    /// Like [`merge_axes`](Self::merge_axes), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If either axis is missing, or they do not follow on in memory and so would need a copy.
    #[inline]
    fn try_merge_axes<A: MergeAxes<Self::Shape, Product, Merged = O>, Product, O: Shape>(
        self,
        first: A,
    ) -> Result<Self::View<O>, Error> {
        part(self, |layout| layout.merge_axes(first))
    }

    /// The elements in row-major order, whatever the strides, under another shape.
    ///
    /// ```
    /// use rankwise::{Error, prelude::*};
    ///
    /// let x = Tensor::from([[0, 1, 2], [3, 4, 5]]);
    /// assert_eq!(x.reshape(shape![3, 2]), Tensor::from([[0, 1], [2, 3], [4, 5]]));
    ///
    /// assert!(matches!(x.transpose().try_reshape([6]), Err(Error::NeedsCopy { .. })));
    /// assert_eq!(x.transpose().to_tensor().reshape([6]).to_vec(), [0, 3, 1, 4, 2, 5]);
    /// ```
    ///
    /// # Panics
    /// If the number of elements differs, or no strides can do it and it would need a copy. If the
    /// numbers differ and both shapes are static, the program does not build.
    #[doc(alias("view", "to_shape"))]
    #[inline]
    #[track_caller]
    fn reshape<Z: IntoShape>(self, shape: Z) -> Self::View<Z::Shape> {
        const { assert_same_count(Self::Shape::COUNT, Z::Shape::COUNT) };
        or_panic(reshaped(self, shape))
    }

    /// Like [`reshape`](Self::reshape), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the number of elements differs, or no strides can do it and it would need a copy. If the
    /// numbers differ and both shapes are static, the program does not build.
    #[inline]
    fn try_reshape<Z: IntoShape>(self, shape: Z) -> Result<Self::View<Z::Shape>, Error> {
        const { assert_same_count(Self::Shape::COUNT, Z::Shape::COUNT) };
        reshaped(self, shape)
    }

    /// Stretched to a larger shape by NumPy's rule. The view is shared, since elements repeat.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([1, 2]).broadcast(shape![2, 2]), Tensor::from([[1, 2], [1, 2]]));
    /// ```
    ///
    /// # Panics
    /// If an extent is neither 1 nor the new one, or the rank would fall.
    #[doc(alias("broadcast_to", "expand", "expand_as"))]
    #[inline]
    #[track_caller]
    fn broadcast<Z: IntoShape>(self, shape: Z) -> Self::Shared<Z::Shape>
    where
        Self::Shape: BroadcastsTo<Z::Shape>,
    {
        or_panic(self.try_broadcast(shape))
    }

    /// Like [`broadcast`](Self::broadcast), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If an extent is neither 1 nor the new one, or the rank would fall.
    #[inline]
    fn try_broadcast<Z: IntoShape>(self, shape: Z) -> Result<Self::Shared<Z::Shape>, Error>
    where
        Self::Shape: BroadcastsTo<Z::Shape>,
    {
        let shape = shape.into_shape("broadcast")?;
        let layout = self.view_layout().broadcast("broadcast", shape)?;
        // SAFETY: `self` is consumed, and broadcasting keeps rules 1 and 2.
        Ok(unsafe { self.shared_as(layout) })
    }
}

impl<V: Viewable> Reshape for V {}

/// Does the work of `split_axis` and its twin. They compare the static counts themselves, for the
/// reason given at [`assert_same_count`].
#[inline]
fn split<V: Viewable, A: SpliceAxis<V::Shape, Z::Shape>, Z: IntoShape>(
    whole: V,
    axis: A,
    into: Z,
) -> Result<V::View<A::Spliced>, Error> {
    let parts = into.into_shape("split_axis")?.extents();
    part(whole, |layout| layout.split_axis(axis, &parts))
}

/// Does the work of `reshape` and its twin. They compare the static counts themselves, for the
/// reason given at [`assert_same_count`].
#[inline]
fn reshaped<V: Viewable, Z: IntoShape>(whole: V, shape: Z) -> Result<V::View<Z::Shape>, Error> {
    let shape = shape.into_shape("reshape")?;
    part(whole, |layout| layout.reshape("reshape", shape))
}
