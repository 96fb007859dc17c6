//! The checksums of numcodecs. Each adds four little-endian bytes to a chunk.

use alloc::vec::Vec;
use serde_json::Value;

pub(in crate::files::zarr) struct Checksum {
    kind: Kind,
    is_at_start: bool,
}

enum Kind {
    Adler32,
    Crc32,
    Crc32c,
    Fletcher32,
    Lookup3 { seed: u32 },
}

impl Checksum {
    /// Returns `None` if `name` is not that of a checksum.
    pub(super) fn new(name: &str, settings: &Value) -> Option<Result<Self, &'static str>> {
        let location = settings["location"].as_str();
        let (kind, location) = match name {
            "adler32" => (Kind::Adler32, location.unwrap_or("start")),
            "crc32" => (Kind::Crc32, location.unwrap_or("start")),
            "crc32c" => (Kind::Crc32c, location.unwrap_or("end")),
            "fletcher32" => (Kind::Fletcher32, "end"),
            "jenkins_lookup3" if settings["prefix"].is_null() => {
                let seed = settings["initval"].as_u64().unwrap_or(0) as u32;
                (Kind::Lookup3 { seed }, "end")
            }
            "jenkins_lookup3" => return Some(Err("is not supported with a prefix")),
            _ => return None,
        };
        let is_at_start = location == "start";
        Some(match location {
            "start" | "end" => Ok(Self { kind, is_at_start }),
            _ => Err("has a location that is neither `start` nor `end`"),
        })
    }

    pub(super) fn add(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let at = if self.is_at_start { 0 } else { bytes.len() };
        let sum = self.of(&bytes);
        bytes.splice(at..at, sum);
        bytes
    }

    /// The bytes without their checksum, if it is right.
    pub(super) fn remove<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], &'static str> {
        let parts = if self.is_at_start {
            bytes.split_first_chunk()
        } else {
            bytes.split_last_chunk().map(|(rest, sum)| (sum, rest))
        };
        match parts {
            Some((sum, rest)) if *sum == self.of(rest) => Ok(rest),
            _ => Err("the checksum is wrong"),
        }
    }

    fn of(&self, bytes: &[u8]) -> [u8; 4] {
        let sum = match self.kind {
            Kind::Adler32 => simd_adler32::adler32(&bytes),
            Kind::Crc32 => {
                let mut crc = flate2::Crc::new();
                crc.update(bytes);
                crc.sum()
            }
            Kind::Crc32c => crc32c::crc32c(bytes),
            Kind::Fletcher32 => fletcher32(bytes),
            Kind::Lookup3 { seed } => lookup3(bytes, seed),
        };
        sum.to_le_bytes()
    }
}

/// HDF5's form of Fletcher's checksum, over big-endian words. The implementation in zarrs is not
/// used, because it ignores the last byte if the length is odd.
fn fletcher32(bytes: &[u8]) -> u32 {
    // In ones' complement, a multiple of 65535 other than 0 reduces to 65535.
    let reduce = |sum: u64| sum.checked_sub(1).map_or(0, |less| less % 0xFFFF + 1);
    let (mut low, mut high) = (0, 0);
    for block in bytes.chunks(1 << 16) {
        for word in block.chunks(2) {
            low += u64::from(u16::from_be_bytes([word[0], *word.get(1).unwrap_or(&0)]));
            high += low;
        }
        (low, high) = (reduce(low), reduce(high));
    }
    (high << 16 | low) as u32
}

/// Bob Jenkins's hash lookup3, over little-endian words.
fn lookup3(bytes: &[u8], seed: u32) -> u32 {
    let start = (0xDEAD_BEEF_u32.wrapping_add(bytes.len() as u32)).wrapping_add(seed);
    let mut state = [start; 3];
    let mut blocks = bytes.chunks(12).peekable();
    while let Some(block) = blocks.next() {
        for (at, &byte) in block.iter().enumerate() {
            state[at / 4] = state[at / 4].wrapping_add(u32::from(byte) << (at % 4 * 8));
        }
        if blocks.peek().is_some() {
            for (round, bits) in [4, 6, 8, 16, 19, 4].into_iter().enumerate() {
                let [this, next, last] = [0, 1, 2].map(|offset| (round + offset) % 3);
                state[this] = state[this].wrapping_sub(state[last]) ^ state[last].rotate_left(bits);
                state[last] = state[last].wrapping_add(state[next]);
            }
        } else {
            for (round, bits) in [14, 11, 25, 16, 4, 14, 24].into_iter().enumerate() {
                let (this, last) = ((round + 2) % 3, state[(round + 1) % 3]);
                state[this] = (state[this] ^ last).wrapping_sub(last.rotate_left(bits));
            }
        }
    }
    state[2]
}
