//! Files in the safetensors format, which hold named tensors and a map of text.
//!
//! Without the feature `std`, an [`Archive`] can still be parsed from bytes.
//!
//! ```
//! use rankwise::{prelude::*, safetensors};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("model.safetensors");
//! let (weight, step) = (Tensor::from([[1_f32, 2.], [3., 4.]]), Tensor::from([9_i64]));
//! safetensors::save(&path, &[("fc.weight", &weight), ("step", &step)], &[("format", "pt")])?;
//!
//! let model = safetensors::Archive::open(&path)?;
//! assert!(model.names().eq(["fc.weight", "step"]));
//! assert_eq!(model.metadata()["format"], "pt");
//! let found = model.get("fc.weight")?.view_or_copy::<f32, shape![_, 2]>()?;
//! assert_eq!(*found, *weight);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod index;
#[cfg(feature = "std")]
mod input;
#[cfg(feature = "std")]
mod save;
#[cfg(feature = "std")]
mod shard_file;
#[cfg(feature = "std")]
mod shards;

pub use archive::Archive;
#[cfg(feature = "std")]
pub use save::{save, write};
