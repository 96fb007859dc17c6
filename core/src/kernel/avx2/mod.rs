//! The inner kernels that need AVX2. They may only run when [`Path`](super::Path) says so.

mod frame;
mod pack;
mod planes;
mod shuffle;
mod stream;
mod transpose;

pub(super) use frame::Frame;
pub(super) use pack::pack;
pub(super) use planes::planes_kernel;
pub(super) use shuffle::Shuffle;
pub(super) use stream::{fence, streaming_kernel};
pub(super) use transpose::transpose_kernel;
