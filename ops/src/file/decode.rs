//! From a file's bytes to elements.

use super::FileError;
use crate::{AnyElement, ElementType};
use alloc::vec::Vec;
use bytemuck::checked::{pod_read_unaligned, try_cast_slice};

/// Refuses bytes that are no `T`. Only a `bool` has any.
pub(super) fn check_values<T: AnyElement>(bytes: &[u8]) -> Result<(), FileError> {
    if T::TYPE != ElementType::Bool {
        return Ok(());
    }
    match bytes.iter().copied().max() {
        Some(byte @ 2..) => Err(FileError::malformed(format_args!(
            "holds the byte {byte} as a bool, which must be 0 or 1"
        ))),
        _ => Ok(()),
    }
}

/// Appends the elements in `bytes`, at any alignment.
pub(crate) fn append<T: AnyElement>(
    data: &mut Vec<T>,
    bytes: &[u8],
    swapped: bool,
) -> Result<(), FileError> {
    check_values::<T>(bytes)?;
    let each = bytes.chunks_exact(size_of::<T>());
    if swapped {
        data.extend(each.map(|element| {
            let reversed = &mut [0; size_of::<u64>()][..size_of::<T>()];
            reversed.copy_from_slice(element);
            reversed.reverse();
            pod_read_unaligned::<T>(reversed)
        }));
    } else if let Ok(elements) = try_cast_slice(bytes) {
        data.extend_from_slice(elements);
    } else {
        data.extend(each.map(pod_read_unaligned::<T>));
    }
    Ok(())
}
