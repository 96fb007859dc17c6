//! Copies that a list of indices or a mask steers.

pub(super) mod compress;
pub(super) mod gather;
