//! Copies of the elements that a list of indices or a mask selects.

pub(super) mod compress;
pub(super) mod gather;
