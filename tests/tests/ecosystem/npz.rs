use crate::{allocations::frugally, assert_refused, npy::file, scratch};
use rankwise::file::{ErrorKind::*, Savable};
use rankwise::{AnyTensor, npz, prelude::*};
use rankwise_tests::counting;
use std::fs;
use std::io::{Cursor, Write};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

fn zipped(method: CompressionMethod, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(method),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn load(bytes: &[u8]) -> Result<AnyTensor, rankwise::file::FileError> {
    let (_folder, path) = scratch("x.npz");
    fs::write(&path, bytes).unwrap();
    npz::Archive::open(&path)?.load_any("x")
}

#[test]
fn names_stay_as_they_are() {
    let names = [
        "",
        "../up",
        "/root",
        "a",
        "a.b/c",
        "a.npy",
        "back\\slash",
        "folder/",
        "größe 重み",
    ];
    let values = names.map(|name| Tensor::from([name.len() as u8]));
    let tensors: Vec<(&str, &dyn Savable)> = names
        .into_iter()
        .zip(&values)
        .map(|(name, x)| (name, x as _))
        .collect();
    let (_folder, path) = scratch("no suffix");
    npz::save(&path, &tensors).unwrap();

    let zip = ZipArchive::new(fs::File::open(&path).unwrap()).unwrap();
    assert!(
        zip.file_names()
            .map(Result::unwrap)
            .eq(names.map(|name| format!("{name}.npy")))
    );
    let mut archive = npz::Archive::open(&path).unwrap();
    assert!(archive.names().eq(names));
    for (name, value) in names.into_iter().zip(values) {
        assert_eq!(archive.load_any(name).unwrap(), value.into());
    }
}

#[test]
fn a_member_may_be_far_larger_than_the_archive() {
    let (row, (_folder, path)) = (counting(shape![100]), scratch("x.npz"));
    let rows = row.broadcast([1000, 100]);
    npz::save_compressed(&path, &[("x", &rows)]).unwrap();
    assert!(fs::metadata(&path).unwrap().len() < 50_000);
    let loaded = npz::Archive::open(&path)
        .unwrap()
        .load::<i64, shape![_, 100]>("x")
        .unwrap();
    assert_eq!(loaded, rows);
    assert_eq!(loaded.into_vec().capacity(), 100_000);
}

#[test]
fn one_unreadable_member_does_not_spoil_the_others() {
    let (_folder, path) = scratch("x.npz");
    let (labels, x) = (
        file("<U1", false, "(1,)", &[65, 0, 0, 0]),
        file("|i1", false, "()", &[7]),
    );
    let members = [
        ("notes.txt", &b"hello"[..]),
        ("labels.npy", &labels),
        ("x.npy", &x),
    ];
    fs::write(&path, zipped(Deflated, &members)).unwrap();

    let mut archive = npz::Archive::open(&path).unwrap();
    assert_eq!(archive.header("labels").unwrap().element_type(), None);
    assert_refused(
        archive.load_any("labels"),
        Unsupported,
        "x.npz: tensor `labels`: holds strings",
    );
    assert_refused(
        archive.load_any("y"),
        NoSuchTensor,
        "tensor `y`: not in the file, which holds 2: `labels`, `x`",
    );
    assert_refused(
        archive.load::<u8, ()>("x"),
        Mismatch,
        "tensor `x`: holds i8 [], but u8 []",
    );
    assert_eq!(archive.load::<i8, ()>("x").unwrap().into_vec(), [7]);
}

#[test]
fn a_size_that_the_archive_overstates_is_not_allocated() {
    let member = file("|u1", false, "(2000000000,)", &[0; 100]);
    for method in [Stored, Deflated] {
        let mut bytes = zipped(method, &[("x.npy", &member)]);
        let directory = bytes.windows(4).position(|at| at == b"PK\x01\x02").unwrap();
        for size in [22, directory + 24] {
            bytes[size..][..4].copy_from_slice(&2_000_000_128_u32.to_le_bytes());
        }
        assert_refused(frugally(|| load(&bytes)), Malformed, "x.npz: ");
    }
}

#[test]
fn damage_is_never_misread() {
    let member = file("|u1", false, "(4,)", &[11, 22, 33, 44]);
    let expected = AnyTensor::from(Tensor::from([11_u8, 22, 33, 44]));
    for method in [Stored, Deflated] {
        let bytes = zipped(method, &[("x.npy", &member)]);
        assert_eq!(load(&bytes).unwrap(), expected);
        for len in [0, 40, bytes.len() - 1] {
            assert_refused(load(&bytes[..len]), Malformed, "x.npz: truncated");
        }
        for i in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[i] ^= 0x40;
            if let Ok(found) = frugally(|| load(&damaged)) {
                assert_eq!(found, expected, "byte {i}");
            }
        }
    }
}

#[test]
fn names_that_would_be_lost_are_refused() {
    let (x, (_folder, path)) = (Tensor::from([1_u8]), scratch("x.npz"));
    assert_refused(
        npz::save(&path, &[("a", &x), ("a", &x)]),
        InvalidName,
        "`a`: the name is given twice",
    );
    assert_refused(npz::save(&path, &[("a\0b", &x)]), InvalidName, "NUL");
    assert_refused(
        npz::save(&path, &[(&"a".repeat(65_001), &x)]),
        InvalidName,
        "longer",
    );
    assert!(!path.exists());
    npz::save(&path, &[(&"a".repeat(65_000), &x)]).unwrap();
}

#[test]
fn a_member_that_holds_an_array_needs_no_suffix() {
    let (_folder, path) = scratch("x.npz");
    let [one, two, three] = [1, 2, 3].map(|value| file("u1", false, "(1,)", &[value]));
    let mask = file("|b1", false, "(2,)", &[255, 0]);
    let members = [
        ("x.npy", &one[..]),
        ("x", &two),
        ("Y.NPY", &three),
        ("mask", &mask),
        ("notes", b"hello, world"),
        ("folder/", b""),
    ];
    for method in [Stored, Deflated] {
        fs::write(&path, zipped(method, &members)).unwrap();
        let mut archive = npz::Archive::open(&path).unwrap();
        assert!(archive.names().eq(["Y.NPY", "mask", "x", "x.npy"]));
        // `numpy.load` gives these values for these names.
        for (name, value) in [("x.npy", 1_u8), ("x", 2), ("Y.NPY", 3)] {
            assert_eq!(archive.load_any(name), Ok(Tensor::from([value]).into()));
        }
        assert_eq!(
            archive.load_any("mask"),
            Ok(Tensor::from([true, false]).into())
        );
    }
}
