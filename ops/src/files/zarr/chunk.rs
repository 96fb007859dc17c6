//! Turns the bytes of one chunk into elements and back.

use super::block::Block;
use super::codecs::{Pipeline, Step, check_zstd_size};
use super::error::{Error, io, malformed, too_large, unsupported};
use crate::__ops::{Positions, check_bytes};
use crate::{ElementType, Scalar, Storable};
use alloc::{borrow::Cow, sync::Arc, vec::Vec};
use core::num::NonZeroU64;
use zarrs::array::codec::{
    BloscCodec, BytesCodec, TransposeCodec, TransposeCodecConfiguration, ZstdCodec,
};
use zarrs::array::{
    ArrayToBytesCodecTraits, CodecChain, CodecError, CodecMetadataOptions, CodecOptions, DataType,
    FillValue,
};
use zarrs::metadata::ConfigurationSerialize;

/// The encodings in which zarrs can decode a part of a chunk without the rest. None has a checksum,
/// because a checksum can only be checked against a whole chunk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seekable {
    Uncompressed,
    Blosc,
}

impl Seekable {
    fn of(codecs: &CodecChain) -> Option<Self> {
        let holds_elements = codecs.array_to_array_codecs().is_empty()
            && codecs.array_to_bytes_codec().as_any().is::<BytesCodec>();
        match codecs.bytes_to_bytes_codecs() {
            [] if holds_elements => Some(Self::Uncompressed),
            [codec] if holds_elements && codec.as_any().is::<BloscCodec>() => Some(Self::Blosc),
            _ => None,
        }
    }

    /// The fixed cost of reading one more contiguous range of a chunk, given as the number of bytes
    /// that could be read in the same time. Each range needs a system call, or the decoding of one
    /// of Blosc's internal blocks.
    pub(super) fn stretch_cost(self) -> usize {
        match self {
            Self::Uncompressed => 4 << 10,
            Self::Blosc => 256 << 10,
        }
    }
}

/// How each chunk of an array is stored.
pub(super) struct ChunkCodec {
    pub(super) extents: Vec<usize>,
    /// The axes in the order of a decoded chunk, outermost first.
    pub(super) order: Vec<usize>,
    /// The chunk's extents, permuted by `order`. This is the shape that `codecs` work on.
    pub(super) stored_shape: Vec<NonZeroU64>,
    pub(super) codecs: Arc<CodecChain>,
    pub(super) data_type: DataType,
    pub(super) fill_value: FillValue,
    pub(super) seekable: Option<Seekable>,
    /// If the last codec is zstd, the most bytes that a valid chunk decompresses to.
    zstd_limit: Option<u64>,
    /// The codecs that run outside the chain of zarrs. When a chunk is encoded, they run after
    /// `codecs`.
    steps: Vec<Step>,
    /// The most bytes that any of the `steps` may decode a valid chunk to.
    step_limit: u64,
}

impl ChunkCodec {
    pub(super) fn new(
        extents: Vec<usize>,
        Pipeline { chain, steps }: Pipeline,
        data_type: DataType,
        fill_value: FillValue,
    ) -> Result<Self, Error> {
        check_bytes("chunks", &extents, fill_value.size()).map_err(too_large)?;
        let (order, codecs) = without_transpose(&chain, extents.len());
        let stored_shape = nonzero(order.iter().map(|&axis| &extents[axis]));
        let zstd_limit = without_zstd(&codecs).and_then(|before| {
            let bytes = before.encoded_representation(&stored_shape, &data_type, &fill_value);
            bytes.ok()?.size()
        });
        let encoded = codecs.encoded_representation(&stored_shape, &data_type, &fill_value);
        // Delta can make the data eight times larger, by storing 1-byte numbers as 8-byte ones. The
        // other steps add only a little.
        let step_limit = (encoded.ok().and_then(|bytes| bytes.size())).map_or(u64::MAX, |size| {
            size.saturating_mul(9).saturating_add(1 << 16)
        });
        Ok(Self {
            extents,
            order,
            stored_shape,
            seekable: Seekable::of(&codecs).filter(|_| steps.is_empty()),
            codecs: Arc::new(codecs),
            data_type,
            fill_value,
            zstd_limit,
            steps,
            step_limit,
        })
    }

    /// The number of bytes in a decoded chunk.
    pub(super) fn byte_len(&self) -> usize {
        self.extents.iter().product::<usize>() * self.fill_value.size()
    }

    pub(super) fn fill_value<T: Storable>(&self) -> T {
        elements(self.fill_value.as_ne_bytes())[0]
    }

    /// The region and the memory order of the decoded chunk that holds the positions in `runs`.
    pub(super) fn chunk_around(&self, runs: &[Positions]) -> Block<'_> {
        Block::around(runs, &self.extents, &self.order)
    }

    /// Decodes a stored chunk to the bytes of its elements, in this machine's byte order.
    pub(super) fn decode<'a>(&self, encoded: &'a [u8]) -> Result<Cow<'a, [u8]>, Error> {
        let mut encoded = Cow::Borrowed(encoded);
        for step in self.steps.iter().rev() {
            encoded = step
                .decode(&encoded, self.step_limit, &one_thread())?
                .into();
        }
        if let Some(limit) = self.zstd_limit {
            check_zstd_size(&encoded, limit)?;
        }
        let (shape, data_type, fill_value) =
            (&self.stored_shape, &self.data_type, &self.fill_value);
        (self.codecs)
            .decode(encoded, shape, data_type, fill_value, &one_thread())
            .and_then(|bytes| Ok(bytes.into_fixed()?))
            .map_err(codec_error)
    }

    /// Encodes the bytes of a chunk's elements for the store.
    pub(super) fn encode(&self, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let (shape, data_type, fill_value) =
            (&self.stored_shape, &self.data_type, &self.fill_value);
        let encoded =
            (self.codecs).encode(bytes.into(), shape, data_type, fill_value, &one_thread());
        let encoded = encoded.map_err(unsupported)?.into_owned();
        (self.steps.iter()).try_fold(encoded, |bytes, step| step.encode(bytes, &one_thread()))
    }
}

/// The error for stored bytes that a codec could not fetch or make sense of.
pub(super) fn codec_error(error: CodecError) -> Error {
    match error {
        CodecError::StorageError(error) => io(error),
        error => malformed(format_args!("damaged or truncated: {error}")),
    }
}

/// Options that keep a codec on one thread, because the other threads have chunks of their own.
pub(super) fn one_thread() -> CodecOptions {
    CodecOptions::default().with_concurrent_target(1)
}

/// Converts extents to the type that zarrs takes. It panics if one is 0.
pub(super) fn nonzero<'a>(extents: impl IntoIterator<Item = &'a usize>) -> Vec<NonZeroU64> {
    (extents.into_iter())
        .map(|&extent| NonZeroU64::new(extent as u64).expect("no chunk is empty"))
        .collect()
}

/// Splits a leading transpose off `codecs`, and returns its order of the axes and the remaining
/// codecs. Without such a transpose, the order is row-major. Views of the chunk apply the order
/// through their strides, which saves a slow copy of each chunk that is stored in Fortran order.
fn without_transpose(codecs: &CodecChain, rank: usize) -> (Vec<usize>, CodecChain) {
    if let [first, rest @ ..] = codecs.array_to_array_codecs()
        && first.as_any().is::<TransposeCodec>()
        && let Some(configuration) = first.configuration_v3(&CodecMetadataOptions::default())
        && let Ok(TransposeCodecConfiguration::V1(transpose)) =
            TransposeCodecConfiguration::try_from_configuration(configuration)
        && transpose.order.0.len() == rank
    {
        let (to_bytes, after) = (
            codecs.array_to_bytes_codec(),
            codecs.bytes_to_bytes_codecs(),
        );
        let rest = CodecChain::new(rest.into(), to_bytes.clone(), after.into());
        return (transpose.order.0, rest);
    }
    ((0..rank).collect(), codecs.clone())
}

/// Returns `codecs` without the last codec if that one is zstd, and otherwise `None`.
fn without_zstd(codecs: &CodecChain) -> Option<CodecChain> {
    let (last, before) = codecs.bytes_to_bytes_codecs().split_last()?;
    last.as_any().is::<ZstdCodec>().then(|| {
        let to_bytes = codecs.array_to_bytes_codec().clone();
        CodecChain::new(
            codecs.array_to_array_codecs().into(),
            to_bytes,
            before.into(),
        )
    })
}

/// Reinterprets `bytes` as elements, and copies them if they are misaligned. As in NumPy, any byte
/// other than 0 is read as a true `bool`.
pub(super) fn elements<T: Storable>(bytes: &[u8]) -> Cow<'_, [T]> {
    if let Some(elements) = T::elements_in(bytes) {
        return elements.into();
    }
    if T::ELEMENT_TYPE == ElementType::Bool {
        let truth = |&byte: &u8| T::from_parts([T::Part::cast_from_u64(byte.into()); 2]);
        return bytes.iter().map(truth).collect();
    }
    let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
    let aligned = T::elements_in(&bytemuck::cast_slice(&words)[..bytes.len()]);
    Cow::Owned(aligned.expect("any aligned bytes are numbers").into())
}
