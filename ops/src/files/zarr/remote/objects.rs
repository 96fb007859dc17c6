//! Reads the files of an array from a server, whole or in parts.

use super::client::{Refusal, causes};
use super::runtime::wait;
use crate::zarr::error::{Error, io};
use crate::zarr::file::{File, OUTDATED, Version};
use crate::zarr::store::{Edge, Key, Lookup};
use alloc::{format, string::String, string::ToString, sync::Arc, vec::Vec};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use object_store::{
    GetOptions, GetRange, OBJECT_STORE_COALESCE_DEFAULT, ObjectMeta, ObjectStore, coalesce_ranges,
    path::Path,
};
use tokio::runtime::Runtime;
use zarrs::storage::{Bytes, StorageError};

/// The objects under one prefix.
#[derive(Clone)]
pub(super) struct Objects {
    pub(super) store: Arc<dyn ObjectStore>,
    pub(super) runtime: &'static Runtime,
    pub(super) prefix: Path,
    /// Tells whether this metadata (the ETag, the time and the size) is sure to change when the
    /// object is next replaced. Only then can a reader that fetches parts detect a replacement.
    pub(super) has_version: fn(&ObjectMeta) -> bool,
    /// What to add to the message for the status 403.
    pub(super) advice: &'static str,
}

/// An object or a part of it.
pub(super) struct Fetched {
    pub(super) meta: ObjectMeta,
    range: Range<u64>,
    pub(super) bytes: Bytes,
}

impl Objects {
    pub(super) fn path(&self, name: &str) -> Path {
        (self.prefix.parts().chain(Path::from(name).parts())).collect()
    }

    async fn request(
        &self,
        path: &Path,
        range: Option<GetRange>,
    ) -> object_store::Result<Option<Fetched>> {
        let options = GetOptions::new().with_range(range);
        match self.store.get_opts(path, options).await {
            Ok(answer) => Ok(Some(Fetched {
                meta: answer.meta.clone(),
                range: answer.range.clone(),
                bytes: answer.bytes().await?,
            })),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(super) fn fetch(&self, key: Key) -> Result<Option<Fetched>, Error> {
        wait(self.runtime, self.request(&self.path(key.name), None))
            .map_err(|error| self.error(&error))
    }

    pub(super) fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        Ok(self.fetch(key)?.map(|fetched| fetched.bytes))
    }

    pub(super) fn look_up(&self, key: Key) -> Result<Lookup, Error> {
        match wait(self.runtime, self.request(&self.path(key.name), None)) {
            Ok(found) => Ok(found.map_or(Lookup::Missing, |found| Lookup::Found(found.bytes))),
            Err(error) => match Refusal::behind(&error) {
                Some(Refusal::Forbidden(_)) => Ok(Lookup::Forbidden(self.error(&error))),
                _ => Err(self.error(&error)),
            },
        }
    }

    /// Fetches the `edge` of an object, which also tells its size and its version. If the server
    /// does not support range requests, or `has_version` is false for the object, the whole object
    /// is fetched.
    pub(super) fn open(&self, key: Key, edge: Edge) -> Result<Option<File>, Error> {
        let ranges: &[GetRange] = match edge {
            Edge::First(len) => &[GetRange::Bounded(0..len)],
            // Some servers, such as Azure's, have ranges but cannot count them from the end.
            Edge::Last(len) => &[GetRange::Suffix(len), GetRange::Bounded(0..1)],
        };
        let path = self.path(key.name);
        for range in ranges {
            match wait(self.runtime, self.request(&path, Some(range.clone()))) {
                Ok(None) => return Ok(None),
                Ok(Some(first)) if (self.has_version)(&first.meta) => {
                    let size = first.meta.size;
                    let object = Object {
                        objects: self.clone(),
                        path,
                        first,
                        is_outdated: AtomicBool::new(false),
                    };
                    return Ok(Some(File::new(object, size)));
                }
                Ok(Some(_)) => break,
                Err(error) if matches!(Refusal::behind(&error), Some(Refusal::Range)) => {}
                Err(error) => return Err(self.error(&error)),
            }
        }
        Ok(self.get(key)?.map(File::from))
    }

    pub(super) fn error(&self, error: &object_store::Error) -> Error {
        io(self.explain(error))
    }

    fn explain(&self, error: &object_store::Error) -> String {
        match Refusal::behind(error) {
            Some(Refusal::Forbidden(answer)) => format!(
                "{answer}. S3 also answers so for a missing file, unless the reader has the right \
                 `s3:ListBucket`{}",
                self.advice
            ),
            Some(refusal) => refusal.to_string(),
            None => {
                // Add the innermost cause, because only it tells a refused connection from a bad
                // certificate.
                let (message, last) = (error.to_string(), causes(error).last());
                match last.map(ToString::to_string) {
                    Some(last) if !message.contains(&last) => format!("{message}: {last}"),
                    _ => message,
                }
            }
        }
    }
}

/// One version of an object. `first` is the response to the first request, and each later response
/// must have the same ETag, time and size.
struct Object {
    objects: Objects,
    path: Path,
    first: Fetched,
    is_outdated: AtomicBool,
}

impl Object {
    async fn read_range(&self, range: Range<u64>) -> Result<Bytes, StorageError> {
        let first = &self.first;
        if first.range.start <= range.start
            && range.end - first.range.start <= first.bytes.len() as u64
        {
            let offset = |position: u64| (position - first.range.start) as usize;
            return Ok(first.bytes.slice(offset(range.start)..offset(range.end)));
        }
        let version = |meta: &ObjectMeta| (meta.e_tag.clone(), meta.last_modified, meta.size);
        let len = range.end - range.start;
        match self.objects.request(&self.path, Some(range.into())).await {
            Ok(Some(part)) if version(&part.meta) == version(&first.meta) => {
                if part.bytes.len() as u64 != len {
                    return Err("the server sent a range of the wrong length".into());
                }
                return Ok(part.bytes);
            }
            // The range is refused if the object has become shorter.
            Err(error) if !matches!(Refusal::behind(&error), Some(Refusal::Range)) => {
                return Err(self.objects.explain(&error).into());
            }
            _ => {}
        }
        self.is_outdated.store(true, Relaxed);
        Err(OUTDATED.into())
    }
}

impl Version for Object {
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let read = |range| self.read_range(range);
        let parts = coalesce_ranges(ranges, read, OBJECT_STORE_COALESCE_DEFAULT);
        wait(self.objects.runtime, parts)
    }

    fn is_outdated(&self) -> bool {
        self.is_outdated.load(Relaxed)
    }
}
