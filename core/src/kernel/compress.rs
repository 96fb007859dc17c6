//! Selects by a mask.

use super::axes::Cursor;
use super::moves::move_bytes;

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
    let at = Cursor { dst, src };
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            1 => small::<1>(mask, room, at),
            2 => small::<2>(mask, room, at),
            4 => small::<4>(mask, room, at),
            8 => small::<8>(mask, room, at),
            ..=64 => branchless(size, mask, room, at),
            _ => large(size, mask, at),
        }
    }
}

/// # Safety
///
/// As for [`compress`].
unsafe fn small<const SIZE: usize>(mask: &[bool], room: usize, at: Cursor) -> usize {
    let from = |read: usize, kept: usize| at.offset((kept * SIZE) as isize, (read * SIZE) as isize);
    // Vectors load quicker from aligned addresses.
    let head = (at.src.addr().wrapping_neg() % 32 / SIZE).min(mask.len());
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
    // SAFETY: the caller's promise, for the first items.
    let (mut read, mut kept) = (head, unsafe { branchless(SIZE, &mask[..head], room, at) });
    #[cfg(target_arch = "x86_64")]
    if super::Path::current() == super::Path::Avx2 && super::path::has_popcnt() {
        // SAFETY: the caller's promise, for what remains, and the instructions are there.
        let body =
            unsafe { super::avx2::pack::<SIZE>(&mask[read..], room - kept, from(read, kept)) };
        (read, kept) = (read + body.0, kept + body.1);
    }
    // SAFETY: the caller's promise, for what remains.
    kept + unsafe { branchless(SIZE, &mask[read..], room - kept, from(read, kept)) }
}

/// Copies every item, and moves on only after a selected one: a random mask defeats the branch
/// predictor.
///
/// # Safety
///
/// As for [`compress`].
#[inline]
unsafe fn branchless(size: usize, mask: &[bool], room: usize, mut at: Cursor) -> usize {
    let mut kept = 0;
    let mut rest = mask;
    let mut take = |kept: usize| {
        // SAFETY: called for each item in turn, while `kept` is within the room.
        unsafe { move_bytes(at.offset((kept * size) as isize, 0), 0, size) };
        at = at.offset(0, size as isize);
    };
    // The flags are read ahead of the stores, whose addresses depend on them.
    while let Some((&flags, later)) = rest.split_first_chunk::<8>()
        && kept + 8 <= room
    {
        for keep in flags {
            take(kept);
            kept += usize::from(keep);
        }
        rest = later;
    }
    for &keep in rest {
        if kept == room {
            break;
        }
        take(kept);
        kept += usize::from(keep);
    }
    kept
}

/// # Safety
///
/// As for [`compress`].
unsafe fn large(size: usize, mask: &[bool], mut at: Cursor) -> usize {
    let mut kept = 0;
    for &keep in mask {
        if keep {
            // SAFETY: an item of the source, and the room suffices for the selected ones.
            unsafe { move_bytes(at.offset((kept * size) as isize, 0), 0, size) };
            kept += 1;
        }
        at = at.offset(0, size as isize);
    }
    kept
}
