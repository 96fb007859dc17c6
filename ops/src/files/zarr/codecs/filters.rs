//! The filters Delta and BitRound of numcodecs, which see a chunk's bytes as numbers.

use alloc::vec::Vec;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// One of NumPy's types of numbers.
#[derive(Clone, Copy)]
pub(super) struct Number {
    kind: Kind,
    size: usize,
    is_big: bool,
}

impl Number {
    pub(super) fn float(size: usize, is_big: bool) -> Self {
        let kind = Kind::Float;
        Self { kind, size, is_big }
    }

    /// Parses a name such as `<i4` or `int32`. It gives `None` for floats of 16 bits.
    fn parse(name: &str) -> Option<Self> {
        let bare = name.trim_start_matches(['<', '>', '|', '=']);
        let (word, digits) = bare.split_at(bare.find(|letter: char| letter.is_ascii_digit())?);
        let count: usize = digits.parse().ok()?;
        let size = if word.len() == 1 { count } else { count / 8 };
        let kind = match (word, size) {
            ("i" | "int", 1 | 2 | 4 | 8) => Kind::Signed,
            ("u" | "uint", 1 | 2 | 4 | 8) => Kind::Unsigned,
            ("f" | "float", 4 | 8) => Kind::Float,
            _ => return None,
        };
        let is_big = name.starts_with('>');
        Some(Self { kind, size, is_big })
    }

    /// The bits of the number in `bytes`, with the sign extended if it is a signed integer.
    fn load(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big {
            bytes.iter().fold(0, push)
        } else {
            bytes.iter().rfold(0, push)
        };
        self.wrap(bits)
    }

    /// Keeps as many of the low `bits` as this type has.
    fn wrap(self, bits: u64) -> u64 {
        let unused = 64 - 8 * self.size;
        match self.kind {
            Kind::Signed => ((bits << unused).cast_signed() >> unused).cast_unsigned(),
            _ => bits << unused >> unused,
        }
    }

    fn store(self, bits: u64, bytes: &mut [u8]) {
        bytes.copy_from_slice(&bits.to_le_bytes()[..self.size]);
        if self.is_big {
            bytes.reverse();
        }
    }

    fn float_of(self, bits: u64) -> f64 {
        match self.size {
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn bits_of(self, float: f64) -> u64 {
        match self.size {
            4 => (float as f32).to_bits().into(),
            _ => float.to_bits(),
        }
    }
}

/// Stores the first number, and then the difference of each from the one before it.
#[derive(Clone, Copy)]
pub(in crate::files::zarr) struct Delta {
    decoded: Number,
    encoded: Number,
}

impl Delta {
    pub(super) fn new(settings: &Value) -> Result<Self, &'static str> {
        let name = settings["dtype"].as_str().unwrap_or_default();
        let stored_name = settings["astype"].as_str().unwrap_or(name);
        let is_supported = |Self { decoded, encoded }: &Self| match (decoded.kind, encoded.kind) {
            (Kind::Float, Kind::Float) => encoded.size <= decoded.size,
            (decoded, encoded) => decoded != Kind::Float && encoded != Kind::Float,
        };
        (Number::parse(name).zip(Number::parse(stored_name)))
            .map(|(decoded, encoded)| Self { decoded, encoded })
            .filter(is_supported)
            .ok_or(
                "is supported only from integers to integers, and from floats of 32 or 64 bits to \
                 such floats that are no wider",
            )
    }

    pub(super) fn is_big(&self) -> bool {
        self.decoded.is_big || self.encoded.is_big
    }

    /// Decodes one number by adding `difference` to the previous number, `last`, which is `None` at
    /// the start of a chunk.
    fn add(&self, last: Option<u64>, difference: u64) -> u64 {
        let Self { decoded, encoded } = *self;
        if decoded.kind != Kind::Float {
            return decoded.wrap(last.unwrap_or(0).wrapping_add(difference));
        }
        // The sum starts from -0.0, because adding that changes no float. Starting from 0.0 would
        // turn a first value of -0.0 into 0.0.
        let last = last.map_or(-0.0, |last| decoded.float_of(last));
        decoded.bits_of(last + encoded.float_of(difference))
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        let mut last = None;
        convert(bytes, self.encoded, self.decoded, |difference| {
            Ok(*last.insert(self.add(last, difference)))
        })
    }

    /// Encodes the numbers as differences, and fails if decoding would not restore them exactly.
    /// numcodecs has no such check, and stores them anyway.
    pub(super) fn encode(&self, bytes: &[u8]) -> Result<Vec<u8>, &'static str> {
        let (Self { decoded, encoded }, mut last) = (*self, None);
        convert(bytes, decoded, encoded, |number| {
            let (difference, is_exact);
            if decoded.kind == Kind::Float {
                let float = decoded.float_of(number);
                difference = encoded.bits_of(float - decoded.float_of(last.unwrap_or(0)));
                let found = decoded.float_of(self.add(last, difference));
                is_exact = found == float || (found.is_nan() && float.is_nan());
            } else {
                difference = encoded.wrap(decoded.wrap(number.wrapping_sub(last.unwrap_or(0))));
                is_exact = self.add(last, difference) == number;
            }
            last = Some(number);
            is_exact.then_some(difference).ok_or(
                "its codec \"delta\" cannot store these values: the difference between two \
                 neighbours overflows, is rounded or is not finite",
            )
        })
    }
}

/// Applies `change` to each number in `bytes`, in order.
fn convert(
    bytes: &[u8],
    from: Number,
    to: Number,
    mut change: impl FnMut(u64) -> Result<u64, &'static str>,
) -> Result<Vec<u8>, &'static str> {
    if !bytes.len().is_multiple_of(from.size) {
        return Err("the codec \"delta\" was given bytes that end within a number");
    }
    let mut result = alloc::vec![0; bytes.len() / from.size * to.size];
    for (old, new) in bytes
        .chunks_exact(from.size)
        .zip(result.chunks_exact_mut(to.size))
    {
        to.store(change(from.load(old))?, new);
    }
    Ok(result)
}

/// Rounds floats to fewer bits, with ties to even, so that they compress better.
pub(in crate::files::zarr) struct BitRound {
    number: Number,
    /// How many bits the fraction of such a float has.
    fraction: u64,
    dropped: u64,
}

impl BitRound {
    pub(super) fn new(number: Number, settings: &Value) -> Result<Self, &'static str> {
        let kept = settings["keepbits"]
            .as_u64()
            .ok_or("has no valid `keepbits`")?;
        let fraction: u64 = match number.size {
            2 => 10,
            4 => 23,
            _ => 52,
        };
        let dropped = fraction.saturating_sub(kept);
        Ok(Self {
            number,
            fraction,
            dropped,
        })
    }

    pub(super) fn encode(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let Self {
            number,
            fraction,
            dropped,
        } = *self;
        if dropped == 0 {
            return bytes;
        }
        let exponent = number.wrap(u64::MAX) >> 1 >> fraction << fraction;
        for float in bytes.chunks_exact_mut(number.size) {
            let bits = number.load(float);
            // Rounding the bits of a NaN could turn it into a number.
            if bits & exponent != exponent {
                let half = (1 << (dropped - 1)) - 1 + (bits >> dropped & 1);
                number.store((bits + half) >> dropped << dropped, float);
            }
        }
        bytes
    }
}
