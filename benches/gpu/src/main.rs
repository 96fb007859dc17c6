//! Times the scoreboard's copies and pads on a GPU, beside a plain copy and PyTorch.
//!
//! `cargo run --release -p rankwise-gpu-benches [-- --megabytes N] [--no-peer] [NAME..]`
//!
//! `PYTHON` names an interpreter that has NumPy and PyTorch, if `python3` does not. With names, only
//! the rows that contain one of them run. A wrong result stops the program.
//!
//! Each row is batched to about 100 MB of output, or as far as the device's limit lets its input
//! grow. `one-patch` is a single 224 by 224 crop, which shows what a call costs the host. A figure
//! is the least of five timings by the wall clock, each of 100 calls and one wait. The limit copies
//! the output's bytes from one buffer to another. The peer is `peer.py`, in eager mode, and needs
//! PyTorch 2.6 or later.

mod jobs;
mod peer;
mod race;
mod timer;

use peer::Peer;
use race::{Race, Times};
use std::process::ExitCode;
use timer::Timer;

type Failure = Box<dyn std::error::Error>;

struct Options {
    /// The size that each output is batched to.
    megabytes: u32,
    has_peer: bool,
    names: Vec<String>,
}

fn options() -> Result<Options, Failure> {
    let (mut megabytes, mut has_peer, mut names) = (100, true, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--megabytes" => {
                let number = arguments.next().and_then(|number| number.parse().ok());
                megabytes = number.ok_or("--megabytes needs a whole number")?;
            }
            "--no-peer" => has_peer = false,
            name if jobs::all().iter().any(|job| job.name().contains(name)) => names.push(argument),
            _ => return Err(format!("`{argument}` is no option and matches no row").into()),
        }
    }
    Ok(Options {
        megabytes,
        has_peer,
        names,
    })
}

fn run(options: Options) -> Result<(), Failure> {
    let timer = Timer::open()?;
    println!("rankwise runs on {}.", timer.name());
    let peer = options
        .has_peer
        .then(|| Peer::start(timer.is_software()))
        .transpose()?;
    if let Some(peer) = &peer {
        println!("PyTorch runs on {}.", peer.name());
    }
    if timer.is_software() {
        println!("This device is software, so the times say nothing about a GPU.");
    } else if cfg!(debug_assertions) {
        println!("This is a debug build, in which the host is slow: add --release.");
    }

    let bytes = options.megabytes as usize * 1_000_000;
    let mut race = Race { timer, peer, bytes };
    let is_chosen = |name: &str| {
        options.names.is_empty() || options.names.iter().any(|part| name.contains(part))
    };
    println!("\n| Workload       |   Output |      Limit | rankwise |  PyTorch |");
    println!("|----------------|---------:|-----------:|---------:|---------:|");
    let mut rows = Vec::new();
    for job in jobs::all().iter().filter(|job| is_chosen(job.name())) {
        let name = job.name();
        let times = job
            .run(&mut race)
            .map_err(|error| format!("{name}: {error}"))?;
        let peer = times
            .peer
            .map_or(String::new(), |peer| format!("{:.2}", peer / times.limit));
        let (megabytes, limit) = (times.bytes as f64 / 1e6, times.limit * 1e6);
        let ours = times.ours / times.limit;
        println!(
            "| {name:<14} | {megabytes:>5.1} MB | {limit:>7.1} µs | {ours:>8.2} | {peer:>8} |"
        );
        rows.push((name, times));
    }
    if !race.timer.is_software() {
        summarize(&rows);
    }
    Ok(())
}

fn summarize(rows: &[(&str, Times)]) {
    let batched = rows.iter().filter(|(_, times)| times.is_batched);
    let logarithms = Vec::from_iter(batched.map(|(_, times)| (times.ours / times.limit).ln()));
    if !logarithms.is_empty() {
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!(
            "\nThe batched rows take {mean:.2}× the limit on geometric mean. The aim is 1.25×."
        );
    }
    for (name, times) in rows {
        if times.peer.is_some_and(|peer| peer < times.ours) {
            println!("PyTorch is faster on {name}.");
        }
    }
}

fn main() -> ExitCode {
    let outcome = options()
        .and_then(run)
        .inspect_err(|error| eprintln!("{error}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A few rows are enough to test the program, and all of them take long in a debug build.
#[test]
fn a_copy_a_pad_and_a_conversion_are_checked_and_timed() {
    let names = ["trim-rank-6", "pad-short-rows", "preprocess", "one-patch"]
        .map(String::from)
        .into();
    run(Options {
        megabytes: 0,
        has_peer: false,
        names,
    })
    .unwrap();
}
