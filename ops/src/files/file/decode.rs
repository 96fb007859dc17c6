//! Turns the bytes of a file into elements.

use crate::{AnyElement, ElementType};
use alloc::vec::Vec;

/// Appends the elements in `bytes`, at any alignment. As in NumPy, any byte but 0 is a true `bool`.
pub(crate) fn append<T: AnyElement>(data: &mut Vec<T>, bytes: &[u8], swapped: bool) {
    let each = bytes.chunks_exact(size_of::<T>());
    // Each case has a loop of its own, so that the compiler vectorizes it.
    if T::TYPE == ElementType::Bool {
        data.extend(bytes.iter().map(|&byte| T::cast_from_u64(byte.into())));
    } else if swapped {
        data.extend(each.map(decode::<T, true>));
    } else if let Some(elements) = T::in_bytes(bytes) {
        data.extend_from_slice(elements);
    } else {
        data.extend(each.map(decode::<T, false>));
    }
}

#[inline(always)]
fn decode<T: AnyElement, const SWAPPED: bool>(bytes: &[u8]) -> T {
    let mut word = 0_u64;
    let aligned = &mut bytemuck::bytes_of_mut(&mut word)[..size_of::<T>()];
    aligned.copy_from_slice(bytes);
    if SWAPPED {
        aligned.reverse();
    }
    T::in_bytes(aligned).expect("any aligned bytes are a number")[0]
}
