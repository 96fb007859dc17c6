//! Arrays pass both ways between rankwise and zarr-python.

use crate::damage::assert_damaged;
use crate::support::{Grid, assert_fault, numbered, python, succeeds};
use half::f16;
use num_complex::{Complex32, Complex64};
use rankwise::zarr::{self, Array, Compression, ErrorKind, Format};
use rankwise::{AnyTensor, ElementType, Storable, npy, prelude::*};
use std::{fs, path::Path};

fn exchange(command: &str, folder: &Path) {
    succeeds(&mut python("exchange.py", &[command.as_ref(), folder]));
}

/// Compares bytes, so that a NaN equals itself.
#[track_caller]
fn assert_same<T: Storable>(found: Tensor<T, DynRank>, expected: View<T, DynRank>, path: &Path) {
    let bytes = |elements: Vec<T>| bytemuck::cast_slice::<T, u8>(&elements).to_vec();
    assert_eq!(found.extents(), expected.extents(), "{path:?}");
    assert!(
        bytes(found.into_vec()) == bytes(expected.to_vec()),
        "{path:?}"
    );
}

/// Small whole numbers as any type. A complex one gets an imaginary part too.
fn as_type<T: Storable>(values: Tensor<u8, impl Shape>) -> Tensor<T, DynRank> {
    let complex = AnyTensor::from(values.map(|n| Complex32::new(n.into(), 0.5)));
    let real = |_| AnyTensor::from(values).convert();
    complex.convert().or_else(real).unwrap()
}

/// Reads the array in several ways, and then changes both it and the `.npy` file beside it.
fn read_and_change<T: Storable>(path: &Path) {
    let mut array = Array::<T, DynRank>::open(path).unwrap();
    let mut expected: Tensor<T, DynRank> = npy::load(path.with_extension("npy")).unwrap();
    // The thin slices decode only parts of a chunk, where it is not compressed or has Blosc.
    let slices = [
        "...",
        "::-2, 5::3, ::-7",
        "10:12",
        ":, 9",
        "..., 9",
        "9::3, 4:8:3, 1:4",
        "12, 5, 6",
    ];
    for text in slices {
        let slice = text.parse().unwrap();
        if let Ok(part) = expected.try_slice(slice) {
            assert_same(array.read(slice).unwrap(), part, path);
        }
    }
    let slice = if expected.rank() == 0 {
        "..."
    } else {
        "5:18:2, 60:, ::-3"
    };
    let slice = slice.parse().unwrap();
    let mut part = expected.slice_mut(slice);
    let values = Tensor::from_vec(
        (0..part.len()).map(|n| (n % 100) as u8).collect(),
        part.shape(),
    );
    part.assign(as_type::<T>(values.unwrap()));
    array.write(slice, &part).unwrap();
    npy::save(path.with_extension("npy"), &expected).unwrap();
}

#[test]
fn what_zarr_python_writes_is_read_and_changed() {
    let folder = tempfile::tempdir().unwrap();
    exchange("write", folder.path());
    let paths = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let arrays = Vec::from_iter(paths.filter(|path| path.is_dir()));
    assert!(arrays.len() > 60);
    for path in &arrays {
        match zarr::element_type(path).unwrap() {
            ElementType::Bool => read_and_change::<bool>(path),
            ElementType::U8 => read_and_change::<u8>(path),
            ElementType::U16 => read_and_change::<u16>(path),
            ElementType::U32 => read_and_change::<u32>(path),
            ElementType::U64 => read_and_change::<u64>(path),
            ElementType::I8 => read_and_change::<i8>(path),
            ElementType::I16 => read_and_change::<i16>(path),
            ElementType::I32 => read_and_change::<i32>(path),
            ElementType::I64 => read_and_change::<i64>(path),
            ElementType::F16 => read_and_change::<f16>(path),
            ElementType::F32 => read_and_change::<f32>(path),
            ElementType::F64 => read_and_change::<f64>(path),
            ElementType::Complex32 => read_and_change::<Complex32>(path),
            ElementType::Complex64 => read_and_change::<Complex64>(path),
            other => panic!("the script writes no {other}"),
        }
    }
    exchange("check", folder.path());
}

/// Makes an array in each format, and a `.npy` file of what it should hold.
fn create_each<T: Storable>(folder: &Path, fill_value: T) {
    use Compression::{Blosc, Gzip, Zstd};
    let part: Tensor2<T> =
        as_type(Tensor2::from_fn([25, 40], |[y, x]| (y * x % 100) as u8)).into_shape();
    let mut expected = Tensor2::full([50, 45], fill_value);
    expected.slice_mut(t![20..45, ..40]).assign(&part);
    for compression in [Compression::None, Zstd(1), Blosc(5), Gzip(1)] {
        let chunked = Format::new([16, 16])
            .compression(compression)
            .fill_value(fill_value);
        for (grid, format) in [
            ("shards", chunked.clone().shards([32, 48])),
            ("chunks", chunked),
        ] {
            let path = folder.join(format!("{}_{compression:?}_{grid}.zarr", T::ELEMENT_TYPE));
            let mut array = Array::<T, Rank<2>>::create(&path, [50, 45], format).unwrap();
            array.write(t![20..45, ..40], &part).unwrap();
            npy::save(path.with_extension("npy"), &expected).unwrap();
        }
    }
}

#[test]
fn zarr_python_reads_what_is_created() {
    let folder = tempfile::tempdir().unwrap();
    create_each(folder.path(), true);
    create_each(folder.path(), -3_i8);
    create_each(folder.path(), u64::MAX);
    create_each(folder.path(), f16::NEG_INFINITY);
    create_each(folder.path(), 0.1_f32);
    create_each(folder.path(), f64::NAN);
    create_each(folder.path(), Complex32::new(0.1, -2.0));
    create_each(folder.path(), Complex64::new(f64::INFINITY, -f64::NAN));
    exchange("check", folder.path());
}

/// Writes the values that zarr-python has rounded with the codec bitround, and expects its result.
fn rounds_as_python<T: Storable>(folder: &Path) {
    let size = size_of::<T>();
    let values: Tensor<T, DynRank> =
        npy::load(folder.join(format!("unrounded_f{size}.npy"))).unwrap();
    let mut array = Array::<T, DynRank>::open(folder.join(format!("rounded_f{size}"))).unwrap();
    let expected = array.read(t![...]).unwrap();
    assert!(expected != values);
    array.write(t![...], &values).unwrap();
    assert_same(array.read(t![...]).unwrap(), expected.view(), folder);
}

#[test]
fn groups_foreign_arrays_and_truncated_chunks_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    exchange("write_unusual", folder.path());
    let refused = |name: &str, kind, cause| {
        let path = folder.path().join(name);
        assert_fault(Grid::open(&path), (&path, None), kind, cause);
    };
    for (version, dates) in [("v2", "<M8[s]"), ("v3", "datetime64")] {
        let array = Grid::open(folder.path().join(version).join("inner/numbered")).unwrap();
        assert_eq!(array.read(t![..]).unwrap(), numbered());
        refused(version, ErrorKind::Mismatch, "a group, not an array");
        refused(&format!("{version}/dates"), ErrorKind::Unsupported, dates);
    }
    refused("unknown", ErrorKind::Unsupported, "lzma");
    refused("turned", ErrorKind::Unsupported, "delta");
    rounds_as_python::<f16>(folder.path());
    rounds_as_python::<f32>(folder.path());
    rounds_as_python::<f64>(folder.path());

    // These have no checksums, and the shard's index survives at its start.
    for name in ["plain", "zstd", "blosc", "blosc_large", "shards"] {
        let path = folder.path().join(name);
        let (chunk, array) = (path.join("c/1/0"), Grid::open(&path).unwrap());
        let whole = fs::read(&chunk).unwrap();
        for kept in [0, whole.len() / 2, whole.len() - 1] {
            fs::write(&chunk, &whole[..kept]).unwrap();
            assert_damaged(&path);
            // The first element is still in the file.
            let first = array.read(t![100, 0]);
            assert_fault(
                first,
                (&path, Some("c/1/0")),
                ErrorKind::Malformed,
                "truncated",
            );
        }
    }
}

#[test]
fn a_complex_missing_value_takes_the_form_that_xarray_reads() {
    let folder = tempfile::tempdir().unwrap();
    exchange("write_unusual", folder.path());
    for version in ["v2", "v3"] {
        let group = zarr::Group::open(folder.path().join(version)).unwrap();
        let missing = [("_FillValue", serde_json::json!([1.0, -2.0]))];
        let format = Format::new([2]).dimension_names(["x"]).attributes(missing);
        let array = Array::<Complex32, Rank<1>>::create(group.location("z"), [2], format).unwrap();
        assert_eq!(array.missing_value(), Some(Complex32::new(1.0, -2.0)));
    }
    exchange("check_missing", folder.path());
}
