//! rankwise with other crates' types, and with files.

mod allocations;
mod complex;
mod half;
mod image;
mod ndarray;
mod npy;
mod npz;
mod released;
mod safetensors;
mod saving;
#[cfg(target_os = "linux")]
mod saving_process;
mod serde;
mod shards;
mod traits;

use rankwise::file::{ErrorKind, FileError};
use std::{fmt::Debug, path::PathBuf};
use tempfile::TempDir;

/// A path in a new folder, which lasts as long as the first of the pair.
fn scratch(name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, FileError>, kind: ErrorKind, part: &str) {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(part), "no `{part}` in: {error}");
    assert_eq!(error.kind(), kind, "{error}");
}

/// A copy of `bytes` at an address that leaves `remainder` when it is divided by 8.
fn placed<'a>(buffer: &'a mut Vec<u8>, bytes: &[u8], remainder: usize) -> &'a [u8] {
    *buffer = vec![0; bytes.len() + 16];
    let start = buffer.as_ptr().align_offset(8) + remainder;
    buffer[start..][..bytes.len()].copy_from_slice(bytes);
    &buffer[start..][..bytes.len()]
}
