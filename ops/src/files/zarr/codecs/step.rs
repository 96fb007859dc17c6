//! The codecs that run on a chunk's bytes outside the chain of zarrs.

use super::checksum::Checksum;
use super::filters::{BitRound, Delta};
use crate::zarr::error::{Error, malformed, too_large, unsupported};
use crate::zarr::memory::allocate;
use alloc::{sync::Arc, vec::Vec};
use bzip2::read::{BzEncoder, MultiBzDecoder};
use core::fmt::Display;
use std::io::Read;
use zarrs::array::codec::ZstdCodec;
use zarrs::array::{BytesRepresentation, BytesToBytesCodecTraits, CodecOptions};

pub(in crate::files::zarr) enum Step {
    /// A codec that zarrs implements, but that cannot be in its chain because it comes after
    /// another step.
    Zarrs(Arc<dyn BytesToBytesCodecTraits>),
    /// One block of LZ4, after four bytes that give its decoded length.
    Lz4,
    /// bzip2, at this level.
    Bz2(u32),
    Checksum(Checksum),
    Delta(Delta),
    BitRound(BitRound),
}

impl Step {
    pub(in crate::files::zarr) fn encode(
        &self,
        bytes: Vec<u8>,
        options: &CodecOptions,
    ) -> Result<Vec<u8>, Error> {
        Ok(match self {
            Self::Zarrs(codec) => {
                (codec.encode(bytes.into(), options).map_err(unsupported)?).into_owned()
            }
            Self::Lz4 => {
                const LONGEST_BLOCK: usize = 0x7E00_0000;
                if bytes.len() > LONGEST_BLOCK {
                    return Err(too_large(format_args!(
                        "a chunk has {} bytes, and the limit of lz4 is {LONGEST_BLOCK}",
                        bytes.len()
                    )));
                }
                lz4_flex::block::compress_prepend_size(&bytes)
            }
            Self::Bz2(level) => {
                let mut encoded = Vec::new();
                let mut encoder = BzEncoder::new(&*bytes, bzip2::Compression::new(*level));
                encoder.read_to_end(&mut encoded).map_err(unsupported)?;
                encoded
            }
            Self::Checksum(checksum) => checksum.add(bytes),
            Self::Delta(delta) => delta.encode(&bytes).map_err(unsupported)?,
            Self::BitRound(rounding) => rounding.encode(bytes),
        })
    }

    /// Undoes [`Self::encode`]. For LZ4, bzip2 and a zstd frame that states its size, a result of
    /// more than `limit` bytes is reported as a damaged chunk.
    pub(in crate::files::zarr) fn decode(
        &self,
        bytes: &[u8],
        limit: u64,
        options: &CodecOptions,
    ) -> Result<Vec<u8>, Error> {
        match self {
            Self::Zarrs(codec) => {
                if codec.as_any().is::<ZstdCodec>() {
                    check_zstd_size(bytes, limit)?;
                }
                let decoded =
                    codec.decode(bytes.into(), &BytesRepresentation::UnboundedSize, options);
                Ok(decoded.map_err(damaged)?.into_owned())
            }
            Self::Lz4 => {
                let (len, block) = lz4_flex::block::uncompressed_size(bytes).map_err(damaged)?;
                check_size(len as u64, limit)?;
                let mut decoded =
                    (allocate::<u8, _>("read", (len,)).map_err(too_large)?).into_vec();
                if lz4_flex::block::decompress_into(block, &mut decoded).map_err(damaged)? != len {
                    return Err(damaged("the block of lz4 ends early"));
                }
                Ok(decoded)
            }
            Self::Bz2(_) => {
                let mut decoded = Vec::new();
                let mut decoder = MultiBzDecoder::new(bytes).take(limit.saturating_add(1));
                decoder.read_to_end(&mut decoded).map_err(damaged)?;
                check_size(decoded.len() as u64, limit).map(|()| decoded)
            }
            Self::Checksum(checksum) => checksum.remove(bytes).map(Vec::from).map_err(damaged),
            Self::Delta(delta) => delta.decode(bytes).map_err(damaged),
            Self::BitRound(_) => Ok(bytes.into()),
        }
    }
}

/// Fails if a frame of zstd claims to hold more than `limit` bytes. zarrs allocates whatever a frame
/// claims, and a failure to allocate ends the process.
pub(in crate::files::zarr) fn check_zstd_size(frame: &[u8], limit: u64) -> Result<(), Error> {
    match zstd::zstd_safe::get_frame_content_size(frame) {
        Ok(Some(claimed)) => check_size(claimed, limit),
        _ => Ok(()),
    }
}

fn check_size(claimed: u64, limit: u64) -> Result<(), Error> {
    if claimed > limit {
        return Err(malformed(format_args!(
            "damaged: it claims to hold {claimed} bytes, where a chunk has at most {limit}"
        )));
    }
    Ok(())
}

fn damaged(cause: impl Display) -> Error {
    malformed(format_args!("damaged or truncated: {cause}"))
}
