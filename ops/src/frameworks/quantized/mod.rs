//! Integers that stand for real numbers, by a scale and a zero point.

mod any;
mod channels;
mod element;
mod parts;
mod quantization;
mod rows;
mod tensor;

pub(crate) use any::with_quantized_type;
pub use element::{QuantizedElement, Rounding};
pub use quantization::Quantization;
pub use tensor::Quantized;
