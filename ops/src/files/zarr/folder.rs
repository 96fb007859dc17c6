//! An array or a group in a folder.
//!
//! A writer fills a temporary file and renames it, and never changes a file in place. So a reader
//! that keeps a file open sees one version of it, and needs no lock.

use super::error::{Error, io, unsupported};
use super::file::{File, Version};
use super::lock::{Insertion, Locked, again_if_stale, insert, is_stale, read_past_writers};
use super::store::{CHUNKS, Change, Edge, Key, Store, Writer, is_chunk_name};
use super::threads::while_locked;
use crate::__ops::zeros;
use crate::files::temporary::{Temporary, sync};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use positioned_io::ReadAt;
use same_file::Handle;
use std::fs;
use std::io::{ErrorKind, Read, Result as IoResult, Write};
use std::path::{Path, PathBuf};
use zarrs::storage::{Bytes, StorageError, StoreKey};

pub(super) struct Folder {
    root: PathBuf,
}

impl Folder {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// Applies `open` to the path of a file, and returns `None` if the file is missing.
    fn existing<T>(&self, key: Key, open: impl Fn(&Path) -> IoResult<T>) -> IoResult<Option<T>> {
        let path = self.root.join(key.name);
        match open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => check_link(&path).map(|_| None),
            result => result.map(Some),
        }
    }

    /// A file's contents, and the open file that they came from.
    fn fetch(&self, key: Key) -> IoResult<Option<(Bytes, fs::File)>> {
        again_if_stale(|| {
            let Some(file) = self.existing(key, |path| fs::File::open(path))? else {
                return Ok(None);
            };
            Ok(Some((read_all(&file)?, file)))
        })
    }

    /// Replaces or removes the file `old`.
    fn replace(&self, key: Key, old: &Locked, bytes: Option<&Bytes>) -> IoResult<()> {
        let path = self.root.join(key.name);
        match bytes {
            Some(bytes) => filled(&path, Some(old.file()), bytes)?.rename_to(&path),
            None => fs::remove_file(path),
        }
    }

    /// Creates a file that was just found to be missing, and any folders that it needs. If `bytes`
    /// is `None`, the file is to stay missing, so this only checks that its folder is reachable.
    /// `needs_guard` is passed on to `insert`.
    fn make(&self, key: Key, bytes: Option<&Bytes>, needs_guard: bool) -> Result<Insertion, Error> {
        let Some(bytes) = bytes else {
            return self.check_reachable(key).map(|()| Insertion::Done);
        };
        let path = self.root.join(key.name);
        let new = match filled(&path, None, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.check_reachable(key)?;
                self.make_folders(key)
                    .and_then(|()| filled(&path, None, bytes))
            }
            result => result,
        };
        insert(new.map_err(io)?, &path, needs_guard).map_err(io)
    }

    /// Creates the folders between the array's folder and the file `key`. It does not create the
    /// array's own folder, because that is missing only if the array has been moved or deleted.
    fn make_folders(&self, key: Key) -> IoResult<()> {
        for (end, _) in key.name.match_indices('/') {
            match fs::create_dir(self.root.join(&key.name[..end])) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Returns whether anything is at `path`, and fails for a link that leads nowhere. Such a link looks
/// like a missing file, but stands for data that is out of reach, as on a disk that is not mounted.
fn check_link(path: &Path) -> IoResult<bool> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_symlink() && !path.exists() => {
            let cause = format!("the link {} leads nowhere", path.display());
            Err(std::io::Error::other(cause))
        }
        found => Ok(found.is_ok()),
    }
}

/// Writes `bytes` to a temporary file beside `path`, and waits until they are on the disk.
fn filled(path: &Path, old: Option<&fs::File>, bytes: &[u8]) -> IoResult<Temporary> {
    let new = Temporary::beside(path, ".partial", old)?;
    new.file().write_all(bytes)?;
    sync(new.file())?;
    Ok(new)
}

/// Reads a file that has just been opened. Unlike [`read`], it need not fill its buffer with zeros.
fn read_all(file: &fs::File) -> IoResult<Bytes> {
    let (len, mut bytes) = (file.metadata()?.len(), Vec::new());
    bytes.try_reserve_exact(usize::try_from(len).unwrap_or(usize::MAX))?;
    let mut rest = file.take(len);
    read_past_writers(file, || rest.read_to_end(&mut bytes))?;
    Ok(bytes.into())
}

fn read(file: &fs::File, range: &Range<u64>) -> IoResult<Bytes> {
    let len = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
    let mut bytes = (zeros::<u8, _>("read", (len,)).map_err(std::io::Error::other)?).into_vec();
    file.read_exact_at(range.start, &mut bytes)?;
    Ok(bytes.into())
}

impl Store for Folder {
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        Ok(self.fetch(key).map_err(io)?.map(|(bytes, _)| bytes))
    }

    fn open(&self, key: Key, _: Edge) -> Result<Option<File>, Error> {
        let open = |path: &Path| {
            let file = fs::File::open(path)?;
            let (size, is_stale) = (file.metadata()?.len(), AtomicBool::new(false));
            Ok(File::new(OpenFile { file, is_stale }, size))
        };
        again_if_stale(|| self.existing(key, open)).map_err(io)
    }

    fn contains(&self, key: Key) -> Result<bool, Error> {
        Ok(self.existing(key, Path::metadata).map_err(io)?.is_some())
    }

    fn check_reachable(&self, key: Key) -> Result<(), Error> {
        for (end, _) in key.name.rmatch_indices('/') {
            if check_link(&self.root.join(&key.name[..end])).map_err(io)? {
                break;
            }
        }
        Ok(())
    }

    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error> {
        Ok(Arc::new(Self::new(self.root.join(name))))
    }

    fn parent(&self) -> Option<(Arc<dyn Store>, String)> {
        // A path that ends in `..` has to be resolved to learn the folder's name.
        let root = match self.root.file_name() {
            Some(_) => self.root.clone(),
            None => self.root.canonicalize().ok()?,
        };
        let name = root.file_name()?.to_string_lossy().into();
        Some((Arc::new(Self::new(root.parent()?.into())), name))
    }

    fn folders(&self) -> Result<Option<Vec<String>>, Error> {
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.root).map_err(io)? {
            let entry = entry.map_err(io)?;
            if let (true, Ok(name)) = (entry.path().is_dir(), entry.file_name().into_string()) {
                names.push(name);
            }
        }
        Ok(Some(names))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Folder {
    fn create(&self, document: Key, bytes: Bytes) -> Result<bool, Error> {
        fs::create_dir_all(&self.root).map_err(io)?;
        Ok(self.make(document, Some(&bytes), false)? == Insertion::Done)
    }

    fn has_chunks(&self, is_v2: bool, _: &dyn Fn() -> Vec<StoreKey>) -> Result<bool, Error> {
        if !is_v2 {
            return Ok(self.root.join(CHUNKS).symlink_metadata().is_ok());
        }
        let mut entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        Ok(entries.any(|entry| is_chunk_name(&entry.file_name().to_string_lossy(), is_v2)))
    }

    fn put(&self, key: Key, bytes: Option<Bytes>) -> Result<(), Error> {
        loop {
            // Take the lock, so that a concurrent `update` cannot overwrite this write with data
            // that it read earlier. On a file system without locks, `update` refuses to run, so it
            // is safe to go on without one.
            if let Some(old) = self.existing(key, Locked::acquire).map_err(io)? {
                return self.replace(key, &old, bytes.as_ref()).map_err(io);
            } else if self.make(key, bytes.as_ref(), false)? == Insertion::Done {
                return Ok(());
            }
        }
    }

    /// A file that is removed and created again gets the default permissions and group, which could
    /// open it to more users. So a file may be removed only if it already has those defaults.
    #[cfg(unix)]
    fn can_remake(&self, key: Key) -> bool {
        use std::os::unix::fs::MetadataExt;
        let access = |file: fs::Metadata| (file.mode(), file.gid());
        let path = self.root.join(key.name);
        let Ok(old) = path.metadata() else {
            return true;
        };
        let new = Temporary::beside(&path, ".partial", None).and_then(|new| new.file().metadata());
        new.is_ok_and(|new| access(new) == access(old))
    }

    fn update(&self, key: Key, change: Change) -> Result<(), Error> {
        // The first call of `change` holds no lock, so it can use the threads of the current rayon
        // pool. The file that was read stays open in `seen`, so that the system cannot reuse its
        // identity (the inode on Unix) for a newer file, which would hide a replacement.
        let (old, seen) = self.fetch(key).map_err(io)?.unzip();
        let mut seen = seen.map(Handle::from_file).transpose().map_err(io)?;
        let mut new = change(old)?;
        loop {
            if let Some(old) = self.existing(key, Locked::acquire).map_err(io)? {
                if !old.is_exclusive {
                    return Err(no_locks());
                } else if seen.as_ref() != Some(&old.handle) {
                    let bytes = read_all(old.file()).map_err(io)?;
                    new = while_locked(|| change(Some(bytes)))?;
                }
                return self.replace(key, &old, new.as_ref()).map_err(io);
            } else if seen.take().is_some() {
                new = change(None)?;
            }
            match self.make(key, new.as_ref(), true)? {
                Insertion::Done => return Ok(()),
                Insertion::Unguarded => return Err(no_locks()),
                Insertion::AlreadyExists => {}
            }
        }
    }
}

fn no_locks() -> Error {
    unsupported(
        "this file system has no locks, so a write to a part of a chunk or a shard could undo \
         another writer's changes: write whole ones, or mount it with locks",
    )
}

struct OpenFile {
    file: fs::File,
    is_stale: AtomicBool,
}

impl Version for OpenFile {
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let read_each = || ranges.iter().map(|range| read(&self.file, range)).collect();
        read_past_writers(&self.file, read_each).map_err(|error| {
            self.is_stale.fetch_or(is_stale(&error), Relaxed);
            error.into()
        })
    }

    fn is_outdated(&self) -> bool {
        self.is_stale.load(Relaxed)
    }
}
