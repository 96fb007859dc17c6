//! Arrays on a real S3 server, which `.ci/zarr` starts on the loopback address.

use crate::support::{Grid, assert_fault, numbered, numbered_at, python, setting, succeeds};
use rankwise::prelude::*;
use rankwise::zarr::{ErrorKind, Format, Location};
use std::process;

const SECRET: &str = "loopback";

/// With keys and an endpoint, no client looks for either anywhere else.
fn settings(secret: &str) -> [(&'static str, String); 3] {
    let endpoint = format!("http://127.0.0.1:{}", setting("ZARR_S3_PORT"));
    [
        ("aws_endpoint_url", endpoint),
        ("aws_access_key_id", "tests".into()),
        ("aws_secret_access_key", secret.into()),
    ]
}

/// The variables that lead a program to the server.
pub fn environment() -> [(String, String); 3] {
    settings(SECRET).map(|(name, value)| (name.to_uppercase(), value))
}

/// An address that no earlier run of the tests has used.
pub fn address(name: &str) -> String {
    format!("s3://arrays/{}/{name}", process::id())
}

pub fn location(address: &str) -> Location {
    location_with(address, SECRET)
}

fn location_with(address: &str, secret: &str) -> Location {
    let settings = settings(secret);
    Location::s3(
        address,
        settings.iter().map(|(name, value)| (*name, &**value)),
    )
}

#[test]
fn a_bucket_is_written_and_read() {
    let formats = [
        ("chunks", Format::new([100, 128])),
        (
            "shards with spaces",
            Format::new([50, 64]).shards([100, 128]),
        ),
    ];
    for (name, format) in formats {
        let address = address(name);
        let (mut array, mut expected) = (numbered_at(location(&address), format), numbered());
        array.write(t![..120, 128..], &View::scalar(&0)).unwrap();
        expected.slice_mut(t![..120, 128..]).fill(0);
        let array = Grid::open(location(&address)).unwrap();
        assert_eq!(
            array.read(t![::-3, 1::2]).unwrap(),
            expected.slice(t![::-3, 1::2])
        );
    }
}

#[test]
fn a_wrong_key_is_not_taken_for_a_missing_array() {
    let address = address("absent");
    let open = |secret| Grid::open(location_with(&address, secret));
    assert_fault(
        open(SECRET),
        (&address, None),
        ErrorKind::NotFound,
        "no Zarr array",
    );
    assert_fault(open("wrong"), (&address, None), ErrorKind::Io, "403");
}

#[test]
fn a_name_is_the_same_as_for_zarr_python() {
    let names = [
        "température",
        "a~b",
        "a#b",
        "50%",
        "a%20b",
        "x[0]",
        "a+b=c&d",
        "why?",
    ];
    for name in names {
        let ours = address(&format!("{name}/ours"));
        numbered_at(location(&ours), Format::new([100, 128]));
        let again = Grid::create(location(&ours), [1, 1], Format::new([1, 1]));
        assert_fault(again, (&ours, None), ErrorKind::AlreadyExists, "already");
    }
    succeeds(
        python("bucket.py", &["copy", &address("")])
            .args(names)
            .envs(environment()),
    );
    for name in names {
        let array = Grid::open(location(&address(&format!("{name}/theirs")))).unwrap();
        assert_eq!(array.read(t![..]).unwrap(), numbered());
    }
}

#[test]
fn an_array_without_its_metadata_is_neither_read_nor_written_nor_reused() {
    let address = address("orphans");
    let array = numbered_at(location(&address), Format::new([100, 128]));
    let mut other = Grid::open(location(&address)).unwrap();
    let doomed = ["zarr.json", "c/0/0"].map(|key| format!("{address}/{key}"));
    succeeds(python("bucket.py", &["delete", &doomed[0], &doomed[1]]).envs(environment()));

    let place = (&address, None);
    assert_fault(array.read(t![..]), place, ErrorKind::NotFound, "deleted");
    assert_fault(
        other.write(t![..], &numbered()),
        place,
        ErrorKind::NotFound,
        "deleted",
    );
    let again = Grid::create(location(&address), [200, 256], Format::new([100, 128]));
    assert_fault(
        again,
        place,
        ErrorKind::AlreadyExists,
        "chunks of an earlier array",
    );
}
