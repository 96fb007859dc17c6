//! An array or a group in a zip file, which can only be read.

use super::error::{Error, io, malformed, too_large, unsupported};
use super::file::{File, Version};
use super::memory::allocate;
use super::store::{Edge, Key, Store, Writer, split_last};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::ops::{Bound, Range};
use positioned_io::{RandomAccessFile, ReadAt, SizeCursor};
use std::io::{BufReader, ErrorKind, Read, Result as IoResult, Seek, SeekFrom};
use std::path::Path;
use zarrs::storage::{Bytes, StorageError};
use zip::{CompressionMethod, ZipArchive, result::ZipError};

/// One folder of a zip file.
pub(super) struct Archive {
    contents: Arc<Contents>,
    /// The folder's path, with a `/` at its end unless it is empty.
    prefix: String,
}

struct Contents {
    file: Arc<RandomAccessFile>,
    zip: ZipArchive<Reader>,
    /// The index in `zip` of each file in the archive, by its path.
    members: BTreeMap<String, usize>,
}

impl Archive {
    /// Opens the store for `path` if it names a zip file or a folder inside one, such as
    /// `a.zip/raw`. Returns `None` for any other path.
    pub(super) fn along(path: &Path) -> Option<Result<Self, Error>> {
        let is_zip = |path: &&Path| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
                && path.is_file()
        };
        let file = path.ancestors().find(is_zip)?;
        let inner = path.strip_prefix(file).ok()?.iter();
        Some(Self::new(
            file,
            inner.map(|name| format!("{}/", name.display())).collect(),
        ))
    }

    fn new(path: &Path, mut prefix: String) -> Result<Self, Error> {
        let file = Arc::new(RandomAccessFile::open(path).map_err(io)?);
        let zip = ZipArchive::new(Reader::new(&file)).map_err(zip_error)?;
        let mut members = BTreeMap::new();
        for (number, name) in zip.file_names().enumerate() {
            // Some programs on Windows write backslashes, and macOS adds a folder of its own.
            let name = name.map_err(zip_error)?.replace('\\', "/");
            let name = name.trim_start_matches("./").trim_start_matches('/');
            if !(name.is_empty() || name.ends_with('/') || name.starts_with("__MACOSX/")) {
                members.insert(String::from(name), number);
            }
        }
        let contents = Arc::new(Contents { file, zip, members });
        // Zipping a folder puts all its files below one top folder of the same name. The user's
        // path may leave that top folder out, so add it here.
        if let [top] = &*contents.folders("")
            && !["zarr.json", ".zarray", ".zgroup"]
                .iter()
                .any(|name| contents.members.contains_key(*name))
            && (prefix.is_empty() || contents.below(&prefix).next().is_none())
        {
            prefix = format!("{top}/{prefix}");
        }
        Ok(Self { contents, prefix })
    }

    fn at(&self, prefix: String) -> Arc<dyn Store> {
        let contents = self.contents.clone();
        Arc::new(Self { contents, prefix })
    }

    fn number(&self, key: Key) -> Option<usize> {
        let path = format!("{}{}", self.prefix, key.name);
        self.contents.members.get(&path).copied()
    }
}

impl Contents {
    /// The paths of the members that start with `prefix`, without that prefix.
    fn below<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        (self
            .members
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded)))
        .map_while(move |(path, _)| path.strip_prefix(prefix))
    }

    fn folders(&self, prefix: &str) -> Vec<String> {
        let names = self
            .below(prefix)
            .filter_map(|path| Some(path.split_once('/')?.0));
        BTreeSet::from_iter(names)
            .into_iter()
            .map(String::from)
            .collect()
    }
}

fn zip_error(error: ZipError) -> Error {
    use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error {
        ZipError::Io(error)
            if !matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) =>
        {
            io(error)
        }
        ZipError::Io(error) => malformed(format_args!(
            "the zip file is damaged or truncated: {error}"
        )),
        ZipError::InvalidArchive(_) => malformed(format_args!(
            "the zip file is damaged or truncated: {error}"
        )),
        _ => unsupported(format_args!("the zip file cannot be read: {error}")),
    }
}

impl Store for Archive {
    fn get(&self, key: Key) -> Result<Option<Bytes>, Error> {
        let Some(number) = self.number(key) else {
            return Ok(None);
        };
        let mut zip = self.contents.zip.clone();
        let mut member = zip.by_index(number).map_err(zip_error)?;
        let mut bytes = buffer(member.size())?;
        // The zip crate checks the checksum only when a read reaches the end of the member, so try
        // to read one more byte.
        match member
            .read_exact(&mut bytes)
            .and_then(|()| member.read(&mut [0]))
        {
            Ok(0) => Ok(Some(bytes.into())),
            Ok(_) => Err(malformed(
                "the zip file is damaged: a member is longer than it claims",
            )),
            Err(error) => Err(zip_error(error.into())),
        }
    }

    fn open(&self, key: Key, _: Edge) -> Result<Option<File>, Error> {
        let Some(number) = self.number(key) else {
            return Ok(None);
        };
        let mut zip = self.contents.zip.clone();
        let member = zip.by_index(number).map_err(zip_error)?;
        match member.data_start() {
            Some(start)
                if member.compression() == CompressionMethod::Stored
                    && member.size() == member.compressed_size() =>
            {
                let file = self.contents.file.clone();
                Ok(Some(File::new(Uncompressed { file, start }, member.size())))
            }
            _ => Ok(self.get(key)?.map(File::from)),
        }
    }

    fn contains(&self, key: Key) -> Result<bool, Error> {
        Ok(self.number(key).is_some())
    }

    fn child(&self, name: &str) -> Result<Arc<dyn Store>, Error> {
        Ok(self.at(format!("{}{name}/", self.prefix)))
    }

    fn parent(&self) -> Option<(Arc<dyn Store>, String)> {
        split_last(&self.prefix).map(|(rest, name)| (self.at(rest.into()), name.into()))
    }

    fn folders(&self) -> Result<Option<Vec<String>>, Error> {
        Ok(Some(self.contents.folders(&self.prefix)))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        None
    }
}

fn buffer(len: u64) -> Result<Vec<u8>, Error> {
    let len = usize::try_from(len).unwrap_or(usize::MAX);
    Ok(allocate::<u8, _>("read", (len,))
        .map_err(too_large)?
        .into_vec())
}

/// An uncompressed member of the zip file. It can be read in parts, so one chunk of a shard can be
/// read without the rest.
struct Uncompressed {
    file: Arc<RandomAccessFile>,
    start: u64,
}

impl Version for Uncompressed {
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let read = |range: &Range<u64>| {
            let mut bytes = buffer(range.end - range.start).map_err(std::io::Error::other)?;
            (self.file).read_exact_at(self.start.saturating_add(range.start), &mut bytes)?;
            Ok(bytes.into())
        };
        ranges.iter().map(read).collect()
    }

    fn is_outdated(&self) -> bool {
        false
    }
}

/// Reads the zip file. Each clone has a position of its own, so threads do not wait for each other.
struct Reader(BufReader<SizeCursor<Arc<RandomAccessFile>>>);

impl Reader {
    fn new(file: &Arc<RandomAccessFile>) -> Self {
        Self(BufReader::new(SizeCursor::new(file.clone())))
    }
}

impl Clone for Reader {
    fn clone(&self) -> Self {
        Self::new(self.0.get_ref().get_ref())
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> IoResult<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Reader {
    fn seek(&mut self, position: SeekFrom) -> IoResult<u64> {
        self.0.seek(position)
    }

    fn stream_position(&mut self) -> IoResult<u64> {
        self.0.stream_position()
    }
}
