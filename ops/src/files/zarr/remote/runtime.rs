//! Waits for the futures of object_store, which need a runtime of tokio.

use crate::zarr::error::{Error, io};
use std::sync::LazyLock;
use tokio::runtime::{Builder, Runtime};

/// The one runtime of all remote arrays. The first call also installs the cryptography for TLS.
pub(super) fn runtime() -> Result<&'static Runtime, Error> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum keys, but is far quicker to build"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        // This fails only if the program has already installed a cryptography provider, and then
        // that provider is used.
        let _ = cryptography.install_default();
        Builder::new_multi_thread().enable_all().build()
    });
    RUNTIME.as_ref().map_err(io)
}

/// Blocks the thread until `future` is done. The `block_on` of tokio and that of futures each panic
/// when they are called from a task of the same library. This uses pollster's, which does not:
///
/// ```
/// # use std::io::{BufRead, BufReader, Write};
/// # let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
/// # let empty_server = format!("http://{}", listener.local_addr().unwrap());
/// # std::thread::spawn(move || for stream in listener.incoming() {
/// #     let mut stream = stream.unwrap();
/// #     BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
/// #     write!(stream, "HTTP/1.1 404 \r\nConnection: close\r\n\r\n").unwrap();
/// # });
/// use rankwise::zarr::{ErrorKind, element_type};
///
/// let open = || async { element_type(&empty_server).unwrap_err().kind() };
/// assert_eq!(futures_executor::block_on(open()), Some(ErrorKind::NotFound));
/// let tokio = tokio::runtime::Builder::new_current_thread().build().unwrap();
/// assert_eq!(tokio.block_on(open()), Some(ErrorKind::NotFound));
/// ```
pub(super) fn wait<F: Future>(runtime: &Runtime, future: F) -> F::Output {
    let _context = runtime.enter();
    pollster::block_on(tokio::task::unconstrained(future))
}
