//! Other crates' types, each behind the feature of its name.

#[cfg(feature = "faer")]
#[allow(unsafe_code)]
mod faer;
#[cfg(feature = "half")]
pub(crate) mod half;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "mmap")]
#[allow(unsafe_code)]
pub(crate) mod mmap;
#[cfg(feature = "ndarray")]
#[allow(unsafe_code)]
mod ndarray;
#[cfg(feature = "serde")]
mod serde;
