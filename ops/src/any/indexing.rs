//! Reads and writes an `AnyTensor` by indices and masks, as TensorFlow.NET does with an `NDArray`.

use super::tensor::wrong_type;
use super::{AnyTensor, ElementType, Storable};
use crate::__ops::errors;
use crate::numpy::{self, Index};
use crate::{DynRank, Error, Tensor};

impl AnyTensor {
    /// The positions of one axis that `indices` lists, as [`gather`](crate::TensorRef::gather) gives them. A negative
    /// axis counts from the last.
    ///
    /// The indices may be of any type of number. Floats are rounded with ties to even, as
    /// [`to_scalar`](Self::to_scalar) rounds them.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([5_u8, 6, 7]));
    /// let indices = AnyTensor::from(Tensor::from([1.5_f32, 0.5]));
    /// assert_eq!(any.gather(0, &indices)?, Tensor::from([7_u8, 5]).into());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such axis, the indices are `bool`s, one of them is NaN or out of bounds, or the
    /// result is too large to allocate.
    #[doc(alias("take", "index_select"))]
    #[inline]
    pub fn gather(&self, axis: i64, indices: &Self) -> Result<Self, Error> {
        let op = "gather";
        if indices.element_type() == ElementType::Bool {
            let reason = "the indices must be numbers: give a mask of bool to `select`".into();
            return Err(errors::invalid_argument(op, reason));
        }
        let indices = indices.as_type::<i64>(op)?;
        with_tensor!(self, tensor => tensor.try_gather(axis, &indices).map(Self::from))
    }

    /// The positions where `mask` is `true`, as [`select`](crate::TensorRef::select) gives them.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([5_u8, 6, 7]));
    /// let mask = AnyTensor::from(Tensor::from([true, false, true]));
    /// assert_eq!(any.select(&mask)?, Tensor::from([5_u8, 7]).into());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the mask does not hold `bool`, or its extents are not those of the leading axes.
    #[doc(alias = "masked_select")]
    #[inline]
    pub fn select(&self, mask: &Self) -> Result<Self, Error> {
        let Self::Bool(mask) = mask else {
            return Err(wrong_type("select", ElementType::Bool, mask.element_type()));
        };
        with_tensor!(self, tensor => tensor.try_select(mask).map(Self::from))
    }

    /// A copy of `self[index]`, as [`numpy::index`] gives it, for an index that mixes slices, arrays
    /// and masks. [`convert::<i64>`](Self::convert) makes an index array from any `AnyTensor`.
    ///
    /// ```
    /// use rankwise::{AnyTensor, Item, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([[1_u8, 2, 3], [4, 5, 6]]));
    /// let columns = AnyTensor::from(Tensor::from([2.0_f32, 0.0])).convert::<i64>()?;
    /// // any[1, columns]
    /// let picked = any.index(&[Item::index(1).into(), (&columns).into()])?;
    /// assert_eq!(picked, Tensor::from([6_u8, 4]).into());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many items or two `...`, an index is out of bounds, a mask does not have the
    /// extents of its axes, the arrays do not broadcast together, or the result is too large.
    #[inline]
    pub fn index(&self, index: &[Index]) -> Result<Self, Error> {
        with_tensor!(self, tensor => numpy::index(tensor, index).map(Self::from))
    }

    /// `self[index] = values`, as [`numpy::assign`] does it. Values of another element type are
    /// first [converted](Self::convert). After an error, nothing has been written.
    ///
    /// ```
    /// use rankwise::{AnyTensor, Item, prelude::*};
    ///
    /// let mut any = AnyTensor::from(Tensor::from([1_u8, 2, 3]));
    /// // any[1:] = 9
    /// any.assign(&[Item::from(1..).into()], &Tensor::full((), 9_i32).into())?;
    /// assert_eq!(any, Tensor::from([1_u8, 9, 9]).into());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value does not fit the element type, or the values do not broadcast to what the index
    /// selects. Also if there are too many items or two `...`, an index is out of bounds, a mask
    /// does not have the extents of its axes, or the arrays do not broadcast together.
    #[inline]
    pub fn assign(&mut self, index: &[Index], values: &Self) -> Result<(), Error> {
        fn assign<T: Storable>(
            target: &mut Tensor<T, DynRank>,
            index: &[Index],
            values: &AnyTensor,
        ) -> Result<(), Error> {
            numpy::assign(target, index, values.as_type::<T>("assign")?.view())
        }
        with_tensor!(self, tensor => assign(tensor, index, values))
    }
}
