//! Selects by a mask.

use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{Isa, LANE, ONES, Vectors, with_vectors};

/// Packs the `size`-byte items of `src` whose mask is true into `dst`, and returns their number.
/// It stops once `room` is full.
///
/// # Safety
///
/// `src` holds `mask.len()` initialized items. `dst` is apart from it, and has room for `room`
/// items, all of which may be overwritten.
pub(crate) unsafe fn compress(
    size: usize,
    mask: &[bool],
    dst: *mut u8,
    room: usize,
    src: *const u8,
) -> usize {
    debug_assert!(
        dst.addr() + room * size <= src.addr() || src.addr() + mask.len() * size <= dst.addr()
    );
    let at = Addresses { dst, src };
    // SAFETY: the caller guarantees that the source has an item for each flag, and that the
    // destination is apart from it and has room for `room` items.
    unsafe {
        match size {
            1 => small::<1>(mask, room, at),
            2 => small::<2>(mask, room, at),
            4 => small::<4>(mask, room, at),
            8 => small::<8>(mask, room, at),
            ..=64 => branchless(size, mask, room, at),
            _ => large(size, mask, room, at),
        }
    }
}

/// Does a [`compress`] of items of 1, 2, 4 or 8 bytes, with vectors for all but the first and the
/// last few.
///
/// # Safety
///
/// As for [`compress`].
unsafe fn small<const SIZE: usize>(mask: &[bool], room: usize, at: Addresses) -> usize {
    let from = |read: usize, kept: usize| at.offset((kept * SIZE) as isize, (read * SIZE) as isize);
    // Loads from aligned addresses are faster, so the items before the first such address are
    // copied one by one.
    let head = (at.src.addr().wrapping_neg() % 32 / SIZE).min(mask.len());
    // SAFETY: the caller guarantees that the source has an item for each flag, and the destination
    // room for `room` items. These are the first flags.
    let (mut read, mut kept) = (head, unsafe { branchless(SIZE, &mask[..head], room, at) });
    if let Some(set) = Isa::current().vectors {
        let (mask, room, at) = (&mask[read..], room - kept, from(read, kept));
        // SAFETY: the caller guarantees that the source has an item for each flag, and the
        // destination room for `room` items. Both have moved on by what was read and kept.
        let body = with_vectors!(set, |v| unsafe { pack::<_, SIZE>(v, mask, room, at) });
        (read, kept) = (read + body.0, kept + body.1);
    }
    // SAFETY: the caller guarantees that the source has an item for each flag, and the destination
    // room for `room` items. Both have moved on by what was read and kept.
    kept + unsafe { branchless(SIZE, &mask[read..], room - kept, from(read, kept)) }
}

/// Does the start of a [`compress`] of items of 1, 2, 4 or 8 bytes, eight at a time through a table
/// of shuffles. Returns how many items it read and how many it kept.
///
/// # Safety
///
/// As for `compress`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn pack<V: Vectors, const SIZE: usize>(
    v: V,
    mask: &[bool],
    room: usize,
    at: Addresses,
) -> (usize, usize) {
    /// Eight items of one byte fill only half of the 16 bytes that are loaded and stored. So eight
    /// more items must follow them, on both sides.
    const MARGIN: usize = 8;
    let (mut read, mut kept) = (0, 0);
    while read + 32 + MARGIN <= mask.len() && kept + 32 + MARGIN <= room {
        // Read 32 flags before doing any of their stores. The stores' addresses depend on the
        // flags, and a load may have to wait until the addresses of all earlier stores are known.
        let flags: [u64; 4] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&mask[read..read + 32]));
        for flags in flags {
            let here = at.offset((kept * SIZE) as isize, (read * SIZE) as isize);
            // SAFETY: eight items and the margin remain, and there is room for as many.
            kept += unsafe { pack_eight::<V, SIZE>(v, u64::from_le(flags), here) };
            read += 8;
        }
    }
    (read, kept)
}

/// Keeps the items whose byte of `flags` is 1, and returns how many those are.
///
/// # Safety
///
/// Eight items, and at least a lane, can be read at the source and written at the destination.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn pack_eight<V: Vectors, const SIZE: usize>(v: V, flags: u64, at: Addresses) -> usize {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    // Each byte of `flags` is 0 or 1. The first product collects them as the eight bits of its top
    // byte. In the second, each byte is the number of flags that are set up to and including that
    // item.
    let bits = (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let sums = flags.wrapping_mul(EACH_BYTE);
    let kept_before = |item: usize| usize::from((sums << 8 >> (8 * item)) as u8);
    if SIZE < 4 {
        let (v, ones) = (v.one_lane(), ONES[usize::from(bits)]);
        let lane = |bytes: u64| v.splat(u128::from(bytes).to_le_bytes());
        let indices = match SIZE {
            1 => lane(ones),
            _ => v.interleave(1, lane(2 * ones), lane(2 * ones + EACH_BYTE))[0],
        };
        debug_assert!(8 * SIZE <= LANE);
        // SAFETY: the caller guarantees that a lane can be read at the source and written at the
        // destination.
        unsafe { v.store(at.dst, v.shuffle(v.load(at.src), indices)) };
    } else {
        /// Maps four flags to eight by repeating each, because an 8-byte item is moved as two
        /// 4-byte words.
        const TWICE: [u8; 16] = [
            0, 3, 12, 15, 48, 51, 60, 63, 192, 195, 204, 207, 240, 243, 252, 255,
        ];
        let items = V::BYTES / SIZE;
        for vector in 0..8 / items {
            let (first, keep) = (vector * items, bits >> (vector * items));
            let keep = if SIZE == 8 {
                TWICE[usize::from(keep & 15)]
            } else {
                keep
            };
            // SAFETY: the load lies within the eight items. The store is at the same offset or a
            // lower one, so it does too.
            unsafe {
                let words = v.pack_words(v.load(at.src.add(first * SIZE)), keep);
                v.store(at.dst.add(kept_before(first) * SIZE), words);
            }
        }
    }
    (sums >> 56) as usize
}

/// Copies every item, but advances in the destination only after a selected one, so the next item
/// overwrites any other. This avoids a branch, which a random mask would make impossible to
/// predict.
///
/// # Safety
///
/// As for [`compress`].
#[inline]
unsafe fn branchless(size: usize, mask: &[bool], room: usize, mut at: Addresses) -> usize {
    let mut kept = 0;
    let mut rest = mask;
    let mut take = |kept: usize| {
        // SAFETY: called for each item in turn, while `kept` is within the room.
        unsafe { at.offset((kept * size) as isize, 0).move_bytes(0, size) };
        at = at.offset(0, size as isize);
    };
    // Read eight flags at once, so that those loads do not wait for the stores whose addresses
    // depend on earlier flags.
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

/// Does a [`compress`] of items so large that a mispredicted branch costs less than a needless
/// copy.
///
/// # Safety
///
/// As for [`compress`].
unsafe fn large(size: usize, mask: &[bool], room: usize, mut at: Addresses) -> usize {
    let mut kept = 0;
    for &keep in mask {
        if keep && kept < room {
            // SAFETY: this is an item of the source, and there is room for it.
            unsafe { at.offset((kept * size) as isize, 0).move_bytes(0, size) };
            kept += 1;
        }
        at = at.offset(0, size as isize);
    }
    kept
}
