//! Turns the list of codecs in an array's metadata into code that runs them.
//!
//! Only codecs that are tested against zarr-python are accepted. zarrs has more codecs, and another
//! crate in the build can enable still more through its Cargo features, but some of those give
//! different values from zarr-python's.
//!
//! The codecs that zarrs lacks are not registered as its plug-ins, because that would change how
//! the rest of the program opens arrays with zarrs. Instead they run as [`Step`]s, after the codec
//! chain of zarrs when a chunk is encoded.

mod checksum;
mod filters;
mod step;

pub(super) use step::{Step, check_zstd_size};

use super::error::{Error, malformed, too_large, unsupported};
use alloc::{format, vec::Vec};
use checksum::Checksum;
use filters::{BitRound, Delta, Number};
use serde_json::{Value, json};
use zarrs::array::codec::array_to_bytes::sharding::ShardingCodecConfigurationV1;
use zarrs::array::{Codec, CodecChain};
use zarrs::metadata::v3::MetadataV3;

const SHARDING: &str = "sharding_indexed";
/// Version 3 puts this before the name of a codec of Python's library numcodecs.
const PREFIX: &str = "numcodecs.";
const KNOWN: &str = "adler32, bitround, blosc, bytes, bz2, crc32, crc32c, delta, fletcher32, gzip, \
    jenkins_lookup3, lz4, sharding_indexed, shuffle, transpose, zlib, zstd";

/// Each read or write of a shard holds its index in memory, which takes 16 bytes for each chunk.
const MOST_CHUNKS_IN_A_SHARD: u64 = 1 << 24;

/// The codecs of one chunk. To encode, `chain` runs first and then each of the `steps`.
pub(super) struct Pipeline {
    pub(super) chain: CodecChain,
    pub(super) steps: Vec<Step>,
}

/// The type of an array's elements, as far as codecs depend on it.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) size: usize,
    /// Whether it is one of NumPy's floats, which `bfloat16` is not.
    pub(super) is_float: bool,
}

/// Translates the order, the filters and the compressor of an array of version 2 to a list of
/// codecs in the form of version 3.
pub(super) fn list_of_v2(array: &Value) -> Value {
    let mut list = Vec::new();
    if array["order"] == "F" {
        let order = Vec::from_iter((0..items(&array["shape"]).count()).rev());
        list.push(json!({"name": "transpose", "configuration": {"order": order}}));
    }
    let is_big = array["dtype"]
        .as_str()
        .is_some_and(|name| name.starts_with('>'));
    let endian = if is_big { "big" } else { "little" };
    list.push(json!({"name": "bytes", "configuration": {"endian": endian}}));
    let compressor = Some(&array["compressor"]).filter(|codec| !codec.is_null());
    for codec in items(&array["filters"]).chain(compressor) {
        let name = format!("{PREFIX}{}", codec["id"].as_str().unwrap_or_default());
        list.push(json!({"name": name, "configuration": codec}));
    }
    list.into()
}

/// The settings of the sharding codec, if it is the only codec in `list`. If other codecs wrap a
/// shard, the shard can only be decoded whole, and so counts as one chunk.
pub(super) fn sharding(list: &Value) -> Option<&Value> {
    match list.as_array()?.as_slice() {
        [codec] if name_of(codec) == SHARDING => Some(&codec["configuration"]),
        _ => None,
    }
}

/// Parses the `settings` of the sharding codec, for shards of `extents`. Returns the configuration,
/// which describes the chunk shape and the index, and the codecs of the chunks inside a shard.
pub(super) fn open_shards(
    settings: &Value,
    extents: &Value,
    element: Element,
) -> Result<(ShardingCodecConfigurationV1, Pipeline), Error> {
    let shards = serde_json::from_value(shard_settings(settings, extents, element)?);
    let pipeline = Pipeline::new(&settings["codecs"], &settings["chunk_shape"], element)?;
    Ok((shards.map_err(malformed)?, pipeline))
}

impl Pipeline {
    /// Builds the pipeline from a `list` of codecs in the metadata, for chunks of `extents`.
    pub(super) fn new(list: &Value, extents: &Value, element: Element) -> Result<Self, Error> {
        let position = |name| items(list).position(|codec| name_of(codec) == name);
        let to_bytes = position("bytes");
        let is_big = to_bytes.is_some_and(|at| list[at]["configuration"]["endian"] == "big");
        let (mut chain, mut steps) = (Vec::new(), Vec::new());
        let mut holds_elements = to_bytes.is_some();
        for (at, codec) in items(list).enumerate() {
            let (name, settings) = (name_of(codec), &codec["configuration"]);
            let is_before_bytes = to_bytes.is_none_or(|to_bytes| at < to_bytes);
            let refusal = |reason| unsupported(format_args!("its codec {} {reason}", quoted(name)));
            if let Some(known) = for_zarrs(codec, extents, element)? {
                let known: MetadataV3 = serde_json::from_value(known).map_err(malformed)?;
                match Codec::from_metadata(&known).map_err(unsupported)? {
                    Codec::BytesToBytes(codec) if !steps.is_empty() => {
                        steps.push(Step::Zarrs(codec))
                    }
                    _ => chain.push(known),
                }
                holds_elements &= matches!(name, "bytes" | "transpose");
                continue;
            }
            let step = match name.strip_prefix(PREFIX) {
                _ if name == "bitround" || name == "numcodecs.bitround" => {
                    if !(holds_elements && element.is_float) {
                        return Err(refusal("is supported only as the first filter of floats"));
                    }
                    let number = Number::float(element.size, is_big);
                    Step::BitRound(BitRound::new(number, settings).map_err(refusal)?)
                }
                Some("delta") => {
                    let delta = Delta::new(settings).map_err(refusal)?;
                    // A delta that is listed before the `bytes` codec should run on the elements,
                    // but a step runs on the output of `bytes`. The two are the same only if there
                    // is no transpose or inner sharding, and everything is little-endian.
                    let is_plain = to_bytes.is_some() && position("transpose").is_none();
                    if is_before_bytes && (!is_plain || is_big || delta.is_big()) {
                        return Err(refusal(
                            "is not supported with a transpose, with big-endian bytes or around shards",
                        ));
                    }
                    Step::Delta(delta)
                }
                Some("lz4") => Step::Lz4,
                Some("bz2") => {
                    Step::Bz2(settings["level"].as_u64().unwrap_or(1).clamp(1, 9) as u32)
                }
                Some(other) => match Checksum::new(other, settings) {
                    Some(checksum) => Step::Checksum(checksum.map_err(refusal)?),
                    None => return Err(unknown(name)),
                },
                None => return Err(unknown(name)),
            };
            steps.push(step);
            holds_elements = false;
        }
        let chain = CodecChain::from_metadata(&chain).map_err(unsupported)?;
        Ok(Self { chain, steps })
    }
}

/// Translates `codec` to the metadata that zarrs needs to run it. Returns `None` if zarrs lacks the
/// codec or is not trusted to match zarr-python on it. Missing settings get the defaults of
/// numcodecs.
fn for_zarrs(codec: &Value, extents: &Value, element: Element) -> Result<Option<Value>, Error> {
    let settings = &codec["configuration"];
    let integer = |name: &str, default| settings[name].as_i64().unwrap_or(default);
    // The level -1 asks zlib for its default, which is 6.
    let deflate = || json!({"level": u64::try_from(integer("level", 1)).unwrap_or(6).min(9)});
    let (name, settings) = match name_of(codec) {
        "blosc" | "bytes" | "crc32c" | "gzip" | "transpose" | "zstd" => {
            return Ok(Some(codec.clone()));
        }
        SHARDING => {
            let mut shards = shard_settings(settings, extents, element)?;
            shards["codecs"] =
                all_for_zarrs(&settings["codecs"], &settings["chunk_shape"], element)?;
            (SHARDING, shards)
        }
        "numcodecs.gzip" => ("gzip", deflate()),
        "numcodecs.zlib" => ("numcodecs.zlib", deflate()),
        "numcodecs.zstd" => {
            let level = integer("level", 0).clamp(-(1 << 17), 22);
            (
                "zstd",
                json!({"level": level, "checksum": settings["checksum"] == true}),
            )
        }
        "numcodecs.shuffle" => {
            // Only the settings of version 2 have an `id`. There `elementsize` defaults to 4, and
            // in version 3 it defaults to the size of an element.
            let default = if settings["id"].is_null() {
                element.size as i64
            } else {
                4
            };
            (
                "numcodecs.shuffle",
                json!({"elementsize": integer("elementsize", default).max(1)}),
            )
        }
        "numcodecs.blosc" => {
            let shuffle = match (integer("shuffle", 1), element.size) {
                (0, _) => "noshuffle",
                (2, _) | (-1, 1) => "bitshuffle",
                _ => "shuffle",
            };
            let settings = json!({
                "cname": settings["cname"].as_str().unwrap_or("lz4"),
                "clevel": integer("clevel", 5),
                "shuffle": shuffle,
                "typesize": element.size,
                "blocksize": integer("blocksize", 0),
            });
            ("blosc", settings)
        }
        _ => return Ok(None),
    };
    Ok(Some(json!({"name": name, "configuration": settings})))
}

/// Applies [`for_zarrs`] to each codec in a list that zarrs has to run by itself, where no `Step`
/// can be added. It fails if zarrs cannot be given one of the codecs.
fn all_for_zarrs(list: &Value, extents: &Value, element: Element) -> Result<Value, Error> {
    let convert = |codec| {
        for_zarrs(codec, extents, element)?.ok_or_else(|| {
            unsupported(format_args!(
                "it uses the codec {} in the index of a shard, or in a shard that other codecs \
                 wrap, which is not supported",
                quoted(name_of(codec))
            ))
        })
    };
    items(list).map(convert).collect()
}

/// Checks that a shard of `extents` does not have too many chunks, and returns its `settings` with
/// the codecs of the index translated for zarrs.
fn shard_settings(settings: &Value, extents: &Value, element: Element) -> Result<Value, Error> {
    let chunk = &settings["chunk_shape"];
    if !settings.is_object() {
        return Err(malformed("its shards have no configuration"));
    } else if volume(extents) > volume(chunk) * MOST_CHUNKS_IN_A_SHARD as f64 {
        return Err(too_large(format_args!(
            "a shard of {extents} has {} chunks of {chunk}, and the limit is \
             {MOST_CHUNKS_IN_A_SHARD}",
            volume(extents) / volume(chunk)
        )));
    }
    let mut checked = settings.clone();
    checked["index_codecs"] = all_for_zarrs(&settings["index_codecs"], &Value::Null, element)?;
    Ok(checked)
}

/// The name of `codec`. A codec without settings may be given as just its name, in place of an
/// object.
fn name_of(codec: &Value) -> &str {
    codec
        .get("name")
        .unwrap_or(codec)
        .as_str()
        .unwrap_or_default()
}

fn quoted(name: &str) -> Value {
    name.strip_prefix(PREFIX).unwrap_or(name).into()
}

fn unknown(name: &str) -> Error {
    unsupported(format_args!(
        "it uses the codec {}, and only these can be read: {KNOWN}",
        Value::from(name)
    ))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The product of the extents, as a float so that it cannot overflow.
fn volume(extents: &Value) -> f64 {
    items(extents).filter_map(Value::as_f64).product()
}
