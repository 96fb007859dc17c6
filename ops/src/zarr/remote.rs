//! Connects to web servers and to S3, through zarrs's object stores.

use super::Error;
use super::error::{io, unsupported};
use super::store::Backend;
use alloc::{boxed::Box, sync::Arc};
use object_store::aws::AmazonS3Builder;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
    ReqwestConnector,
};
use object_store::{ClientOptions, ObjectStore, http::HttpBuilder, prefix::PrefixStore};
use reqwest::StatusCode;
use std::sync::LazyLock;
use tokio::runtime::{Builder, Runtime};
use zarrs::storage::storage_adapter::async_to_sync::{
    AsyncToSyncBlockOn, AsyncToSyncStorageAdapter,
};
use zarrs::storage::{
    AsyncReadableStorageTraits, MaybeBytes, MaybeBytesIterator, ReadableStorageTraits,
    StorageError, StoreKey, byte_range::ByteRangeIterator,
};
use zarrs_object_store::AsyncObjectStore;

pub(super) fn http(address: &str) -> Result<Backend, Error> {
    let builder = HttpBuilder::new()
        .with_url(address.trim_end_matches('/'))
        .with_client_options(ClientOptions::new().with_allow_http(true))
        .with_http_connector(StrictConnector);
    Ok(Backend::Other(
        Arc::new(blocking(|| builder.build())?),
        None,
    ))
}

pub(super) fn s3(address: &str) -> Result<Backend, Error> {
    bucket(address, AmazonS3Builder::from_env())
}

pub(super) fn s3_with<'a>(
    address: &str,
    settings: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<Backend, Error> {
    let mut builder = AmazonS3Builder::new();
    for (key, value) in settings {
        builder = builder.with_config(key.parse().map_err(unsupported)?, value);
    }
    bucket(address, builder)
}

fn bucket(address: &str, builder: AmazonS3Builder) -> Result<Backend, Error> {
    let path = (address.strip_prefix("s3://"))
        .ok_or_else(|| unsupported("the address must start with `s3://`"))?;
    let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
    // Plain HTTP is used only if the settings name an endpoint that starts with `http://`.
    let builder = builder.with_bucket_name(bucket).with_allow_http(true);
    let store = blocking(|| Ok(PrefixStore::new(builder.build()?, prefix)))?;
    let writer = store.adapter.clone();
    Ok(Backend::Other(Arc::new(store), Some(writer)))
}

/// The store that `build` makes, with calls that wait for their answer.
fn blocking<S: ObjectStore>(
    build: impl FnOnce() -> object_store::Result<S>,
) -> Result<Blocking<S>, Error> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum keys, but is far quicker to build"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        // This fails only if the program has chosen its own cryptography, which then serves too.
        let _ = cryptography.install_default();
        Builder::new_multi_thread().enable_all().build()
    });
    let runtime = RUNTIME.as_ref().map_err(io)?;
    let store = Arc::new(AsyncObjectStore::new(build().map_err(unsupported)?));
    let wait = WaitOn(runtime);
    let adapter = Arc::new(AsyncToSyncStorageAdapter::new(store.clone(), wait));
    Ok(Blocking {
        store,
        wait,
        adapter,
    })
}

/// zarrs's adapter fetches a whole file by asking for its size and then for that range. That doubles
/// the requests, and fails on a server without ranges. So this takes `get` past the adapter.
struct Blocking<S> {
    store: Arc<AsyncObjectStore<S>>,
    wait: WaitOn,
    adapter: Arc<AsyncToSyncStorageAdapter<AsyncObjectStore<S>, WaitOn>>,
}

impl<S: ObjectStore> ReadableStorageTraits for Blocking<S> {
    fn get(&self, key: &StoreKey) -> Result<MaybeBytes, StorageError> {
        self.wait.block_on(self.store.get(key))
    }

    fn get_partial_many<'a>(
        &'a self,
        key: &StoreKey,
        ranges: ByteRangeIterator<'a>,
    ) -> Result<MaybeBytesIterator<'a>, StorageError> {
        self.adapter.get_partial_many(key, ranges)
    }

    fn size_key(&self, key: &StoreKey) -> Result<Option<u64>, StorageError> {
        self.adapter.size_key(key)
    }

    fn supports_get_partial(&self) -> bool {
        self.adapter.supports_get_partial()
    }
}

#[derive(Clone, Copy)]
struct WaitOn(&'static Runtime);

impl AsyncToSyncBlockOn for WaitOn {
    /// The runtime's own `block_on` would panic if the caller is an async task.
    fn block_on<F: Future>(&self, future: F) -> F::Output {
        let _context = self.0.enter();
        futures_executor::block_on(tokio::task::unconstrained(future))
    }
}

/// object_store takes the status 405 for a missing file, which would read as the fill value. The
/// clients of this connector report it as an error.
#[derive(Debug)]
struct StrictConnector;

#[derive(Debug)]
struct StrictClient(HttpClient);

impl HttpConnector for StrictConnector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let client = ReqwestConnector::default().connect(options)?;
        Ok(HttpClient::new(StrictClient(client)))
    }
}

#[async_trait::async_trait]
impl HttpService for StrictClient {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let response = self.0.execute(request).await?;
        if response.status() == StatusCode::METHOD_NOT_ALLOWED {
            let cause = "the server answered 405 Method Not Allowed";
            return Err(HttpError::new_boxed(HttpErrorKind::Unknown, cause.into()));
        }
        Ok(response)
    }
}
