//! Threads and processes that work on one chunk or shard at once.

use crate::s3;
use crate::support::{child, task};
use rankwise::prelude::*;
use rankwise::zarr::zarrs::{filesystem::FilesystemStore, storage::store::MemoryStore};
use rankwise::zarr::{Array, Compression, ErrorKind, Format, Location};
use rayon::prelude::*;
use std::io::{self, Read};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::{fs, path::Path, thread};

type Square = Array<u8, Rank<2>>;
const SIDE: usize = 64;

/// One shard with a chunk for each row, one whose chunks are shared too, and one chunk.
fn formats() -> [Format<u8, Rank<2>>; 3] {
    [
        Format::new([1, SIDE]).shards([SIDE; 2]),
        Format::new([16, 16]).shards([SIDE; 2]),
        Format::new([SIDE; 2]),
    ]
}

/// Row `y` holds `y + 1`.
fn rows() -> Tensor2<u8> {
    Tensor2::from_fn([SIDE; 2], |[y, _]| y as u8 + 1)
}

/// A folder and a prefix in S3 that no other test uses.
fn addresses(folder: &Path, name: &str) -> [String; 2] {
    [folder.join(name).display().to_string(), s3::address(name)]
}

fn locate(address: &str) -> Location {
    match address.starts_with("s3://") {
        true => s3::location(address),
        false => address.into(),
    }
}

/// A way to name one array in each kind of store. Each call of the last makes a new store.
fn places(folder: &Path, name: &str) -> [Box<dyn Fn() -> Location + Sync>; 4] {
    let [path, address] = addresses(folder, name);
    let (memory, disk) = (
        Arc::new(MemoryStore::new()),
        folder.join(format!("{name} by zarrs")),
    );
    [
        Box::new(move || locate(&path)),
        Box::new(move || locate(&address)),
        Box::new(move || Location::writable("memory", memory.clone(), "")),
        Box::new(move || {
            Location::writable("disk", Arc::new(FilesystemStore::new(&disk).unwrap()), "")
        }),
    ]
}

/// Starts a child for each task, and lets them all begin at once.
fn start_together(tasks: impl Iterator<Item = String>) -> Vec<Child> {
    let start = |task| {
        child(task)
            .envs(s3::environment())
            .stdin(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let mut children = Vec::from_iter(tasks.map(start));
    children
        .iter_mut()
        .for_each(|child| drop(child.stdin.take()));
    children
}

fn wait_for_the_start() {
    io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn processes_lose_none_of_each_others_rows() {
    const WRITERS: usize = 4;
    if let Some(task) = task() {
        let (first, address) = task.split_once(' ').unwrap();
        let mut array = Square::open(address).unwrap();
        wait_for_the_start();
        for y in (first.parse().unwrap()..SIDE).step_by(WRITERS) {
            array.write(t![y], &View::scalar(&(y as u8 + 1))).unwrap();
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for (number, format) in formats().into_iter().enumerate() {
        for address in addresses(folder.path(), &format!("processes {number}")) {
            let array = Square::create(locate(&address), [SIDE; 2], format.clone()).unwrap();
            for mut writer in start_together((0..WRITERS).map(|first| format!("{first} {address}")))
            {
                assert!(writer.wait().unwrap().success());
            }
            assert_eq!(array.read(t![..]).unwrap(), rows(), "{address}");
        }
    }
}

/// The writers are jobs of the pool that each write uses too, so a lock that is held while the pool
/// works would hang this test.
#[test]
fn threads_lose_none_of_each_others_rows() {
    let folder = tempfile::tempdir().unwrap();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    for (number, format) in formats().into_iter().enumerate() {
        for place in places(folder.path(), &format!("threads {number}")) {
            let array = Square::create(place(), [SIDE; 2], format.clone()).unwrap();
            let open = || Square::open(place()).unwrap();
            pool.install(|| {
                (0..SIDE).into_par_iter().for_each_init(open, |array, y| {
                    array.write(t![y], &View::scalar(&(y as u8 + 1))).unwrap();
                });
            });
            assert_eq!(array.read(t![..]).unwrap(), rows(), "{array:?}");
        }
    }
}

#[test]
fn a_writer_that_empties_a_file_does_not_remove_anothers_row() {
    let folder = tempfile::tempdir().unwrap();
    for (number, format) in formats().into_iter().enumerate().skip(1) {
        for place in places(folder.path(), &format!("emptied {number}")) {
            Square::create(place(), [SIDE; 2], format.clone()).unwrap();
            let toggle = |y: usize| {
                let mut array = Square::open(place()).unwrap();
                for value in [1, 0].repeat(10) {
                    array.write(t![y, 0], &View::scalar(&value)).unwrap();
                    assert_eq!(array.read(t![y, 0]).unwrap()[[]], value, "{array:?}");
                }
            };
            thread::scope(|scope| {
                scope.spawn(|| toggle(0));
                toggle(1);
            });
        }
    }
}

#[test]
fn a_reader_sees_a_shard_wholly_before_or_wholly_after_a_write() {
    let folder = tempfile::tempdir().unwrap();
    let format = formats()[0].clone().compression(Compression::None);
    for place in places(folder.path(), "reader") {
        let mut array = Square::create(place(), [SIDE; 2], format.clone()).unwrap();
        array.write(t![32..63], &rows().slice(t![32..63])).unwrap();
        let (reader, is_done) = (Square::open(place()).unwrap(), AtomicBool::new(false));
        thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    assert_eq!(reader.read(t![40]).unwrap().to_vec(), [41; SIDE]);
                    let rewritten = reader.read(t![..32]).unwrap();
                    assert_eq!(rewritten.min(), rewritten.max());
                    let ends = reader
                        .crop_padded([0, -1], size![2, 2], PadMode::Wrap)
                        .unwrap();
                    assert_eq!(ends.min(), ends.max());
                }
            });
            // Rows of zeros are not stored, so the later chunks move within the shard.
            let mut values = [100, 0, 7, 0].repeat(15).into_iter();
            let written = values.try_for_each(|value| array.write(t![..32], &View::scalar(&value)));
            is_done.store(true, Relaxed);
            written.unwrap();
        });
    }
}

#[test]
fn a_killed_writer_blocks_nobody() {
    if let Some(path) = task() {
        let mut array = Square::open(path).unwrap();
        loop {
            array.write(t![0], &View::scalar(&1)).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let mut array = Square::create(&folder, [SIDE; 2], formats()[0].clone()).unwrap();
    array.write(t![0], &View::scalar(&1)).unwrap();
    // A temporary file lies beside the shard only while the writer holds the lock. The kill may come
    // just after that, and then it is tried again.
    let is_writing = || fs::read_dir(folder.path().join("c/0")).unwrap().count() > 1;
    while !is_writing() {
        let mut writer = child(folder.path()).spawn().unwrap();
        while !is_writing() {
            assert_eq!(writer.try_wait().unwrap(), None);
        }
        writer.kill().unwrap();
        writer.wait().unwrap();
    }
    array.write(t![1..], &rows().slice(t![1..])).unwrap();
    assert_eq!(array.read(t![..]).unwrap(), rows());
}

#[test]
fn of_those_who_create_one_array_at_once_one_succeeds() {
    const RIVALS: usize = 4;
    let create = |location: Location, side: usize| {
        let made = Square::create(location, [side; 2], Format::new([side; 2]));
        made.inspect_err(|error| {
            assert_eq!(error.kind(), Some(ErrorKind::AlreadyExists), "{error}")
        })
    };
    if let Some(address) = task() {
        let location = Location::from(address);
        wait_for_the_start();
        std::process::exit(if create(location, 1).is_ok() { 10 } else { 11 });
    }
    let folder = tempfile::tempdir().unwrap();
    for round in 0..5 {
        for address in addresses(folder.path(), &format!("rival processes {round}")) {
            let mut rivals = start_together((0..RIVALS).map(|_| address.clone()));
            let mut codes =
                Vec::from_iter(rivals.iter_mut().map(|rival| rival.wait().unwrap().code()));
            codes.sort();
            assert_eq!(codes, [10, 11, 11, 11].map(Some), "{address}");
        }
        for place in places(folder.path(), &format!("rival threads {round}")) {
            let start = Barrier::new(RIVALS);
            let rival = |side| {
                let location = place();
                start.wait();
                create(location, side).ok().map(|array| array.extents())
            };
            let made = thread::scope(|scope| {
                let rivals = [1, 2, 3, 4].map(|side| scope.spawn(move || rival(side)));
                Vec::from_iter(rivals.into_iter().filter_map(|rival| rival.join().unwrap()))
            });
            assert_eq!(made, [Square::open(place()).unwrap().extents()]);
        }
    }
}
