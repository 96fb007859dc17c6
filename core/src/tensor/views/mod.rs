//! The operations that give views. They change a layout and touch no element.

pub(super) mod crop;
pub(super) mod disjoint;
pub(super) mod lanes;
pub(super) mod parts;
pub(crate) mod place;
mod rebind;
#[cfg(feature = "matmul")]
pub(crate) mod regroup;
mod rename;
pub(super) mod reshape;
mod slice;
pub(super) mod split;
pub(super) mod together;
