//! Opens an array: reads its metadata, and works out how its chunks are stored.

use super::chunk::ChunkCodec;
use super::error::{io, malformed, too_large, unsupported};
use super::grid::{DynView, Piece};
use super::shard::Sharding;
use super::store::Store;
use super::{Error, ErrorKind};
use crate::__private::to_extent;
use crate::ElementType;
use alloc::{sync::Arc, vec, vec::Vec};
use zarrs::array::codec::ShardingCodecConfiguration;
use zarrs::array::{ArrayCreateError, ArrayShardedExt, CodecChain, CodecMetadataOptions, DataType};
use zarrs::metadata::ConfigurationSerialize;
use zarrs::plugin::ExtensionName;
use zarrs::storage::{Bytes, StoreKey, WritableStorageTraits, store::MemoryStore};

/// The file that describes an array or a group in version 3.
pub(super) const DOCUMENT: &str = "zarr.json";

/// An array as zarrs understands it. Its store holds nothing but the metadata.
type Description = zarrs::array::Array<MemoryStore>;

/// An open array, without its types.
pub(super) struct Untyped {
    pub(super) store: Store,
    pub(super) element: ElementType,
    pub(super) extents: Vec<usize>,
    /// The extents of what one file holds, which is a shard if there are any, and otherwise a chunk.
    pub(super) file_extents: Vec<usize>,
    pub(super) codec: ChunkCodec,
    pub(super) sharding: Option<Sharding>,
    description: Description,
}

impl Untyped {
    pub(super) fn open(store: Store) -> Result<Self, Error> {
        let (key, document) = find_document(&store)?.ok_or_else(|| {
            ErrorKind::NotFound
                .because("no Zarr array is here: found neither `zarr.json` nor `.zarray`")
        })?;
        Self::new(store, key, &document)
    }

    /// The array whose metadata is `document`, in a file called `key`.
    pub(super) fn new(store: Store, key: &str, document: &[u8]) -> Result<Self, Error> {
        let description = describe(key, document)?;
        let element = element_of(description.data_type())?;
        let extents = to_extents(description.shape().iter().copied())?;
        if description.chunk_grid().metadata().name() != "regular" {
            return Err(unsupported("its chunks are not all of one size"));
        }
        let file_shape = description.chunk_shape(&vec![0; extents.len()]);
        let file_extents = to_extents(file_shape.map_err(malformed)?)?;

        let (mut chunk, mut codecs) = (file_extents.clone(), description.codecs());
        let mut sharding = None;
        // If other codecs wrap a shard, it can only be decoded whole, and so counts as one chunk.
        if description.is_exclusively_sharded()
            && let Some(configuration) =
                (codecs.array_to_bytes_codec()).configuration_v3(&CodecMetadataOptions::default())
            && let Ok(ShardingCodecConfiguration::V1(shards)) =
                ShardingCodecConfiguration::try_from_configuration(configuration)
        {
            chunk = to_extents(shards.chunk_shape.iter().copied())?;
            codecs = Arc::new(CodecChain::from_metadata(&shards.codecs).map_err(unsupported)?);
            sharding = Some(Sharding::new(&file_extents, &chunk, shards)?);
        }
        let (data_type, fill_value) = (description.data_type(), description.fill_value());
        Ok(Self {
            store,
            element,
            extents,
            file_extents,
            codec: ChunkCodec::new(chunk, &codecs, data_type.clone(), fill_value.clone())?,
            sharding,
            description,
        })
    }

    /// Calls `visit` with the key of each file that `piece` has a part in, and with that part.
    pub(super) fn for_each_file<V: DynView>(
        &self,
        piece: Piece<V>,
        visit: impl Fn(&str, Piece<V>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        piece.for_each_cell(&self.file_extents, &|part| {
            let key = (self.description).chunk_key(&part.cell_index(&self.file_extents));
            let key = key.as_str();
            visit(key, part).map_err(|error| error.in_store(&self.store.name, Some(key)))
        })
    }
}

/// The name and the contents of the file that describes an array or a group, in either version.
pub(super) fn find_document(store: &Store) -> Result<Option<(&'static str, Bytes)>, Error> {
    for key in [DOCUMENT, ".zarray", ".zgroup"] {
        if let Some(document) = store.get(key)? {
            return Ok(Some((key, document)));
        }
    }
    Ok(None)
}

fn describe(key: &str, document: &[u8]) -> Result<Description, Error> {
    let (memory, key) = (
        Arc::new(MemoryStore::new()),
        StoreKey::new(key).map_err(io)?,
    );
    (memory.set(&key, quote_nonfinite(document).into())).map_err(io)?;
    Description::open(memory.clone(), "/").map_err(|error| match error {
        _ if zarrs::group::Group::open(memory, "/").is_ok() => ErrorKind::Mismatch.because(
            "this is a group, not an array: add the name of one of its arrays to the path",
        ),
        ArrayCreateError::StorageError(_) | ArrayCreateError::MissingMetadata => malformed(error),
        _ => unsupported(error),
    })
}

/// Python writes attributes such as `NaN` without quotes, which is not JSON. This adds the quotes.
fn quote_nonfinite(mut rest: &[u8]) -> Vec<u8> {
    let (mut json, mut in_string) = (Vec::with_capacity(rest.len()), false);
    while let [byte, ..] = rest {
        let mut words = [&b"NaN"[..], b"Infinity", b"-Infinity"].into_iter();
        if !in_string && let Some(word) = words.find(|word| rest.starts_with(word)) {
            json.extend([b"\"", word, b"\""].concat());
            rest = &rest[word.len()..];
        } else {
            in_string ^= *byte == b'"';
            // A backslash takes the next byte along, which may be a quote.
            let len = if *byte == b'\\' { rest.len().min(2) } else { 1 };
            json.extend(&rest[..len]);
            rest = &rest[len..];
        }
    }
    json
}

fn to_extents(values: impl IntoIterator<Item: Into<u64>>) -> Result<Vec<usize>, Error> {
    (values.into_iter().enumerate())
        .map(|(axis, value)| to_extent("open", axis, value.into().into()).map_err(too_large))
        .collect()
}

/// What Zarr calls each element type.
pub(super) const TYPE_NAMES: &[(ElementType, &str)] = &[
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
];

fn element_of(data_type: &DataType) -> Result<ElementType, Error> {
    let name = data_type.name_v3().unwrap_or_default();
    match TYPE_NAMES.iter().find(|(_, known)| name == *known) {
        Some(&(element, _)) => Ok(element),
        None if name.ends_with("float16") => Err(unsupported(format_args!(
            "holds {name}, which needs rankwise's feature `half`"
        ))),
        None => Err(unsupported(format_args!(
            "holds {name}, but only bool, integers, and floats of 16, 32 or 64 bits can be read"
        ))),
    }
}
