//! The choices for a new array, and the metadata that records them.

use super::creation::Files;
use super::document::{self, ARRAY_V2, ATTRIBUTES_V2, Attributes, DOCUMENT, NAMES_V2};
use super::error::{Error, unsupported};
use super::metadata::type_name;
use super::missing;
use crate::__ops::{errors, same_rank};
use crate::{PerAxis, Shape, Storable};
use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::{marker::PhantomData, ops::RangeInclusive};
use serde_json::{Value, json};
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
    fill_value: Option<T>,
    names: Option<Vec<Option<String>>>,
    attributes: Attributes,
    shape: PhantomData<S>,
}

/// How each chunk of a new array is compressed. Every choice also stores a checksum with each
/// chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// No compression.
    None,
    /// Zstandard, at a level from 1 to 22.
    Zstd(u8),
    /// Blosc with shuffled bytes and LZ4, at a level from 0 to 9. It is the quickest to read.
    Blosc(u8),
    /// Gzip, at a level from 0 to 9.
    Gzip(u8),
}

impl<T: Storable, S: Shape> Format<T, S> {
    /// Chunks of these extents, with no shards, `Compression::Zstd(3)` and a fill value of zero.
    pub fn new(chunks: impl PerAxis<S>) -> Self {
        Self {
            chunks: chunks.values().into(),
            shards: None,
            compression: Compression::Zstd(3),
            fill_value: None,
            names: None,
            attributes: Attributes::new(),
            shape: PhantomData,
        }
    }

    /// Gathers the chunks into files of these extents, which must be multiples of the extents of a
    /// chunk. A shard holds at most 2²⁴ chunks.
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

    /// Gives this value to each element that has not been written. In a group of version 2, xarray
    /// also treats it as [missing](super::Array::missing_value).
    pub fn fill_value(self, fill_value: T) -> Self {
        let fill_value = Some(fill_value);
        Self { fill_value, ..self }
    }

    /// Stores these names for the axes in place of the names in `S`, without changing their case.
    /// There must be one for each axis.
    pub fn dimension_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let names = Some(names.into_iter().map(|name| Some(name.into())).collect());
        Self { names, ..self }
    }

    /// Adds these attributes, such as `[("units", "K")]` or a clone of another array's.
    pub fn attributes(
        mut self,
        attributes: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Self {
        self.attributes.extend(document::collect(attributes));
        self
    }

    /// Fails if this format does not suit an array of `extents`.
    pub(super) fn check(&self, extents: &[usize]) -> Result<(), Error> {
        let files = self.shards.as_ref().unwrap_or(&self.chunks);
        check_grid(extents.len(), &self.chunks, files)?;
        if let Some(names) = self
            .names
            .as_ref()
            .filter(|names| names.len() != extents.len())
        {
            let reason = format!(
                "{} names were given for {} axes",
                names.len(),
                extents.len()
            );
            return Err(errors::invalid_argument(OP, reason).into());
        }
        self.compression.codecs(size_of::<T>()).map(drop)
    }

    /// The name to store for each axis that has one.
    pub(super) fn names(&self, rank: usize) -> Vec<Option<String>> {
        let listed = self.attributes.get(NAMES_V2).and_then(Value::as_array);
        let listed = listed.filter(|names| names.len() == rank);
        let name = |axis: usize| match S::NAMES.get(axis) {
            Some(Some(name)) => Some(name.to_lowercase()),
            _ => listed?[axis].as_str().map(String::from),
        };
        self.names
            .clone()
            .unwrap_or_else(|| (0..rank).map(name).collect())
    }

    /// The files of metadata for an array of `extents` whose axes have these `names`.
    pub(super) fn files(
        &self,
        extents: &[usize],
        names: Vec<Option<String>>,
        is_v2: bool,
    ) -> Result<Files, Error> {
        let files = self.shards.as_ref().unwrap_or(&self.chunks);
        let widen = |extents: &[usize]| Vec::from_iter(extents.iter().map(|&extent| extent as u64));
        let type_name = type_name(T::ELEMENT_TYPE);
        let given = if is_v2 {
            self.fill_value_v2()?
        } else {
            self.fill_value
        };
        let fill_value = FillValue::from(bytemuck::bytes_of(&given.unwrap_or_default()));
        let metadata = ArrayBuilder::new(widen(extents), widen(files), type_name, fill_value)
            .subchunk_shape(self.shards.as_ref().map(|_| widen(&self.chunks)))
            .bytes_to_bytes_codecs(self.compression.codecs(size_of::<T>())?)
            .build_metadata()
            .map_err(unsupported)?;
        let mut array = serde_json::to_value(metadata).map_err(unsupported)?;
        let text = |json: Value| format!("{json:#}").into();
        let mut attributes = self.attributes.clone();
        attributes.retain(|name, _| name != NAMES_V2);
        if is_v2 {
            attributes.insert(NAMES_V2.into(), names.into());
            let array = self.version_2(&array, type_name, given.is_some())?;
            return Ok(vec![
                (ARRAY_V2, text(array)),
                (ATTRIBUTES_V2, text(attributes.into())),
            ]);
        }
        missing::encode(&mut attributes, type_name);
        if names.iter().any(Option::is_some) {
            array["dimension_names"] = names.into();
        }
        array["attributes"] = attributes.into();
        Ok(vec![(DOCUMENT, text(array))])
    }

    /// The fill value in version 2, where it also serves as xarray's `_FillValue`.
    fn fill_value_v2(&self) -> Result<Option<T>, Error> {
        match (
            self.fill_value,
            missing::from_attributes::<T>(&self.attributes),
        ) {
            (Some(fill), Some(missing))
                if bytemuck::bytes_of(&fill) != bytemuck::bytes_of(&missing) =>
            {
                Err(unsupported(
                    "its group has Zarr's version 2, in which the fill value and `_FillValue` cannot differ",
                ))
            }
            (fill, missing) => Ok(fill.or(missing)),
        }
    }

    /// Translates `array`, which is metadata of version 3, to the contents of version 2's
    /// `.zarray`.
    fn version_2(
        &self,
        array: &Value,
        type_name: &str,
        has_fill_value: bool,
    ) -> Result<Value, Error> {
        let lacks = |what| {
            unsupported(format_args!(
                "its group has Zarr's version 2, which has no {what}"
            ))
        };
        if self.shards.is_some() {
            return Err(lacks("shards"));
        } else if type_name == "bfloat16" {
            return Err(lacks(type_name));
        }
        let size = size_of::<T>();
        let dtype = format!(
            "{}{}{size}",
            if size == 1 { '|' } else { '<' },
            &type_name[..1]
        );
        // Without a fill value from the user, record `null` and not the default of 0. xarray treats
        // the fill value as missing data, so it would hide every 0 in the array.
        let fill_value = has_fill_value.then(|| without_bits(&array["fill_value"]));
        let checksum = json!([{"id": "crc32"}]);
        let (filters, compressor) = match self.compression {
            Compression::None => (checksum, Value::Null),
            Compression::Zstd(level) => (
                Value::Null,
                json!({"id": "zstd", "level": level, "checksum": true}),
            ),
            Compression::Blosc(level) => (
                checksum,
                json!({"id": "blosc", "cname": "lz4", "clevel": level, "shuffle": 1, "blocksize": 0}),
            ),
            Compression::Gzip(level) => (Value::Null, json!({"id": "gzip", "level": level})),
        };
        Ok(json!({
            "zarr_format": 2,
            "shape": array["shape"],
            "chunks": self.chunks,
            "dtype": dtype,
            "fill_value": fill_value,
            "order": "C",
            "dimension_separator": ".",
            "filters": filters,
            "compressor": compressor,
        }))
    }
}

/// Converts a fill value from version 3 to version 2. Version 3 can give the exact bits of a NaN in
/// hexadecimal, but version 2 has only `"NaN"`.
fn without_bits(fill_value: &Value) -> Value {
    match fill_value {
        Value::String(bits) if bits.starts_with("0x") => "NaN".into(),
        Value::Array(parts) => parts.iter().map(without_bits).collect(),
        other => other.clone(),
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
