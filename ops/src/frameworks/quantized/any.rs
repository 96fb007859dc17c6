//! Dequantizes integers whose type is known only at run time.

use super::{Quantization, Quantized, QuantizedElement};
use crate::{AnyTensor, DynRank, Error, Tensor};

/// Evaluates `$body`, a `Result`, with `$alias` standing for the Rust type of an `ElementType`. It
/// gives an error of the operation `$op` for a type that is no `QuantizedElement`.
macro_rules! with_quantized_type {
    ($op:expr, $element:expr, $alias:ident => $body:expr) => {
        with_quantized_type!($op, $element, $alias, $body; U8 u8, I8 i8, U16 u16, I16 i16, I32 i32, I64 i64)
    };
    ($op:expr, $element:expr, $alias:ident, $body:expr; $($variant:ident $type:ty),*) => {
        match $element {
            $($crate::ElementType::$variant => {
                type $alias = $type;
                $body
            })*
            other => Err($crate::__ops::errors::invalid_argument($op, alloc::format!("expected elements of type u8, i8, u16, i16, i32 or i64, found {other}"))),
        }
    };
}
pub(crate) use with_quantized_type;

impl AnyTensor {
    /// The real numbers that these integers stand for. The zero points may be of another integer
    /// type than the elements.
    ///
    /// ```
    /// use rankwise::{AnyTensor, Quantization, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::from([130_u8, 0]));
    /// assert_eq!(any.dequantize(&Quantization::per_tensor(0.5, 128_i32)?)?.to_vec(), [1.0, -64.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the element type is no [`QuantizedElement`], a zero point does not fit it, or the quantized
    /// axis is missing or does not have one position for each scale.
    pub fn dequantize(
        &self,
        quantization: &Quantization<impl QuantizedElement>,
    ) -> Result<Tensor<f32, DynRank>, Error> {
        let op = "dequantize";
        with_quantized_type!(op, self.element_type(), T => {
            let values = self.downcast_ref::<T, DynRank>()?;
            let channels = quantization.retyped(op)?.channels(op, &values.extents())?;
            Quantized { values, channels }.try_dequantize()
        })
    }
}
