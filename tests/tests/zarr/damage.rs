//! Damaged chunks and shards give errors, and never the fill value.

use crate::support::{Grid, assert_fault, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::{Compression, ErrorKind, Format};
use std::{fs, path::Path};

const KEY: &str = "c/1/0";

/// Formats whose files all have the extents `[100, 128]`.
fn formats() -> impl Iterator<Item = Format<u16, Rank<2>>> {
    use Compression::{Blosc, Gzip, Zstd};
    let grids = [
        Format::new([100, 128]),
        Format::new([50, 128]).shards([100, 128]),
    ];
    grids.into_iter().flat_map(|format| {
        [Compression::None, Zstd(3), Blosc(5), Gzip(5)].map(|how| format.clone().compression(how))
    })
}

/// Asserts that one column of the file [`KEY`] cannot be read, and that the other files can.
#[track_caller]
pub fn assert_damaged(folder: &Path) {
    let array = Grid::open(folder).unwrap();
    assert_fault(
        array.read(t![.., 0]),
        (folder, Some(KEY)),
        ErrorKind::Malformed,
        "",
    );
    assert_eq!(array.read(t![..100]).unwrap(), numbered().slice(t![..100]));
}

#[test]
fn a_truncated_or_altered_file_is_an_error() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        numbered_at(&folder, format);
        let path = folder.path().join(KEY);
        let whole = fs::read(&path).unwrap();
        let len = whole.len();
        for kept in [0, 1, 20, len / 2, len - 4, len - 1] {
            fs::write(&path, &whole[..kept]).unwrap();
            assert_damaged(folder.path());
        }
        for position in [0, len / 3, len - 10, len - 1] {
            let mut altered = whole.clone();
            altered[position] ^= 0x10;
            fs::write(&path, altered).unwrap();
            assert_damaged(folder.path());
        }
    }
}

#[test]
fn a_frame_that_claims_an_exabyte_is_not_believed() {
    let folder = tempfile::tempdir().unwrap();
    numbered_at(&folder, Format::new([100, 128]));
    // Zstandard's magic number, a header with a size of 8 bytes, and a last block of one byte.
    let claim = (1_u64 << 60).to_le_bytes();
    let frame = [
        &[0x28, 0xB5, 0x2F, 0xFD, 0xC0, 0][..],
        &claim,
        &[9, 0, 0, 7],
    ];
    fs::write(folder.path().join(KEY), frame.concat()).unwrap();
    assert_damaged(folder.path());
}

#[test]
fn a_write_repairs_a_file_only_if_it_replaces_all_of_it() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        let mut array = numbered_at(&folder, format);
        fs::write(folder.path().join(KEY), "damaged").unwrap();
        let in_part = array.write(t![100, 0], &View::scalar(&1));
        assert_fault(
            in_part,
            (&folder, Some(KEY)),
            ErrorKind::Malformed,
            "truncated",
        );
        assert_eq!(fs::read(folder.path().join(KEY)).unwrap(), b"damaged");

        array
            .write(t![100..], &numbered().slice(t![100..]))
            .unwrap();
        assert_eq!(array.read(t![..]).unwrap(), numbered());
    }
}

#[test]
fn a_file_that_cannot_be_read_or_replaced_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut array = numbered_at(&folder, Format::new([100, 128]));
    let path = folder.path().join(KEY);
    fs::remove_file(&path).unwrap();
    fs::create_dir_all(path.join("in the way")).unwrap();
    assert_fault(array.read(t![..]), (&folder, Some(KEY)), ErrorKind::Io, "");
    let write = array.write(t![100.., ..128], &View::scalar(&1));
    assert_fault(write, (&folder, Some(KEY)), ErrorKind::Io, "");
    // The failed write has removed its temporary file.
    assert_eq!(fs::read_dir(folder.path().join("c/1")).unwrap().count(), 2);
}

#[test]
fn a_folder_that_cannot_be_entered_is_not_taken_for_missing_files() {
    for format in formats() {
        let folder = tempfile::tempdir().unwrap();
        let array = numbered_at(&folder, format);
        let row = folder.path().join("c/1");
        fs::remove_dir_all(&row).unwrap();
        fs::write(&row, "a file in place of the folder").unwrap();
        let element = array.read(t![100, 0]);
        assert_fault(element, (&folder, Some(KEY)), ErrorKind::Io, "directory");
    }
}

#[test]
fn a_write_to_a_shard_leaves_the_chunks_beyond_its_box_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let format = Format::new([50, 128]).shards([100, 128]);
    let mut array = numbered_at(&folder, format.compression(Compression::None));
    // The shard's first chunk begins with this element, wherever in the file that chunk lies.
    let (path, first) = (folder.path().join(KEY), numbered()[[100, 0]].to_le_bytes());
    let mut shard = fs::read(&path).unwrap();
    let start = if shard[..2] == first {
        0
    } else {
        50 * 128 * 2 + 4
    };
    shard[start] ^= 1;
    fs::write(&path, shard).unwrap();

    array.write(t![150, 0], &View::scalar(&1)).unwrap();
    assert_eq!(array.read(t![150, 0]).unwrap()[[]], 1);
    let damaged = array.read(t![100, 0]);
    assert_fault(
        damaged,
        (&folder, Some(KEY)),
        ErrorKind::Malformed,
        "checksum",
    );
}
