//! The inner kernels that need AVX2, or more. They may only run when [`Path`](super::Path) says so.

mod blocks;
mod frame;
mod pack;
mod planes;
mod shuffle;
mod stream;
mod transpose;
pub(super) mod wide;

pub(super) use frame::Frame;
pub(super) use pack::pack;
pub(super) use planes::planes_kernel;
pub(super) use shuffle::Shuffle;
pub(super) use stream::{fence, streaming_kernel};
pub(super) use transpose::{piece_axes, transpose_kernel, transpose_pieces};
