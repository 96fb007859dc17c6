//! A web server on the loopback address that is as slow to answer as a distant one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::{thread, time::Duration};

const DELAY: Duration = Duration::from_millis(20);

/// Serves the files in `root` until the process ends, and returns their address.
pub fn start(root: PathBuf) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = format!("http://{}/", listener.local_addr()?);
    thread::spawn(move || {
        for stream in listener.incoming().map_while(Result::ok) {
            let root = root.clone();
            thread::spawn(move || converse(&stream, &root));
        }
    });
    Ok(address)
}

/// Answers the requests of one connection.
fn converse(mut stream: &TcpStream, root: &Path) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    while let Some(request) = lines.next() {
        let headers = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty()));
        thread::sleep(DELAY);
        let path = request.split(' ').nth(1).unwrap_or_default();
        let Ok(mut file) = File::open(root.join(path.trim_start_matches('/'))) else {
            stream.write_all(b"HTTP/1.1 404 \r\nContent-Length: 0\r\n\r\n")?;
            continue;
        };
        let size = file.metadata()?.len();
        let range = headers.iter().find_map(|header| range(header, size));
        let (start, end) = range.unwrap_or((0, size));
        let status = match range {
            Some(_) => format!("206 \r\nContent-Range: bytes {start}-{}/{size}", end - 1),
            None => "200 ".into(),
        };
        let len = end - start;
        // The files never change, so one tag serves for all.
        let head = format!("HTTP/1.1 {status}\r\nETag: \"1\"\r\nContent-Length: {len}\r\n\r\n");
        stream.write_all(head.as_bytes())?;
        file.seek(SeekFrom::Start(start))?;
        io::copy(
            &mut BufReader::with_capacity(1 << 18, file).take(len),
            &mut stream,
        )?;
    }
    Ok(())
}

/// The start and the end of the bytes that a header asks for, if it is `Range`.
fn range(header: &str, size: u64) -> Option<(u64, u64)> {
    let header = header.to_lowercase();
    Some(
        match header.strip_prefix("range: bytes=")?.split_once('-')? {
            ("", suffix) => (size.saturating_sub(suffix.parse().ok()?), size),
            (first, "") => (first.parse().ok()?, size),
            (first, last) => (first.parse().ok()?, size.min(last.parse::<u64>().ok()? + 1)),
        },
    )
}
