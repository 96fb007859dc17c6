//! Which chunks an operation fetches.

use crate::support::{Grid, numbered, numbered_at};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::array::{ArrayBuilder, data_type};
use rankwise::zarr::zarrs::storage::storage_adapter::performance_metrics::PerformanceMetricsStorageAdapter;
use rankwise::zarr::zarrs::storage::{ListableStorageTraits, store::MemoryStore};
use rankwise::zarr::{Array, Compression, Format, Location};
use std::sync::Arc;

type Counted = Arc<PerformanceMetricsStorageAdapter<MemoryStore>>;

fn counted() -> (Counted, Location) {
    let store = Arc::new(PerformanceMetricsStorageAdapter::new(Arc::new(
        MemoryStore::new(),
    )));
    (store.clone(), Location::writable("counted", store, "/"))
}

/// The result of `job`, and how many reads and writes it asked of the store.
fn count<R>(store: &Counted, job: impl FnOnce() -> R) -> (R, usize, usize) {
    store.reset();
    (job(), store.reads(), store.writes())
}

#[test]
fn a_step_of_100_000_over_36_terabytes_reads_a_hundred_chunks() {
    let (store, location) = counted();
    let (extents, format) = ([10_000_000, 900_000], Format::new([100, 100]));
    let mut array = Array::<f32, Rank<2>>::create(location, extents, format).unwrap();
    let values = Tensor::arange(1.0, 101.0, 1.0);
    let ((), _, writes) = count(&store, || array.write(t![::100_000, 5], &values).unwrap());
    assert_eq!(writes, 100);
    let (column, reads, _) = count(&store, || array.read(t![..-99_999;-100_000, 5]).unwrap());
    assert_eq!((column, reads), (values.flip(0).to_tensor(), 100));
}

#[test]
fn an_array_may_have_more_elements_than_a_tensor() {
    let (extents, format) = ([1 << 62; 3], Format::new([2, 2, 2]));
    let mut array = Array::<u8, Rank<3>>::create(counted().1, extents, format).unwrap();
    array.write(t![-1, -1, -1], &View::scalar(&5)).unwrap();
    let far = 1_i64 << 61;
    let corners = array.read(t![::-far, -1, ::-far]).unwrap();
    assert_eq!(corners, Tensor::from([[5, 0], [0, 0]]));
}

#[test]
fn a_shard_gives_up_its_index_and_the_selected_chunks_alone() {
    let (store, location) = counted();
    let format = Format::new([10, 16]).shards([200, 128]);
    let array = numbered_at(location, format.compression(Compression::None));
    let (part, reads, _) = count(&store, || array.read(t![::50, 3]).unwrap());
    assert_eq!(part, numbered().slice(t![::50, 3]));
    // An index has 16 bytes for each chunk. It and each chunk end in a checksum of 4 bytes.
    let (index, chunk) = (20 * 8 * 16 + 4, 10 * 16 * 2 + 4);
    assert_eq!((reads, store.bytes_read()), (1 + 4, index + 4 * chunk));
}

#[test]
fn a_row_of_an_uncompressed_chunk_is_fetched_alone() {
    let (store, location) = counted();
    // `create` would add a checksum, which only a whole chunk can be checked against.
    let builder = ArrayBuilder::new([200, 256], [200, 256], data_type::uint16(), 0_u16);
    (builder.build(store.clone(), "/").unwrap().store_metadata()).unwrap();
    let mut array = Grid::open(location).unwrap();
    array.write(t![..], &numbered()).unwrap();
    let (row, ..) = count(&store, || array.read(t![7, 10..20]).unwrap());
    assert_eq!(row, numbered().slice(t![7, 10..20]));
    assert_eq!(store.bytes_read(), 10 * 2);
}

#[test]
fn a_shard_does_not_grow_as_its_chunks_are_replaced() {
    let (store, location) = counted();
    let format = Format::new([10, 16]).shards([200, 256]);
    let mut array = numbered_at(location, format.compression(Compression::None));
    let before = store.size().unwrap();
    array.write(t![5::20, 3], &View::scalar(&1)).unwrap();
    assert_eq!(store.size().unwrap(), before);
}

#[test]
fn a_mirrored_halo_decodes_no_chunk_twice() {
    let (store, location) = counted();
    let array = numbered_at(location, Format::new([50, 64]));
    let read = || array.crop_padded([-2, -2], size![54, 68], PadMode::Reflect);
    assert_eq!(count(&store, read).1, 4);
}

#[test]
fn a_write_fetches_only_the_files_that_it_changes_in_part() {
    for format in [Format::new([64, 64]), Format::new([8, 8]).shards([64, 64])] {
        let (store, location) = counted();
        let mut array = numbered_at(location, format);
        // The last row of files is cut short by the array's border, and is still written whole.
        let write = || array.write(t![128.., 60..128], &View::scalar(&1)).unwrap();
        assert_eq!(count(&store, write), ((), 2, 4));
    }
}

#[test]
fn files_that_hold_only_the_fill_value_are_removed() {
    for format in [
        Format::new([100, 256]),
        Format::new([10, 16]).shards([100, 256]),
    ] {
        let (store, location) = counted();
        let mut array = numbered_at(location, format);
        array.write(t![..150], &View::scalar(&0)).unwrap();
        let keys = store.list().unwrap();
        assert!(
            keys.iter()
                .map(|key| key.as_str())
                .eq(["c/1/0", "zarr.json"])
        );
    }
}

#[test]
fn a_refused_or_empty_operation_asks_nothing_of_the_store() {
    let (store, location) = counted();
    let mut array: Grid = numbered_at(location, Format::new([50, 64]));
    let mut target = Tensor2::zeros([3, 3]);
    let attempts = || {
        assert!(array.read(t![.., 250..260]).is_err());
        assert!(array.read_into(&mut target, t![..3, ..4]).is_err());
        assert!(array.write(t![200], &View::scalar(&1)).is_err());
        assert!(array.write(t![..4, ..3], &target).is_err());
        assert!(array.read(t![5..5]).unwrap().is_empty());
    };
    assert_eq!(count(&store, attempts), ((), 0, 0));
}
