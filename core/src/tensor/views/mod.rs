//! The operations that give views. They change a layout and touch no element.

pub(super) mod crop;
#[allow(unsafe_code)]
pub(super) mod disjoint;
#[allow(unsafe_code)]
pub(super) mod lanes;
#[allow(unsafe_code)]
pub(super) mod parts;
#[allow(unsafe_code)]
pub(crate) mod place;
mod rebind;
#[cfg(feature = "matmul")]
#[allow(unsafe_code)]
pub(crate) mod regroup;
mod rename;
#[allow(unsafe_code)]
pub(super) mod reshape;
#[allow(unsafe_code)]
mod slice;
#[allow(unsafe_code)]
pub(super) mod split;
#[allow(unsafe_code)]
pub(super) mod together;
