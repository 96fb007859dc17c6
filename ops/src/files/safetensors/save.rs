//! Writes a file. `safetensors::serialize` is not used, because it copies every tensor, accepts
//! names that would be lost, and orders the metadata differently in each run.

use super::index::{LONGEST_HEADER, PREFIX, TYPES};
use crate::file::{self, ErrorKind, FileError, Place, Savable, check_names};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::cmp::Reverse;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};
use std::{io::Write, path::Path};

/// Saves tensors under their names. If that fails, a file that was there stays whole.
///
/// `metadata` holds pairs of a key and its text. If a key is repeated, its last text counts. Equal
/// tensors and metadata always give the same bytes, in whatever order they are listed.
///
/// ```
/// use rankwise::{prelude::*, safetensors};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.safetensors");
/// safetensors::save(&path, &[("step", &Tensor::from([9_i64]))], &[("format", "pt")])?;
/// assert!(safetensors::Archive::open(&path)?.names().eq(["step"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file or its folder cannot be written, a name is repeated or is `__metadata__`, or a
/// tensor holds `Complex64`, which the format lacks.
#[doc(alias = "save_file")]
pub fn save(
    path: impl AsRef<Path>,
    tensors: &[(&str, &dyn Savable)],
    metadata: &[(&str, &str)],
) -> Result<(), FileError> {
    file::save(path.as_ref(), |file, _| write(file, tensors, metadata))
}

/// Writes the bytes that [`save`] would, and flushes the writer.
///
/// ```
/// use rankwise::{prelude::*, safetensors};
///
/// let mut bytes = Vec::new();
/// safetensors::write(&mut bytes, &[("mask", &Tensor::from([true, false]))], &[])?;
/// assert_eq!(safetensors::Archive::parse(&bytes)?.header("mask")?.extents(), [2]);
/// # Ok::<(), rankwise::file::FileError>(())
/// ```
///
/// # Errors
/// If the writer fails, a name is repeated or is `__metadata__`, or a tensor holds `Complex64`.
pub fn write(
    mut writer: impl Write,
    tensors: &[(&str, &dyn Savable)],
    metadata: &[(&str, &str)],
) -> Result<(), FileError> {
    check_names(tensors, |name| {
        (name == "__metadata__").then_some("the format keeps this name for its metadata")
    })?;
    // The format allows no padding between tensors. Writing those with the widest elements first
    // leaves every tensor aligned anyway.
    let mut tensors = tensors.to_vec();
    tensors.sort_by_key(|&(name, tensor)| {
        (
            Reverse(dtype(tensor).map_or(0, |dtype| dtype.bitsize())),
            name,
        )
    });

    let header = header(&tensors, metadata)?;
    writer.write_all(&(header.len() as u64).to_le_bytes())?;
    writer.write_all(&header)?;
    for (_, tensor) in tensors {
        tensor.write_elements(&mut writer)?;
    }
    // A buffered writer that is dropped would hide its last error.
    Ok(writer.flush()?)
}

fn dtype(tensor: &dyn Savable) -> Result<Dtype, FileError> {
    let element = tensor.saved_type();
    let row = TYPES.iter().find(|row| row.0 == element);
    row.map(|row| row.1).ok_or_else(|| {
        let cause = format!("safetensors has no type for {element}: save it as `.npy` or `.npz`");
        FileError::new(ErrorKind::Unsupported, cause)
    })
}

fn header(
    tensors: &[(&str, &dyn Savable)],
    metadata: &[(&str, &str)],
) -> Result<Vec<u8>, FileError> {
    let too_large = |cause: String| FileError::new(ErrorKind::TooLarge, cause);
    let (mut infos, mut end) = (Vec::new(), 0_usize);
    for &(name, tensor) in tensors {
        let (header, start) = (tensor.saved_header(), end);
        end = start
            .checked_add(Place::default().tensor(name).run(|| header.byte_len())?)
            .ok_or_else(|| too_large(format!("the tensors take over {} bytes", usize::MAX)))?;
        let info = TensorInfo {
            dtype: Place::default().tensor(name).run(|| dtype(tensor))?,
            shape: header.extents,
            data_offsets: (start, end),
        };
        infos.push((name.into(), info));
    }
    let described = Metadata::new(None, infos).map_err(|cause| too_large(format!("{cause}")))?;
    let mut json = serde_json::to_vec(&described).expect("all the keys are strings");

    // `Metadata` would keep the pairs in a hash map, whose order differs between runs. So we
    // serialize them in sorted order ourselves, and insert them after the opening `{`.
    if !metadata.is_empty() {
        let mut pairs = BTreeMap::<&str, &str>::new();
        pairs.extend(metadata.iter().copied());
        let pairs = serde_json::to_string(&pairs).expect("all the keys are strings");
        let comma = if tensors.is_empty() { "" } else { "," };
        json.splice(
            1..1,
            format!(r#""__metadata__":{pairs}{comma}"#).into_bytes(),
        );
    }
    json.resize(json.len().next_multiple_of(PREFIX), b' ');
    match json.len() {
        ..=LONGEST_HEADER => Ok(json),
        len => Err(too_large(format!(
            "the header would take {len} bytes, and the limit is {LONGEST_HEADER}"
        ))),
    }
}
