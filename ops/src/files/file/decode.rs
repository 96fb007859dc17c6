//! Turns the bytes of a file into elements.

use crate::{ElementType, Scalar, Storable};
use alloc::vec::Vec;

/// Appends the elements in `bytes`, at any alignment. As in NumPy, any byte but 0 is a true `bool`.
pub(crate) fn append<T: Storable>(data: &mut Vec<T>, bytes: &[u8], swapped: bool) {
    let each = bytes.chunks_exact(size_of::<T>());
    // Each case has a loop of its own, so that the compiler vectorizes it.
    if T::ELEMENT_TYPE == ElementType::Bool {
        data.extend(
            bytes
                .iter()
                .map(|&byte| T::from_parts([T::Part::cast_from_u64(byte.into()); 2])),
        );
    } else if swapped {
        data.extend(each.map(decode::<T, true>));
    } else if let Some(elements) = T::elements_in(bytes) {
        data.extend_from_slice(elements);
    } else {
        data.extend(each.map(decode::<T, false>));
    }
}

#[inline(always)]
fn decode<T: Storable, const SWAPPED: bool>(bytes: &[u8]) -> T {
    let mut words = [0_u64; 2];
    let aligned = &mut bytemuck::bytes_of_mut(&mut words)[..size_of::<T>()];
    aligned.copy_from_slice(bytes);
    if SWAPPED {
        // The parts of a complex number keep their order.
        aligned
            .chunks_exact_mut(size_of::<T::Part>())
            .for_each(<[u8]>::reverse);
    }
    T::elements_in(aligned).expect("any aligned bytes are a number")[0]
}
