//! The ways to say where an array or a group is.

use super::address::without_secrets;
use super::archive::Archive;
use super::error::{Error, io, unsupported};
use super::folder::Folder;
use super::store::{Store, without_document};
use super::supplied::Supplied;
use alloc::string::{String, ToString};
use alloc::{format, sync::Arc};
use core::fmt;
use std::path::{self, Path};
use url::Url;
use zarrs::storage::{ReadableStorageTraits, ReadableWritableStorageTraits};

/// Where an array or a group is. Any path or string converts into one:
///
/// | Text | Is | Needs |
/// |---|---|---|
/// | `data.zarr/raw` | A folder, here that of the array `raw` in a group | |
/// | `data.zip/raw` | The same in a zip file, which can only be read | |
/// | `file:///data/data.zarr/raw` | The address of a folder or a zip file | |
/// | `https://host/data.zarr/raw` | An address on a web server, which can only be read | The feature `zarr-remote` |
/// | `s3://bucket/data.zarr/raw` | A prefix in an S3 bucket, with the settings of the `AWS_` environment variables | The feature `zarr-remote` |
///
/// The path of a `zarr.json`, a `.zarray` or a `.zgroup` stands for the folder that holds it.
/// An address's password and query are sent to the server, and are left out of every message.
///
/// Any other store of zarrs goes through [`read_only`](Self::read_only) or
/// [`writable`](Self::writable).
#[derive(Clone)]
pub struct Location {
    name: String,
    /// `From` cannot return an error, so any error from opening the store is kept here and returned
    /// when the location is used.
    store: Result<Arc<dyn Store>, Error>,
}

impl Location {
    /// The array at `path` in a store of zarrs that can be read. Error messages refer to that store
    /// as `name`.
    pub fn read_only(name: &str, store: Arc<dyn ReadableStorageTraits>, path: &str) -> Self {
        Self::within(
            name,
            Supplied::new(store, None, without_document(path)),
            path,
        )
    }

    /// The array at `path` in a store of zarrs that can be read and written. Error messages refer
    /// to that store as `name`. The threads of one process may safely write to the same chunk, but
    /// such a store offers no way to guard against writers in other processes.
    ///
    /// ```
    /// use rankwise::zarr::{Array, Format, Location, zarrs::storage::store::MemoryStore};
    /// use rankwise::prelude::*;
    ///
    /// let location = Location::writable("memory", std::sync::Arc::new(MemoryStore::new()), "raw");
    /// Array::<u8, Rank<2>>::create(location.clone(), [100, 100], Format::new([10, 10]))?;
    /// assert_eq!(Array::<u8, DynRank>::open(location)?.extents(), [100, 100]);
    /// # Ok::<(), rankwise::zarr::Error>(())
    /// ```
    pub fn writable(name: &str, store: Arc<dyn ReadableWritableStorageTraits>, path: &str) -> Self {
        Self::within(
            name,
            Supplied::new(store.clone(), Some(store), without_document(path)),
            path,
        )
    }

    /// The array at an `address` such as `s3://bucket/data.zarr`, with these settings in place of
    /// the `AWS_` environment variables. A setting has the name of its environment variable in
    /// lower case, and `aws_` may be left out: `endpoint`, `region`, `access_key_id`,
    /// `secret_access_key` or `skip_signature`. Only `AWS_ALLOW_HTTP` is still taken from the
    /// environment, unless it is given here.
    #[cfg(feature = "zarr-remote")]
    pub fn s3<'a>(address: &str, settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::new(address, super::remote::s3_with(address, settings))
    }

    fn new(name: &str, store: Result<Arc<dyn Store>, Error>) -> Self {
        let name = without_secrets(name);
        Self { name, store }
    }

    fn within(name: &str, store: Supplied, path: &str) -> Self {
        Self {
            name: format!("{}/{}", without_secrets(name), path.trim_matches('/')),
            store: Ok(Arc::new(store)),
        }
    }

    /// The location of `path` below this one.
    pub(super) fn join(&self, path: &str) -> Self {
        let mut names = path
            .split(path::is_separator)
            .filter(|name| !matches!(*name, "" | "."));
        let store = self.store.clone().and_then(|store| {
            names.try_fold(store, |store, name| match Path::new(name).file_name() {
                Some(plain) if plain == name => store.child(name),
                _ => Err(unsupported(format_args!(
                    "a path within a group cannot hold `{name}`"
                ))),
            })
        });
        let folder = without_document(&self.name).trim_end_matches('/');
        let name = format!("{folder}/{}", path.trim_matches('/'));
        Self { name, store }
    }

    /// Hands the store and its name to `task`, and adds that name to any error.
    pub(super) fn with_store<R>(
        self,
        task: impl FnOnce(&str, Arc<dyn Store>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        (self.store)
            .and_then(|store| task(&self.name, store))
            .map_err(|error| error.in_store(&self.name, None))
    }
}

impl<P: AsRef<Path>> From<P> for Location {
    fn from(path: P) -> Self {
        let path = path.as_ref();
        let name = path.display().to_string();
        let store = match name.split_once("://").map(|(scheme, _)| scheme) {
            #[cfg(feature = "zarr-remote")]
            Some("http" | "https") => super::remote::web(&name),
            #[cfg(feature = "zarr-remote")]
            Some("s3") => super::remote::s3(&name),
            Some("file") => file_address(&name),
            Some(_) => Err(unsupported(
                "an address must start with `file://`, or with `http://`, `https://` or `s3://`, \
                 which need rankwise's feature `zarr-remote`",
            )),
            None => local(path),
        };
        Self::new(&name, store)
    }
}

fn file_address(address: &str) -> Result<Arc<dyn Store>, Error> {
    let url = Url::parse(address).ok();
    let url = url.filter(|url| url.query().is_none() && url.fragment().is_none());
    let path = url.and_then(|url| url.to_file_path().ok()).ok_or_else(|| {
        unsupported("a `file://` address needs an absolute path, as in `file:///data`, with `%3F` for `?` and `%23` for `#`")
    })?;
    local(&path)
}

/// The store for a folder, or for a folder in a zip file.
fn local(path: &Path) -> Result<Arc<dyn Store>, Error> {
    // An absolute path still leads to the array after the working folder has changed.
    let mut root = path::absolute(path).map_err(io)?;
    let name = root.file_name().and_then(|name| name.to_str());
    if name.is_some_and(|name| without_document(name).is_empty()) && !root.is_dir() {
        root.pop();
    }
    Ok(match Archive::along(&root) {
        Some(archive) => Arc::new(archive?),
        None => Arc::new(Folder::new(root)),
    })
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Location").field(&self.name).finish()
    }
}
