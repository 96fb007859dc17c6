//! The operations that compute new values from elements.

pub(super) mod equal;
pub(crate) mod map;
#[cfg(feature = "matmul")]
pub(crate) mod matmul;
pub(crate) mod operators;
pub(crate) mod reduce;
pub(super) mod walk;
pub(crate) mod zip;
