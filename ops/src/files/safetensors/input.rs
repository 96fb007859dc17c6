//! Reads the parts of a safetensors file from the disk or from a pipe.

use super::index::{Directory, PREFIX, header_len};
use crate::__ops::with_room;
use crate::file::FileError;
use alloc::vec::Vec;
use std::{fs::File, io::Read};

/// Reads the header, and checks it against the length of the file. `start` holds the bytes that
/// have been read already, which are at most the first eight.
pub(super) fn read_index(file: &File, mut start: Vec<u8>) -> Result<Directory, FileError> {
    file.take((PREFIX - start.len()) as u64)
        .read_to_end(&mut start)?;
    let len = header_len(&start)?;
    file.take(len as u64).read_to_end(&mut start)?;
    let index = Directory::parse(&start[PREFIX..], len)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        index.check_data_len(metadata.len().saturating_sub(start.len() as u64))?;
    }
    Ok(index)
}

/// Reads the bytes of all the tensors, which follow the header. The buffer starts with some
/// padding, so that they begin at an aligned address however long the header is.
pub(super) fn read_data(file: &File, index: &Directory) -> Result<Vec<u8>, FileError> {
    // A pipe has no length to check the header against, so its buffer grows as bytes arrive.
    let is_checked = file.metadata()?.is_file();
    let mut bytes = aligned_room(if is_checked { index.data_len } else { 0 })?;
    let one_too_many = (index.data_len as u64).saturating_add(1);
    index.check_data_len(file.take(one_too_many).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// A buffer with room for `len` more bytes, of which the first is aligned for any element.
pub(super) fn aligned_room(len: usize) -> Result<Vec<u8>, FileError> {
    const ALIGN: usize = align_of::<u64>();
    let mut bytes = with_room::<u8>("load", len.saturating_add(ALIGN)).map_err(FileError::limit)?;
    bytes.resize(bytes.as_ptr().addr().wrapping_neg() % ALIGN, 0);
    Ok(bytes)
}
