//! Times reads of 2 GB Zarr arrays beside zarrs, zarr-python and tensorstore, and measures their
//! memory.
//!
//! ```text
//! cargo run --release -p rankwise-zarr-benches -- PYTHON FOLDER [FORMAT]...
//! ```
//!
//! `PYTHON` needs zarr and tensorstore. The arrays are made in `FOLDER`, and stay there for the
//! next run. The format `remote` is the array `shards` on a web server that waits 20 ms before each
//! answer.
//!
//! The arrays hold `u16` values of [1024, 1024, 1024]. Each library has as many threads as rayon's
//! pool, and the files are in the operating system's cache. From the server, rankwise and
//! tensorstore both keep 32 requests in flight. zarrs cannot read the stepped slices.

mod memory;
mod peers;
mod server;

use peers::Peers;
use rankwise::prelude::*;
use rankwise::zarr::Array;
use rankwise::zarr::zarrs::{self, array::ArraySubset, filesystem::FilesystemStore};
use std::{env, error::Error, ops::Range, path::Path, sync::Arc, time::Instant};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The seconds that a read took, and a fingerprint of its result.
type Reading = (f64, u64);

const FORMATS: [&str; 7] = [
    "zstd", "shards", "blosc", "fortran", "gzip", "plain", REMOTE,
];
const REMOTE: &str = "remote";
/// The readers take turns for at least this many rounds and seconds, and the best time of each counts.
const ROUNDS: usize = 3;
const SECONDS: f64 = 1.5;

const BOXES: [[Range<u64>; 3]; 5] = [
    [128..384, 0..512, 0..512],
    [100..400, 200..500, 300..600],
    [70..80, 70..80, 70..80],
    [500..501, 0..1024, 0..1024],
    [0..256, 500..501, 0..1024],
];
const STEPPED: [&str; 4] = [
    "0:128, ::2, ::2",
    "::200, ::200, ::200",
    "255::-1, 511::-1, 511::-1",
    "0:256:3, 900:100:-5, 700:200:-2",
];

fn main() -> Outcome {
    let arguments = Vec::from_iter(env::args().skip(1));
    let (python, folder, formats) = match &arguments[..] {
        [flag, path, slice] if flag == memory::CHILD => return memory::child(path, slice),
        [python, folder, formats @ ..] => (python, Path::new(folder), formats),
        _ => return Err(format!("expected PYTHON FOLDER, and any of {FORMATS:?}").into()),
    };
    let is_chosen = |format: &&str| formats.is_empty() || formats.iter().any(|name| name == format);
    println!(
        "{} threads. The peers' times are multiples of ours.",
        rayon::current_num_threads()
    );
    for format in FORMATS.into_iter().filter(is_chosen) {
        let path = folder.join(if format == REMOTE { "shards" } else { format });
        if !path.exists() {
            peers::run(python, "make", &[&path])?;
        }
        println!(
            "\n| {format} | rankwise | zarrs | zarr-python | tensorstore |\n|---|--:|--:|--:|--:|"
        );
        if format == REMOTE {
            race(python, server::start(path.clone())?.as_ref(), true)?;
        } else {
            race(python, &path, false)?;
        }
        if matches!(format, "zstd" | "shards") {
            memory::report(python, &path)?;
        }
    }
    Ok(())
}

/// Only tensorstore takes part if the array `is_remote`.
fn race(python: &str, path: &Path, is_remote: bool) -> Outcome {
    let ours = Array::<u16, DynRank>::open(path)?;
    let theirs = match is_remote {
        true => None,
        false => Some(zarrs::array::Array::open(
            Arc::new(FilesystemStore::new(path)?),
            "/",
        )?),
    };
    let mut peers = Peers::start(python, path)?;

    let boxes = BOXES.map(|ranges| {
        let items = ranges
            .clone()
            .map(|Range { start, end }| format!("{start}:{end}"));
        (
            items.join(", "),
            Some(ArraySubset::new_with_ranges(&ranges)),
        )
    });
    for (text, subset) in boxes
        .into_iter()
        .chain(STEPPED.map(|text| (text.into(), None)))
    {
        let slice = text.parse()?;
        let mut best = [f64::INFINITY; 4];
        let start = Instant::now();
        for _ in
            (0..).take_while(|&round| round < ROUNDS || start.elapsed().as_secs_f64() < SECONDS)
        {
            let own = time(|| Ok(ours.read(slice)?.into_vec()))?;
            let by_zarrs = (theirs.as_ref().zip(subset.as_ref()))
                .map(|(theirs, subset)| time(|| Ok(theirs.retrieve_array_subset(subset)?)))
                .transpose()?;
            let readings = [
                Some(own),
                by_zarrs,
                (!is_remote)
                    .then(|| peers.read("zarr-python", &text))
                    .transpose()?,
                Some(peers.read("tensorstore", &text)?),
            ];
            for (best, reading) in best.iter_mut().zip(readings) {
                if let Some((seconds, fingerprint)) = reading {
                    assert_eq!(fingerprint, own.1, "the results of {text} differ");
                    *best = best.min(seconds);
                }
            }
        }
        let [own, others @ ..] = best;
        let ratio = |seconds: f64| match seconds {
            f64::INFINITY => String::new(),
            _ => format!("{:.2}", seconds / own),
        };
        println!(
            "| `{text}` | {:.2} ms | {} |",
            own * 1e3,
            others.map(ratio).join(" | ")
        );
    }
    peers.stop()
}

fn time(read: impl FnOnce() -> Outcome<Vec<u16>>) -> Outcome<Reading> {
    let start = Instant::now();
    let voxels = read()?;
    let seconds = start.elapsed().as_secs_f64();
    let sample = voxels.iter().step_by(1009).zip(1..);
    Ok((
        seconds,
        sample.map(|(&voxel, n)| u64::from(voxel) * n).sum(),
    ))
}
