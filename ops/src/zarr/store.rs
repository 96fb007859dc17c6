//! The files of one array, through the stores of zarrs.

use super::Error;
use super::error::{io, unsupported};
use super::file::File;
use alloc::{format, string::String, sync::Arc};
use core::hash::BuildHasher;
use std::{hash::RandomState, path::Path, path::PathBuf};
use zarrs::filesystem::FilesystemStore;
use zarrs::storage::{
    AtomicRenameStorageTraits, Bytes, ReadableStorage, StorageError, StoreKey, WritableStorage,
    WritableStorageTraits,
};

#[derive(Clone)]
pub(super) enum Backend {
    Folder(PathBuf),
    /// Any other store, and the way to write to it if there is one.
    Other(ReadableStorage, Option<WritableStorage>),
}

/// A back end, with keys that are relative to one array.
pub(super) struct Store {
    pub(super) name: String,
    backend: Backend,
    prefix: String,
}

impl Store {
    pub(super) fn new(name: &str, backend: Backend, path: &str) -> Self {
        let separator = if path.is_empty() { "" } else { "/" };
        Self {
            name: name.into(),
            backend,
            prefix: format!("{path}{separator}"),
        }
    }

    fn key(&self, key: &str) -> Result<StoreKey, Error> {
        StoreKey::new(format!("{}{key}", self.prefix)).map_err(unsupported)
    }

    fn reader(&self) -> Result<ReadableStorage, Error> {
        Ok(match &self.backend {
            Backend::Folder(path) => Arc::new(folder(path)?),
            Backend::Other(reader, _) => reader.clone(),
        })
    }

    pub(super) fn writer(&self) -> Result<WritableStorage, Error> {
        match &self.backend {
            Backend::Folder(path) => Ok(Arc::new(folder(path)?)),
            Backend::Other(_, None) => Err(unsupported("this store can only be read")),
            Backend::Other(_, Some(writer)) => Ok(writer.clone()),
        }
    }

    /// All of a file, or `None` if the store says that there is none.
    pub(super) fn get(&self, key: &str) -> Result<Option<Bytes>, Error> {
        self.reader()?.get(&self.key(key)?).map_err(io)
    }

    /// Replaces a file, or removes it for `None`.
    pub(super) fn put(&self, key: &str, bytes: Option<Bytes>) -> Result<(), Error> {
        let key = self.key(key)?;
        match (bytes, &self.backend) {
            (Some(bytes), Backend::Folder(path)) => replace_atomically(&folder(path)?, &key, bytes),
            (Some(bytes), _) => self.writer()?.set(&key, bytes),
            (None, _) => self.writer()?.erase(&key),
        }
        .map_err(io)
    }

    /// A file whose parts are fetched when they are read, or `None` if the store says that there is
    /// none.
    pub(super) fn file_in_parts(&self, key: &str) -> Result<Option<File>, Error> {
        let (reader, stored_key) = (self.reader()?, self.key(key)?);
        match reader.size_key(&stored_key).map_err(io)? {
            Some(size) => Ok(Some(File::new(reader, stored_key, size))),
            // zarrs's store for folders gives no size after any error, such as a lack of permission.
            // Only a read tells that from a missing file.
            None => Ok(self.get(key)?.map(File::from)),
        }
    }
}

/// Each use gets a store of its own, because one keeps a lock for every key that it has ever seen,
/// and so would grow with the array.
fn folder(path: &Path) -> Result<FilesystemStore, Error> {
    FilesystemStore::new(path).map_err(unsupported)
}

/// The store writes in place, so a process that is killed would leave half a chunk. zarrs's adapter
/// against that uses a fixed temporary name, whose remains would stop the next attempt.
fn replace_atomically(
    folder: &FilesystemStore,
    key: &StoreKey,
    bytes: Bytes,
) -> Result<(), StorageError> {
    let random = RandomState::new().hash_one(());
    let temporary = StoreKey::new(format!("{}.{random:x}.partial", key.as_str()))?;
    (folder.set(&temporary, bytes))
        .and_then(|()| folder.rename(&temporary, key))
        .inspect_err(|_| drop(folder.erase(&temporary)))
}
