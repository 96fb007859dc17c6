//! NumPy's `.npz` archives: zip files of named `.npy` files.
//!
//! ```
//! use rankwise::{npz, prelude::*};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("batch.npz");
//! let (x, y) = (Tensor::from([[0.5_f32, 1.5]]), Tensor::from([7_i64]));
//! npz::save_compressed(&path, &[("train/x", &x), ("train/y", &y)])?;
//!
//! let mut archive = npz::Archive::open(&path)?;
//! assert!(archive.names().eq(["train/x", "train/y"]));
//! assert_eq!(archive.header("train/x")?.to_string(), "f32 [1, 2]");
//! assert_eq!(archive.load::<i64, shape![_]>("train/y")?, y);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod save;
mod shield;

pub use archive::Archive;
pub use save::{save, save_compressed};

use crate::file::{ErrorKind, FileError};
use std::io;
use zip::result::ZipError;

const SUFFIX: &str = ".npy";

fn from_zip(error: ZipError) -> FileError {
    match error {
        ZipError::Io(error) => blame_the_archive(error.into()),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            FileError::new(ErrorKind::Unsupported, error)
        }
        _ => FileError::malformed(format_args!(
            "truncated, damaged or not a .npz file: {error}"
        )),
    }
}

/// Turns the I/O errors with which zip and deflate report damage into `Malformed`.
fn blame_the_archive(error: FileError) -> FileError {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        ErrorKind::Io(InvalidData | InvalidInput | UnexpectedEof) => {
            FileError::malformed(format_args!("the archive is damaged: {error}"))
        }
        _ => error,
    }
}
