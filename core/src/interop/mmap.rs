//! A file as bytes in memory that are read only when they are touched.

use core::ops::Deref;
use std::path::{Path, PathBuf};
use std::{format, fs::File, io};

/// A file that is mapped into memory, read-only. It derefs to `[u8]`.
///
/// Only the pages that are touched are read, so the file may be larger than memory. The modules
/// `npy` and `safetensors` view the tensors in it.
#[doc(alias("memmap", "mmap_mode"))]
#[derive(Debug)]
pub struct MappedFile {
    map: memmap2::Mmap,
    path: PathBuf,
}

impl MappedFile {
    /// Maps the whole file.
    ///
    /// ```
    /// use rankwise::MappedFile;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("bytes");
    /// std::fs::write(&path, [1, 2, 3])?;
    /// // SAFETY: nothing else knows of this file.
    /// let file = unsafe { MappedFile::open(&path) }?;
    /// assert_eq!(file[1..], [2, 3]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be opened or mapped. The message names the path.
    ///
    /// # Safety
    /// Nothing, in this process or another, changes or shortens the file while it is mapped. The
    /// `save` functions of rankwise do neither: they put a new file in its place. The one exception
    /// is a file that is itself a mount point, as in a container, which they have to overwrite.
    pub unsafe fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref().to_path_buf();
        let map = File::open(&path).and_then(|file| {
            // A pipe reports a length of 0, so without this check it would be mapped as an empty
            // file.
            if !file.metadata()?.is_file() {
                let reason = "only a regular file can be mapped";
                return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
            }
            // SAFETY: the caller guarantees that nothing changes or shortens the file while it is
            // mapped.
            unsafe { memmap2::Mmap::map(&file) }
        });
        match map {
            Ok(map) => Ok(Self { map, path }),
            Err(cause) => {
                let message = format!("{}: {cause}", path.display());
                Err(io::Error::new(cause.kind(), message))
            }
        }
    }

    /// The path that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl AsRef<[u8]> for MappedFile {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
