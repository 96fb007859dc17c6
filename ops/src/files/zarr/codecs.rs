//! Refuses the codecs that are not tested against zarr-python, and shards with too many chunks.
//!
//! zarrs knows more codecs, and another crate can switch on more still. Some of them give other
//! values than zarr-python does.

use super::error::{Error, too_large, unsupported};
use serde_json::Value;

const SHARDING: &str = "sharding_indexed";
const VERSION_2: &[&str] = &["blosc", "gzip", "shuffle", "zlib", "zstd"];
const VERSION_3: &[&str] = &[
    "blosc",
    "bytes",
    "crc32c",
    "gzip",
    "numcodecs.shuffle",
    "numcodecs.zlib",
    SHARDING,
    "transpose",
    "zstd",
];

/// Each read or write of a shard holds its index in memory, which takes 16 bytes for each chunk.
const MOST_CHUNKS_IN_A_SHARD: u64 = 1 << 24;

/// Checks the filters and the compressor in the metadata of version 2.
pub(super) fn check_v2(array: &Value) -> Result<(), Error> {
    let compressor = Some(&array["compressor"]).filter(|codec| !codec.is_null());
    (items(&array["filters"]).chain(compressor))
        .try_for_each(|codec| check_name(&codec["id"], VERSION_2))
}

/// Checks a list of `codecs` of version 3 that encodes a box of `extents`, and any lists within it.
pub(super) fn check_v3(codecs: &Value, extents: &Value) -> Result<(), Error> {
    for codec in items(codecs) {
        // A codec without settings may be given by its name alone.
        let name = codec.get("name").unwrap_or(codec);
        check_name(name, VERSION_3)?;
        if name == SHARDING {
            let settings = &codec["configuration"];
            let chunk = &settings["chunk_shape"];
            if volume(extents) > volume(chunk) * MOST_CHUNKS_IN_A_SHARD as f64 {
                return Err(too_large(format_args!(
                    "a shard of {extents} has {} chunks of {chunk}, and the limit is \
                     {MOST_CHUNKS_IN_A_SHARD}",
                    volume(extents) / volume(chunk)
                )));
            }
            check_v3(&settings["codecs"], chunk)?;
            check_v3(&settings["index_codecs"], &Value::Null)?;
        }
    }
    Ok(())
}

fn check_name(name: &Value, known: &[&str]) -> Result<(), Error> {
    if known.iter().any(|known| name == known) {
        return Ok(());
    }
    Err(unsupported(format_args!(
        "it uses the codec {name}, and only these can be read: {}",
        known.join(", ")
    )))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The product of the extents, as a float so that it cannot overflow.
fn volume(extents: &Value) -> f64 {
    items(extents).filter_map(Value::as_f64).product()
}
