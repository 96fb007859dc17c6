//! Groups that are shared, stale, damaged or in other stores.

use crate::support::{Grid, assert_fault, child, task};
use crate::{metadata::version_2, s3};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::storage::store::MemoryStore;
use rankwise::zarr::{Array, ErrorKind, Format, Group, Header, Location};
use serde_json::{Value, json};
use std::io::Write;
use std::{collections::BTreeMap, fs, path::Path, path::PathBuf, sync::Arc};

axis_names!(Y, X);

/// Makes an empty group with consolidated metadata, and returns the file that holds that.
fn consolidated(folder: &Path, is_v2: bool) -> PathBuf {
    let (name, document) = if is_v2 {
        fs::write(folder.join(".zgroup"), r#"{"zarr_format": 2}"#).unwrap();
        (
            ".zmetadata",
            json!({"zarr_consolidated_format": 1, "metadata": {}}),
        )
    } else {
        let copy = json!({"kind": "inline", "must_understand": false, "metadata": {}});
        (
            "zarr.json",
            json!({"zarr_format": 3, "node_type": "group", "consolidated_metadata": copy}),
        )
    };
    fs::write(folder.join(name), document.to_string()).unwrap();
    folder.join(name)
}

fn entries(file: &Path) -> serde_json::Map<String, Value> {
    let document: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let holder = document.get("consolidated_metadata").unwrap_or(&document);
    holder["metadata"].as_object().unwrap().clone()
}

/// Every folder and file below `folder`.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        all.extend(snapshot(&path));
        all.insert(path.clone(), fs::read(path).ok());
    }
    all
}

fn create(location: impl Into<Location>) -> Result<Grid, rankwise::zarr::Error> {
    Grid::create(location, [4, 4], Format::new([2, 2]))
}

#[test]
fn processes_that_add_to_one_group_lose_no_entries() {
    if let Some(prefix) = task() {
        return (0..6).for_each(|number| drop(create(format!("{prefix}_{number}")).unwrap()));
    }
    for is_v2 in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let file = consolidated(folder.path(), is_v2);
        let start = |name| child(folder.path().join("a/b").join(name)).spawn().unwrap();
        for mut process in ["p", "q", "r"].map(start) {
            assert!(process.wait().unwrap().success());
        }
        // In version 2 each array has two files, and each of the two groups has one.
        assert_eq!(entries(&file).len(), if is_v2 { 38 } else { 20 });
        assert_eq!(
            Group::open(folder.path().join("a/b"))
                .unwrap()
                .arrays()
                .unwrap()
                .len(),
            18
        );
    }
}

#[test]
fn a_refused_array_leaves_the_dataset_as_it_was() {
    for is_v2 in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let file = consolidated(folder.path(), is_v2);
        create(folder.path().join("old")).unwrap();
        let refused = |name: &str, format, kind, cause| {
            let (path, before) = (folder.path().join(name), snapshot(folder.path()));
            assert_fault(
                Grid::create(&path, [4, 4], format),
                (&path, None),
                kind,
                cause,
            );
            assert!(snapshot(folder.path()) == before, "{cause}");
        };
        let plain = || Format::new([2, 2]);
        refused(
            "old",
            plain().attributes([("a", 1)]),
            ErrorKind::AlreadyExists,
            "already here",
        );
        if is_v2 {
            refused(
                "a/new",
                plain().shards([4, 4]),
                ErrorKind::Unsupported,
                "no shards",
            );
            let two = plain().fill_value(1).attributes([("_FillValue", 2)]);
            refused("a/new", two, ErrorKind::Unsupported, "_FillValue");
            fs::create_dir(folder.path().join("lost")).unwrap();
            fs::write(folder.path().join("lost/1.0"), "").unwrap();
            refused(
                "lost",
                plain(),
                ErrorKind::AlreadyExists,
                "chunks of an earlier array",
            );
        }
        let writable = fs::metadata(&file).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(&file, read_only).unwrap();
        refused("a/new", plain(), ErrorKind::Io, "consolidated metadata");
        fs::set_permissions(&file, writable).unwrap();
        fs::write(&file, "{\"metadata\": ").unwrap();
        refused(
            "a/new",
            plain(),
            ErrorKind::Malformed,
            if is_v2 { ".zmetadata" } else { "zarr.json" },
        );
    }
}

#[test]
fn stale_entries_are_neither_listed_nor_kept_for_a_new_array() {
    for is_v2 in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let file = consolidated(folder.path(), is_v2);
        create(folder.path().join("a/b")).unwrap();
        fs::remove_dir_all(folder.path().join("a")).unwrap();
        let group = Group::open(&folder).unwrap();
        assert!(group.groups().unwrap().is_empty());
        create(group.location("a")).unwrap();
        let expected = if is_v2 {
            &["a/.zarray", "a/.zattrs"][..]
        } else {
            &["a"]
        };
        assert_eq!(Vec::from_iter(entries(&file).keys()), expected);
    }
}

#[test]
fn a_damaged_member_and_a_stray_folder_do_not_stop_a_list() {
    let folder = tempfile::tempdir().unwrap();
    let group = Group::create(&folder, [("n", 1)]).unwrap();
    for name in ["good", "bad"] {
        create(group.location(name)).unwrap();
    }
    fs::write(folder.path().join("bad/zarr.json"), "{").unwrap();
    fs::create_dir(folder.path().join("stray")).unwrap();
    assert_eq!(group.arrays().unwrap(), ["bad", "good"]);
    assert!(group.groups().unwrap().is_empty());
    let good = folder.path().join("good");
    assert_fault(
        Group::open(&good),
        (&good, None),
        ErrorKind::Mismatch,
        "not a group",
    );
    let outside = create(group.location("../outside")).unwrap_err();
    assert!(
        outside.to_string().contains("cannot hold `..`"),
        "{outside}"
    );
}

#[test]
fn names_are_stored_and_the_levels_of_a_pyramid_may_share_them() {
    type Image = Array<u8, shape![Y: _, X: _]>;
    let folder = tempfile::tempdir().unwrap();
    let lone = folder.path().join("lone");
    Array::<u8, shape![_, X: _]>::create(&lone, [2, 2], Format::new([2, 2])).unwrap();
    assert_eq!(
        Header::read(&lone).unwrap().dimension_names,
        [None, Some("x".into())]
    );
    let short = Format::new([2, 2]).dimension_names(["y"]);
    let error = Image::create(folder.path().join("short"), [2, 2], short).unwrap_err();
    assert!(
        error.to_string().contains("1 names were given for 2 axes"),
        "{error}"
    );

    let image = folder.path().join("image");
    fs::create_dir(&image).unwrap();
    consolidated(&image, true);
    fs::write(image.join(".zattrs"), r#"{"multiscales": []}"#).unwrap();
    for (level, side) in [("0", 8), ("1", 4)] {
        Image::create(image.join(level), [side; 2], Format::new([2, 2])).unwrap();
    }
}

#[test]
fn groups_are_made_in_a_bucket_and_in_a_store_of_zarrs() {
    let bucket = s3::location(&s3::address("a group"));
    let memory = Location::writable("memory", Arc::new(MemoryStore::new()), "");
    for (location, can_list) in [(bucket, true), (memory, false)] {
        let group = Group::create(location, [("n", 1)]).unwrap();
        create(group.location("é #1/inner/array")).unwrap();
        let inner = group.group("é #1/inner").unwrap();
        inner.array::<u16, Rank<2>>("array").unwrap();
        if can_list {
            assert_eq!(group.groups().unwrap(), ["é #1"]);
            assert_eq!(inner.arrays().unwrap(), ["array"]);
        } else {
            assert_eq!(
                group.arrays().unwrap_err().kind(),
                Some(ErrorKind::Unsupported)
            );
        }
    }
}

#[test]
fn a_damaged_zip_file_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    version_2(folder.path(), "", &[]);
    let path = folder.path().join("a b.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let document = fs::read(folder.path().join(".zarray")).unwrap();
    for (name, bytes) in [(".zarray", &*document), ("0.0", &[0xAB, 0xCD])] {
        zip.start_file(name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
    let read = |place: &Path| Array::<u8, Rank<2>>::open(place)?.read(t![0]);
    let address = format!("file://{}/a%20b.zip", folder.path().display());
    assert_eq!(read(address.as_ref()).unwrap().to_vec(), [0xAB, 0xCD, 0, 0]);

    let mut bytes = fs::read(&path).unwrap();
    let at = bytes
        .windows(5)
        .position(|five| five == b"0.0\xAB\xCD")
        .unwrap();
    bytes[at + 3] = 0;
    fs::write(&path, &bytes).unwrap();
    assert_fault(
        read(&path),
        (&path, Some("0.0")),
        ErrorKind::Malformed,
        "damaged",
    );
    fs::write(&path, &bytes[..at]).unwrap();
    assert_fault(
        read(&path),
        (&path, None),
        ErrorKind::Malformed,
        "truncated",
    );
}
