//! Sums of products of two operands: matrix products, convolutions and the like.
//!
//! `choice` picks a kernel by the shape of the loops. Large plain matrices go to the crate `gemm`.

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
