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
/// eight more fit on both sides. Returns how many items it read and how many it kept.
///
/// # Safety
///
/// As for `compress`, and the processor has AVX2.
#[target_feature(enable = "avx2")]
pub(in crate::kernel) unsafe fn pack<const SIZE: usize>(
    mask: &[bool],
    room: usize,
    at: Cursor,
) -> (usize, usize) {
    let (mut read, mut kept) = (0, 0);
    while read + 8 <= mask.len() && kept + 8 <= room {
        // SAFETY: the loop's condition leaves eight flags, eight items, and room for eight.
        unsafe {
            let flags = mask.as_ptr().add(read).cast::<u64>().read_unaligned();
            // Each byte is 0 or 1, so a product collects them in its top byte, as bits or as a sum.
            let bits = (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;
            let count = |flags: u64| (flags.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize;
            let positions = |bits: usize| _mm_cvtsi64_si128(POSITIONS[bits] as i64);
            // Splits each position into those of the item's two halves.
            let halves = |positions| {
                let low = _mm_add_epi8(positions, positions);
                _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)))
            };
            let words = |dst: *mut u8, src: *const u8, positions| {
                let packed = _mm256_permutevar8x32_epi32(
                    _mm256_loadu_si256(src.cast()),
                    _mm256_cvtepu8_epi32(positions),
                );
                _mm256_storeu_si256(dst.cast(), packed);
            };
            let (dst, src) = (at.dst.add(kept * SIZE), at.src.add(read * SIZE));
            match SIZE {
                1 => _mm_storel_epi64(
                    dst.cast(),
                    _mm_shuffle_epi8(_mm_loadl_epi64(src.cast()), positions(bits)),
                ),
                2 => _mm_storeu_si128(
                    dst.cast(),
                    _mm_shuffle_epi8(_mm_loadu_si128(src.cast()), halves(positions(bits))),
                ),
                4 => words(dst, src, positions(bits)),
                _ => {
                    words(dst, src, halves(positions(bits & 15)));
                    words(
                        dst.add(count(flags << 32) * 8),
                        src.add(32),
                        halves(positions(bits >> 4)),
                    );
                }
            }
            kept += count(flags);
        }
        read += 8;
    }
    (read, kept)
}
