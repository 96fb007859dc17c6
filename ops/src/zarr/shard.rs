//! Reads and updates a *shard*, which is one file with several chunks and an index of them.
//!
//! zarrs decodes the index and puts a shard together. Its own reader is not used, because that either
//! holds all the chunks at once or skips their checksums, and it takes no steps.

use super::Error;
use super::block::Block;
use super::chunk::{ChunkCodec, codec_error, nonzero};
use super::error::{malformed, too_large, unsupported};
use super::file::File;
use crate::__private::{Positions, check_bytes};
use alloc::{borrow::Cow, sync::Arc, vec::Vec};
use std::sync::Mutex;
use zarrs::array::codec::array_to_bytes::sharding::{
    ShardingCodec, ShardingCodecConfiguration, ShardingCodecConfigurationV1, ShardingIndexLocation,
};
use zarrs::array::{
    ArrayToBytesCodecTraits, BytesRepresentation, CodecChain, CodecError, CodecOptions, data_type,
};

/// The offset and the length in the index of a chunk that is not stored.
const MISSING: [u64; 2] = [u64::MAX; 2];

/// How each shard of an array is laid out.
pub(super) struct Sharding {
    codec: Arc<ShardingCodec>,
    extents: Vec<usize>,
    /// How many chunks a shard has along each axis.
    counts: Vec<usize>,
    index_size: u64,
    index_is_first: bool,
}

/// A stored shard, whose index has been read and checked.
pub(super) struct Shard<'a> {
    sharding: &'a Sharding,
    file: File,
    index: Vec<u64>,
}

impl Sharding {
    pub(super) fn new(
        shard: &[usize],
        chunk: &[usize],
        configuration: ShardingCodecConfigurationV1,
    ) -> Result<Self, Error> {
        let divides = |(shard, &chunk): (&usize, &usize)| shard.is_multiple_of(chunk);
        if shard.len() != chunk.len() || !shard.iter().zip(chunk).all(divides) {
            return Err(malformed(format_args!(
                "its chunks of {chunk:?} do not divide its shards of {shard:?}"
            )));
        }
        let counts: Vec<usize> = shard.iter().zip(chunk).map(|(s, c)| s / c).collect();
        check_bytes("shards", shard, size_of_val(&MISSING)).map_err(too_large)?;

        let codecs = CodecChain::from_metadata(&configuration.index_codecs).map_err(unsupported)?;
        let index_shape = nonzero(&[&counts[..], &[MISSING.len()]].concat());
        let Ok(BytesRepresentation::FixedSize(index_size)) =
            codecs.encoded_representation(&index_shape, &data_type::uint64(), &u64::MAX.into())
        else {
            return Err(malformed("the index of its shards has no fixed size"));
        };
        let index_is_first = configuration.index_location == ShardingIndexLocation::Start;
        let codec =
            ShardingCodec::new_with_configuration(&ShardingCodecConfiguration::V1(configuration));
        Ok(Self {
            codec: Arc::new(codec.map_err(unsupported)?),
            extents: shard.into(),
            counts,
            index_size,
            index_is_first,
        })
    }

    pub(super) fn open(&self, file: File) -> Result<Shard<'_>, Error> {
        let (size, index_size) = (file.size(), self.index_size);
        let Some(rest) = size.checked_sub(index_size) else {
            return Err(malformed(format_args!(
                "truncated: the shard has {size} bytes, and its index alone takes {index_size}"
            )));
        };
        let start = if self.index_is_first { 0 } else { rest };
        let encoded = file.part(start..start + index_size).bytes()?;
        let index = (self.codec)
            .decode_index(&encoded, &nonzero(&self.counts), &CodecOptions::default())
            .map_err(codec_error)?;
        let is_outside = |&&[offset, len]: &&[u64; 2]| {
            [offset, len] != MISSING && (len == 0 || offset.saturating_add(len) > size)
        };
        if let Some([offset, len]) = index.as_chunks().0.iter().find(is_outside) {
            return Err(malformed(format_args!(
                "damaged or truncated: the shard has {size} bytes, and its index lists {len} from {offset}"
            )));
        }
        Ok(Shard {
            sharding: self,
            file,
            index,
        })
    }

    /// The bytes of the shard `old` once the chunks of `block` hold `elements`, or `None` if it is
    /// left with no chunk. The other chunks are carried over as they are stored.
    pub(super) fn update(
        &self,
        old: Option<Shard>,
        (block, elements): (&Block, &[u8]),
        chunks: &ChunkCodec,
    ) -> Result<Option<Vec<u8>>, Error> {
        let old = old.map(move |old| old.file).map(|file| file.bytes());
        let old = old.transpose()?.map(Vec::from);
        let (shape, options) = (&nonzero(&self.extents), &CodecOptions::default());
        let (data_type, fill_value) = (&chunks.data_type, &chunks.fill_value);
        // zarrs appends the new chunks, and needs the index to follow the old ones with no gap.
        let without_gaps = |shard: Vec<u8>| {
            let compact =
                (self.codec).compact((&shard).into(), shape, data_type, fill_value, options);
            Ok::<_, CodecError>(compact?.map(Cow::into_owned).unwrap_or(shard))
        };
        let encode = || {
            let shard = Arc::new(Mutex::new(old.map(without_gaps).transpose()?));
            (self.codec.clone())
                .partial_encoder(shard.clone(), shape, data_type, fill_value, options)?
                .partial_encode(&block.within(&self.extents), &elements.into(), options)?;
            let new = shard.lock().expect("no encoder has panicked").take();
            new.map(without_gaps).transpose()
        };
        encode().map_err(codec_error)
    }
}

impl Shard<'_> {
    /// The chunk that holds the first element of `runs`, if it is stored.
    pub(super) fn chunk(&self, runs: &[Positions]) -> Option<File> {
        let Sharding {
            extents, counts, ..
        } = self.sharding;
        let axes = runs.iter().zip(extents).zip(counts);
        let number = axes.fold(0, |number, ((run, extent), count)| {
            number * count + run.start % extent / (extent / count)
        });
        let entry @ [offset, len] = self.index.as_chunks().0[number];
        (entry != MISSING).then(|| self.file.part(offset..offset + len))
    }
}
