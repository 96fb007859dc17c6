//! The operations that move elements without looking at them.

pub(crate) mod concat;
mod copy;
pub(crate) mod engine;
pub(crate) mod flags;
pub(crate) mod gather;
mod overlap;
pub(crate) mod pad;
