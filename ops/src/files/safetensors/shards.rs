//! A sharded checkpoint: an index in JSON, and the files beside it that hold the tensors.

use super::index::{Directory, Entry, LONGEST_HEADER, without_bom};
use super::shard_file::ShardFile;
use crate::file::{ErrorKind, FileError, Place};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::{format, sync::Arc, vec::Vec};
use serde_json::Value;
use std::path::{Component, Path};
use std::sync::OnceLock;

/// A tensor in a shard. It is read when it is first asked for, since a checkpoint that needs shards
/// may well be larger than memory.
pub(super) struct Unread {
    shard: Arc<ShardFile>,
    /// Some padding, and then the elements at an aligned address.
    buffer: OnceLock<Vec<u8>>,
}

impl Unread {
    pub(super) fn path(&self) -> &Path {
        self.shard.path()
    }

    pub(super) fn bytes(&self, entry: &Entry) -> Result<&[u8], FileError> {
        let len = entry.range.len();
        let buffer = match self.buffer.get() {
            Some(buffer) => buffer,
            None => {
                let buffer = self.shard.read(entry.range.start as u64, len)?;
                self.buffer.get_or_init(|| buffer)
            }
        };
        Ok(&buffer[buffer.len() - len..])
    }
}

/// The headers of all the shards as one, and where each tensor can be read.
pub(super) struct Checkpoint {
    pub(super) index: Directory,
    pub(super) tensors: BTreeMap<String, Unread>,
}

impl Checkpoint {
    /// Reads the header of each shard that the index `json`, which is the file at `path`, names.
    pub(super) fn open(path: &Path, json: &[u8]) -> Result<Self, FileError> {
        let (weight_map, metadata) = parse_json(json)?;
        let mut whole = Self {
            index: Directory {
                metadata,
                ..Directory::default()
            },
            tensors: BTreeMap::new(),
        };
        for file in weight_map.values().collect::<BTreeSet<_>>() {
            let (shard, index) = open_shard(path, file).map_err(|error| {
                FileError::new(error.kind(), format_args!("shard `{file}`: {error}"))
            })?;
            whole.add(file, shard, index, &weight_map)?;
        }
        for (name, file) in &weight_map {
            if !whole.tensors.contains_key(name) {
                let cause = format!("the index places it in the shard `{file}`, which lacks it");
                return Err(about(name, cause));
            }
        }
        Ok(whole)
    }

    /// Adds the tensors of a shard. Like Hugging Face's transformers, it also adds those that the
    /// index does not list.
    fn add(
        &mut self,
        file: &str,
        shard: Arc<ShardFile>,
        index: Directory,
        weight_map: &Texts,
    ) -> Result<(), FileError> {
        for (key, text) in index.metadata {
            self.index.metadata.entry(key).or_insert(text);
        }
        for (name, entry) in index.tensors {
            if weight_map.get(&name).is_some_and(|home| home != file) {
                continue;
            }
            let (shard, buffer) = (shard.clone(), OnceLock::new());
            if let Some(other) = self.tensors.insert(name.clone(), Unread { shard, buffer }) {
                let other = other.path().display();
                let cause = format!("both `{other}` and `{file}` hold it, and the index omits it");
                return Err(about(&name, cause));
            }
            self.index.tensors.insert(name, entry);
        }
        Ok(())
    }
}

fn about(tensor: &str, cause: String) -> FileError {
    let place = Place::default().tensor(tensor);
    place.locate(FileError::malformed(cause))
}

type Texts = BTreeMap<String, String>;

/// The name of each tensor's shard, and the metadata of the index as text.
fn parse_json(json: &[u8]) -> Result<(Texts, Texts), FileError> {
    if json.len() > LONGEST_HEADER {
        let cause = format!("is JSON of more than {LONGEST_HEADER} bytes, the limit for an index");
        return Err(FileError::new(ErrorKind::TooLarge, cause));
    }
    let mut index: Value = serde_json::from_slice(without_bom(json))
        .map_err(|cause| FileError::malformed(format!("the index is not valid JSON: {cause}")))?;
    let Some(weight_map) = index.get_mut("weight_map").map(Value::take) else {
        let cause = "is JSON with no `weight_map`, so it is not the index of a sharded checkpoint";
        return Err(FileError::malformed(cause));
    };
    let weight_map = serde_json::from_value(weight_map).map_err(|cause| {
        FileError::malformed(format!("`weight_map` must map names to files: {cause}"))
    })?;
    let as_text = |(key, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
        (key.clone(), text)
    };
    let metadata = index["metadata"].as_object().into_iter().flatten();
    Ok((weight_map, metadata.map(as_text).collect()))
}

fn open_shard(index_path: &Path, name: &str) -> Result<(Arc<ShardFile>, Directory), FileError> {
    // Only the name has to stay inside the folder. Symbolic links are followed wherever they lead,
    // because Hugging Face's cache stores each file as a link.
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(name).components().all(stays_inside) {
        let cause = "the name leads outside the folder of the index";
        return Err(FileError::malformed(cause));
    }
    let (shard, index) = ShardFile::open(index_path.with_file_name(name))?;
    Ok((Arc::new(shard), index))
}
