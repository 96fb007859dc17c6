//! Arrays on a web server, which fails in each way that it is told to.

use crate::support::{Grid, assert_fault, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::{ErrorKind, Format};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::{fs, path::Path, thread};

/// The one file for which a server fails.
const KEY: &str = "c/1/0";

#[derive(Clone, Copy, PartialEq)]
enum Quirk {
    None,
    IgnoresRanges,
    Status(u16),
    HangsUpAtOnce,
    HangsUpInTheBody,
    SendsHalfOfARange,
    /// It answers for the index of a shard, which is the end of the file, and then has no such file.
    LosesTheShard,
}

/// Serves a numbered array on the loopback address until the process ends, and returns its address.
fn serve(format: Format<u16, Rank<2>>, quirk: Quirk) -> (String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(folder.path().join("a.zarr"), format);
    let (root, listener) = (
        folder.path().to_owned(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let address = format!("http://{}/a.zarr", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming() {
            // A client may hang up once it has seen the status.
            let _ = answer(&stream.unwrap(), &root, quirk);
        }
    });
    (address, folder)
}

fn answer(mut stream: &TcpStream, root: &Path, quirk: Quirk) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let Some(first_line) = request.first() else {
        return Ok(());
    };
    let (is_head, path) = (
        first_line.starts_with("HEAD"),
        first_line.split(' ').nth(1).unwrap(),
    );
    let quirk = if path.ends_with(KEY) || quirk == Quirk::IgnoresRanges {
        quirk
    } else {
        Quirk::None
    };
    let range = request.iter().find_map(|line| {
        let (first, last) = line.strip_prefix("range: bytes=")?.split_once('-')?;
        Some((first.parse::<usize>().ok()?, last.parse::<usize>().ok()?))
    });

    let file = fs::read(root.join(&path[1..])).ok();
    let (status, headers, body) = match (&file, range, quirk) {
        (_, _, Quirk::HangsUpAtOnce) => return Ok(()),
        (_, _, Quirk::Status(status)) => (status, String::new(), &[][..]),
        (None, _, _) => (404, String::new(), &[][..]),
        (Some(file), Some((_, last)), Quirk::LosesTheShard) if last + 1 < file.len() => {
            (404, String::new(), &[][..])
        }
        (Some(file), None, _) | (Some(file), _, Quirk::IgnoresRanges) => {
            (200, String::new(), &file[..])
        }
        (Some(file), Some((first, last)), _) => {
            let header = format!("Content-Range: bytes {first}-{last}/{}\r\n", file.len());
            let is_short = quirk == Quirk::SendsHalfOfARange;
            let last = if is_short { first.midpoint(last) } else { last };
            (206, header, &file[first..=last])
        }
    };
    let len = body.len();
    write!(
        stream,
        "HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {len}\r\n{headers}\r\n"
    )?;
    match quirk {
        _ if is_head => Ok(()),
        Quirk::HangsUpInTheBody => stream.write_all(&body[..len / 2]),
        _ => stream.write_all(body),
    }
}

fn chunked() -> Format<u16, Rank<2>> {
    Format::new([100, 128])
}

fn sharded() -> Format<u16, Rank<2>> {
    Format::new([50, 64]).shards([100, 128])
}

#[test]
fn an_address_reads_as_its_folder_does() {
    let cases = [
        (chunked(), Quirk::None),
        (chunked(), Quirk::IgnoresRanges),
        (sharded(), Quirk::None),
        (sharded(), Quirk::IgnoresRanges),
    ];
    for (format, quirk) in cases {
        let (address, folder) = serve(format, quirk);
        fs::remove_file(folder.path().join("a.zarr/c/0/1")).unwrap();
        let mut expected = numbered();
        expected.slice_mut(t![..100, 128..]).fill(0);

        let mut array = Grid::open(format!("{address}/")).unwrap();
        assert_eq!(
            array.read(t![::-3, 1::2]).unwrap(),
            expected.slice(t![::-3, 1::2])
        );
        let write = array.write(t![..], &View::scalar(&0));
        assert_eq!(write.unwrap_err().kind(), Some(ErrorKind::Unsupported));
    }
}

#[test]
fn a_failing_server_is_never_read_as_the_fill_value() {
    let faults = [
        (Quirk::Status(500), "500"),
        (Quirk::Status(403), "403"),
        (Quirk::Status(405), "405"),
        (Quirk::HangsUpAtOnce, "error sending request"),
        (Quirk::HangsUpInTheBody, "body"),
    ];
    let of_shards = [
        (Quirk::SendsHalfOfARange, "length"),
        (Quirk::LosesTheShard, "removed"),
    ];
    let cases = (faults.map(|fault| (chunked(), fault)).into_iter()).chain(
        faults
            .into_iter()
            .chain(of_shards)
            .map(|fault| (sharded(), fault)),
    );
    // The client tries again for some seconds, so the cases run at once.
    thread::scope(|scope| {
        for (format, (quirk, cause)) in cases {
            scope.spawn(move || {
                let (address, _folder) = serve(format, quirk);
                let element = Grid::open(&address).unwrap().read(t![100, 0]);
                assert_fault(element, (&address, Some(KEY)), ErrorKind::Io, cause);
            });
        }
    });
}
