//! Selects by a mask eight items at a time, through a table of shuffles.

use core::arch::x86_64::*;

use crate::kernel::axes::Cursor;

/// For each set of eight bits, the positions of its ones, a byte each.
static POSITIONS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// Does the start of a [`compress`](crate::kernel::compress) of items of 1, 2, 4 or 8 bytes, while
/// 32 more fit on both sides. Returns how many items it read and how many it kept.
///
/// # Safety
///
/// As for `compress`, and the processor has AVX2 and POPCNT.
#[target_feature(enable = "avx2,popcnt")]
pub(in crate::kernel) unsafe fn pack<const SIZE: usize>(
    mask: &[bool],
    room: usize,
    at: Cursor,
) -> (usize, usize) {
    let (mut read, mut kept) = (0, 0);
    while read + 32 <= mask.len() && kept + 32 <= room {
        // Read ahead of the stores, whose addresses depend on them: a load may have to wait until
        // the addresses of all earlier stores are known.
        // SAFETY: 32 flags remain.
        let flags = unsafe { _mm256_loadu_si256(mask.as_ptr().add(read).cast()) };
        for bits in _mm256_movemask_epi8(_mm256_slli_epi16::<7>(flags)).to_le_bytes() {
            let bits = usize::from(bits);
            // SAFETY: eight items remain, and room for eight.
            unsafe { pack_eight::<SIZE>(bits, at.dst.add(kept * SIZE), at.src.add(read * SIZE)) };
            kept += bits.count_ones() as usize;
            read += 8;
        }
    }
    (read, kept)
}

/// # Safety
///
/// Eight items can be read at `src`, and written at `dst`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pack_eight<const SIZE: usize>(bits: usize, dst: *mut u8, src: *const u8) {
    // SAFETY: each arm reads the eight items, and writes within the room for eight.
    unsafe {
        match SIZE {
            1 => _mm_storel_epi64(
                dst.cast(),
                _mm_shuffle_epi8(_mm_loadl_epi64(src.cast()), positions(bits)),
            ),
            2 => _mm_storeu_si128(
                dst.cast(),
                _mm_shuffle_epi8(_mm_loadu_si128(src.cast()), halves(bits)),
            ),
            4 => permute_words(dst, src, positions(bits)),
            _ => {
                permute_words(dst, src, halves(bits & 15));
                permute_words(
                    dst.add((bits & 15).count_ones() as usize * 8),
                    src.add(32),
                    halves(bits >> 4),
                );
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn positions(bits: usize) -> __m128i {
    _mm_cvtsi64_si128(POSITIONS[bits] as i64)
}

/// The positions of both halves of each selected item.
#[inline]
#[target_feature(enable = "avx2")]
fn halves(bits: usize) -> __m128i {
    let low = _mm_add_epi8(positions(bits), positions(bits));
    _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)))
}

/// # Safety
///
/// 32 bytes can be read at `src`, and written at `dst`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn permute_words(dst: *mut u8, src: *const u8, positions: __m128i) {
    // Only the low bits of each word count, and a shuffle within lanes is cheaper than widening.
    let both = _mm256_broadcastq_epi64(positions);
    let positions = _mm256_shuffle_epi8(both, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    // SAFETY: the caller's promise.
    unsafe {
        _mm256_storeu_si256(
            dst.cast(),
            _mm256_permutevar8x32_epi32(_mm256_loadu_si256(src.cast()), positions),
        )
    }
}
