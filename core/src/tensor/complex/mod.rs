//! Tensors of num-complex's numbers.

mod elements;
#[allow(unsafe_code)]
mod parts;
mod products;
mod sums;
