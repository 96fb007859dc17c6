//! Arrays on web servers, with the quirks and the failures that real ones have.

use crate::metadata::version_2;
use crate::server::{Delivery, Request, Response, Server, from_folder};
use crate::support::{Grid, assert_fault, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::array::{BytesToBytesCodecTraits, CodecOptions, codec::GzipCodec};
use rankwise::zarr::{Array, Compression, ErrorKind, Format};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::{fs, path::Path, thread};
use tempfile::TempDir;

/// The one file for which a server fails.
const KEY: &str = "c/1/0";

type Answer = fn(&Path, Request) -> Response;

/// Serves a numbered array, and returns its address too.
fn serve(format: Format<u16, Rank<2>>, answer: Answer) -> (String, Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(folder.path().join("a.zarr"), format);
    let root = folder.path().to_owned();
    let server = Server::start(move |request| answer(&root, request));
    (format!("{}/a.zarr", server.address), server, folder)
}

fn chunked() -> Format<u16, Rank<2>> {
    Format::new([100, 128])
}

fn sharded() -> Format<u16, Rank<2>> {
    Format::new([50, 64]).shards([100, 128])
}

fn plain(root: &Path, request: Request) -> Response {
    from_folder(root, &request)
}

fn ignores_ranges(root: &Path, mut request: Request) -> Response {
    request.headers.remove("range");
    plain(root, request)
}

fn has_no_tags(root: &Path, request: Request) -> Response {
    let mut response = plain(root, request);
    response.headers.remove("ETag");
    response
}

fn counts_from_the_end(request: &Request) -> bool {
    (request.headers.get("range")).is_some_and(|range| range.starts_with("bytes=-"))
}

#[test]
fn an_address_reads_as_its_folder_does() {
    // Each of these refuses HEAD.
    let answers: [Answer; 7] = [
        plain,
        ignores_ranges,
        has_no_tags,
        |root, request| plain(root, request).sent(Delivery::Chunked),
        |root, request| match counts_from_the_end(&request) {
            true => ignores_ranges(root, request),
            false => plain(root, request),
        },
        |root, request| match counts_from_the_end(&request) {
            true => Response::new(400, ""),
            false => plain(root, request),
        },
        |root, request| {
            let mut response = ignores_ranges(root, request).with("Content-Encoding", "gzip");
            let (gzip, body) = (GzipCodec::new(1).unwrap(), response.body.into());
            response.body = gzip.encode(body, &CodecOptions::default()).unwrap().into();
            response.sent(Delivery::Chunked)
        },
    ];
    for answer in answers {
        for format in [chunked(), sharded()] {
            let (address, _, folder) = serve(format, answer);
            fs::remove_file(folder.path().join("a.zarr/c/0/1")).unwrap();
            let mut expected = numbered();
            expected.slice_mut(t![..100, 128..]).fill(0);

            let mut array = Grid::open(format!("{address}/")).unwrap();
            for slice in ["::-3, 1::2", "90:110, 120:"].map(|text| text.parse().unwrap()) {
                let array = Array::<u16, DynRank>::open(&address).unwrap();
                assert_eq!(
                    array.read(slice).unwrap(),
                    expected.view().into_dyn().slice(slice)
                );
            }
            let write = array.write(t![..], &View::scalar(&0));
            assert_eq!(write.unwrap_err().kind(), Some(ErrorKind::Unsupported));
        }
    }
}

#[test]
fn a_failing_server_is_never_read_as_the_fill_value() {
    let faults: [(fn(Response) -> Response, _); 5] = [
        (|_| Response::new(500, ""), "500"),
        (|_| Response::new(403, ""), "s3:ListBucket"),
        (|_| Response::new(405, ""), "405"),
        (
            |response| response.sent(Delivery::HangsUpAtOnce),
            "error sending request",
        ),
        (|response| response.sent(Delivery::HangsUpInTheBody), "body"),
    ];
    let sends_half_of_a_range: fn(Response) -> Response = |mut response| {
        response.body.truncate(response.body.len() / 2);
        response
    };
    let cases = (faults.map(|fault| (chunked(), fault)).into_iter())
        .chain(faults.map(|fault| (sharded(), fault)))
        .chain([(sharded(), (sends_half_of_a_range, "length"))]);
    // The client tries again for some seconds, so the cases run at once.
    thread::scope(|scope| {
        for (format, (fault, cause)) in cases {
            scope.spawn(move || {
                let folder = tempfile::tempdir().unwrap();
                numbered_at(&folder, format);
                let root = folder.path().to_owned();
                let Server { address, .. } = Server::start(move |request| {
                    let response = from_folder(&root, &request);
                    if request.path.ends_with(KEY) {
                        fault(response)
                    } else {
                        response
                    }
                });
                let element = Grid::open(&address).unwrap().read(t![100, 0]);
                assert_fault(element, (&address, Some(KEY)), ErrorKind::Io, cause);
            });
        }
    });
}

#[test]
fn an_array_that_has_left_the_server_is_not_read_as_the_fill_value() {
    let (address, _, folder) = serve(chunked(), plain);
    let array = Grid::open(&address).unwrap();
    fs::remove_dir_all(folder.path().join("a.zarr")).unwrap();
    assert_fault(
        array.read(t![..]),
        (&address, None),
        ErrorKind::NotFound,
        "moved or deleted",
    );
}

#[test]
fn version_2_opens_where_a_missing_file_is_forbidden() {
    let (_, server, folder) = serve(chunked(), |root, request| match plain(root, request) {
        Response { status: 404, .. } => Response::new(403, ""),
        response => response,
    });
    version_2(folder.path(), "", &[("0.0", [1, 2])]);
    let array = Array::<u8, Rank<2>>::open(&server.address).unwrap();
    assert_eq!(array.read(t![0, ..2]).unwrap().to_vec(), [1, 2]);
    let place = (&server.address, Some("0.1"));
    assert_fault(array.read(t![..]), place, ErrorKind::Io, "s3:ListBucket");
    let absent = format!("{}/absent", server.address);
    assert_fault(Grid::open(&absent), (&absent, None), ErrorKind::Io, "403");
}

#[test]
fn a_shard_of_256_chunks_takes_one_request_or_two() {
    let (address, server, _folder) = serve(Format::new([25, 8]).shards([200, 256]), plain);
    let array = Array::<u16, DynRank>::open(address).unwrap();
    server.requests();
    for (text, count) in [
        ("...", 1),
        ("::5, ::3", 1),
        ("30:, 9:", 2),
        (":, 7", 2),
        ("7, 7", 2),
    ] {
        let slice = text.parse().unwrap();
        assert_eq!(
            array.read(slice).unwrap(),
            numbered().into_dyn().slice(slice)
        );
        let requests = server.requests();
        assert_eq!(requests.len(), count, "{text}");
        let is_range = |request: &Request| request.headers.contains_key("range");
        assert!(count == 1 || requests.iter().all(is_range), "{text}");
    }
}

#[test]
fn a_shard_that_changes_between_all_requests_is_read_from_one_version() {
    let quirks: [Answer; 3] = [plain, has_no_tags, |root, request| {
        plain(root, request).with("ETag", "W/\"weak\"")
    }];
    for answer in quirks {
        let folder = tempfile::tempdir().unwrap();
        let format = Format::new([1, 8])
            .shards([4, 8])
            .compression(Compression::None);
        let array = Grid::create(&folder, [4, 8], format).unwrap();
        let (root, turn) = (folder.path().to_owned(), AtomicU16::new(0));
        let server = Server::start(move |request| {
            // The size stays the same, and the chunk of row 2 moves between two places.
            let rows = [[1, 0, 3, 4], [1, 2, 3, 0]];
            let rows = Tensor::from(rows[usize::from(turn.fetch_add(1, Relaxed) % 2)]);
            (array.clone().write(t![..], &rows.slice(t![.., None]))).unwrap();
            answer(&root, request)
        });
        let row = Grid::open(&server.address).unwrap().read(t![2]).unwrap();
        assert_eq!(row.to_vec(), [3; 8]);
    }
}
