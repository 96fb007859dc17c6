//! Slices of [Zarr](https://zarr.dev) arrays, which may be far larger than memory.
//!
//! An [`Array`] lies in a folder, on a server or in any other [`Location`], cut into compressed
//! *chunks*. A read or a write touches only the chunks that hold a selected element, and works on
//! them in parallel. Any number of threads and processes may read and write an array at once.
//! A [`Group`] holds arrays and other groups by name.
//!
//! ```
//! use rankwise::prelude::*;
//! use rankwise::zarr::{Array, Format};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path();
//! let format = Format::new([16, 256, 256]);
//! let mut volume = Array::<u16, shape![_, 2048, 2048]>::create(path, [5000, 2048, 2048], format)?;
//! volume.write(t![7, 0, ..3], &Tensor::from([1, 2, 3]))?;
//!
//! let row: Tensor<u16, shape![4]> = volume.read(t![7, 0, 3::-1])?;
//! assert_eq!(row.to_vec(), [0, 3, 2, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod archive;
mod array;
mod block;
mod chunk;
mod codecs;
mod consolidated;
mod creation;
mod document;
mod error;
mod excerpt;
mod file;
mod folder;
mod format;
mod grid;
mod group;
mod halo;
mod header;
mod hierarchy;
mod location;
mod lock;
mod memory;
mod metadata;
mod missing;
mod names;
mod read;
#[cfg(feature = "zarr-remote")]
mod remote;
mod shard;
mod store;
mod supplied;
mod threads;
mod write;

pub use array::{Array, element_type};
pub use error::{Error, ErrorKind};
pub use format::{Compression, Format};
pub use group::Group;
pub use header::Header;
pub use location::Location;
/// The JSON library whose types represent the attributes of arrays and groups.
#[doc(no_inline)]
pub use serde_json;
/// The library that has the stores and the codecs, in the version that [`Location`] accepts.
#[doc(no_inline)]
pub use zarrs;
