//! The choices for a new array, and the metadata that records them.

use super::error::{Error, unsupported};
use super::metadata::TYPE_NAMES;
use crate::__ops::{errors, same_rank};
use crate::{AnyElement, PerAxis, Shape};
use alloc::{format, sync::Arc, vec, vec::Vec};
use core::{marker::PhantomData, ops::RangeInclusive};
use zarrs::array::codec::{
    BloscCodec, BloscCompressor, BloscShuffleMode, Crc32cCodec, GzipCodec, ZstdCodec,
};
use zarrs::array::{ArrayBuilder, BytesToBytesCodecTraits, FillValue};

const OP: &str = "create";

/// How [`Array::create`](super::Array::create) stores an array with elements `T` and shape `S`.
///
/// ```
/// use rankwise::prelude::*;
/// use rankwise::zarr::{Array, Compression, Format};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path();
/// let format = Format::new([100, 100])
///     .shards([1000, 1000])
///     .compression(Compression::Blosc(5))
///     .fill_value(f32::NAN);
/// let map = Array::<f32, Rank<2>>::create(path, [40_000, 80_000], format)?;
/// assert!(map.read(t![0, 0])?[[]].is_nan());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a format does nothing until an array is created with it"]
pub struct Format<T, S> {
    chunks: Vec<usize>,
    shards: Option<Vec<usize>>,
    compression: Compression,
    fill_value: T,
    shape: PhantomData<S>,
}

/// How each chunk of a new array is compressed. It gets a checksum with any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// The elements as they are.
    None,
    /// Zstandard, at a level from 1 to 22.
    Zstd(u8),
    /// Blosc with shuffled bytes and LZ4, at a level from 0 to 9. It is the quickest to read.
    Blosc(u8),
    /// Gzip, at a level from 0 to 9.
    Gzip(u8),
}

impl<T: AnyElement, S: Shape> Format<T, S> {
    /// Chunks of these extents, with no shards, `Compression::Zstd(3)` and a fill value of zero.
    pub fn new(chunks: impl PerAxis<S>) -> Self {
        Self {
            chunks: chunks.values().into(),
            shards: None,
            compression: Compression::Zstd(3),
            fill_value: T::default(),
            shape: PhantomData,
        }
    }

    /// Gathers the chunks into files of these extents, which must be multiples of the chunks'. A
    /// shard holds at most 2²⁴ chunks.
    pub fn shards(self, shards: impl PerAxis<S>) -> Self {
        let shards = Some(shards.values().into());
        Self { shards, ..self }
    }

    /// Compresses the chunks in this way.
    pub fn compression(self, compression: Compression) -> Self {
        Self {
            compression,
            ..self
        }
    }

    /// Gives this value to each element that has not been written.
    pub fn fill_value(self, fill_value: T) -> Self {
        Self { fill_value, ..self }
    }

    /// The contents of `zarr.json` for an array of `extents`.
    pub(super) fn document(&self, extents: &[usize]) -> Result<Vec<u8>, Error> {
        let files = self.shards.as_ref().unwrap_or(&self.chunks);
        check_grid(extents.len(), &self.chunks, files)?;
        let widen = |extents: &[usize]| Vec::from_iter(extents.iter().map(|&extent| extent as u64));
        let (_, type_name) = (TYPE_NAMES.iter().find(|(element, _)| *element == T::TYPE))
            .expect("each element type has a name");
        let fill_value = FillValue::from(bytemuck::bytes_of(&self.fill_value));
        let metadata = ArrayBuilder::new(widen(extents), widen(files), *type_name, fill_value)
            .subchunk_shape(self.shards.as_ref().map(|_| widen(&self.chunks)))
            .bytes_to_bytes_codecs(self.compression.codecs(size_of::<T>())?)
            .build_metadata()
            .map_err(unsupported)?;
        Ok(metadata.to_string_pretty().into())
    }
}

fn check_grid(rank: usize, chunks: &[usize], files: &[usize]) -> Result<(), crate::Error> {
    same_rank(OP, rank, chunks.len())?;
    same_rank(OP, rank, files.len())?;
    for (axis, (&chunk, &file)) in chunks.iter().zip(files).enumerate() {
        if chunk == 0 || file == 0 {
            return Err(errors::too_small(
                OP,
                axis,
                if chunk == 0 { "chunk" } else { "shard" },
                0,
                1,
            ));
        } else if !file.is_multiple_of(chunk) {
            let reason = format!(
                "a shard has extent {file} on axis {axis}, which is not a multiple of a chunk's {chunk}"
            );
            return Err(errors::invalid_argument(OP, reason));
        }
    }
    Ok(())
}

impl Compression {
    /// The codecs for elements of `size` bytes. Zstandard and gzip have checksums of their own.
    fn codecs(self, size: usize) -> Result<Vec<Arc<dyn BytesToBytesCodecTraits>>, Error> {
        let checksum = Arc::new(Crc32cCodec::new());
        Ok(match self {
            Self::None => vec![checksum],
            Self::Zstd(level) => {
                check_level(level, 1..=22)?;
                vec![Arc::new(ZstdCodec::new(level.into(), true))]
            }
            Self::Blosc(level) => {
                check_level(level, 0..=9)?;
                let level = level.try_into().map_err(unsupported)?;
                let (lz4, shuffle) = (BloscCompressor::LZ4, BloscShuffleMode::Shuffle);
                let blosc = BloscCodec::new(lz4, level, None, shuffle, Some(size));
                vec![Arc::new(blosc.map_err(unsupported)?), checksum]
            }
            Self::Gzip(level) => {
                check_level(level, 0..=9)?;
                vec![Arc::new(GzipCodec::new(level.into()).map_err(unsupported)?)]
            }
        })
    }
}

fn check_level(level: u8, levels: RangeInclusive<u8>) -> Result<(), crate::Error> {
    if levels.contains(&level) {
        return Ok(());
    }
    let (least, most) = levels.into_inner();
    let reason = format!("the level of compression is {level}, and must be from {least} to {most}");
    Err(errors::invalid_argument(OP, reason))
}
