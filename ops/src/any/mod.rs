//! Tensors whose element type is known only at run time.

/// The one list of element types. It hands `Variant type,` for each to the macro `$then`,
/// after any tokens that it is given.
macro_rules! element_types {
    ($then:ident $($first:tt)*) => {
        $then! {
            $($first)*
            Bool bool,
            U8 u8,
            U16 u16,
            U32 u32,
            U64 u64,
            I8 i8,
            I16 i16,
            I32 i32,
            I64 i64,
            #[cfg(feature = "half")] F16 f16,
            #[cfg(feature = "half")] Bf16 bf16,
            F32 f32,
            F64 f64,
            #[cfg(feature = "complex")] Complex32 Complex32,
            #[cfg(feature = "complex")] Complex64 Complex64,
        }
    };
}

/// Evaluates `$body` with `$tensor` bound to whichever tensor the `AnyTensor` holds.
macro_rules! with_tensor {
    (($any:expr, $tensor:ident, $body:expr) $($(#[$cfg:meta])* $variant:ident $type:ident,)*) => {
        match $any {
            $($(#[$cfg])* $crate::AnyTensor::$variant($tensor) => $body,)*
        }
    };
    ($any:expr, $tensor:ident => $body:expr) => {
        element_types!(with_tensor ($any, $tensor, $body))
    };
}

mod element;
mod indexing;
mod tensor;

pub use element::{AnyElement, ElementType, Storable};
pub use tensor::AnyTensor;
