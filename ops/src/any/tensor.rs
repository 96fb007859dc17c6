//! The enum of tensors. Its methods are `#[inline]`, so only a program that calls one compiles it
//! for every element type.

use super::{AnyElement, ElementType};
use crate::__private::or_panic;
use crate::{DynRank, Error, Extents, Extract, Scalar, Shape, Slice, Tensor, View};
use alloc::format;
use core::fmt;
#[cfg(feature = "half")]
use half::{bf16, f16};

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
    #[inline]
    pub fn element_type(&self) -> ElementType {
        fn type_of<T: AnyElement>(_: &Tensor<T, DynRank>) -> ElementType {
            T::TYPE
        }
        with_tensor!(self, tensor => type_of(tensor))
    }

    /// The extent of each axis.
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
    pub fn downcast<T: AnyElement, S: Shape>(self) -> Result<Tensor<T, S>, Error> {
        let found = self.element_type();
        T::held(self)
            .ok_or_else(|| wrong_type("downcast", T::TYPE, found))?
            .try_into_shape()
    }

    /// As [`downcast`](Self::downcast), as a view.
    ///
    /// # Errors
    /// As there.
    pub fn downcast_ref<T: AnyElement, S: Shape>(&self) -> Result<View<'_, T, S>, Error> {
        T::held_ref(self)
            .ok_or_else(|| wrong_type("downcast", T::TYPE, self.element_type()))?
            .view()
            .try_into_shape()
    }

    /// As [`Extract::to_scalar`], whatever the element type.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// assert_eq!(AnyTensor::from(Tensor::from([3.5_f32])).to_scalar::<i64>(), Ok(4));
    /// ```
    ///
    /// # Errors
    /// As there.
    pub fn to_scalar<U: Scalar>(&self) -> Result<U, Error> {
        with_tensor!(self, tensor => tensor.to_scalar())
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
    /// As [`TensorRef::slice`](crate::TensorRef::slice).
    #[inline]
    #[track_caller]
    pub fn sliced(&self, slice: Slice<DynRank, DynRank>) -> Self {
        or_panic(self.try_sliced(slice))
    }

    /// As [`sliced`](Self::sliced).
    ///
    /// # Errors
    /// Where that panics.
    #[inline]
    pub fn try_sliced(&self, slice: Slice<DynRank, DynRank>) -> Result<Self, Error> {
        with_tensor!(self, tensor => tensor.try_slice(slice)?.try_to_tensor().map(Self::from))
    }
}

impl<T: AnyElement, S: Shape> From<Tensor<T, S>> for AnyTensor {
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

fn wrong_type(op: &'static str, expected: ElementType, found: ElementType) -> Error {
    let reason = format!("expected elements of type {expected}, found {found}");
    Error::InvalidArgument { op, reason }
}
