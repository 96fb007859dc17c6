//! What users stored with a release opens, whole, in every later one.
//!
//! Commit b2f5efc wrote the files in `tests/released` from the values here, with `npy::save`,
//! `npz::save`, `npz::save_compressed`, `safetensors::save` and `serde_json`. Never write them again.
//! The Zarr arrays in that folder have their test in `tests/zarr/released.rs`.

use rankwise::{AnyTensor, npy, npz, prelude::*, safetensors};
use std::path::{Path, PathBuf};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("released")
        .join(name)
}

fn x() -> Tensor<f32, shape![2, 3]> {
    Tensor::from([[1.5, -2.0, 0.25], [4.0, 1e-3, 6e7]])
}

/// The tensors of each archive, sorted by name.
fn tensors() -> [(&'static str, AnyTensor); 5] {
    [
        ("empty", Tensor2::<u8>::zeros([0, 2]).into()),
        ("größe", Tensor::full((), half::f16::from_f32(0.5)).into()),
        ("ids", Tensor::from([i64::MIN, 7, i64::MAX]).into()),
        ("layer/x", x().into()),
        ("mask", Tensor::from([[true], [false]]).into()),
    ]
}

#[test]
fn the_npy_file_opens() {
    assert_eq!(npy::load_any(stored("x.npy")), Ok(x().into()));
}

#[test]
fn the_npz_files_open() {
    for file in ["stored.npz", "compressed.npz"] {
        let mut archive = npz::Archive::open(stored(file)).unwrap();
        assert!(archive.names().eq(tensors().map(|(name, _)| name)));
        for (name, tensor) in tensors() {
            assert_eq!(archive.load_any(name), Ok(tensor));
        }
    }
}

#[test]
fn the_safetensors_file_opens() {
    let archive = safetensors::Archive::open(stored("model.safetensors")).unwrap();
    assert!(archive.names().eq(tensors().map(|(name, _)| name)));
    for (name, tensor) in tensors() {
        assert_eq!(archive.get(name).unwrap().to_any(), Ok(tensor));
    }
    let metadata = [("by", "größe"), ("format", "pt")].map(|(key, text)| (key.into(), text.into()));
    assert_eq!(*archive.metadata(), metadata.into());
}

#[test]
fn the_serde_file_opens() {
    let text = std::fs::read_to_string(stored("x.json")).unwrap();
    let found: Tensor<f32, shape![2, 3]> = serde_json::from_str(&text).unwrap();
    assert_eq!(found, x());
}
