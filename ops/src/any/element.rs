//! Element types as values, and the Rust type that each stands for.

use super::AnyTensor;
use crate::{DynRank, Scalar, Summable, Tensor};
use core::fmt;
#[cfg(feature = "half")]
use half::{bf16, f16};
#[cfg(feature = "complex")]
use num_complex::{Complex32, Complex64};

/// The place of a type in an [`AnyTensor`]. It also closes the two traits below to other crates.
pub trait Held: Sized {
    const VARIANT: ElementType;

    fn wrap(tensor: Tensor<Self, DynRank>) -> AnyTensor;
    fn held(any: AnyTensor) -> Option<Tensor<Self, DynRank>>;
    fn held_ref(any: &AnyTensor) -> Option<&Tensor<Self, DynRank>>;

    /// The same memory as elements, if it is aligned and holds only valid ones.
    #[cfg(any(feature = "npy", feature = "safetensors", feature = "zarr"))]
    fn elements_in(bytes: &[u8]) -> Option<&[Self]>;
}

/// A type that files and an [`AnyTensor`] can hold: an [`AnyElement`], or with the feature `complex`
/// a `Complex32` or a `Complex64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the element types of files and of `AnyTensor`",
    label = "expected `bool`, a float, an integer of a fixed width, or with the feature `complex` a complex number"
)]
pub trait Storable: Summable + Held {
    /// The type as a value.
    const ELEMENT_TYPE: ElementType = Self::VARIANT;
}

/// A [`Storable`] type that is not complex, and so is a [`Scalar`] with an order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the real element types of `AnyTensor`",
    label = "expected `bool`, a float, or an integer of a fixed width of up to 64 bits"
)]
pub trait AnyElement: Scalar + Held {
    /// The type as a value.
    const TYPE: ElementType = Self::VARIANT;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar + Held> AnyElement for T {}
#[diagnostic::do_not_recommend]
impl<T: Summable + Held> Storable for T {}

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
            impl Held for $type {
                const VARIANT: ElementType = ElementType::$variant;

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

                #[cfg(any(feature = "npy", feature = "safetensors", feature = "zarr"))]
                #[inline]
                fn elements_in(bytes: &[u8]) -> Option<&[Self]> {
                    bytemuck::checked::try_cast_slice(bytes).ok()
                }
            }
        )*
    };
}
element_types!(define);
