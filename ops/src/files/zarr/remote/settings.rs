//! Turns an `s3://` address and its settings into a connection.

use super::bucket::Bucket;
use super::client::{Client, PATIENCE};
use super::objects::Objects;
use super::runtime::runtime;
use crate::zarr::address::without_secrets;
use crate::zarr::error::{Error, unsupported};
use crate::zarr::store::{Store, without_document};
use alloc::{string::String, sync::Arc};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Setting};
use object_store::client::{HttpClient, HttpConnector, ReqwestConnector};
use object_store::{ClientConfigKey, ClientOptions, path::Path};
use reqwest::Url;
use std::{collections::HashMap, env};

type Settings = HashMap<Setting, String>;

const ALLOW_HTTP: Setting = Setting::Client(ClientConfigKey::AllowHttp);

pub(in crate::files::zarr) fn s3(address: &str) -> Result<Arc<dyn Store>, Error> {
    connect(address, environment())
}

pub(in crate::files::zarr) fn s3_with<'a>(
    address: &str,
    given: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<Arc<dyn Store>, Error> {
    // The given settings replace the environment's, except for `AWS_ALLOW_HTTP`. A ban on plain
    // HTTP there still applies, unless the program passes `allow_http` itself.
    let mut settings = environment();
    settings.retain(|name, _| *name == ALLOW_HTTP);
    for (name, value) in given {
        settings.insert(name.parse().map_err(unsupported)?, value.into());
    }
    connect(address, settings)
}

fn environment() -> Settings {
    let variables = env::vars_os().filter_map(|(name, value)| {
        let name = name.to_str().filter(|name| name.starts_with("AWS_"))?;
        let value = value.into_string().ok().filter(|value| !value.is_empty())?;
        Some((name.to_ascii_lowercase().parse().ok()?, value))
    });
    variables.collect()
}

fn connect(address: &str, mut settings: Settings) -> Result<Arc<dyn Store>, Error> {
    let runtime = runtime()?;
    let (bucket, prefix) = split(address)?;
    check_headers(&settings)?;
    let has_endpoint = check_endpoint(&mut settings)?;
    let has_keys = [Setting::AccessKeyId, Setting::SecretAccessKey]
        .iter()
        .any(|name| settings.contains_key(name));
    // Without keys, object_store would fetch the token of the cloud machine's role, and send it to
    // whoever runs the endpoint.
    if has_endpoint && !has_keys {
        settings.insert(Setting::SkipSignature, "true".into());
    }
    let is_signed = !settings
        .get(&Setting::SkipSignature)
        .is_some_and(|value| is_true(value));

    let builder = AmazonS3Builder::new()
        .with_client_options(ClientOptions::new().with_timeout_disabled())
        .with_http_connector(Connector);
    let builder = (settings.into_iter()).fold(builder, |builder, (name, value)| {
        builder.with_config(name, value)
    });
    let store = builder.with_bucket_name(bucket).build();
    let store = store.map_err(unsupported)?;
    let role = (is_signed && !has_keys).then(|| store.credentials().clone());
    let objects = Objects {
        store: Arc::new(store),
        runtime,
        prefix,
        has_version: |meta| meta.e_tag.is_some(),
        advice: if has_keys {
            ""
        } else {
            ". No keys were given: they go in `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, or \
             in the settings of `Location::s3`, and `~/.aws` is not read"
        },
    };
    Ok(Arc::new(Bucket::new(objects, role)))
}

/// The bucket and the prefix of an address. The prefix is taken literally, with no
/// percent-decoding, as other S3 tools take it.
fn split(address: &str) -> Result<(&str, Path), Error> {
    let path = (address.strip_prefix("s3://"))
        .ok_or_else(|| unsupported("the address must start with `s3://`"))?;
    if without_secrets(address) != address {
        return Err(unsupported(
            "an `s3://` address takes neither keys nor a query: give them as settings",
        ));
    }
    let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._:".contains(letter);
    if bucket.is_empty() || !bucket.chars().all(is_allowed) {
        return Err(unsupported("the name of the bucket is not valid"));
    }
    let parts = without_document(prefix)
        .split('/')
        .filter(|part| !part.is_empty());
    let prefix = Path::parse(alloc::vec::Vec::from_iter(parts).join("/"));
    Ok((bucket, prefix.map_err(unsupported)?))
}

/// Refuses values that cannot go into a request, on which object_store would panic. A key that was
/// read from a file often ends in a line break.
fn check_headers(settings: &Settings) -> Result<(), Error> {
    use Setting::{AccessKeyId, DefaultRegion, Region, Token};
    for name in [AccessKeyId, DefaultRegion, Region, Token] {
        if (settings.get(&name)).is_some_and(|value| !value.bytes().all(|b| b.is_ascii_graphic())) {
            return Err(unsupported(format_args!(
                "the setting `{}` holds a space, a line break or a letter that is not ASCII",
                name.as_ref()
            )));
        }
    }
    Ok(())
}

/// Returns whether the settings name an endpoint. One that starts with `http://` allows plain HTTP,
/// unless the settings forbid that.
fn check_endpoint(settings: &mut Settings) -> Result<bool, Error> {
    let mut names = [Setting::S3Endpoint, Setting::Endpoint].into_iter();
    let Some(name) = names.find(|name| settings.contains_key(name)) else {
        return Ok(false);
    };
    // object_store would print a password or a query in its errors, and send neither.
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && without_secrets(url.as_str()) == url.as_str()
    };
    let url = (Url::parse(&settings[&name]).ok().filter(is_plain)).ok_or_else(|| {
        unsupported(
            "the endpoint must start with `https://` or `http://`, and have neither a password nor \
             a query",
        )
    })?;
    if url.scheme() == "http" && !is_true(settings.entry(ALLOW_HTTP).or_insert("true".into())) {
        return Err(unsupported(
            "the endpoint starts with `http://`, which `AWS_ALLOW_HTTP` or the setting \
             `allow_http` forbids",
        ));
    }
    settings.insert(name, url.as_str().trim_end_matches('/').into());
    Ok(true)
}

/// Whether a value is one of object_store's words for true.
fn is_true(value: &str) -> bool {
    ["1", "true", "on", "yes", "y"].contains(&&*value.to_ascii_lowercase())
}

/// Wraps each of object_store's own clients in a [`Client`].
#[derive(Debug)]
struct Connector;

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let patience = (options.get_config_value(&ClientConfigKey::ReadTimeout))
            .map_or(Ok(PATIENCE), |text| humantime::parse_duration(&text))
            .map_err(|error| object_store::Error::Generic {
                store: "S3",
                source: alloc::format!("the setting `read_timeout` is not valid: {error}").into(),
            })?;
        // Disable reqwest's read timeout, which would include the time of an upload. `Client`
        // applies the timeout itself.
        let options = options.clone().with_read_timeout_disabled();
        Ok(HttpClient::new(Client {
            inner: ReqwestConnector::default().connect(&options)?,
            patience,
            query: None,
            authorization: None,
        }))
    }
}
