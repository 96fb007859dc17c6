//! The opt-in to threads.

mod handle;
mod iter;
mod operators;
#[allow(unsafe_code)]
mod zip;

pub use handle::Par;
pub use iter::ParIter;
