//! Indexing by tensors of positions and by masks.

mod along;
mod gather;
mod mask;
mod masked_shape;
mod nonzero;
mod positions;
mod scatter;

pub use along::GatherAxis;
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
