//! An open array: how its chunks are stored, and under which keys.

use super::chunk::ChunkCodec;
use super::codecs::{self, Element, Pipeline};
use super::document::{self, Attributes, Description, Document};
use super::error::{Error, ErrorKind, malformed, too_large, unsupported};
use super::grid::{DynView, Piece};
use super::shard::Sharding;
use super::store::{Key, Store};
use crate::__ops::to_extent;
use crate::ElementType;
use alloc::{string::String, sync::Arc, vec, vec::Vec};
use core::hash::BuildHasher;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::{sync::Mutex, time::Instant};
use zarrs::array::DataType;
use zarrs::plugin::ExtensionName;
use zarrs::storage::StoreKey;

/// An open array, without the type parameters for its elements and its shape.
pub(super) struct Untyped {
    /// The array's path or address, for error messages.
    pub(super) name: String,
    pub(super) store: Arc<dyn Store>,
    pub(super) element: ElementType,
    pub(super) extents: Vec<usize>,
    /// The extents of the region that one file stores, which is a shard if the array has shards,
    /// and otherwise a chunk.
    pub(super) file_extents: Vec<usize>,
    pub(super) codec: ChunkCodec,
    pub(super) sharding: Option<Sharding>,
    /// Whether the metadata gives a fill value. If it does not, other libraries read undefined
    /// values from a missing chunk, so a write must store even a chunk that is all zeros.
    pub(super) has_fill_value: bool,
    pub(super) is_v2: bool,
    pub(super) attributes: Attributes,
    /// The name of each axis that has one.
    pub(super) names: Vec<Option<String>>,
    /// When a write last checked that the array still exists.
    pub(super) last_checked: Mutex<Option<Instant>>,
    /// Whether the chunks may have keys such as `0/0`, although the metadata implies `0.0`.
    may_be_nested: AtomicBool,
    /// The key of the metadata.
    document: Key<'static>,
    description: Description,
}

impl Untyped {
    pub(super) fn open(name: &str, store: Arc<dyn Store>) -> Result<Self, Error> {
        let document = document::load_array(name, &*store)?;
        Self::new(name, store, &document)
    }

    /// The array that `document` describes.
    pub(super) fn new(
        name: &str,
        store: Arc<dyn Store>,
        document: &Document,
    ) -> Result<Self, Error> {
        let description = document.describe()?;
        let element = element_of(description.data_type())?;
        let extents = to_extents(description.shape().iter().copied())?;
        if description.chunk_grid().metadata().name() != "regular" {
            return Err(unsupported("its chunks are not all of one size"));
        }
        let file_shape = description.chunk_shape(&vec![0; extents.len()]);
        let file_extents = to_extents(file_shape.map_err(malformed)?)?;

        let (data_type, fill_value) = (description.data_type(), description.fill_value());
        let numbers = Element {
            size: fill_value.size(),
            is_float: data_type
                .name_v3()
                .is_some_and(|name| name.starts_with("float")),
        };
        let (list, file_shape) = (document.codecs(), document.file_shape());
        let (chunk, pipeline, sharding) = match codecs::sharding(&list) {
            Some(settings) => {
                let (shards, pipeline) = codecs::open_shards(settings, file_shape, numbers)?;
                let chunk = to_extents(shards.chunk_shape.iter().copied())?;
                let sharding = Sharding::new(&file_extents, &chunk, shards)?;
                (chunk, pipeline, Some(sharding))
            }
            None => (
                file_extents.clone(),
                Pipeline::new(&list, file_shape, numbers)?,
                None,
            ),
        };
        let layout = (&file_extents, &chunk, data_type.name_v3());
        let layout = BuildHasherDefault::<DefaultHasher>::new().hash_one(layout);
        Ok(Self {
            name: name.into(),
            store,
            element,
            may_be_nested: AtomicBool::new(document.lacks_separator() && extents.len() > 1),
            extents,
            file_extents,
            codec: ChunkCodec::new(chunk, pipeline, data_type.clone(), fill_value.clone())?,
            sharding,
            has_fill_value: document.has_fill_value(),
            is_v2: document.is_v2(),
            attributes: document.attributes(),
            names: document.names(),
            last_checked: Mutex::new(None),
            document: Key::of_document(document.name, layout),
            description,
        })
    }

    /// The key of the file at `index` in the grid of files.
    pub(super) fn file_key(&self, index: &[u64]) -> StoreKey {
        self.description.chunk_key(index)
    }

    /// Calls `visit` with the key of the file `name`, and adds that key to any error.
    pub(super) fn with_key(
        &self,
        name: &str,
        visit: impl FnOnce(Key) -> Result<(), Error>,
    ) -> Result<(), Error> {
        visit(self.document.sibling(name)).map_err(|error| error.in_store(&self.name, Some(name)))
    }

    /// Cuts `piece` along the borders of the files, and calls `visit` with each file's key and its
    /// part of the piece.
    pub(super) fn for_each_file<V: DynView>(
        &self,
        piece: Piece<V>,
        visit: impl Fn(Key, Piece<V>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        piece.for_each_cell(&self.file_extents, &|part| {
            let name = self.file_key(&part.cell_index(&self.file_extents));
            self.with_key(name.as_str(), |key| visit(key, part))
        })
    }

    /// Fails if the metadata is gone. Every chunk of an array that was moved or deleted is missing,
    /// and would otherwise read as the fill value.
    pub(super) fn check_still_exists(&self) -> Result<(), Error> {
        let gone = || {
            ErrorKind::NotFound.because(format_args!(
                "the array was moved or deleted after it was opened: `{}` is gone",
                self.document.name
            ))
        };
        (self.store.contains(self.document))
            .and_then(|exists| exists.then_some(()).ok_or_else(gone))
            .map_err(|error| error.in_store(&self.name, None))
    }

    /// Fails if the chunk `key`, such as `0.0`, is stored as `0/0`. Older writers of version 2 could
    /// do that without recording it in the metadata.
    pub(super) fn check_not_nested(&self, key: Key) -> Result<(), Error> {
        if !self.may_be_nested.load(Relaxed) {
            return Ok(());
        }
        let nested = key.name.replace('.', "/");
        if self.store.contains(key.sibling(&nested))? {
            return Err(malformed(format_args!(
                "it is stored as `{nested}`: add `\"dimension_separator\": \"/\"` to `.zarray`"
            )));
        }
        Ok(())
    }

    /// Notes that a chunk was found under the key that the metadata implies. On a remote store,
    /// this turns off [`Self::check_not_nested`], which costs a request each time.
    pub(super) fn note_chunk_found(&self) {
        if self.store.is_remote() {
            self.may_be_nested.store(false, Relaxed);
        }
    }
}

fn to_extents(values: impl IntoIterator<Item: Into<u64>>) -> Result<Vec<usize>, Error> {
    (values.into_iter().enumerate())
        .map(|(axis, value)| to_extent("open", axis, value.into().into()).map_err(too_large))
        .collect()
}

/// What Zarr calls each element type.
const TYPE_NAMES: &[(ElementType, &str)] = &[
    (ElementType::Bool, "bool"),
    (ElementType::U8, "uint8"),
    (ElementType::U16, "uint16"),
    (ElementType::U32, "uint32"),
    (ElementType::U64, "uint64"),
    (ElementType::I8, "int8"),
    (ElementType::I16, "int16"),
    (ElementType::I32, "int32"),
    (ElementType::I64, "int64"),
    #[cfg(feature = "half")]
    (ElementType::F16, "float16"),
    #[cfg(feature = "half")]
    (ElementType::Bf16, "bfloat16"),
    (ElementType::F32, "float32"),
    (ElementType::F64, "float64"),
    #[cfg(feature = "complex")]
    (ElementType::Complex32, "complex64"),
    #[cfg(feature = "complex")]
    (ElementType::Complex64, "complex128"),
];

pub(super) fn type_name(element: ElementType) -> &'static str {
    let entry = TYPE_NAMES.iter().find(|(known, _)| *known == element);
    entry.expect("each element type has a name").1
}

pub(super) fn element_of(data_type: &DataType) -> Result<ElementType, Error> {
    let name = data_type.name_v3().unwrap_or_default();
    if let Some(&(element, _)) = TYPE_NAMES.iter().find(|(_, known)| name == *known) {
        return Ok(element);
    }
    let rule = match &*name {
        "float16" | "bfloat16" => "which needs rankwise's feature `half`",
        "complex64" | "complex128" => "which needs rankwise's feature `complex`",
        _ => {
            "but only bool, integers, floats of 16, 32 or 64 bits, complex64 and complex128 can be read"
        }
    };
    Err(unsupported(format_args!("holds {name}, {rule}")))
}
