//! From a file's bytes to elements.

use super::FileError;
use crate::{AnyElement, ElementType};
use alloc::vec::Vec;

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
    if !swapped && let Some(elements) = T::in_bytes(bytes) {
        data.extend_from_slice(elements);
        return Ok(());
    }
    check_values::<T>(bytes)?;
    let each = bytes.chunks_exact(size_of::<T>());
    // Two loops, so that each vectorizes.
    if swapped {
        data.extend(each.map(decode::<T, true>));
    } else {
        data.extend(each.map(decode::<T, false>));
    }
    Ok(())
}

#[inline(always)]
fn decode<T: AnyElement, const SWAPPED: bool>(bytes: &[u8]) -> T {
    let mut word = 0_u64;
    let aligned = &mut bytemuck::bytes_of_mut(&mut word)[..size_of::<T>()];
    aligned.copy_from_slice(bytes);
    if SWAPPED {
        aligned.reverse();
    }
    T::in_bytes(aligned).expect("the values were checked")[0]
}
