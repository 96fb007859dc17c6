//! Finds and parses the file that holds an array's metadata.

use super::codecs;
use super::error::{Error, io, malformed, unsupported};
use super::store::{Key, Lookup, Store};
use alloc::{string::ToString, sync::Arc};
use jiter::JsonValue;
use serde_json::Value;
use zarrs::array::ArrayCreateError;
use zarrs::storage::{Bytes, StoreKey, WritableStorageTraits, store::MemoryStore};

/// The file that describes an array or a group in version 3.
pub(super) const DOCUMENT: &str = "zarr.json";
const ARRAY_V2: &str = ".zarray";
pub(super) const GROUP_V2: &str = ".zgroup";

/// An array as zarrs understands it. Its store holds nothing but the metadata.
pub(super) type Description = zarrs::array::Array<MemoryStore>;

/// The name and the contents of the file that describes an array or a group, in either version.
pub(super) fn find(store: &dyn Store) -> Result<Option<(&'static str, Bytes)>, Error> {
    let mut refusal = None;
    for name in [DOCUMENT, ARRAY_V2, GROUP_V2] {
        match store.look_up(key(name))? {
            Lookup::Found(bytes) => return Ok(Some((name, bytes))),
            Lookup::Missing => {}
            Lookup::Forbidden(error) => refusal = refusal.or(Some(error)),
        }
    }
    refusal.map_or(Ok(None), Err)
}

/// The key of a file of metadata, for an array whose layout is not known.
pub(super) fn key(name: &'static str) -> Key<'static> {
    Key::of_document(name, 0)
}

pub(super) struct Document {
    name: &'static str,
    json: Value,
}

impl Document {
    pub(super) fn parse(name: &'static str, bytes: &[u8]) -> Result<Self, Error> {
        // Python writes `NaN` and `Infinity` without quotes, which strict JSON does not allow.
        let allow_inf_nan = true;
        match JsonValue::parse(bytes, allow_inf_nan) {
            Ok(json @ JsonValue::Object(_)) => Ok(Self {
                name,
                json: strict(&json),
            }),
            Ok(_) => Err(malformed(format_args!("`{name}` is not a JSON object"))),
            Err(error) => Err(malformed(format_args!(
                "`{name}` is not JSON: {}",
                error.description(bytes)
            ))),
        }
    }

    pub(super) fn is_group(&self) -> bool {
        self.json["node_type"] == "group"
    }

    pub(super) fn has_fill_value(&self) -> bool {
        !self.json["fill_value"].is_null()
    }

    /// Whether the array is of version 2, and does not say what separates the indices in its keys.
    pub(super) fn lacks_separator(&self) -> bool {
        self.name == ARRAY_V2 && self.json["dimension_separator"].is_null()
    }

    pub(super) fn check_codecs(&self) -> Result<(), Error> {
        if self.name == ARRAY_V2 {
            return codecs::check_v2(&self.json);
        }
        let grid = &self.json["chunk_grid"]["configuration"];
        codecs::check_v3(&self.json["codecs"], &grid["chunk_shape"])
    }

    pub(super) fn describe(&self) -> Result<Description, Error> {
        let (memory, key) = (MemoryStore::new(), StoreKey::new(self.name).map_err(io)?);
        (memory.set(&key, self.json.to_string().into())).map_err(io)?;
        Description::open(Arc::new(memory), "/").map_err(|error| match error {
            ArrayCreateError::StorageError(_) | ArrayCreateError::MissingMetadata => {
                malformed(error)
            }
            _ => unsupported(error),
        })
    }
}

/// The value in strict JSON, in which Zarr spells the numbers that are not finite as strings.
fn strict(json: &JsonValue) -> Value {
    match json {
        JsonValue::Null => Value::Null,
        JsonValue::Bool(truth) => (*truth).into(),
        JsonValue::Int(integer) => (*integer).into(),
        JsonValue::BigInt(integer) => integer.to_string().parse().unwrap_or_default(),
        JsonValue::Float(f64::INFINITY) => "Infinity".into(),
        JsonValue::Float(f64::NEG_INFINITY) => "-Infinity".into(),
        JsonValue::Float(float) if float.is_nan() => "NaN".into(),
        JsonValue::Float(float) => (*float).into(),
        JsonValue::Str(text) => (**text).into(),
        JsonValue::Array(items) => items.iter().map(strict).collect(),
        JsonValue::Object(fields) => (fields.iter())
            .map(|(name, value)| (&**name, strict(value)))
            .collect(),
    }
}
