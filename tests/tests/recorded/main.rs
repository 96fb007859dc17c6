//! Resizing, padding and the operations along an axis, held to the results of Pillow and NumPy in
//! `tests/recorded`.

mod everyday;
mod pad;
mod resize;
mod resnet;

use rankwise::{IntoExtents, Scalar, prelude::*};
use std::path::{Path, PathBuf};

fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("recorded")
        .join(name)
}

/// An element type of the recorded cases.
trait Noise: Scalar {
    fn from_random(bits: u16) -> Self;
}
impl Noise for u8 {
    fn from_random(bits: u16) -> Self {
        (bits / 256) as u8
    }
}
impl Noise for u16 {
    fn from_random(bits: u16) -> Self {
        bits
    }
}
impl Noise for i32 {
    fn from_random(bits: u16) -> Self {
        i32::from(bits / 4096) - 8
    }
}
impl Noise for f32 {
    fn from_random(bits: u16) -> Self {
        f32::from(bits) / 32768.0 - 1.0
    }
}

/// The input of every case, as `record.py` computes it.
fn noise<T: Noise, S: Shape>(extents: impl IntoExtents<S>) -> Tensor<T, S> {
    let mut index = 0_u64;
    Tensor::from_fn(extents, |_| {
        index += 1;
        let bits = index.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bits = (bits ^ (bits >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        T::from_random((bits >> 48) as u16)
    })
}

/// How far each element is from the expected one.
fn distances<T: Scalar, U: Scalar>(found: &[T], expected: &[U]) -> Vec<f64> {
    assert_eq!(found.len(), expected.len());
    let distance = |(a, b): (&T, &U)| (a.cast_to::<f64>() - b.cast_to::<f64>()).abs();
    found.iter().zip(expected).map(distance).collect()
}

#[track_caller]
fn assert_within<T: Scalar, U: Scalar>(found: &[T], expected: &[U], limit: f64, case: &str) {
    for (at, distance) in distances(found, expected).into_iter().enumerate() {
        let (found, expected) = (found[at], expected[at]);
        assert!(distance <= limit, "{case}: {found} for {expected} at {at}");
    }
}
