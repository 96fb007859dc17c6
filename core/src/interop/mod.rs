//! Other crates' types, each behind the feature of its name.

#[cfg(feature = "half")]
pub(crate) mod half;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "mmap")]
pub(crate) mod mmap;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "serde")]
mod serde;
