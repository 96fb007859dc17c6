//! Indexing by tensors of positions and by masks.

pub(super) mod along;
#[allow(unsafe_code)]
mod blend;
#[allow(unsafe_code)]
mod flags;
mod gather;
mod mask;
mod nonzero;
pub mod numpy;
#[allow(unsafe_code)]
pub(crate) mod picks;
pub(crate) mod positions;
mod scatter;
