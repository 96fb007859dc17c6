//! The operations that give views. They change a layout and touch no element.

pub(super) mod crop;
pub(super) mod disjoint;
pub(super) mod parts;
pub(super) mod reshape;
mod slice;
pub(super) mod split;
