//! The operations that compute new values from elements.

pub(crate) mod map;
#[cfg(feature = "matmul")]
pub(super) mod matmul;
pub(crate) mod operators;
pub(crate) mod zip;
