//! A file that is deleted unless it is renamed into place.
//!
//! The crate tempfile cannot serve here. The feature `safetensors` would have to bring it even without
//! `std`, and it would then switch `std` on in a dependency that it shares with the matrix product.

use alloc::format;
use core::hash::BuildHasher;
use std::fs::{self, File};
use std::hash::RandomState;
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Temporary {
    pub(super) file: File,
    path: PathBuf,
}

impl Temporary {
    /// Creates a file such as `x.npy.1f3a9c0b7e52d846.tmp` beside `target`, so that whoever finds it
    /// after a kill can tell what it was meant to be. A `private` file is closed to other users until
    /// it is given its permissions.
    pub(super) fn beside(target: &Path, private: bool) -> io::Result<Self> {
        /// The target's name is cut to this many bytes, because the whole name has a limit too.
        const LONGEST_PREFIX: usize = 128;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let prefix = &name[..name.floor_char_boundary(LONGEST_PREFIX)];
        let random = RandomState::new().hash_one(target);
        let path = target.with_file_name(format!("{prefix}.{random:016x}.tmp"));

        let mut options = File::options();
        options.write(true).create_new(true);
        if private {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let file = options.open(&path)?;
        Ok(Self { file, path })
    }

    pub(super) fn rename_to(self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // This fails after the rename, when nothing is left to delete. Otherwise the save is already
        // returning a more useful error.
        let _ = fs::remove_file(&self.path);
    }
}
