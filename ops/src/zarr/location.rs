//! The ways to say where an array is.

use super::Error;
use super::error::{io, unsupported};
use super::store::{Backend, Store};
use alloc::string::{String, ToString};
use alloc::{format, sync::Arc};
use core::fmt;
use std::path::{self, Path};
use zarrs::storage::{ReadableStorageTraits, ReadableWritableStorageTraits};

/// Where an array is. Any path or string converts into one:
///
/// | Text | Is | Needs |
/// |---|---|---|
/// | `data.zarr/raw` | A folder, here that of the array `raw` in a group | |
/// | `https://host/data.zarr/raw` | An address on a web server, which can only be read | The feature `zarr-remote` |
/// | `s3://bucket/data.zarr/raw` | A prefix in an S3 bucket, with the settings of the `AWS_` environment variables | The feature `zarr-remote` |
///
/// Any other store of zarrs goes through [`read_only`](Self::read_only) or
/// [`writable`](Self::writable).
#[derive(Clone)]
pub struct Location {
    name: String,
    /// A conversion cannot fail, so its error waits here until the location is used.
    backend: Result<Backend, Error>,
    /// The path of the array within the back end.
    path: String,
}

impl Location {
    /// The array at `path` in a store of zarrs that can be read. Errors call that store `name`.
    pub fn read_only(name: &str, store: Arc<dyn ReadableStorageTraits>, path: &str) -> Self {
        Self::within(name, Backend::Other(store, None), path)
    }

    /// The array at `path` in a store of zarrs that can be read and written. Errors call that store
    /// `name`.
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
        Self::within(name, Backend::Other(store.clone(), Some(store)), path)
    }

    /// The array at an `address` such as `s3://bucket/data.zarr`, with these settings in place of
    /// the environment's. A setting is named as its variable is, but in lower case, and `aws_` may
    /// be left out: `endpoint`, `region`, `access_key_id`, `secret_access_key` or `skip_signature`.
    #[cfg(feature = "zarr-remote")]
    pub fn s3<'a>(address: &str, settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::new(address, super::remote::s3_with(address, settings))
    }

    fn new(name: &str, backend: Result<Backend, Error>) -> Self {
        let (name, path) = (name.into(), String::new());
        Self {
            name,
            backend,
            path,
        }
    }

    fn within(name: &str, backend: Backend, path: &str) -> Self {
        let path = path.trim_matches('/');
        Self {
            name: format!("{name}/{path}"),
            backend: Ok(backend),
            path: path.into(),
        }
    }

    /// Hands the store to `task`, and adds the store's name to any error.
    pub(super) fn with_store<R>(
        self,
        task: impl FnOnce(Store) -> Result<R, Error>,
    ) -> Result<R, Error> {
        (self.backend)
            .and_then(|backend| task(Store::new(&self.name, backend, &self.path)))
            .map_err(|error| error.in_store(&self.name, None))
    }
}

impl<P: AsRef<Path>> From<P> for Location {
    fn from(path: P) -> Self {
        let path = path.as_ref();
        let name = path.display().to_string();
        let backend = match name.split_once("://").map(|(scheme, _)| scheme) {
            #[cfg(feature = "zarr-remote")]
            Some("http" | "https") => super::remote::http(&name),
            #[cfg(feature = "zarr-remote")]
            Some("s3") => super::remote::s3(&name),
            Some(_) => Err(unsupported(
                "an address needs rankwise's feature `zarr-remote`, and must start with `http://`, \
                 `https://` or `s3://`",
            )),
            // After a change of the working folder, a relative path would find no chunk, and the
            // whole array would read as its fill value.
            None => path::absolute(path).map(Backend::Folder).map_err(io),
        };
        Self::new(&name, backend)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Location").field(&self.name).finish()
    }
}
