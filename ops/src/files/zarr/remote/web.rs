//! An array on a web server, which can only be read.

use super::client::{Client, PATIENCE};
use super::objects::Objects;
use super::runtime::runtime;
use crate::zarr::error::{Error, io, unsupported};
use crate::zarr::file::File;
use crate::zarr::store::{Edge, Key, Lookup, Store, Writer, split_last, without_document};
use alloc::{format, string::String, sync::Arc};
use core::time::Duration;
use object_store::client::{HttpClient, HttpConnector};
use object_store::{ClientOptions, ObjectMeta, http::HttpBuilder, path::Path};
use reqwest::{Url, header::AUTHORIZATION};
use std::time::UNIX_EPOCH;
use zarrs::storage::Bytes;

pub(in crate::files::zarr) fn web(address: &str) -> Result<Arc<dyn Store>, Error> {
    // This also installs the cryptography that the client needs.
    runtime()?;
    let invalid = |error| unsupported(format_args!("the address is not valid: {error}"));
    let url = Url::parse(address).map_err(invalid)?;
    let inner = reqwest::Client::builder()
        .user_agent(concat!("rankwise/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(5))
        .http1_only()
        // After a redirect, the `Referer` header would reveal the query, which may hold a
        // signature, to the other server.
        .referer(false)
        .build()
        .map_err(io)?;

    // reqwest moves the user and the password from the address into a header.
    let request = (inner.get(url).build()).map_err(|error| unsupported(error.without_url()))?;
    let mut url = request.url().clone();
    let client = Client {
        inner: HttpClient::new(inner),
        patience: PATIENCE,
        query: url.query().map(String::from),
        authorization: request.headers().get(AUTHORIZATION).cloned(),
    };
    url.set_query(None);
    url.set_fragment(None);
    // reqwest leaves the user and the password in the address if they are not UTF-8, so remove them
    // here too.
    let _ = url.set_username("").and(url.set_password(None));

    let folder = String::from(without_document(url.path()));
    url.set_path(&folder);
    Web::at(url, HttpClient::new(client))
}

/// Whether `meta` is sure to change when the file is next replaced. The modification time counts
/// only whole seconds, and nginx builds its ETag from that time. Neither changes if a file is
/// replaced in the same second in which it was written, so these two are trusted only once the file
/// is two seconds old.
fn has_version(meta: &ObjectMeta) -> bool {
    let modified = meta.last_modified.timestamp();
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    // object_store gives the time 0 if the server names none.
    let is_settled = modified > 0 && now.cast_signed() - modified >= 2;
    let is_exact =
        |tag: &str| !tag.starts_with("W/") && !tag.starts_with(&format!("\"{modified:x}-"));
    is_settled || meta.e_tag.as_deref().is_some_and(is_exact)
}

/// Hands object_store a client that is already made.
#[derive(Debug)]
struct Connected(HttpClient);

impl HttpConnector for Connected {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(self.0.clone())
    }
}

struct Web {
    objects: Objects,
    /// The address of the folder. Its password and its query have been removed, and `client` adds
    /// them to each request.
    url: Url,
    client: HttpClient,
}

impl Web {
    fn at(url: Url, client: HttpClient) -> Result<Arc<dyn Store>, Error> {
        let store = HttpBuilder::new()
            .with_url(url.as_str().trim_end_matches('/'))
            .with_http_connector(Connected(client.clone()))
            .build();
        let objects = Objects {
            store: Arc::new(store.map_err(unsupported)?),
            runtime: runtime()?,
            prefix: Path::default(),
            has_version,
            advice: "",
        };
        Ok(Arc::new(Self {
            objects,
            url,
            client,
        }))
    }
}

impl Store for Web {
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        self.objects.get(key)
    }

    fn open(&self, key: Key, first_read: Edge) -> Result<Option<File>, Error> {
        self.objects.open(key, first_read)
    }

    fn look_up(&self, key: Key) -> Result<Lookup, Error> {
        self.objects.look_up(key)
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error> {
        let mut url = self.url.clone();
        (url.path_segments_mut()
            .map_err(|()| unsupported("the address has no path"))?)
        .pop_if_empty()
        .push(name);
        Self::at(url, self.client.clone())
    }

    fn parent(&self) -> Option<(Arc<dyn Store>, String)> {
        let (rest, name) = split_last(self.url.path())?;
        let mut url = self.url.clone();
        url.set_path(rest);
        let name = Path::from_url_path(name).ok()?.into();
        Some((Self::at(url, self.client.clone()).ok()?, name))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        None
    }
}
