//! Sums of products of two operands: matrix products, convolutions and the like.
//!
//! `choice` picks a kernel by the shape of the loops:
//!
//! | Kernel | Is used for |
//! |---|---|
//! | `thin` | Up to four rows of `f32` by many weights |
//! | `small` | Batches of tiny matrices |
//! | `stencil` | Few terms for each result, as in a depthwise convolution |
//! | `blocked` | Plain matrices of floats, through the crate `gemm` |
//! | `complex` | Plain complex matrices, as products of real ones |
//! | `tiled` | Rows, columns or terms that take several loops, as a convolution's do |
//! | `dots`, `plain` | Long sums for a small result, and integers |
//!
//! `narrow` takes weights of another type to `thin` or `tiled`.

#![allow(
    clippy::needless_range_loop,
    reason = "tiles in registers are indexed in step, and plain loops unroll most reliably"
)]

#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod blocked;
mod choice;
#[cfg(all(feature = "complex", not(any(target_os = "none", target_os = "uefi"))))]
mod complex;
mod dots;
mod narrow;
mod origins;
mod pack;
mod plain;
mod shares;
mod small;
mod stencil;
mod stored;
#[cfg(not(any(target_os = "none", target_os = "uefi")))]
mod support;
mod thin;
mod tile;
mod tiled;
mod weights;

pub use choice::multiply;
pub use narrow::multiply as multiply_narrow;
pub use origins::Origins;
pub use weights::Weights;
