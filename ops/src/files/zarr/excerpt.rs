//! Decodes only a part of a chunk, where its codecs allow that and it saves time.

use super::block::Block;
use super::chunk::{ChunkCodec, Seekable, codec_error, one_thread};
use super::error::Error;
use super::file::File;
use crate::__ops::Positions;
use alloc::{sync::Arc, vec::Vec};
use zarrs::array::codec::bytes_to_bytes::blosc::{blosc_typesize, blosc_validate};
use zarrs::array::{BytesPartialDecoderTraits, BytesRepresentation};

impl ChunkCodec {
    /// Chooses the part of a chunk to decode for the positions in `runs`. Returns `None` if the
    /// codecs cannot decode a part, or if decoding the whole chunk costs about as little.
    pub(super) fn excerpt(&self, runs: &[Positions]) -> Option<Block<'_>> {
        let (stretch_cost, size) = (self.seekable?.stretch_cost(), self.fill_value.size());
        // Each candidate narrows one more axis to the selected range, starting with the outermost.
        // So it has fewer elements than the previous candidate, but they are split into more
        // contiguous ranges of bytes (`stretches`).
        let (mut cell, mut stretches) = (self.extents.clone(), 1);
        let candidates = self.order.iter().map(|&axis| {
            cell[axis] = 1;
            let block = Block::around(runs, &cell, &self.order);
            let cost = (stretch_cost.saturating_mul(stretches)).saturating_add(block.len() * size);
            stretches *= block.runs[axis].len;
            (cost, block)
        });
        let (cost, block) = candidates.min_by_key(|(cost, _)| *cost)?;
        (cost < self.byte_len() / 4 * 3).then_some(block)
    }

    /// Decodes the elements of `excerpt`, and returns their bytes. Returns `None` if the chunk's
    /// size or header is unexpected. The caller then decodes the whole chunk, because only then
    /// does zarrs check it.
    pub(super) fn decode_excerpt(
        &self,
        chunk: &File,
        excerpt: &Block,
    ) -> Result<Option<Vec<u8>>, Error> {
        let mut chunk = chunk.clone();
        let is_regular = if self.seekable == Some(Seekable::Blosc) {
            let bytes = chunk.bytes()?;
            chunk = bytes.clone().into();
            blosc_validate(&bytes) == Some(self.byte_len())
                && blosc_typesize(&bytes).is_some_and(|n| self.fill_value.size().is_multiple_of(n))
        } else {
            chunk.size() == self.byte_len() as u64
        };
        if !is_regular {
            return Ok(None);
        }
        let (shape, options) = (&self.stored_shape, &one_thread());
        let decode = || {
            // Chain the partial decoders by hand, because the `CodecChain` of zarrs would
            // decompress the whole Blosc chunk.
            let mut input: Arc<dyn BytesPartialDecoderTraits> = Arc::new(chunk);
            if let [blosc] = self.codecs.bytes_to_bytes_codecs() {
                let decoded = BytesRepresentation::FixedSize(self.byte_len() as u64);
                input = blosc.clone().partial_decoder(input, &decoded, options)?;
            }
            let decoder = (self.codecs.array_to_bytes_codec().clone()).partial_decoder(
                input,
                shape,
                &self.data_type,
                &self.fill_value,
                options,
            )?;
            let bytes = decoder.partial_decode(&excerpt.within(&self.extents), options)?;
            Ok(Some(bytes.into_fixed()?.into_owned()))
        };
        decode().map_err(codec_error)
    }
}
