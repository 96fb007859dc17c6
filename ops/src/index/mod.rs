//! Indexing by tensors of positions and by masks.

mod gather;
mod mask;
mod masked_shape;
mod positions;
mod scatter;

pub use gather::Gather;
pub use masked_shape::MaskedBy;
pub use scatter::Scatter;
pub(crate) use {
    mask::Mask,
    positions::{Positions, positions, without_repeats},
    scatter::scatter,
};

use crate::{Shape, TensorRef};

pub trait Sealed {}
impl<T, S: Shape> Sealed for TensorRef<T, S> {}
