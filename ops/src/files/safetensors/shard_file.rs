//! One file of a sharded checkpoint, which may have more shards than a process can keep open.

use super::index::Directory;
use super::input::{aligned_room, read_index};
use crate::file::{ErrorKind, FileError};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// The most shards that stay open, over all the checkpoints of the process. An open shard can still
/// be read after it is deleted or saved over. Any other is opened again for each tensor.
const MOST_KEPT_OPEN: usize = 16;
static KEPT_OPEN: AtomicUsize = AtomicUsize::new(0);

/// A file that counts towards [`MOST_KEPT_OPEN`] until it is dropped.
struct KeptFile(Mutex<File>);

impl KeptFile {
    /// Keeps `file` open, or closes it if the limit has been reached.
    fn new(file: File) -> Option<Self> {
        let one_more = |count| (count < MOST_KEPT_OPEN).then_some(count + 1);
        KEPT_OPEN.try_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Self(Mutex::new(file)))
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        KEPT_OPEN.fetch_sub(1, Relaxed);
    }
}

/// The facts about a file that change when it is rewritten or replaced.
#[derive(PartialEq)]
struct Version {
    len: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Version {
    fn of(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

/// A shard whose header has been read.
pub(super) struct ShardFile {
    /// The path as the user spelled it, for messages.
    path: PathBuf,
    /// The path with its links resolved. It leads to the same file after the working directory or a
    /// link such as `latest` has changed.
    resolved: PathBuf,
    kept: Option<KeptFile>,
    /// The version of the file that the header came from.
    version: Version,
    /// Where the bytes of its tensors start.
    data_start: u64,
}

impl ShardFile {
    /// Opens the shard at `path`, and returns it with its header.
    pub(super) fn open(path: PathBuf) -> Result<(Self, Directory), FileError> {
        let mut file = open_regular(&path)?;
        let version = Version::of(&file.metadata()?);
        let index = read_index(&file, Vec::new())?;
        let shard = Self {
            // Some virtual drives on Windows cannot resolve a path.
            resolved: fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?,
            path,
            version,
            data_start: file.stream_position()?,
            kept: KeptFile::new(file),
        };
        Ok((shard, index))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Reads `len` bytes from the offset `start` among the tensors. The buffer begins with some
    /// padding, so that those bytes are aligned for any element.
    pub(super) fn read(&self, start: u64, len: usize) -> Result<Vec<u8>, FileError> {
        match &self.kept {
            Some(KeptFile(file)) => {
                let file = file.lock().unwrap_or_else(PoisonError::into_inner);
                self.read_from(&file, start, len)
            }
            None => self.read_from(&open_regular(&self.resolved)?, start, len),
        }
    }

    fn read_from(&self, mut file: &File, start: u64, len: usize) -> Result<Vec<u8>, FileError> {
        let mut buffer = aligned_room(len)?;
        file.seek(SeekFrom::Start(self.data_start + start))?;
        let found = file.take(len as u64).read_to_end(&mut buffer)?;
        if found < len {
            let (len, found) = (len as u64, found as u64);
            return Err(FileError::truncated("the elements", len, found));
        }
        // This check comes after the read, so that it also sees a change during the read.
        if Version::of(&file.metadata()?) != self.version {
            let cause = "the shard has changed since the checkpoint was opened: open it again";
            return Err(FileError::new(ErrorKind::Io(io::ErrorKind::Other), cause));
        }
        Ok(buffer)
    }
}

fn open_regular(path: &Path) -> Result<File, FileError> {
    // Opening a pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(FileError::malformed("not a regular file"));
    }
    Ok(File::open(path)?)
}
