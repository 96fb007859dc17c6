//! The start of a file: the length of its header, and the header, which places each tensor.

use crate::ElementType;
use crate::file::{ErrorKind, FileError, Header};
use alloc::{collections::BTreeMap, format, string::String};
use core::ops::Range;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};
use serde_json::{Map, Value, json};

/// The number of bytes that give the length of the header.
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
    #[cfg(feature = "complex")]
    (ElementType::Complex32, Dtype::C64),
];

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) header: Header,
    /// Where its elements lie among the bytes that follow the header of its file.
    pub(super) range: Range<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Directory {
    pub(super) tensors: BTreeMap<String, Entry>,
    pub(super) metadata: BTreeMap<String, String>,
    pub(super) data_len: usize,
}

/// Removes the byte-order mark that some editors put before UTF-8 text.
pub(super) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// Whether a file starts as a JSON object does, such as the index of a sharded checkpoint. A
/// safetensors file can start with the byte of `{` too, as the lowest byte of its header's length.
/// But the highest bytes of that length are always zero, which JSON text never has.
pub(super) fn is_json(start: &[u8]) -> bool {
    start.first_chunk::<PREFIX>().is_some_and(|start| {
        !start.contains(&0) && matches!(without_bom(start).trim_ascii_start(), [] | [b'{', ..])
    })
}

/// The length of the header, from the first bytes of a file.
pub(super) fn header_len(start: &[u8]) -> Result<usize, FileError> {
    let truncated =
        || FileError::truncated("the header's length", PREFIX as u64, start.len() as u64);
    let len = u64::from_le_bytes(*start.first_chunk().ok_or_else(truncated)?);
    let cause = match start {
        _ if len <= LONGEST_HEADER as u64 => return Ok(len as usize),
        _ if is_json(start) => "it is JSON. The index of a sharded checkpoint needs the files beside it, so give its path to `Archive::open`".into(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16 text. Save the index of a sharded checkpoint as UTF-8".into(),
        [b'P', b'K', 3, 4, ..] => "it is a zip archive, such as a .npz file or a PyTorch checkpoint".into(),
        _ => format!(
            "it starts with `{}`, which claims a header of {len} bytes, and the limit is {LONGEST_HEADER}",
            start[..PREFIX].escape_ascii()
        ),
    };
    Err(FileError::malformed(format_args!(
        "not a safetensors file: {cause}"
    )))
}

impl Directory {
    /// Parses a header of `len` bytes at the start of `rest`.
    ///
    /// `SafeTensors::read_metadata` would want the whole file in memory, and its errors give no
    /// sizes. Deserializing `Metadata` makes the same checks of shapes and offsets.
    pub(super) fn parse(rest: &[u8], len: usize) -> Result<Self, FileError> {
        let truncated = || FileError::truncated("the header", len as u64, rest.len() as u64);
        let invalid = |cause| FileError::malformed(format!("the header is not valid: {cause}"));
        let mut entries: Map<String, Value> =
            serde_json::from_slice(rest.get(..len).ok_or_else(truncated)?).map_err(invalid)?;
        let mut unknown: BTreeMap<String, Header> = entries
            .iter_mut()
            .filter_map(|(name, entry)| {
                take_unknown_type(entry).map(|header| (name.clone(), header))
            })
            .collect();
        let parsed: Metadata = serde_json::from_value(entries.into()).map_err(invalid)?;
        let entry = |(name, info): (String, &TensorInfo)| {
            let header = unknown.remove(&name).unwrap_or_else(|| header(info));
            let range = info.data_offsets.0..info.data_offsets.1;
            (name, Entry { header, range })
        };
        Ok(Self {
            tensors: parsed.tensors().into_iter().map(entry).collect(),
            metadata: parsed.metadata().clone().into_iter().flatten().collect(),
            data_len: parsed.data_len(),
        })
    }

    /// Checks the number of bytes after the header. The format allows none that is not in a tensor.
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

/// If `entry` has an element type that the crate safetensors does not know, this returns its header
/// and turns it into plain bytes. One such tensor then does not spoil the whole file.
fn take_unknown_type(entry: &mut Value) -> Option<Header> {
    let dtype = entry.get("dtype")?.as_str()?;
    if serde_json::from_value::<Dtype>(dtype.into()).is_ok() {
        return None;
    }
    let extents = serde_json::from_value(entry["shape"].clone()).ok()?;
    let [start, end]: [u64; 2] = serde_json::from_value(entry["data_offsets"].clone()).ok()?;
    let header = Header {
        element: Header::foreign(format_args!("{dtype:.40}")),
        extents,
        fortran_order: false,
        swapped: false,
    };
    (entry["dtype"], entry["shape"]) = (json!("U8"), json!([end.saturating_sub(start)]));
    Some(header)
}

fn header(info: &TensorInfo) -> Header {
    let element = match TYPES.iter().find(|row| row.1 == info.dtype) {
        Some(&(element, _)) => Ok(element),
        None if matches!(info.dtype, Dtype::F16 | Dtype::BF16) => Header::needs("half", info.dtype),
        None if info.dtype == Dtype::C64 => Header::needs("complex", info.dtype),
        None => Header::foreign(info.dtype),
    };
    Header {
        element,
        extents: info.shape.clone(),
        fortran_order: false,
        swapped: cfg!(target_endian = "big"),
    }
}
