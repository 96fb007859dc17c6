//! What an array or a group needs from the place that holds its files.

use super::error::{Error, unsupported};
use super::file::File;
use alloc::{string::String, sync::Arc, vec::Vec};
use zarrs::storage::{Bytes, StoreKey};

/// A file of an array.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    /// The path from the array's root, such as `c/0/3`.
    pub(super) name: &'a str,
    /// The name of the file that holds the array's metadata.
    #[cfg_attr(not(feature = "zarr-remote"), expect(dead_code))]
    pub(super) document: &'static str,
    /// A hash of the array's element type and grid. If two keys have different hashes, they belong
    /// to different arrays. `supplied.rs` uses it to find a file's lock.
    pub(super) layout: u64,
}

impl Key<'_> {
    pub(super) fn of_document(document: &'static str, layout: u64) -> Key<'static> {
        Key {
            name: document,
            document,
            layout,
        }
    }

    /// Another file of the same array.
    pub(super) fn sibling(self, name: &str) -> Key<'_> {
        Key { name, ..self }
    }
}

/// The number of bytes at the start or the end of a file that the caller will read first. A remote
/// store fetches them in the same request that learns the file's size.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "zarr-remote"), expect(dead_code))]
pub(super) enum Edge {
    First(u64),
    Last(u64),
}

/// What a store answers when it is asked for a file that may well be missing.
pub(super) enum Lookup {
    Found(Bytes),
    Missing,
    /// The server answered 403, which some also do for a missing file.
    #[cfg_attr(not(feature = "zarr-remote"), expect(dead_code))]
    Forbidden(Error),
}

impl Lookup {
    /// The file, or `None` if it is certainly missing.
    pub(super) fn found(self) -> Result<Option<Bytes>, Error> {
        match self {
            Self::Found(bytes) => Ok(Some(bytes)),
            Self::Missing => Ok(None),
            Self::Forbidden(error) => Err(error),
        }
    }
}

/// The files of one array or group. A file counts as missing only if the store says that there is none.
pub(super) trait Store: Send + Sync {
    /// All of a file, or `None` if it is missing.
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error>;

    /// The current version of a file, to be read in parts, or `None` if it is missing.
    fn open(&self, key: Key, first_read: Edge) -> Result<Option<File>, Error>;

    fn contains(&self, key: Key) -> Result<bool, Error> {
        Ok(self.get(key)?.is_some())
    }

    fn look_up(&self, key: Key) -> Result<Lookup, Error> {
        Ok(self.get(key)?.map_or(Lookup::Missing, Lookup::Found))
    }

    /// Fails if a file seems to be missing only because a folder above it is out of reach. The
    /// result is the same for all the files in a folder, so one call for each folder is enough.
    fn check_reachable(&self, _: Key) -> Result<(), Error> {
        Ok(())
    }

    /// Whether each request waits for a server. If so, callers should make few requests, and make
    /// them in parallel.
    fn is_remote(&self) -> bool {
        false
    }

    /// The store for the folder `name` within this one. The name holds no `/`.
    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error>;

    /// The store for the folder that holds this one, and the name of this one in it.
    fn parent(&self) -> Option<(Arc<dyn Store>, String)>;

    /// The names of the folders within this one, or `None` if the store cannot list them.
    fn folders(&self) -> Result<Option<Vec<String>>, Error> {
        Ok(None)
    }

    /// The interface for writing to the store, or `None` if the store can only be read.
    fn writer(&self) -> Option<&dyn Writer>;
}

/// Computes the new contents of a file from the old. `None` stands for a missing file.
pub(super) type Change<'a> = &'a (dyn Fn(Option<Bytes>) -> Result<Option<Bytes>, Error> + Sync);

/// Changes the files of a [`Store`]. Each call takes effect atomically, whatever other writers do.
pub(super) trait Writer: Sync {
    /// Stores the metadata of a new array or group. Returns `false` if that file already exists.
    fn create(&self, document: Key, bytes: Bytes) -> Result<bool, Error>;

    /// Whether the store has a file or a folder whose name passes [`is_chunk_name`]. A store that
    /// cannot list its files checks only the keys that `likely` returns.
    fn has_chunks(&self, is_v2: bool, likely: &dyn Fn() -> Vec<StoreKey>) -> Result<bool, Error>;

    /// Replaces a file, or removes it for `None`.
    fn put(&self, key: Key, bytes: Option<Bytes>) -> Result<(), Error>;

    /// Applies `change` to a file. If another writer replaces the file between the read and the
    /// write, `change` is called again with what that writer stored.
    fn update(&self, key: Key, change: Change) -> Result<(), Error>;

    /// Whether a file can be removed and created again later without losing anything, such as its
    /// permissions.
    fn can_remake(&self, _: Key) -> bool {
        true
    }

    /// Whether [`Self::update`] can remove a file. If not, its `change` must not ask for that.
    fn can_remove_in_update(&self) -> bool {
        true
    }
}

/// The folder in which a new array of version 3 keeps its chunks. For an array of rank 0, this is
/// the name of the file that holds its only chunk.
pub(super) const CHUNKS: &str = "c";

/// Whether a new array would treat an existing file or folder called `name` as its own chunks.
pub(super) fn is_chunk_name(name: &str, is_v2: bool) -> bool {
    if is_v2 {
        name.split('.').all(|index| index.parse::<u64>().is_ok())
    } else {
        name == CHUNKS
    }
}

pub(super) fn writer_of(store: &dyn Store) -> Result<&dyn Writer, Error> {
    store
        .writer()
        .ok_or_else(|| unsupported("this store can only be read"))
}

/// Splits `a/b/` or `a/b` into `a/` and `b`. It gives `None` for an empty path.
pub(super) fn split_last(path: &str) -> Option<(&str, &str)> {
    let path = path.trim_end_matches('/');
    (!path.is_empty()).then(|| path.split_at(path.rfind('/').map_or(0, |slash| slash + 1)))
}

/// The folder of `path` if that is the path of a file of metadata, and otherwise `path` itself.
pub(super) fn without_document(path: &str) -> &str {
    match split_last(path) {
        Some((folder, "zarr.json" | ".zarray" | ".zgroup" | ".zattrs" | ".zmetadata")) => {
            folder.trim_end_matches('/')
        }
        _ => path,
    }
}
