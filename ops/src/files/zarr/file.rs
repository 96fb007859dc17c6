//! The stored bytes of a chunk or a shard that is known to exist.

use super::error::{Error, io};
use alloc::{borrow::Cow, sync::Arc, vec, vec::Vec};
use core::ops::Range;
use zarrs::array::{BytesPartialDecoderTraits, CodecError, CodecOptions};
use zarrs::storage::byte_range::{ByteRange, ByteRangeIterator};
use zarrs::storage::{Bytes, StorageError};

/// One version of a file in a store, whose parts are fetched when they are read.
pub(super) trait Version: Send + Sync {
    /// The bytes of each of `ranges`. It fails if the store no longer has this version.
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError>;

    /// Whether a read has failed because a writer replaced or removed the file.
    fn is_outdated(&self) -> bool;
}

/// The error message of a read from an outdated [`Version`]. The reader then fetches the file
/// again, so users do not see this message.
pub(super) const OUTDATED: &str = "it changed while it was being read";

/// One version of a file, or a range of its bytes, such as one chunk of a shard.
#[derive(Clone)]
pub(super) struct File {
    source: Source,
    range: Range<u64>,
}

#[derive(Clone)]
enum Source {
    Fetched(Bytes),
    Stored(Arc<dyn Version>),
}

impl From<Bytes> for File {
    fn from(bytes: Bytes) -> Self {
        let range = 0..bytes.len() as u64;
        let source = Source::Fetched(bytes);
        Self { source, range }
    }
}

impl File {
    pub(super) fn new(version: impl Version + 'static, size: u64) -> Self {
        let (source, range) = (Source::Stored(Arc::new(version)), 0..size);
        Self { source, range }
    }

    pub(super) fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub(super) fn is_outdated(&self) -> bool {
        matches!(&self.source, Source::Stored(version) if version.is_outdated())
    }

    /// Narrows the file to the bytes in `range`, without reading them. `range` must lie within the
    /// file's size.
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
    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>, StorageError> {
        let parts = match self {
            Self::Stored(version) => version.read(ranges)?,
            Self::Fetched(bytes) => {
                let clamp = |position: u64| position.min(bytes.len() as u64) as usize;
                let cut = |range: &Range<u64>| bytes.slice(clamp(range.start)..clamp(range.end));
                ranges.iter().map(cut).collect()
            }
        };
        let lens = ranges.iter().map(|range| range.end - range.start);
        if !lens.eq(parts.iter().map(|part| part.len() as u64)) {
            return Err("the store sent a part of the wrong length".into());
        }
        Ok(parts)
    }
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
        if let Source::Fetched(bytes) = &self.source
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
