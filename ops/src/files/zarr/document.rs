//! Finds and parses the files that hold the metadata of an array or a group.

use super::codecs;
use super::error::{Error, ErrorKind, io, malformed, unsupported};
use super::store::{Key, Lookup, Store};
use alloc::string::{String, ToString};
use alloc::{sync::Arc, vec, vec::Vec};
use jiter::JsonValue;
use serde_json::{Map, Value, json};
use zarrs::array::ArrayCreateError;
use zarrs::storage::{Bytes, StoreKey, WritableStorageTraits, store::MemoryStore};

/// The file that describes an array or a group in version 3.
pub(super) const DOCUMENT: &str = "zarr.json";
pub(super) const ARRAY_V2: &str = ".zarray";
pub(super) const GROUP_V2: &str = ".zgroup";
pub(super) const ATTRIBUTES_V2: &str = ".zattrs";
/// The attribute in which xarray keeps the names of the axes in version 2.
pub(super) const NAMES_V2: &str = "_ARRAY_DIMENSIONS";

pub(super) type Attributes = Map<String, Value>;

/// An array that zarrs has opened only to interpret its metadata, with the codecs left out. Its
/// store is in memory and holds nothing but that metadata.
pub(super) type Description = zarrs::array::Array<MemoryStore>;

/// Looks for the file that describes an array or a group, in either version, and gives its name.
pub(super) fn look_up(store: &dyn Store) -> Result<(&'static str, Lookup), Error> {
    let mut answer = Lookup::Missing;
    for name in [DOCUMENT, ARRAY_V2, GROUP_V2] {
        match store.look_up(key(name))? {
            found @ Lookup::Found(_) => return Ok((name, found)),
            other if matches!(answer, Lookup::Missing) => answer = other,
            _ => {}
        }
    }
    Ok((DOCUMENT, answer))
}

/// The metadata of the array or the group in `store`. In version 2 this does not fetch the
/// attributes, which are in a separate file.
pub(super) fn find(store: &dyn Store) -> Result<Option<Document>, Error> {
    let (name, answer) = look_up(store)?;
    answer
        .found()?
        .map(|bytes| Document::parse(name, bytes))
        .transpose()
}

/// Like [`find`], but also fetches the attributes in version 2.
pub(super) fn load(store: &dyn Store) -> Result<Option<Document>, Error> {
    find(store)?
        .map(|found| found.with_attributes(store))
        .transpose()
}

/// Like [`load`], but fails unless there is an array. `name` is the store's path or address, which
/// an error may use to give advice.
pub(super) fn load_array(name: &str, store: &dyn Store) -> Result<Document, Error> {
    match load(store)? {
        Some(found) if found.is_group() => Err(ErrorKind::Mismatch.because(
            "this is a group, not an array: add the name of one of its arrays to the path",
        )),
        Some(found) => Ok(found),
        None => Err(not_found(name, store, "array", ARRAY_V2)),
    }
}

/// The error for a store that holds no array or no group. `wanted` is "array" or "group", and
/// `file_v2` is the file that would describe it in version 2.
pub(super) fn not_found(name: &str, store: &dyn Store, wanted: &str, file_v2: &str) -> Error {
    let is_remote_zip = store.is_remote() && name.split('/').any(|part| part.ends_with(".zip"));
    let advice = if is_remote_zip {
        ". A zip file on a server must be downloaded first"
    } else {
        ""
    };
    ErrorKind::NotFound.because(format_args!(
        "no Zarr {wanted} is here: found neither `{DOCUMENT}` nor `{file_v2}`{advice}"
    ))
}

/// The key of a metadata file, with a `layout` of 0 because the array's element type and grid are
/// not known.
pub(super) fn key(name: &'static str) -> Key<'static> {
    Key::of_document(name, 0)
}

pub(super) fn collect(
    pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
) -> Attributes {
    pairs
        .into_iter()
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// The numbers in a list of extents.
pub(super) fn integers(list: &Value) -> Vec<u64> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_u64)
        .collect()
}

#[derive(Clone)]
pub(super) struct Document {
    /// The name of the file.
    pub(super) name: &'static str,
    pub(super) bytes: Bytes,
    json: Value,
}

impl Document {
    pub(super) fn parse(name: &'static str, bytes: Bytes) -> Result<Self, Error> {
        // Python writes `NaN` and `Infinity` without quotes, which strict JSON does not allow.
        let allow_inf_nan = true;
        let json = match JsonValue::parse(&bytes, allow_inf_nan) {
            Ok(json @ JsonValue::Object(_)) => strict(&json),
            Ok(_) => return Err(malformed(format_args!("`{name}` is not a JSON object"))),
            Err(error) => {
                let cause = error.description(&bytes);
                return Err(malformed(format_args!("`{name}` is not JSON: {cause}")));
            }
        };
        Ok(Self { name, bytes, json })
    }

    /// Fetches the attributes, which version 2 keeps in a file of their own.
    pub(super) fn with_attributes(self, store: &dyn Store) -> Result<Self, Error> {
        // Some servers answer 403 for a missing file, and this file is optional.
        if self.is_v2()
            && let Lookup::Found(bytes) = store.look_up(key(ATTRIBUTES_V2))?
        {
            return self.with_attributes_from(bytes);
        }
        Ok(self)
    }

    pub(super) fn with_attributes_from(mut self, bytes: Bytes) -> Result<Self, Error> {
        self.json["attributes"] = Self::parse(ATTRIBUTES_V2, bytes)?.json;
        Ok(self)
    }

    pub(super) fn is_v2(&self) -> bool {
        self.name != DOCUMENT
    }

    pub(super) fn is_group(&self) -> bool {
        self.name == GROUP_V2 || self.json["node_type"] == "group"
    }

    pub(super) fn attributes(&self) -> Attributes {
        self.json["attributes"]
            .as_object()
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn extents(&self) -> Vec<u64> {
        integers(&self.json["shape"])
    }

    /// The name of each axis that has one. A list of the wrong length names no axis.
    pub(super) fn names(&self) -> Vec<Option<String>> {
        let rank = self.extents().len();
        let lists = [
            &self.json["dimension_names"],
            &self.json["attributes"][NAMES_V2],
        ];
        match lists
            .into_iter()
            .filter_map(Value::as_array)
            .find(|list| list.len() == rank)
        {
            Some(list) => list
                .iter()
                .map(|name| name.as_str().map(String::from))
                .collect(),
            None => vec![None; rank],
        }
    }

    fn type_field(&self) -> &Value {
        &self.json[if self.is_v2() { "dtype" } else { "data_type" }]
    }

    /// The stored name of the elements' type.
    pub(super) fn type_name(&self) -> String {
        let name = self.type_field().get("name").unwrap_or(self.type_field());
        name.as_str().map_or_else(|| name.to_string(), String::from)
    }

    /// The extents of the region that one file stores, which is a shard if the array has shards,
    /// and otherwise a chunk.
    pub(super) fn file_shape(&self) -> &Value {
        if self.is_v2() {
            &self.json["chunks"]
        } else {
            &self.json["chunk_grid"]["configuration"]["chunk_shape"]
        }
    }

    pub(super) fn has_fill_value(&self) -> bool {
        !self.json["fill_value"].is_null()
    }

    /// Whether the array is of version 2, and does not say what separates the indices in its keys.
    pub(super) fn lacks_separator(&self) -> bool {
        self.name == ARRAY_V2 && self.json["dimension_separator"].is_null()
    }

    /// The list of codecs, as version 3 writes it.
    pub(super) fn codecs(&self) -> Value {
        if self.is_v2() {
            codecs::list_of_v2(&self.json)
        } else {
            self.json["codecs"].clone()
        }
    }

    /// The fill value, in the form that zarrs accepts. Some writers store the fill value of an
    /// integer array as a float, such as `0.0`. Some store that of a complex array as one number or
    /// as `null`, whereas zarrs needs both the real and the imaginary part.
    fn fill_value(&self) -> Value {
        let (stored, name) = (&self.json["fill_value"], self.type_name());
        let kind = name.trim_start_matches(['<', '>', '|']);
        let is_integer = kind.starts_with(['i', 'u']);
        if kind.starts_with('c') && !stored.is_array() {
            return json!([
                if stored.is_null() {
                    json!(0)
                } else {
                    stored.clone()
                },
                0
            ]);
        }
        match stored.as_f64() {
            Some(float) if is_integer && stored.is_f64() && float.fract() == 0.0 => {
                serde_json::Number::from_i128(float as i128)
                    .map_or_else(|| stored.clone(), Value::from)
            }
            _ => stored.clone(),
        }
    }

    /// Lets zarrs interpret the type, the grid, the keys and the fill value.
    pub(super) fn describe(&self) -> Result<Description, Error> {
        let mut json = self.json.as_object().cloned().unwrap_or_default();
        json.retain(|name, _| !["attributes", "dimension_names"].contains(&&**name));
        if let Some(fill_value) = json.get_mut("fill_value") {
            *fill_value = self.fill_value();
        }
        if self.is_v2() {
            json.extend(collect([
                ("filters", Value::Null),
                ("compressor", Value::Null),
            ]));
        } else {
            let plain = json!([{"name": "bytes", "configuration": {"endian": "little"}}]);
            json.insert("codecs".into(), plain);
        }
        let (memory, key) = (MemoryStore::new(), StoreKey::new(self.name).map_err(io)?);
        (memory.set(&key, Value::from(json).to_string().into())).map_err(io)?;
        Description::open(Arc::new(memory), "/").map_err(|error| match error {
            ArrayCreateError::StorageError(_) | ArrayCreateError::MissingMetadata => {
                malformed(error)
            }
            _ => unsupported(error),
        })
    }
}

/// Converts `json` to standard JSON. NaN and the infinities become the strings that Zarr uses for
/// them.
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
