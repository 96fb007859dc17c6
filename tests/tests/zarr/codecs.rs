//! What the codecs of numcodecs do with damaged chunks, and with values that they cannot hold.

use crate::metadata::version_2;
use crate::support::assert_fault;
use rankwise::AnyElement;
use rankwise::prelude::*;
use rankwise::zarr::{Array, ErrorKind};
use std::{fs, path::Path};

fn filtered<T: AnyElement>(folder: &Path, dtype: &str, filter: &str) -> Array<T, Rank<2>> {
    version_2(
        folder,
        &format!(r#""filters": [{filter}], "dtype": "{dtype}","#),
        &[],
    );
    Array::open(folder).unwrap()
}

#[test]
fn a_damaged_chunk_is_an_error() {
    for id in [
        "adler32",
        "crc32",
        "crc32c",
        "fletcher32",
        "jenkins_lookup3",
        "bz2",
        "lz4",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut array = filtered::<u8>(folder.path(), "|u1", &format!(r#"{{"id": "{id}"}}"#));
        array.write(t![0, ..2], &Tensor::from([5, 6])).unwrap();
        let chunk = folder.path().join("0.0");
        let whole = fs::read(&chunk).unwrap();
        // For lz4 this byte is the highest of the length.
        let mut altered = whole.clone();
        altered[3] ^= 0x7F;
        for bytes in [&altered, &whole[..whole.len() - 1], &[]] {
            fs::write(&chunk, bytes).unwrap();
            assert_fault(
                array.read(t![0]),
                (&folder, Some("0.0")),
                ErrorKind::Malformed,
                "damaged",
            );
        }
    }
}

#[test]
fn delta_refuses_values_that_would_not_read_back() {
    fn refused<T: AnyElement>(dtype: &str, astype: &str, values: [T; 2]) {
        let folder = tempfile::tempdir().unwrap();
        let delta = format!(r#"{{"id": "delta", "dtype": "{dtype}", "astype": "{astype}"}}"#);
        let write = filtered(folder.path(), dtype, &delta).write(t![0, ..2], &Tensor::from(values));
        assert_fault(
            write,
            (&folder, Some("0.0")),
            ErrorKind::Unsupported,
            "delta",
        );
    }
    refused("<i4", "|i1", [1, 200]);
    refused("<f4", "<f4", [1e30_f32, 1.0]);
    refused("<f8", "<f8", [f64::NAN, 1.0]);
}

#[test]
fn bitround_rounds_ties_to_even_and_keeps_a_nan() {
    let folder = tempfile::tempdir().unwrap();
    let mut array = filtered::<f32>(folder.path(), "<f4", r#"{"id": "bitround", "keepbits": 1}"#);
    let nan = f32::from_bits(0x7FFF_FFFF);
    array
        .write(t![0], &Tensor::from([1.25, 1.75, -1.3, nan]))
        .unwrap();
    let found = array.read(t![0]).unwrap().to_vec();
    assert_eq!(found[..3], [1.0, 2.0, -1.5]);
    assert!(found[3].is_nan());
}
