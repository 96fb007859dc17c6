//! What is refused when an array is opened or made, or before it is read.

use crate::support::{Grid, assert_fault, in_memory, numbered, numbered_at};
use rankwise::zarr::zarrs::filesystem::FilesystemStore;
use rankwise::zarr::{self, Array, Compression, Error, ErrorKind, Format, Location};
use rankwise::{ElementType, prelude::*};
use std::{fmt::Debug, fs, sync::Arc};

#[track_caller]
fn refusal(result: Result<impl Debug, Error>) -> String {
    match result {
        Err(Error::Argument(error)) => error.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn open_checks_the_element_type_and_the_shape() {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(&folder, Format::new([100, 128]));
    assert_eq!(zarr::element_type(&folder), Ok(ElementType::U16));
    let mismatch = |result, asked| {
        let cause = format!("holds u16 [200, 256], but {asked} was asked for");
        assert_fault(result, (&folder, None), ErrorKind::Mismatch, &cause);
    };
    mismatch(Array::<i16, DynRank>::open(&folder).map(drop), "i16");
    mismatch(
        Array::<u16, shape![_, 255]>::open(&folder).map(drop),
        "u16 [_, 255]",
    );
    mismatch(
        Array::<u16, Rank<3>>::open(&folder).map(drop),
        "u16 [_, _, _]",
    );
}

#[test]
fn a_place_without_an_array_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let absent = folder.path().join("absent");
    assert_fault(
        Grid::open(&absent),
        (&absent, None),
        ErrorKind::NotFound,
        "no Zarr array",
    );
    assert!(!absent.exists());

    fs::write(folder.path().join("zarr.json"), "{\"zarr_format\": 3, ").unwrap();
    assert_fault(
        Grid::open(&folder),
        (&folder, None),
        ErrorKind::Malformed,
        "zarr.json",
    );

    let address = "ftp://127.0.0.1/a.zarr";
    assert_fault(
        Grid::open(address),
        (address, None),
        ErrorKind::Unsupported,
        "`s3://`",
    );
}

#[test]
fn create_leaves_an_existing_array_alone() {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(&folder, Format::new([100, 128]));
    let again = Grid::create(&folder, [5, 5], Format::new([5, 5]));
    assert_fault(again, (&folder, None), ErrorKind::AlreadyExists, "already");
    assert_eq!(
        Grid::open(&folder).unwrap().read(t![..]).unwrap(),
        numbered()
    );
}

#[test]
fn create_checks_its_format_before_it_writes() {
    let folder = tempfile::tempdir().unwrap();
    let create = |format| Grid::create(&folder, [100, 100], format);
    assert_eq!(
        refusal(create(Format::new([10, 0]))),
        "create: the chunk on axis 1 is 0, and must be at least 1"
    );
    assert_eq!(
        refusal(create(Format::new([10, 10]).shards([20, 25]))),
        "create: a shard has extent 25 on axis 1, which is not a multiple of a chunk's 10"
    );
    assert_eq!(
        refusal(create(Format::new(&[10][..]))),
        "create: expected rank 2, found rank 1"
    );
    assert_eq!(
        refusal(create(
            Format::new([10, 10]).compression(Compression::Gzip(10))
        )),
        "create: the level of compression is 10, and must be from 0 to 9"
    );
    let vast = create(Format::new([1 << 40, 1 << 40]));
    assert_fault(vast, (&folder, None), ErrorKind::TooLarge, "axis 1");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_read_too_large_for_memory_is_refused() {
    let array = Grid::create(in_memory(), [20_000_000, 900_000], Format::new([100, 100])).unwrap();
    assert_eq!(
        refusal(array.read(t![..])),
        "read: cannot allocate 18000000000000 elements of size 2"
    );
    let side = 1_usize << 40;
    let window = array.crop_padded([0, 0], size![side, side], PadMode::Wrap);
    assert!(refusal(window).contains("past the limit"));
}

#[test]
fn a_store_that_can_only_be_read_refuses_a_write() {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(folder.path().join("a/b"), Format::new([100, 128]));
    let store = Arc::new(FilesystemStore::new(&folder).unwrap());
    let mut array = Grid::open(Location::read_only("disk", store, "/a/b")).unwrap();
    assert_eq!(array.read(t![..]).unwrap(), numbered());
    let write = array.write(t![0], &View::scalar(&1));
    assert_fault(
        write,
        ("disk/a/b", None),
        ErrorKind::Unsupported,
        "only be read",
    );
}
