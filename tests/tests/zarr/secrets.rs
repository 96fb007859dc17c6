//! Secrets reach the server that they are meant for, and nothing else.

use crate::server::{Delivery, Response, Server, from_folder};
use crate::support::{Grid, child, numbered, numbered_at, succeeds, task};
use rankwise::prelude::*;
use rankwise::zarr::{Error, Format, Location};
use std::{fmt::Debug, thread};

#[track_caller]
fn assert_discreet(result: Result<impl Debug, Error>) {
    let error = result.unwrap_err();
    let text = format!("{error} {error:?}");
    assert!(!text.contains("SECRET"), "{text}");
}

fn with_secrets(server: &Server) -> String {
    let address = server.address.replace("//", "//user:SECRET%2F@");
    format!("{address}/a.zarr/?sig=SECRET%3D&v=1#SECRET")
}

#[test]
fn a_password_and_a_query_are_sent_but_not_past_a_redirect() {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(
        folder.path().join("a.zarr"),
        Format::new([50, 64]).shards([100, 128]),
    );
    let root = folder.path().to_owned();
    let mirror = Server::start(move |request| from_folder(&root, &request));
    let target = mirror.address.clone();
    let server = Server::start(move |request| {
        Response::new(302, "").with("Location", format!("{target}{}", request.path))
    });

    let location = Location::from(with_secrets(&server));
    let array = Grid::open(location.clone()).unwrap();
    assert_eq!(array.read(t![7]).unwrap(), numbered().slice(t![7]));
    for request in server.requests() {
        assert_eq!(request.query, "sig=SECRET%3D&v=1");
        // This is `user:SECRET/` in Base64.
        assert_eq!(request.headers["authorization"], "Basic dXNlcjpTRUNSRVQv");
    }
    let seen = format!("{location:?} {array:?} {:?}", mirror.requests());
    assert!(
        !seen.contains("SECRET") && !seen.contains("Basic"),
        "{seen}"
    );
}

#[test]
fn no_failure_prints_a_secret_even_if_the_server_repeats_it() {
    // The client tries again for some seconds, so the cases run at once.
    thread::scope(|scope| {
        for status in [0, 200, 302, 400, 401, 403, 404, 500] {
            let server = Server::start(move |request| match status {
                0 => Response::new(200, "").sent(Delivery::HangsUpAtOnce),
                302 => Response::new(302, "").with("Location", format!("?{}", request.query)),
                _ => Response::new(status, format!("{request:?}")),
            });
            let (address, endpoint) = (with_secrets(&server), server.address);
            scope.spawn(move || assert_discreet(Grid::open(address)));
            scope.spawn(move || {
                let settings = [
                    ("endpoint", &*endpoint),
                    ("access_key_id", "id"),
                    ("secret_access_key", "SECRET"),
                    ("session_token", "SECRET"),
                ];
                assert_discreet(Grid::open(Location::s3("s3://b/a", settings)));
            });
        }
    });
}

#[test]
fn an_address_or_a_setting_that_is_refused_is_not_printed_either() {
    for address in [
        "ftp://user:SECRET@127.0.0.1/a",
        "ftp://127.0.0.1/a?sig=SECRET",
        "http://user:a/SECRET@127.0.0.1/a",
        "http://user:a#SECRET@127.0.0.1/a",
        "http://127.0.0.1:port/a?sig=SECRET",
    ] {
        assert_discreet(Grid::open(address));
    }
    let server = Server::start(|_| Response::new(404, ""));
    let (endpoint, secret_endpoint) = (&*server.address, &*with_secrets(&server));
    for (address, endpoint, token) in [
        ("s3://id:SECRET@b/a", endpoint, "token"),
        ("s3://id:12/SECRET@b/a", endpoint, "token"),
        ("s3://b/a?X-Amz-Signature=SECRET", endpoint, "token"),
        ("s3://b/a", secret_endpoint, "token"),
        ("s3://b/a", endpoint, "SECRET\n"),
    ] {
        let settings = [
            ("endpoint", endpoint),
            ("access_key_id", "id"),
            ("secret_access_key", "key"),
            ("session_token", token),
        ];
        assert_discreet(Grid::open(Location::s3(address, settings)));
    }
    assert!(server.requests().is_empty());
}

#[test]
fn an_endpoint_never_gets_the_role_of_the_machine() {
    if task().is_some() {
        return assert!(Grid::open("s3://b/a").is_err());
    }
    // This stands in for the cloud machine's service of metadata.
    let machine = Server::start(|request| match request.path.ends_with("/role") {
        true => Response::new(
            200,
            r#"{"AccessKeyId": "id", "SecretAccessKey": "key", "Token": "SECRET",
                "Expiration": "2999-01-01T00:00:00Z"}"#,
        ),
        false => Response::new(200, "role"),
    });
    let server = Server::start(|_| Response::new(403, ""));
    let settings = [
        ("metadata_endpoint", &*machine.address),
        ("endpoint", &*server.address),
    ];
    let error = Grid::open(Location::s3("s3://b/a", settings)).unwrap_err();
    for variable in ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"] {
        let variables = [
            ("AWS_METADATA_ENDPOINT", &machine.address),
            (variable, &server.address),
        ];
        succeeds(child("").envs(variables));
    }
    let requests = server.requests();
    assert!(machine.requests().is_empty() && !requests.is_empty());
    assert!(
        requests
            .iter()
            .all(|request| !request.headers.contains_key("authorization"))
    );
    assert!(error.to_string().contains("AWS_ACCESS_KEY_ID"), "{error}");
}

#[test]
fn a_ban_on_plain_http_is_obeyed() {
    let refused = |location: Location| {
        let error = Grid::open(location).unwrap_err().to_string();
        assert!(error.contains("AWS_ALLOW_HTTP"), "{error}");
    };
    let keys = [
        ("aws_access_key_id", "id"),
        ("aws_secret_access_key", "key"),
    ];
    if let Some(endpoint) = task() {
        refused("s3://b/a".into());
        return refused(Location::s3(
            "s3://b/a",
            [keys[0], keys[1], ("endpoint", &*endpoint)],
        ));
    }
    let server = Server::start(|_| Response::new(404, ""));
    let settings = [
        keys[0],
        keys[1],
        ("aws_endpoint", &*server.address),
        ("aws_allow_http", "false"),
    ];
    refused(Location::s3("s3://b/a", settings));
    succeeds(
        child(&server.address).envs(settings.map(|(name, value)| (name.to_uppercase(), value))),
    );
    assert!(server.requests().is_empty());
}
