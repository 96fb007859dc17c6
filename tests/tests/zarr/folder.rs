//! Folders that are moved, files that are private or read-only, and links that lead nowhere.

use crate::support::{Grid, assert_fault, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::filesystem::FilesystemStore;
use rankwise::zarr::{Array, ErrorKind, Format, Location};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::{fs, path::Path, sync::Arc};

const KEY: &str = "c/1/0";

/// Formats whose files have the extents `[100, 128]`.
fn formats() -> [Format<u16, Rank<2>>; 2] {
    [
        Format::new([100, 128]),
        Format::new([50, 64]).shards([100, 128]),
    ]
}

/// The array `a` in `folder`, by its path and through a store of zarrs, with its name in errors.
fn locations(folder: &Path) -> [(Location, String); 2] {
    let (path, store) = (
        folder.join("a"),
        Arc::new(FilesystemStore::new(folder).unwrap()),
    );
    [
        (Location::from(&path), path.display().to_string()),
        (Location::writable("disk", store, "a"), "disk/a".into()),
    ]
}

#[test]
fn an_array_that_was_moved_is_neither_read_nor_written() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        for (turn, (location, name)) in locations(folder.path()).into_iter().enumerate() {
            let mut array = numbered_at(location, format.clone());
            let path = folder.path().join("a");
            fs::rename(&path, folder.path().join(turn.to_string())).unwrap();
            let results = [
                array.read(t![0]).map(drop),
                array
                    .crop_padded([-1, -1], size![3, 3], PadMode::Wrap)
                    .map(drop),
                array.write(t![0], &View::scalar(&1)),
                array.write(t![..], &View::scalar(&1)),
            ];
            for result in results {
                assert_fault(
                    result,
                    (&name, None),
                    ErrorKind::NotFound,
                    "moved or deleted",
                );
            }
            assert!(!path.exists());
        }
    }
}

#[test]
fn the_chunks_of_an_earlier_array_are_not_inherited() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        let mut array = Grid::create(folder.path().join("a"), [200, 256], format).unwrap();
        array.write(t![-1, -1], &View::scalar(&1)).unwrap();
        fs::remove_file(folder.path().join("a/zarr.json")).unwrap();
        for (location, name) in locations(folder.path()) {
            let again =
                Array::<f32, Rank<2>>::create(location, [200, 256], Format::new([100, 128]));
            assert_fault(
                again,
                (name, None),
                ErrorKind::AlreadyExists,
                "chunks of an earlier",
            );
        }
    }
}

#[test]
fn a_link_that_leads_nowhere_is_not_a_missing_chunk() {
    for format in formats() {
        for link in [KEY, "c/1", "c"] {
            let folder = tempfile::tempdir().unwrap();
            let mut array = numbered_at(&folder, format.clone());
            let (link, moved) = (folder.path().join(link), folder.path().join("moved"));
            fs::rename(&link, &moved).unwrap();
            symlink(folder.path().join("elsewhere"), &link).unwrap();
            let place = (&folder, Some(KEY));
            assert_fault(
                array.read(t![100, 0]),
                place,
                ErrorKind::Io,
                "leads nowhere",
            );
            let write = array.write(t![100, 0], &View::scalar(&1));
            assert_fault(write, place, ErrorKind::Io, "leads nowhere");

            fs::rename(moved, folder.path().join("elsewhere")).unwrap();
            assert_eq!(array.read(t![..]).unwrap(), numbered());
        }
    }
}

#[test]
fn a_private_file_stays_private_and_a_read_only_one_stays_as_it_is() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        let (mut array, path) = (numbered_at(&folder, format), folder.path().join(KEY));
        let set_mode = |mode| fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        set_mode(0o444);
        for (rows, value) in [(1, 7), (100, 7), (100, 0)] {
            let write = array.write(t![100..+rows, ..128], &View::scalar(&value));
            assert_fault(write, (&folder, Some(KEY)), ErrorKind::Io, "");
            assert_eq!(array.read(t![..]).unwrap(), numbered());
        }
        set_mode(0o600);
        for rows in [1, 100] {
            array
                .write(t![100..+rows, ..128], &View::scalar(&7))
                .unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}

#[test]
fn a_file_keeps_its_mode_through_holding_only_the_fill_value() {
    // No umask gives a new file the right to be executed, so this is never the default.
    const MODE: u32 = 0o700;
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        let (mut array, path) = (numbered_at(&folder, format), folder.path().join(KEY));
        fs::set_permissions(&path, fs::Permissions::from_mode(MODE)).unwrap();
        for (rows, value) in [(100, 0), (1, 7), (1, 0), (100, 7)] {
            array
                .write(t![100..+rows, ..128], &View::scalar(&value))
                .unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, MODE);
            let written = array.read(t![100..+rows, ..128]).unwrap();
            assert!(written.iter().all(|&x| x == value));
        }
    }
}
