//! What the metadata says about an array, whether or not its elements can be read.

use super::codecs;
use super::document::{self, Attributes, Document, integers};
use super::error::Error;
use super::location::Location;
use super::metadata::element_of;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// A description of an array, for a program that lists a dataset. It can be read even for an array
/// that rankwise cannot open, such as one of strings or dates, or one with an unknown codec.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The type of the elements: rankwise's name for it, such as `f32`, or else the stored name.
    pub data_type: String,
    /// The extent of each axis.
    pub extents: Vec<u64>,
    /// The name of each axis that has one.
    pub dimension_names: Vec<Option<String>>,
    /// The extents of a chunk. It is empty if the chunks are not all of one size.
    pub chunks: Vec<u64>,
    /// The extents of a shard, if the chunks are gathered into shards.
    pub shards: Option<Vec<u64>>,
    /// The attributes, as [`Array::attributes`](super::Array::attributes) gives them.
    pub attributes: Attributes,
}

impl Header {
    /// Reads the metadata of the array at `location`.
    ///
    /// # Errors
    /// If the store fails, or holds no array there.
    pub fn read(location: impl Into<Location>) -> Result<Self, Error> {
        let read = |name: &str, store: alloc::sync::Arc<_>| document::load_array(name, &*store);
        location
            .into()
            .with_store(read)
            .map(|array| Self::of(&array))
    }

    fn of(array: &Document) -> Self {
        let element = array
            .describe()
            .and_then(|found| element_of(found.data_type()));
        let files = integers(array.file_shape());
        let (chunks, shards) = match codecs::sharding(&array.codecs()) {
            Some(settings) => (integers(&settings["chunk_shape"]), Some(files)),
            None => (files, None),
        };
        Self {
            data_type: element.map_or_else(|_| array.type_name(), |element| element.to_string()),
            extents: array.extents(),
            dimension_names: array.names(),
            chunks,
            shards,
            attributes: array.attributes(),
        }
    }
}
