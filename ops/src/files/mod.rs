//! Files and stores.

// This comes first, for its macros.
#[cfg(any(feature = "npy", feature = "safetensors"))]
#[macro_use]
pub mod file;

#[cfg(feature = "npy")]
pub mod npy;
#[cfg(feature = "npy")]
pub mod npz;
#[cfg(feature = "safetensors")]
pub mod safetensors;
#[cfg(all(feature = "std", any(unix, windows, target_os = "wasi")))]
#[cfg(any(feature = "npy", feature = "safetensors", feature = "zarr"))]
mod temporary;
#[cfg(feature = "zarr")]
pub mod zarr;
