//! Reads and updates a *shard*, which is one file with several chunks and an index of them.
//!
//! zarrs is used only to encode and decode the index. Its own shard reader either holds all the
//! chunks in memory at once or skips their checksums, and neither its reader nor its writer can run
//! the codecs that this crate implements itself (see `codecs::Step`).

use super::chunk::{codec_error, nonzero, one_thread};
use super::error::{Error, malformed, too_large, unsupported};
use super::file::File;
use super::store::Edge;
use crate::__ops::{Positions, check_bytes, zeros};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::{num::NonZeroU64, ops::Range};
use zarrs::array::codec::array_to_bytes::sharding::{
    ShardingCodecConfigurationV1, ShardingIndexLocation,
};
use zarrs::array::{ArrayToBytesCodecTraits, BytesRepresentation, CodecChain, data_type};
use zarrs::storage::Bytes;

/// The entry of the index (an offset and a length) that stands for a chunk that is not stored.
const MISSING: [u64; 2] = [u64::MAX; 2];

/// How each shard of an array is laid out.
pub(super) struct Sharding {
    extents: Vec<usize>,
    /// How many chunks a shard has along each axis.
    counts: Vec<usize>,
    index_codecs: CodecChain,
    index_shape: Vec<NonZeroU64>,
    index_size: u64,
    index_is_first: bool,
}

/// A stored shard, whose index has been read and checked.
pub(super) struct Shard<'a> {
    sharding: &'a Sharding,
    pub(super) file: File,
    index: Vec<[u64; 2]>,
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
        Ok(Self {
            index_codecs: codecs,
            index_shape,
            extents: shard.into(),
            counts,
            index_size,
            index_is_first,
        })
    }

    /// Where in a shard its index lies.
    pub(super) fn index_edge(&self) -> Edge {
        if self.index_is_first {
            Edge::First(self.index_size)
        } else {
            Edge::Last(self.index_size)
        }
    }

    /// The number, within its shard, of the chunk that holds the first element of `runs`.
    pub(super) fn number(&self, runs: &[Positions]) -> usize {
        let axes = runs.iter().zip(&self.extents).zip(&self.counts);
        axes.fold(0, |number, ((run, extent), count)| {
            number * count + run.start % extent / (extent / count)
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
        let (shape, entry, missing) = (&self.index_shape, &data_type::uint64(), &u64::MAX.into());
        let decoded = (self.index_codecs)
            .decode((*encoded).into(), shape, entry, missing, &one_thread())
            .and_then(|bytes| Ok(bytes.into_fixed()?))
            .map_err(codec_error)?;
        let index: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&decoded);
        let is_outside = |&&[offset, len]: &&[u64; 2]| {
            [offset, len] != MISSING && (len == 0 || offset.saturating_add(len) > size)
        };
        if let Some([offset, len]) = index.iter().find(is_outside) {
            return Err(malformed(format_args!(
                "damaged or truncated: the shard has {size} bytes, and its index lists a chunk of {len} bytes at offset {offset}"
            )));
        }
        Ok(Shard {
            sharding: self,
            file,
            index,
        })
    }

    /// Applies `changes` to the chunks of `old`, and returns the chunks of the new shard by their
    /// numbers. A change of `None` removes a chunk. Unchanged chunks keep their stored bytes, and
    /// are not decoded.
    pub(super) fn merge(
        old: Option<&Shard>,
        changes: Vec<(usize, Option<Bytes>)>,
    ) -> Result<BTreeMap<usize, Bytes>, Error> {
        let mut chunks = BTreeMap::new();
        if let Some(old) = old {
            for number in 0..old.index.len() {
                if let Some(range) = old.range(number) {
                    chunks.insert(number, old.file.part(range).bytes()?);
                }
            }
        }
        for (number, change) in changes {
            match change {
                Some(bytes) => chunks.insert(number, bytes),
                None => chunks.remove(&number),
            };
        }
        Ok(chunks)
    }

    /// The bytes of a shard that holds these chunks, in the order of their numbers and with no gaps.
    pub(super) fn assemble(&self, chunks: &BTreeMap<usize, Bytes>) -> Result<Bytes, Error> {
        let index_size = self.index_size as usize;
        let size = index_size + chunks.values().map(Bytes::len).sum::<usize>();
        let mut shard = (zeros::<u8, _>("write", (size,)).map_err(too_large)?).into_vec();
        let (index_start, mut offset) = if self.index_is_first {
            (0, index_size)
        } else {
            (size - index_size, 0)
        };
        let mut index = vec![MISSING; self.counts.iter().product()];
        for (&number, chunk) in chunks {
            index[number] = [offset as u64, chunk.len() as u64];
            shard[offset..][..chunk.len()].copy_from_slice(chunk);
            offset += chunk.len();
        }
        let index: &[u8] = bytemuck::cast_slice(&index);
        let (shape, entry, missing) = (&self.index_shape, &data_type::uint64(), &u64::MAX.into());
        let encoded = (self.index_codecs)
            .encode(index.into(), shape, entry, missing, &one_thread())
            .map_err(unsupported)?;
        shard[index_start..][..index_size].copy_from_slice(&encoded);
        Ok(shard.into())
    }
}

impl Shard<'_> {
    fn range(&self, number: usize) -> Option<Range<u64>> {
        let entry @ [offset, len] = self.index[number];
        (entry != MISSING).then(|| offset..offset + len)
    }

    /// The bytes of the file that hold the chunk with the first element of `runs`, if it is stored.
    pub(super) fn locate(&self, runs: &[Positions]) -> Option<Range<u64>> {
        self.range(self.sharding.number(runs))
    }

    /// The chunk that holds the first element of `runs`, if it is stored.
    pub(super) fn chunk(&self, runs: &[Positions]) -> Option<File> {
        self.locate(runs).map(|range| self.file.part(range))
    }
}
