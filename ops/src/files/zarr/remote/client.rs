//! The HTTP client through which object_store sends its requests.
//!
//! On its own, object_store needs each response body to be uncompressed and of a known length, puts
//! a time limit on a whole transfer, and quotes the address and the server's answer in its errors.
//! So this client reads each body itself, gives up only when a transfer stalls, and keeps secrets
//! out of what object_store sees.

use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};
use core::{error::Error, fmt, time::Duration};
use futures_util::StreamExt;
use object_store::client::{
    HttpClient, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpResponseBody, HttpService,
};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode};
use std::io::Read;
use tokio::time::timeout;

/// How long a server may stay silent, unless the user has chosen otherwise.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

/// The slowest upload speed that the timeout allows for, in bytes a second. This client cannot see
/// the progress of an upload, so it extends the timeout by the time that the upload would take at
/// this speed. If an upload really stalls, TCP ends it much sooner.
const SLOWEST_UPLOAD: u64 = 2 << 10;

pub(super) struct Client {
    pub(super) inner: HttpClient,
    pub(super) patience: Duration,
    /// The query of the address, which may hold a signature.
    pub(super) query: Option<String>,
    /// The user and the password of the address.
    pub(super) authorization: Option<HeaderValue>,
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}

/// A response that this client turns into an error itself, because object_store would misinterpret
/// it or would retry it in vain.
#[derive(Debug)]
pub(super) enum Refusal {
    /// The server did not send the range of bytes that was asked for.
    Range,
    /// The server does not know the operation, or one of its conditions.
    NotImplemented,
    /// The status is 403, with S3's code for the cause if there is one.
    Forbidden(String),
    Other(String),
}

impl Refusal {
    /// The refusal that has caused `error`, if one has.
    pub(super) fn behind(error: &object_store::Error) -> Option<&Self> {
        causes(error).find_map(|cause| cause.downcast_ref())
    }
}

/// `error`, its cause, the cause of that, and so on.
pub(super) fn causes<'a>(
    error: &'a (dyn Error + 'static),
) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    core::iter::successors(Some(error), |&error| error.source())
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range => f.write_str("the server did not send the range that was asked for"),
            Self::NotImplemented => f.write_str("the server answered 501 Not Implemented"),
            Self::Forbidden(cause) | Self::Other(cause) => f.write_str(cause),
        }
    }
}

impl Error for Refusal {}

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        Self::new(HttpErrorKind::Unknown, refusal)
    }
}

#[async_trait::async_trait]
impl HttpService for Client {
    async fn call(&self, mut request: HttpRequest) -> Result<HttpResponse, HttpError> {
        self.complete(&mut request)?;
        let wants_range = request.headers().contains_key(header::RANGE);
        let is_get = request.method() == Method::GET;
        let upload = Duration::from_secs(request.body().content_length() as u64 / SLOWEST_UPLOAD);

        let response = timeout(self.patience + upload, self.inner.execute(request)).await;
        let response = response.map_err(|_| self.stalled())?;
        let (mut head, body) = response.map_err(repeatable)?.into_parts();
        let (status, encoding) = (head.status, head.headers.remove(header::CONTENT_ENCODING));
        let encoding = encoding.and_then(|name| Some(name.to_str().ok()?.to_ascii_lowercase()));
        let is_gzip = matches!(encoding.as_deref(), Some("gzip" | "x-gzip"));

        // A range of a compressed body cannot be decompressed.
        let lacks_range = status == StatusCode::OK
            || (status == StatusCode::PARTIAL_CONTENT && is_gzip)
            || matches!(status.as_u16(), 400 | 416 | 501);
        if wants_range && lacks_range {
            return Err(Refusal::Range.into());
        }
        let mut bytes = self.receive(body, &head.headers).await?;
        if !status.is_success() {
            bytes = check_failure(status, &head.headers, &bytes, is_get)?.into();
        } else if is_gzip && is_get {
            bytes = gunzip(&bytes)?;
        } else if let Some(name @ ("br" | "deflate" | "zstd")) = encoding.as_deref() {
            let cause =
                format!("the server compressed its answer with {name}, which was not requested");
            return Err(Refusal::Other(cause).into());
        }
        (head.headers).insert(header::CONTENT_LENGTH, bytes.len().into());
        Ok(HttpResponse::from_parts(head, bytes.into()))
    }
}

impl Client {
    /// Adds the address's query and credentials to a request, and asks for a body that is not
    /// compressed.
    fn complete(&self, request: &mut HttpRequest) -> Result<(), Refusal> {
        if let Some(query) = &self.query {
            let invalid = |_| Refusal::Other("the query of the address is not valid".into());
            *request.uri_mut() = (format!("{}?{query}", request.uri()).parse()).map_err(invalid)?;
        }
        let headers = request.headers_mut();
        headers.insert(
            header::ACCEPT_ENCODING,
            HeaderValue::from_static("identity"),
        );
        if let Some(authorization) = &self.authorization {
            headers.insert(header::AUTHORIZATION, authorization.clone());
        }
        Ok(())
    }

    async fn receive(
        &self,
        body: HttpResponseBody,
        headers: &HeaderMap,
    ) -> Result<Vec<u8>, HttpError> {
        let too_large = |_| Refusal::Other("the server's answer is too large for memory".into());
        let len =
            (headers.get(header::CONTENT_LENGTH)).and_then(|len| len.to_str().ok()?.parse().ok());
        let (mut bytes, mut pieces) = (Vec::new(), body.bytes_stream());
        (bytes.try_reserve_exact(len.unwrap_or(0))).map_err(too_large)?;
        while let Some(piece) =
            (timeout(self.patience, pieces.next()).await).map_err(|_| self.stalled())?
        {
            let piece = piece.map_err(|error| HttpError::new(HttpErrorKind::Request, error))?;
            bytes.try_reserve(piece.len()).map_err(too_large)?;
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }

    fn stalled(&self) -> HttpError {
        let cause = format!("the transfer stalled for {:?}", self.patience);
        HttpError::new_boxed(HttpErrorKind::Request, cause.into())
    }
}

/// Changes the kind of a timeout or an interruption to one that object_store always retries. It
/// would not otherwise retry a conditional write. A retry never overwrites anything twice: if the
/// first attempt has arrived, the condition of the second fails. An update then starts again, and
/// `create` reports that the array exists.
fn repeatable(error: HttpError) -> HttpError {
    match error.kind() {
        HttpErrorKind::Timeout | HttpErrorKind::Interrupted => {
            HttpError::new(HttpErrorKind::Request, error)
        }
        _ => error,
    }
}

fn gunzip(compressed: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    (flate2::read::MultiGzDecoder::new(compressed).read_to_end(&mut bytes))
        .map_err(|error| Refusal::Other(format!("the server's gzip is damaged: {error}")))?;
    Ok(bytes)
}

/// Handles a response whose status is not a success. It returns either a `Refusal` or the body to
/// pass on to object_store. That body holds only S3's error code, because the rest of the original
/// may repeat the request's signature or token.
fn check_failure(
    status: StatusCode,
    headers: &HeaderMap,
    body: &[u8],
    is_get: bool,
) -> Result<String, Refusal> {
    let body = String::from_utf8_lossy(body);
    let code = word_in(&body, "<Code>").unwrap_or_default();
    let region = (headers.get("x-amz-bucket-region"))
        .and_then(|region| region.to_str().ok())
        .or_else(|| word_in(&body, "<Region>"));
    let answer = format!("the server answered {status} {code}");
    let answer = answer.trim_end();
    Err(match (status.as_u16(), code, region) {
        (501, ..) | (_, "NotImplemented", _) => Refusal::NotImplemented,
        (301 | 307, _, Some(region)) | (400, "AuthorizationHeaderMalformed", Some(region)) => {
            Refusal::Other(format!(
                "the bucket is in another region: set `AWS_REGION={region}`, or give \
                 `Location::s3` that `region`"
            ))
        }
        (403, ..) if is_get => Refusal::Forbidden(answer.into()),
        // object_store would take either of these for a missing file.
        (404, "NoSuchBucket", _) | (405, ..) => Refusal::Other(answer.into()),
        _ => return Ok(code.to_string()),
    })
}

/// The one word that follows `tag` in an error of S3.
fn word_in<'a>(body: &'a str, tag: &str) -> Option<&'a str> {
    let (word, _) = body.split_once(tag)?.1.split_once('<')?;
    let is_word = word
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_word && word.len() <= 64).then_some(word)
}
