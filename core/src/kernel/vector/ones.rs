//! Tables that turn a set of bits into the shuffle that keeps those items.

/// For each set of eight bits, the positions of its ones, a byte each, from the lowest byte up.
pub static ONES: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1_usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// For each set of four bits, the indices of the bytes of the 4-byte words that it keeps.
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
