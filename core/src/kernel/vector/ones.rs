//! Tables that turn a set of bits into the shuffle that keeps those items.

/// For each 8-bit mask, the positions of its set bits in ascending order. Each position takes one
/// byte of the `u64`, starting with the lowest byte.
pub static ONES: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1_usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// For each 4-bit mask, the byte shuffle that moves the selected 4-byte words to the front of a
/// lane.
pub static WORD_SHUFFLES: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut place = 0;
    while place < 16 * 16 {
        let (bits, byte) = (place / 16, place % 16);
        table[bits][byte] = 4 * ONES[bits].to_le_bytes()[byte / 4] + byte as u8 % 4;
        place += 1;
    }
    table
};
