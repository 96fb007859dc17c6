//! The start of a file: the length of its header, and the header, which places each tensor.

use crate::ElementType;
use crate::file::{ErrorKind, FileError, Header};
use alloc::{collections::BTreeMap, format, string::String};
use safetensors::tensor::{Dtype, Metadata, TensorInfo};

/// The bytes that give the length of the header.
pub(super) const PREFIX: usize = size_of::<u64>();
/// The limit that the format's own readers set.
pub(super) const LONGEST_HEADER: usize = 100_000_000;

pub(super) const TYPES: &[(ElementType, Dtype)] = &[
    (ElementType::Bool, Dtype::BOOL),
    (ElementType::U8, Dtype::U8),
    (ElementType::U16, Dtype::U16),
    (ElementType::U32, Dtype::U32),
    (ElementType::U64, Dtype::U64),
    (ElementType::I8, Dtype::I8),
    (ElementType::I16, Dtype::I16),
    (ElementType::I32, Dtype::I32),
    (ElementType::I64, Dtype::I64),
    #[cfg(feature = "half")]
    (ElementType::F16, Dtype::F16),
    #[cfg(feature = "half")]
    (ElementType::Bf16, Dtype::BF16),
    (ElementType::F32, Dtype::F32),
    (ElementType::F64, Dtype::F64),
];

#[derive(Clone)]
pub(super) struct Index {
    /// Each header, and where its elements start in the data.
    pub(super) tensors: BTreeMap<String, (Header, usize)>,
    pub(super) metadata: BTreeMap<String, String>,
    pub(super) data_len: usize,
}

/// The length of the header, from the first bytes of a file.
pub(super) fn header_len(start: &[u8]) -> Result<usize, FileError> {
    let truncated =
        || FileError::truncated("the header's length", PREFIX as u64, start.len() as u64);
    let len = u64::from_le_bytes(*start.first_chunk().ok_or_else(truncated)?);
    if len > LONGEST_HEADER as u64 {
        let start = start[..PREFIX].escape_ascii();
        return Err(FileError::malformed(format_args!(
            "not a safetensors file: it starts with `{start}`, which claims a header of {len} bytes, and the limit is {LONGEST_HEADER}"
        )));
    }
    Ok(len as usize)
}

impl Index {
    /// Parses a header of `len` bytes at the start of `rest`.
    ///
    /// `SafeTensors::read_metadata` would want the whole file in memory, and its errors give no
    /// sizes. Deserializing `Metadata` makes the same checks of shapes and offsets.
    pub(super) fn parse(rest: &[u8], len: usize) -> Result<Self, FileError> {
        let truncated = || FileError::truncated("the header", len as u64, rest.len() as u64);
        let parsed: Metadata = serde_json::from_slice(rest.get(..len).ok_or_else(truncated)?)
            .map_err(|cause| FileError::malformed(format!("the header is not valid: {cause}")))?;
        let entry =
            |(name, info): (String, &TensorInfo)| (name, (header(info), info.data_offsets.0));
        Ok(Self {
            tensors: parsed.tensors().into_iter().map(entry).collect(),
            metadata: parsed.metadata().clone().into_iter().flatten().collect(),
            data_len: parsed.data_len(),
        })
    }

    /// The format allows no byte that is not part of a tensor.
    pub(super) fn check_data_len(&self, found: u64) -> Result<(), FileError> {
        let expected = self.data_len as u64;
        if found < expected {
            Err(FileError::truncated("the tensors", expected, found))
        } else if found > expected {
            let cause = format!("the file goes on after the {expected} bytes of its tensors");
            Err(FileError::new(ErrorKind::Malformed, cause))
        } else {
            Ok(())
        }
    }
}

fn header(info: &TensorInfo) -> Header {
    let element = match TYPES.iter().find(|row| row.1 == info.dtype) {
        Some(&(element, _)) => Ok(element),
        #[cfg(not(feature = "half"))]
        None if matches!(info.dtype, Dtype::F16 | Dtype::BF16) => Header::needs_half(info.dtype),
        None => Header::foreign(info.dtype),
    };
    Header {
        element,
        extents: info.shape.clone(),
        fortran_order: false,
        swapped: cfg!(target_endian = "big"),
    }
}
