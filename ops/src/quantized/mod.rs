//! Integers that stand for real numbers, by a scale and a zero point.

mod channels;
mod element;
mod parts;
mod quantization;
mod rows;
mod tensor;

pub use element::{QuantizedElement, Rounding};
pub use quantization::Quantization;
pub use tensor::Quantized;
