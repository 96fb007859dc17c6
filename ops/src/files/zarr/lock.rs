//! Lets the writers of a file in a folder take turns.
//!
//! A writer holds the operating system's lock on the file that it is about to replace, so the lock
//! is released even if the writer's process dies. A missing file cannot be locked, so it is created
//! by a rename that fails if another writer has created it first. Separate lock files are not used,
//! because one beside each chunk would halve the speed for small chunks.

use crate::files::temporary::{Temporary, check_writable};
use same_file::Handle;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// An open and locked file, which is the current one at its path. No other writer replaces it while
/// this value exists, unless the file system has no locks.
pub(super) struct Locked {
    pub(super) handle: Handle,
    pub(super) is_exclusive: bool,
}

impl Locked {
    /// Waits for the lock of the file at `path`. It fails if the file is missing or may not be
    /// written. That is checked here because a rename would replace even a read-only file.
    pub(super) fn acquire(path: &Path) -> io::Result<Self> {
        loop {
            if let Some(locked) = again_if_stale(|| Self::if_still_current(path))? {
                return check_writable(locked.file()).map(|()| locked);
            }
        }
    }

    /// Opens and locks the file at `path`. Returns `None` if the previous holder of the lock has
    /// replaced the file meanwhile, because a lock on the old file does not keep out writers of the
    /// new one.
    fn if_still_current(path: &Path) -> io::Result<Option<Self>> {
        let handle = Handle::from_file(File::options().read(true).write(true).open(path)?)?;
        let is_exclusive = lock(handle.as_file())?;
        let locked = Self {
            handle,
            is_exclusive,
        };
        Ok((locked.handle == Handle::from_path(path)?).then_some(locked))
    }

    pub(super) fn file(&self) -> &File {
        self.handle.as_file()
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing the file would not be enough while a forked child still has it open.
        let _ = self.file().unlock();
    }
}

/// Waits for the lock of `file`. Returns `false` if its file system has no locks.
fn lock(file: &File) -> io::Result<bool> {
    /// NFS gives this error, `ENOLCK`, if its server has no locks.
    const NO_LOCKS: Option<i32> = if cfg!(target_os = "linux") {
        Some(37)
    } else {
        None
    };
    loop {
        match file.lock() {
            Ok(()) => return Ok(true),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(false),
            Err(error) if NO_LOCKS.is_some() && error.raw_os_error() == NO_LOCKS => {
                return Ok(false);
            }
            Err(error) => return Err(error),
        }
    }
}

/// How an attempt to make a file has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Insertion {
    Done,
    AlreadyExists,
    /// The file system has no way to keep other writers out, and the caller needed one.
    Unguarded,
}

/// Renames `new` to `path`, unless a file is there. On some file systems, nothing can stop another
/// writer from creating the file between the check and the rename. There, if `needs_guard` is set,
/// it renames nothing and returns `Unguarded`.
pub(super) fn insert(new: Temporary, path: &Path, needs_guard: bool) -> io::Result<Insertion> {
    let mut new = match new.0.persist_noclobber(path) {
        Ok(_) => return Ok(Insertion::Done),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
            return Ok(Insertion::AlreadyExists);
        }
        Err(failure) if cfg!(unix) => Temporary(failure.file),
        Err(failure) => return Err(failure.error),
    };
    // Some file systems, such as mounted buckets, have no rename that refuses to overwrite. On
    // those, hold the folder's lock during the check and an ordinary rename.
    let folder = File::open(path.parent().unwrap_or(path))?;
    if !lock(&folder)? && needs_guard {
        return Ok(Insertion::Unguarded);
    } else if path.try_exists()? {
        return Ok(Insertion::AlreadyExists);
    }
    new.rename_to(path).map(|()| Insertion::Done)
}

/// Calls `read`. If that fails, waits for a shared lock and calls it once more. On Windows and its
/// network shares, a read fails while a writer holds the file's lock.
pub(super) fn read_past_writers<R>(
    file: &File,
    mut read: impl FnMut() -> io::Result<R>,
) -> io::Result<R> {
    read().or_else(|error| {
        file.lock_shared().map_err(|_| error)?;
        let result = read();
        file.unlock().and(result)
    })
}

/// Whether `error` is a stale file handle. NFS gives that error for an open file that another
/// machine has replaced.
pub(super) fn is_stale(error: &io::Error) -> bool {
    error.kind() == ErrorKind::StaleNetworkFileHandle
}

/// Repeats `attempt`, which opens a file, for as long as it fails with a stale file handle. The
/// number of tries is limited, because a network share that is gone gives the same error.
pub(super) fn again_if_stale<R>(attempt: impl Fn() -> io::Result<R>) -> io::Result<R> {
    const TRIES: usize = 1000;
    let mut results = core::iter::repeat_with(&attempt).take(TRIES);
    (results.find(|result| !result.as_ref().is_err_and(is_stale))).unwrap_or_else(attempt)
}
