//! Element types as values, and the Rust type that each stands for.

use super::AnyTensor;
use crate::{DynRank, Scalar, Tensor};
use core::fmt;
#[cfg(feature = "half")]
use half::{bf16, f16};

pub trait Sealed {}

/// A type that an [`AnyTensor`] can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the element types of `AnyTensor`",
    label = "expected `bool`, a float, or an integer of a fixed width of up to 64 bits"
)]
pub trait AnyElement: Scalar + Sealed {
    /// The type as a value.
    const TYPE: ElementType;

    #[doc(hidden)]
    fn wrap(tensor: Tensor<Self, DynRank>) -> AnyTensor;
    #[doc(hidden)]
    fn held(any: AnyTensor) -> Option<Tensor<Self, DynRank>>;
    #[doc(hidden)]
    fn held_ref(any: &AnyTensor) -> Option<&Tensor<Self, DynRank>>;
}

macro_rules! define {
    ($($(#[$cfg:meta])* $variant:ident $type:ident,)*) => {
        /// The type of the elements of an [`AnyTensor`]. It is displayed as its name in Rust.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementType {
            $(#[doc = concat!("`", stringify!($type), "`.")] $(#[$cfg])* $variant,)*
        }

        impl fmt::Display for ElementType {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $($(#[$cfg])* Self::$variant => stringify!($type),)*
                })
            }
        }

        $(
            $(#[$cfg])*
            impl Sealed for $type {}
            $(#[$cfg])*
            #[diagnostic::do_not_recommend]
            impl AnyElement for $type {
                const TYPE: ElementType = ElementType::$variant;

                #[inline]
                fn wrap(tensor: Tensor<Self, DynRank>) -> AnyTensor {
                    AnyTensor::$variant(tensor)
                }

                #[inline]
                fn held(any: AnyTensor) -> Option<Tensor<Self, DynRank>> {
                    if let AnyTensor::$variant(tensor) = any { Some(tensor) } else { None }
                }

                #[inline]
                fn held_ref(any: &AnyTensor) -> Option<&Tensor<Self, DynRank>> {
                    if let AnyTensor::$variant(tensor) = any { Some(tensor) } else { None }
                }
            }
        )*
    };
}
element_types!(define);
