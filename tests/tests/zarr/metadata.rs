//! Metadata as other programs write it.

use crate::support::{Grid, assert_fault};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::filesystem::FilesystemStore;
use rankwise::zarr::{Array, ErrorKind, Format, Location};
use serde_json::{Value, json};
use std::{fs, path::Path, sync::Arc};

/// Writes a `u8` array of version 2 with the extents `[1, 4]`, and these chunks of two elements.
/// Each of the `fields` ends in a comma. They replace the defaults of the same name.
pub fn version_2(folder: &Path, fields: &str, chunks: &[(&str, [u8; 2])]) {
    let mut document = format!(r#"{{"shape": [1, 4], "chunks": [1, 2], "order": "C", {fields}"#);
    for (name, default) in [
        ("dtype", r#""|u1""#),
        ("fill_value", "0"),
        ("compressor", "null"),
        ("filters", "null"),
    ] {
        if !fields.contains(name) {
            document += &format!(r#""{name}": {default},"#);
        }
    }
    document += r#""zarr_format": 2}"#;
    fs::write(folder.join(".zarray"), document).unwrap();
    for (key, chunk) in chunks {
        let path = folder.join(key);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, chunk).unwrap();
    }
}

/// Makes a sharded array, and changes its metadata.
fn version_3(folder: &Path, change: impl FnOnce(&mut Value)) {
    Grid::create(folder, [4, 4], Format::new([1, 1]).shards([2, 2])).unwrap();
    let path = folder.join("zarr.json");
    let mut document = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut document);
    fs::write(path, document.to_string()).unwrap();
}

#[test]
fn zeros_are_stored_if_there_is_no_fill_value() {
    let folder = tempfile::tempdir().unwrap();
    version_2(folder.path(), r#""fill_value": null,"#, &[("0.0", [1, 2])]);
    let mut array = Array::<u8, Rank<2>>::open(&folder).unwrap();
    array.write(t![0, ..3], &View::scalar(&0)).unwrap();
    for key in ["0.0", "0.1"] {
        assert_eq!(fs::read(folder.path().join(key)).unwrap(), [0, 0]);
    }
}

#[test]
fn chunks_in_folders_need_their_separator() {
    let folder = tempfile::tempdir().unwrap();
    version_2(folder.path(), "", &[("0/1", [3, 4])]);
    let store = Arc::new(FilesystemStore::new(&folder).unwrap());
    for location in [
        Location::from(&folder),
        Location::writable("disk", store, ""),
    ] {
        let mut array = Array::<u8, Rank<2>>::open(location).unwrap();
        let write = array.write(t![0, 2..], &View::scalar(&1));
        for error in [array.read(t![..]).unwrap_err(), write.unwrap_err()] {
            assert!(error.to_string().contains("dimension_separator"), "{error}");
        }
    }
    version_2(folder.path(), r#""dimension_separator": "/","#, &[]);
    let array = Array::<u8, Rank<2>>::open(&folder).unwrap();
    assert_eq!(array.read(t![0]).unwrap().to_vec(), [0, 0, 3, 4]);
}

#[test]
fn a_fill_value_without_quotes_keeps_its_value() {
    let folder = tempfile::tempdir().unwrap();
    for (text, value) in [("NaN", f32::NAN), ("-Infinity", f32::NEG_INFINITY)] {
        version_2(
            folder.path(),
            &format!(r#""dtype": "<f4", "fill_value": {text},"#),
            &[],
        );
        let array = Array::<f32, Rank<2>>::open(&folder).unwrap();
        assert_eq!(array.fill_value().to_string(), value.to_string());
    }
}

#[test]
fn the_fill_value_of_integers_may_be_written_as_a_float() {
    let folder = tempfile::tempdir().unwrap();
    for (text, value) in [
        ("0.0", Some(0)),
        ("-9999.0", Some(-9999)),
        ("0.5", None),
        ("1e9", None),
    ] {
        version_2(
            folder.path(),
            &format!(r#""dtype": "<i2", "fill_value": {text},"#),
            &[],
        );
        let array = Array::<i16, Rank<2>>::open(&folder);
        assert_eq!(array.ok().map(|array| array.fill_value()), value);
    }
    let folder = tempfile::tempdir().unwrap();
    version_3(folder.path(), |document| {
        document["fill_value"] = json!(7.0)
    });
    assert_eq!(Grid::open(&folder).unwrap().fill_value(), 7);
}

#[test]
fn json_that_is_nested_without_end_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("zarr.json"), "[".repeat(1 << 20)).unwrap();
    assert_fault(
        Grid::open(&folder),
        (&folder, None),
        ErrorKind::Malformed,
        "zarr.json",
    );
}

#[test]
fn a_codec_that_is_not_tested_is_refused_wherever_it_stands() {
    let refused = |folder: &Path, name| {
        let element_type = rankwise::zarr::element_type(folder);
        assert_fault(element_type, (folder, None), ErrorKind::Unsupported, name);
    };
    let scale =
        r#"{"id": "fixedscaleoffset", "offset": 0, "scale": 1, "dtype": "<i4", "astype": "<i4"}"#;
    for field in [
        format!(r#""filters": [{scale}]"#),
        format!(r#""compressor": {scale}"#),
    ] {
        let folder = tempfile::tempdir().unwrap();
        version_2(folder.path(), &format!(r#""dtype": "<i4", {field},"#), &[]);
        refused(folder.path(), "fixedscaleoffset");
    }
    let settings = json!({"offset": 0, "scale": 1, "dtype": "<u2"});
    let scale = json!({"name": "numcodecs.fixedscaleoffset", "configuration": settings});
    let optional = json!({"name": "unknown", "must_understand": false});
    for list in ["/codecs", "/codecs/0/configuration/codecs"] {
        for (codec, name) in [(&scale, "fixedscaleoffset"), (&optional, "unknown")] {
            let folder = tempfile::tempdir().unwrap();
            version_3(folder.path(), |document| {
                let list = document.pointer_mut(list).unwrap();
                list.as_array_mut().unwrap().insert(0, codec.clone());
            });
            refused(folder.path(), name);
        }
    }
}

#[test]
fn a_shard_of_too_many_chunks_is_refused() {
    let (folder, side) = (tempfile::tempdir().unwrap(), 1 << 20);
    let place = (&folder, None);
    let vast = Grid::create(&folder, [side; 2], Format::new([1, 1]).shards([side; 2]));
    assert_fault(vast, place, ErrorKind::TooLarge, "the limit is 16777216");
    version_3(folder.path(), |document| {
        document["chunk_grid"]["configuration"]["chunk_shape"] = json!([side, side]);
    });
    assert_fault(
        Grid::open(&folder),
        place,
        ErrorKind::TooLarge,
        "1099511627776 chunks",
    );
}

#[test]
fn a_missing_value_that_no_element_can_equal_marks_none() {
    for (stored, expected) in [
        (json!(7.0), Some(7)),
        (json!(-1), None),
        (json!("NaN"), None),
    ] {
        let folder = tempfile::tempdir().unwrap();
        version_3(folder.path(), |document| {
            document["attributes"] = json!({"_FillValue": stored})
        });
        assert_eq!(Grid::open(&folder).unwrap().missing_value(), expected);
    }
}
