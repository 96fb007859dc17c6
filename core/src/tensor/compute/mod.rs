//! The operations that compute new values from elements.

pub(super) mod arithmetic;
mod bounds;
pub(crate) mod cast;
#[cfg(feature = "half")]
mod cast_half;
pub(super) mod compare;
#[allow(unsafe_code)]
pub(super) mod equal;
#[allow(unsafe_code)]
pub(super) mod keys;
#[allow(unsafe_code)]
pub(crate) mod map;
pub(super) mod operators;
pub(super) mod rows;
#[cfg(feature = "complex")]
mod scaling;
mod sort;
mod unique;
#[allow(unsafe_code)]
pub(super) mod walk;
#[allow(unsafe_code)]
pub(crate) mod zip;
