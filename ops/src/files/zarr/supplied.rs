//! An array in a store of zarrs that the user has supplied.
//!
//! Such a store has neither locks nor conditional writes, and may change a file in place. So each
//! file that is in use has a [`Guard`], which all the threads of the process share.

use super::error::{Error, io, unsupported};
use super::file::{File, OUTDATED, Version};
use super::store::{Change, Edge, Key, Store, Writer, split_last};
use super::threads::while_locked;
use alloc::{boxed::Box, collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::ops::Range;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use zarrs::storage::byte_range::ByteRange;
use zarrs::storage::{Bytes, ReadableStorage, StorageError, StoreKey, WritableStorage};

pub(super) struct Supplied {
    reader: ReadableStorage,
    writer: Option<WritableStorage>,
    /// The array's path in the store, with a `/` at its end unless it is empty.
    prefix: String,
}

impl Supplied {
    pub(super) fn new(
        reader: ReadableStorage,
        writer: Option<WritableStorage>,
        path: &str,
    ) -> Self {
        let path = path.trim_matches('/');
        let prefix = format!("{path}{}", if path.is_empty() { "" } else { "/" });
        Self {
            reader,
            writer,
            prefix,
        }
    }

    fn at(&self, path: &str) -> Arc<dyn Store> {
        Arc::new(Self::new(self.reader.clone(), self.writer.clone(), path))
    }

    fn key(&self, name: &str) -> Result<StoreKey, Error> {
        StoreKey::new(format!("{}{name}", self.prefix)).map_err(unsupported)
    }

    /// Reads a file. The caller holds its guard.
    fn fetch(&self, key: Key) -> Result<Option<Bytes>, Error> {
        self.reader.get(&self.key(key.name)?).map_err(io)
    }

    fn size(&self, name: &str) -> Result<Option<u64>, Error> {
        self.reader.size_key(&self.key(name)?).map_err(io)
    }

    /// Replaces or removes a file, and increments `writes`, which is the counter in the file's
    /// guard.
    fn replace(&self, key: Key, bytes: Option<Bytes>, writes: &mut u64) -> Result<(), Error> {
        let writer = (self.writer.as_ref()).expect("only a store with a writer is written to");
        *writes += 1;
        match bytes {
            Some(bytes) => writer.set(&self.key(key.name)?, bytes),
            None => writer.erase(&self.key(key.name)?),
        }
        .map_err(io)
    }
}

impl Store for Supplied {
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        let guard = Guard::of(key);
        let _reading = guard.read();
        self.fetch(key)
    }

    fn open(&self, key: Key, _: Edge) -> Result<Option<File>, Error> {
        let guard = Guard::of(key);
        let reading = guard.read();
        let size = (self.reader.supports_get_partial()).then(|| self.size(key.name));
        let Some(size) = size.transpose()?.flatten() else {
            // zarrs's file system store reports no size after any error, such as a lack of
            // permission. Only reading the file can tell such an error from a missing file.
            return Ok(self.fetch(key)?.map(File::from));
        };
        let writes = *reading;
        drop(reading);
        let (reader, key) = (self.reader.clone(), self.key(key.name)?);
        let version = Guarded {
            reader,
            key,
            guard,
            writes,
        };
        Ok(Some(File::new(version, size)))
    }

    fn contains(&self, key: Key) -> Result<bool, Error> {
        Ok(matches!(self.size(key.name), Ok(Some(_))) || self.get(key)?.is_some())
    }

    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error> {
        Ok(self.at(&format!("{}{name}", self.prefix)))
    }

    fn parent(&self) -> Option<(Arc<dyn Store>, String)> {
        split_last(&self.prefix).map(|(rest, name)| (self.at(rest), name.into()))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        self.writer.as_ref().map(|_| self as _)
    }
}

impl Writer for Supplied {
    fn create(&self, document: Key, bytes: Bytes) -> Result<bool, Error> {
        let guard = Guard::of(document);
        let mut writes = guard.write();
        if self.fetch(document)?.is_some() {
            return Ok(false);
        }
        self.replace(document, Some(bytes), &mut writes)?;
        Ok(true)
    }

    fn has_chunks(&self, _: bool, likely: &dyn Fn() -> Vec<StoreKey>) -> Result<bool, Error> {
        for key in likely() {
            if self.size(key.as_str())?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn put(&self, key: Key, bytes: Option<Bytes>) -> Result<(), Error> {
        self.replace(key, bytes, &mut Guard::of(key).write())
    }

    fn update(&self, key: Key, change: Change) -> Result<(), Error> {
        let guard = Guard::of(key);
        let (seen, old) = {
            let writes = guard.read();
            (*writes, self.fetch(key)?)
        };
        // The first call of `change` holds no lock, so it can use the threads of the current rayon
        // pool.
        let mut new = change(old)?;
        let mut writes = guard.write();
        if *writes != seen {
            let old = self.fetch(key)?;
            new = while_locked(|| change(old))?;
        }
        self.replace(key, new, &mut writes)
    }
}

/// Identifies a file by the `layout` hash and the `name` of its `Key`.
type FileId = (u64, String);

/// The guards that are in use. Two store objects may lead to the same files, and there is no way to
/// detect that. So a guard is looked up by the array's layout hash and the file's name, and not by
/// the store. If two different arrays end up with the same guard, they merely wait for each other.
static GUARDS: Mutex<BTreeMap<FileId, Arc<RwLock<u64>>>> = Mutex::new(BTreeMap::new());

/// The lock of one file, which also counts the writes to it.
struct Guard {
    id: FileId,
    /// The lock, around the number of writes. It is `None` only during `drop`.
    writes: Option<Arc<RwLock<u64>>>,
}

impl Guard {
    fn of(key: Key) -> Self {
        let id = (key.layout, key.name.into());
        let mut guards = GUARDS.lock().unwrap_or_else(PoisonError::into_inner);
        let writes = Some(Arc::clone(guards.entry(Clone::clone(&id)).or_default()));
        Self { id, writes }
    }

    fn lock(&self) -> &RwLock<u64> {
        self.writes.as_ref().expect("the guard is alive")
    }

    fn read(&self) -> RwLockReadGuard<'_, u64> {
        self.lock().read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, u64> {
        self.lock().write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let mut guards = GUARDS.lock().unwrap_or_else(PoisonError::into_inner);
        // The table holds one reference, and this guard another.
        if (self.writes.take()).is_some_and(|writes| Arc::strong_count(&writes) == 2) {
            guards.remove(&self.id);
        }
    }
}

/// The version of a file that was current when its guard's counter equalled `writes`. Reads fail
/// once the counter has moved on.
struct Guarded {
    reader: ReadableStorage,
    key: StoreKey,
    guard: Guard,
    writes: u64,
}

impl Version for Guarded {
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let writes = self.guard.read();
        if *writes != self.writes {
            return Err(OUTDATED.into());
        }
        let ranges = Box::new(ranges.iter().cloned().map(ByteRange::new));
        let parts = self.reader.get_partial_many(&self.key, ranges)?;
        (parts.ok_or("it was removed while it was being read")?).collect()
    }

    fn is_outdated(&self) -> bool {
        *self.guard.read() != self.writes
    }
}
