//! Selects by a mask.

/// Packs the `size`-byte items of `src` whose mask is true into `dst`, and returns their number.
///
/// # Safety
///
/// `src` holds `mask.len()` initialized items. `dst` is apart from it, and has room for `room`
/// items, all of which may be overwritten. The mask selects no more than `room`.
pub(crate) unsafe fn compress(
    size: usize,
    mask: &[bool],
    dst: *mut u8,
    room: usize,
    src: *const u8,
) -> usize {
    let mut count = 0;
    for (index, &keep) in mask.iter().enumerate() {
        if keep && count < room {
            // SAFETY: `index` is an item of the source, and `count` is within the room.
            unsafe {
                dst.add(count * size)
                    .copy_from_nonoverlapping(src.add(index * size), size)
            };
            count += 1;
        }
    }
    count
}
