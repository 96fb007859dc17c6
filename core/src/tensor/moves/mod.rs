//! The operations that move elements without looking at them.

pub(super) mod concat;
#[allow(unsafe_code)]
mod copy;
#[allow(unsafe_code)]
pub(crate) mod engine;
#[allow(unsafe_code)]
mod join;
#[allow(unsafe_code)]
mod overlap;
mod roll;
