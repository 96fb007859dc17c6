//! The stored bytes of a chunk or a shard that is known to exist.

use super::Error;
use super::error::io;
use alloc::{borrow::Cow, boxed::Box, format, sync::Arc, vec, vec::Vec};
use core::ops::Range;
use std::sync::OnceLock;
use zarrs::array::{BytesPartialDecoderTraits, CodecError, CodecOptions};
use zarrs::storage::byte_range::{ByteRange, ByteRangeIterator};
use zarrs::storage::{Bytes, ReadableStorage, StorageError, StoreKey};

/// A file of a store, or a stretch of one. If it vanishes while it is read, that is an error, where
/// zarrs's own handle would give the fill value.
#[derive(Clone)]
pub(super) struct File {
    source: Arc<Source>,
    range: Range<u64>,
}

enum Source {
    Fetched(Bytes),
    Stored {
        store: ReadableStorage,
        key: StoreKey,
        /// All of the file, if the store has turned out to serve nothing less.
        whole: OnceLock<Bytes>,
    },
}

impl From<Bytes> for File {
    fn from(bytes: Bytes) -> Self {
        let range = 0..bytes.len() as u64;
        let source = Arc::new(Source::Fetched(bytes));
        Self { source, range }
    }
}

impl File {
    /// A file of `size` bytes, whose parts are fetched when they are read.
    pub(super) fn new(store: ReadableStorage, key: StoreKey, size: u64) -> Self {
        let (whole, range) = (OnceLock::new(), 0..size);
        let source = Arc::new(Source::Stored { store, key, whole });
        Self { source, range }
    }

    pub(super) fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// The bytes `range`, which lie within the file's size.
    pub(super) fn part(&self, range: Range<u64>) -> Self {
        Self {
            source: self.source.clone(),
            range: self.range.start + range.start..self.range.start + range.end,
        }
    }

    pub(super) fn bytes(&self) -> Result<Bytes, Error> {
        let parts = self.source.read(core::slice::from_ref(&self.range));
        Ok(parts.map_err(io)?.remove(0))
    }
}

impl Source {
    /// The bytes of each of `ranges`.
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let (store, key, whole) = match self {
            Self::Fetched(bytes) => return cut(bytes, ranges),
            Self::Stored { store, key, whole } => (store, key, whole),
        };
        if let Some(bytes) = whole.get() {
            return cut(bytes, ranges);
        }
        match store.get_partial_many(key, Box::new(ranges.iter().cloned().map(ByteRange::new))) {
            Ok(parts) => parts.ok_or(VANISHED)?.collect(),
            // Simple web servers, such as Python's, can only send all of a file. zarrs passes on
            // nothing but the text of that error.
            Err(StorageError::Other(text)) if text.contains("Range request not supported") => {
                let bytes = store.get(key)?.ok_or(VANISHED)?;
                cut(whole.get_or_init(|| bytes), ranges)
            }
            Err(error) => Err(error),
        }
    }
}

const VANISHED: &str = "it was removed while it was being read";

fn cut(bytes: &Bytes, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
    let len = bytes.len();
    let cut_one = |&Range { start, end }: &Range<u64>| {
        if end > len as u64 {
            return Err(format!("the store sent {len} bytes, where {end} were needed").into());
        }
        Ok(bytes.slice(start as usize..end as usize))
    };
    ranges.iter().map(cut_one).collect()
}

/// This is how the codecs of zarrs ask for the bytes that they need.
impl BytesPartialDecoderTraits for File {
    fn partial_decode_many(
        &self,
        ranges: ByteRangeIterator,
        _: &CodecOptions,
    ) -> Result<Option<Vec<Cow<'_, [u8]>>>, CodecError> {
        let (first, size) = (self.range.start, self.size());
        let in_source = |range: ByteRange| first + range.start(size)..first + range.end(size);
        let ranges = Vec::from_iter(ranges.map(in_source));
        if let Source::Fetched(bytes) = &*self.source
            && ranges.len() == 1
            && ranges[0] == (0..bytes.len() as u64)
        {
            return Ok(Some(vec![Cow::Borrowed(bytes)]));
        }
        let parts = self.source.read(&ranges)?.into_iter();
        Ok(Some(parts.map(|part| Cow::Owned(part.into())).collect()))
    }

    fn exists(&self) -> Result<bool, StorageError> {
        Ok(true)
    }

    fn size_held(&self) -> usize {
        0
    }

    fn supports_partial_decode(&self) -> bool {
        true
    }
}
