//! What some S3 servers do, and the real one of these tests does not.

use crate::server::{Delivery, Request, Response, Server, from_folder};
use crate::support::{Grid, assert_fault, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::{Compression, ErrorKind, Format, Location};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{path::Path, sync::Arc, thread, time::Duration};
use tempfile::TempDir;

const ADDRESS: &str = "s3://b/a";

fn bucket(
    answer: impl Fn(&Path, Request) -> Response + Send + Sync + 'static,
) -> (Location, TempDir) {
    bucket_with(&[], answer)
}

fn bucket_with(
    more: &[(&str, &str)],
    answer: impl Fn(&Path, Request) -> Response + Send + Sync + 'static,
) -> (Location, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_owned();
    let server = Server::start(move |request| answer(&root, request));
    let settings = [
        ("endpoint", &*server.address),
        ("access_key_id", "id"),
        ("secret_access_key", "key"),
    ];
    (Location::s3(ADDRESS, [&settings, more].concat()), folder)
}

#[test]
fn a_server_without_conditions_takes_only_whole_files() {
    for condition in ["if-match", "if-none-match"] {
        for ignores in [true, false] {
            let (location, _folder) = bucket(move |root, mut request| {
                if request.headers.remove(condition).is_some() && !ignores {
                    return Response::new(501, "<Code>NotImplemented</Code>");
                }
                from_folder(root, &request)
            });
            let mut array = numbered_at(location, Format::new([50, 64]).shards([100, 128]));
            let write = array.write(t![..50, ..64], &View::scalar(&1));
            let place = (ADDRESS, Some("c/0/0"));
            assert_fault(
                write,
                place,
                ErrorKind::Unsupported,
                "no conditional writes",
            );
            assert_eq!(array.read(t![..]).unwrap(), numbered());
        }
    }
}

#[test]
fn a_missing_bucket_is_not_a_missing_chunk() {
    let is_gone = Arc::new(AtomicBool::new(false));
    let flag = is_gone.clone();
    let (location, _folder) = bucket(move |root, request| match flag.load(Relaxed) {
        true => Response::new(404, "<Error><Code>NoSuchBucket</Code></Error>"),
        false => from_folder(root, &request),
    });
    let mut array = numbered_at(location.clone(), Format::new([100, 128]));
    is_gone.store(true, Relaxed);
    let results = [
        array.read(t![0, 0]).map(drop),
        array.write(t![0, 0], &View::scalar(&1)),
        array.write(t![..], &View::scalar(&0)),
        Grid::open(location).map(drop),
    ];
    for error in results.map(Result::unwrap_err) {
        assert!(error.to_string().contains("NoSuchBucket"), "{error}");
    }
}

#[test]
fn a_bucket_in_another_region_names_the_setting() {
    let answers: [fn(&Path, Request) -> Response; 2] = [
        |_, _| Response::new(301, "").with("x-amz-bucket-region", "eu-west-2"),
        |_, _| {
            Response::new(
                400,
                "<Code>AuthorizationHeaderMalformed</Code><Region>eu-west-2</Region>",
            )
        },
    ];
    for answer in answers {
        let open = Grid::open(bucket(answer).0);
        assert_fault(open, (ADDRESS, None), ErrorKind::Io, "AWS_REGION=eu-west-2");
    }
}

#[test]
fn a_lack_of_keys_names_the_settings() {
    // This stands in for the cloud machine's service of metadata. With no keys from it, the client
    // makes no other request.
    let machine = Server::start(|_| Response::new(404, ""));
    let location = Location::s3(ADDRESS, [("metadata_endpoint", &*machine.address)]);
    for setting in ["AWS_SKIP_SIGNATURE", "AWS_ACCESS_KEY_ID", "~/.aws"] {
        assert_fault(
            Grid::open(location.clone()),
            (ADDRESS, None),
            ErrorKind::Io,
            setting,
        );
    }
    assert!(!machine.requests().is_empty());
}

#[test]
fn a_slow_transfer_finishes_and_a_stalled_one_is_tried_again() {
    let has_stalled = AtomicBool::new(false);
    let (location, _folder) = bucket_with(&[("read_timeout", "1s")], move |root, request| {
        let response = from_folder(root, &request);
        if !request.path.ends_with("c/0/0") {
            response
        } else if request.method == "PUT" {
            thread::sleep(Duration::from_secs(2));
            response
        } else if has_stalled.swap(true, Relaxed) {
            response.sent(Delivery::Slow(Duration::from_millis(250)))
        } else {
            // If the client waited for this answer, it would find a damaged chunk.
            Response::new(200, "x").sent(Delivery::Slow(Duration::from_secs(20)))
        }
    });
    let array = numbered_at(
        location,
        Format::new([200, 256]).compression(Compression::None),
    );
    assert_eq!(array.read(t![..]).unwrap(), numbered());
}
