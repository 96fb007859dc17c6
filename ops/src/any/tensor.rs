//! The enum of tensors. Its methods are `#[inline]`, so only a program that calls one compiles it
//! for every element type.

use super::{ElementType, Storable};
use crate::__ops::convert;
use crate::__ops::{errors, or_panic, with_room};
use crate::{DynRank, Error, Extents, Shape, Slice, Summable, Tensor, View};
use alloc::{borrow::Cow, format};
use core::fmt;
#[cfg(feature = "half")]
use half::{bf16, f16};
#[cfg(feature = "complex")]
use num_complex::{Complex32, Complex64};

macro_rules! define {
    ($($(#[$cfg:meta])* $variant:ident $type:ident,)*) => {
        /// A tensor whose element type and rank are both known only at run time, such as one from a
        /// model file.
        ///
        /// ```
        /// use rankwise::{AnyTensor, ElementType, prelude::*};
        ///
        /// let any = AnyTensor::from(Tensor::from([[1_u8, 2], [3, 4]]));
        /// assert_eq!(any.element_type(), ElementType::U8);
        /// assert!(any.downcast_ref::<f32, DynRank>().is_err());
        ///
        /// let typed: Tensor<u8, shape![_, 2]> = any.downcast()?;
        /// assert_eq!(typed[[1, 0]], 3);
        /// # Ok::<(), rankwise::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyTensor {
            $(
                #[doc = concat!("A tensor of `", stringify!($type), "`.")]
                $(#[$cfg])*
                $variant(Tensor<$type, DynRank>),
            )*
        }
    };
}
element_types!(define);

impl AnyTensor {
    /// The type of the elements.
    #[doc(alias = "dtype")]
    #[inline]
    pub fn element_type(&self) -> ElementType {
        fn type_of<T: Storable>(_: &Tensor<T, DynRank>) -> ElementType {
            T::ELEMENT_TYPE
        }
        with_tensor!(self, tensor => type_of(tensor))
    }

    /// The extent of each axis.
    #[doc(alias = "shape")]
    #[inline]
    pub fn extents(&self) -> Extents<DynRank> {
        with_tensor!(self, tensor => tensor.extents())
    }

    /// The tensor with its element type and shape checked, and no copy.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([1_u8, 2]));
    /// assert_eq!(any.downcast::<u8, shape![2]>()?.to_vec(), [1, 2]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the element type, the rank or a static extent differs. To keep the tensor in that case,
    /// try [`downcast_ref`](Self::downcast_ref) first.
    pub fn downcast<T: Storable, S: Shape>(self) -> Result<Tensor<T, S>, Error> {
        let found = self.element_type();
        T::held(self)
            .ok_or_else(|| wrong_type("downcast", T::ELEMENT_TYPE, found))?
            .try_into_shape()
    }

    /// A view of the tensor, with its element type and shape checked.
    ///
    /// # Errors
    /// If the element type, the rank or a static extent differs.
    pub fn downcast_ref<T: Storable, S: Shape>(&self) -> Result<View<'_, T, S>, Error> {
        T::held_ref(self)
            .ok_or_else(|| wrong_type("downcast", T::ELEMENT_TYPE, self.element_type()))?
            .view()
            .try_into_shape()
    }

    /// The only element as a `U`, whatever the element type.
    /// [`TensorRef::to_scalar`](crate::TensorRef::to_scalar) gives the rules of the conversion.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// assert_eq!(AnyTensor::from(Tensor::from([3.5_f32])).to_scalar::<i64>(), Ok(4));
    /// ```
    ///
    /// # Errors
    /// If there is not exactly one element, `U` is an integer and the value is NaN or outside its
    /// range, or `U` is real and the value has an imaginary part.
    pub fn to_scalar<U: Summable>(&self) -> Result<U, Error> {
        with_tensor!(self, tensor => tensor.to_scalar())
    }

    /// A copy with each element converted as [`to_scalar`](Self::to_scalar) converts one. Unlike
    /// `cast`, it rounds floats with ties to even, and refuses a value that does not fit.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([0.5_f32, 1.5, -1.0]));
    /// assert_eq!(any.convert::<i64>()?.to_vec(), [0, 2, -1]);
    /// assert!(any.convert::<u8>().is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `U` is an integer and an element is NaN or outside its range, `U` is real and an element has
    /// an imaginary part, or the copy is too large to allocate.
    pub fn convert<U: Summable>(&self) -> Result<Tensor<U, DynRank>, Error> {
        with_tensor!(self, tensor => converted("convert", tensor))
    }

    /// The tensor as elements of type `U`, which is a copy only if it has another type.
    pub(super) fn as_type<U: Storable>(
        &self,
        op: &'static str,
    ) -> Result<Cow<'_, Tensor<U, DynRank>>, Error> {
        match U::held_ref(self) {
            Some(tensor) => Ok(Cow::Borrowed(tensor)),
            None => with_tensor!(self, tensor => converted(op, tensor)).map(Cow::Owned),
        }
    }

    /// A copy of what a [`t!`](crate::t) selects, whatever the element type.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([1_i16, 2, 3]));
    /// assert_eq!(any.sliced(t![::-2]), Tensor::from([3_i16, 1]).into());
    /// ```
    ///
    /// # Panics
    /// If the slice has more items than there are axes, a step is 0, an index or a Rust range is
    /// outside its axis, or the copy is too large to allocate.
    #[inline]
    #[track_caller]
    pub fn sliced(&self, slice: Slice<DynRank, DynRank>) -> Self {
        or_panic(self.try_sliced(slice))
    }

    /// Like [`sliced`](Self::sliced), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the slice has more items than there are axes, a step is 0, an index or a Rust range is
    /// outside its axis, or the copy is too large to allocate.
    #[inline]
    pub fn try_sliced(&self, slice: Slice<DynRank, DynRank>) -> Result<Self, Error> {
        with_tensor!(self, tensor => tensor.try_slice(slice)?.try_to_tensor().map(Self::from))
    }
}

impl<T: Storable, S: Shape> From<Tensor<T, S>> for AnyTensor {
    fn from(tensor: Tensor<T, S>) -> Self {
        T::wrap(tensor.into_dyn())
    }
}

impl fmt::Display for AnyTensor {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_tensor!(self, tensor => fmt::Display::fmt(tensor, f))
    }
}

fn converted<T: Summable, U: Summable>(
    op: &'static str,
    tensor: &Tensor<T, DynRank>,
) -> Result<Tensor<U, DynRank>, Error> {
    let mut data = with_room(op, tensor.len())?;
    for (position, &value) in tensor.as_slice().iter().enumerate() {
        data.push(convert(value).ok_or_else(|| {
            let wanted = core::any::type_name::<U>();
            let reason = format!("element {position} is {value:?}, which does not fit {wanted}");
            errors::invalid_argument(op, reason)
        })?);
    }
    Tensor::from_vec(data, tensor.shape())
}

pub(super) fn wrong_type(op: &'static str, expected: ElementType, found: ElementType) -> Error {
    let reason = format!("expected elements of type {expected}, found {found}");
    errors::invalid_argument(op, reason)
}
