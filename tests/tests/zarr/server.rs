//! A server on the loopback address that answers as a test tells it to.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, path::Path, thread, time::Duration};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    /// The names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub headers: HashMap<&'static str, String>,
    pub body: Vec<u8>,
    pub delivery: Delivery,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Plain,
    Chunked,
    /// The body is sent in eight parts, with this pause before each.
    Slow(Duration),
    HangsUpAtOnce,
    HangsUpInTheBody,
}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            headers: HashMap::new(),
            body: body.into(),
            delivery: Delivery::Plain,
        }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.insert(name, value.to_string());
        self
    }

    pub fn sent(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }
}

/// It serves until the process ends.
pub struct Server {
    pub address: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (answer, log) = (Arc::new(answer), Arc::<Mutex<Vec<_>>>::default());
        let shared = log.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let (stream, answer, log) = (stream.unwrap(), answer.clone(), shared.clone());
                thread::spawn(move || {
                    let request = receive(&stream)?;
                    log.lock().unwrap().push(request.clone());
                    // A client may hang up once it has seen the status.
                    send(&stream, answer(request)).ok()
                });
            }
        });
        Self { address, log }
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

fn receive(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let first = lines.next()?;
    let (method, rest) = first.split_once(' ')?;
    let target = rest.split(' ').next()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let headers = HashMap::<_, String>::from_iter(lines.map_while(|line| {
        let (name, value) = line.split_once(": ")?;
        Some((name.to_lowercase(), value.into()))
    }));
    let mut body = vec![0; (headers.get("content-length")).map_or(0, |len| len.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    Some(Request {
        method: method.into(),
        path: path.into(),
        query: query.into(),
        headers,
        body,
    })
}

fn send(mut stream: &TcpStream, response: Response) -> io::Result<()> {
    let (body, len) = (&response.body, response.body.len());
    let mut head = format!("HTTP/1.1 {} \r\nConnection: close\r\n", response.status);
    for (name, value) in &response.headers {
        head += &format!("{name}: {value}\r\n");
    }
    head += &match response.delivery {
        Delivery::HangsUpAtOnce => return Ok(()),
        Delivery::Chunked => "Transfer-Encoding: chunked\r\n\r\n".into(),
        _ => format!("Content-Length: {len}\r\n\r\n"),
    };
    stream.write_all(head.as_bytes())?;
    let mut parts = body.chunks(len.div_ceil(8).max(1));
    match response.delivery {
        Delivery::Chunked => parts.chain([&[][..]]).try_for_each(|part| {
            stream.write_all(&[format!("{:x}\r\n", part.len()).as_bytes(), part, b"\r\n"].concat())
        }),
        Delivery::Slow(pause) => parts.try_for_each(|part| {
            thread::sleep(pause);
            stream.write_all(part)
        }),
        Delivery::HangsUpInTheBody => stream.write_all(&body[..len / 2]),
        _ => stream.write_all(body),
    }
}

fn tag(bytes: &[u8]) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
    format!("\"{hash:x}\"")
}

/// Answers from the files in `root`, with ranges, tags and conditional writes. Every list is empty.
pub fn from_folder(root: &Path, request: &Request) -> Response {
    let path = root.join(&request.path[1..]);
    let (file, header) = (fs::read(&path).ok(), |name| request.headers.get(name));
    if request.query.contains("list-type") {
        return Response::new(200, "<ListBucketResult></ListBucketResult>");
    } else if request.method == "PUT" {
        if (header("if-none-match").is_some() && file.is_some())
            || header("if-match")
                .is_some_and(|wanted| Some(wanted) != file.as_deref().map(tag).as_ref())
        {
            return Response::new(412, "");
        }
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &request.body).unwrap();
        return Response::new(200, "").with("ETag", tag(&request.body));
    } else if request.method != "GET" {
        return Response::new(405, "");
    }
    let Some(file) = file else {
        return Response::new(404, "");
    };
    let Some(range) = header("range") else {
        return Response::new(200, &*file).with("ETag", tag(&file));
    };
    let len = file.len();
    let (start, end) = match range["bytes=".len()..].split_once('-').unwrap() {
        ("", suffix) => (len.saturating_sub(suffix.parse().unwrap()), len),
        (first, last) => (
            first.parse().unwrap(),
            len.min(last.parse::<usize>().unwrap() + 1),
        ),
    };
    if start >= end {
        return Response::new(416, "");
    }
    Response::new(206, &file[start..end])
        .with("ETag", tag(&file))
        .with("Content-Range", format!("bytes {start}-{}/{len}", end - 1))
}
