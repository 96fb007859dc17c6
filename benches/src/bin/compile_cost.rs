//! Measures what rankwise costs to compile, in CPU time beside ndarray in the same run.
//!
//! Both are built without incremental compilation, as cargo builds a crate from a registry.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The number of rounds, unless the first argument gives another.
const ROUNDS: usize = 9;
const SLICES: usize = 500;
/// The unit of the times in `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

/// The CPU time of the child processes that have ended so far.
fn child_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")
        .map_err(|error| format!("this needs Linux's /proc: {error}"))?;
    // The fields after the program's name start at the third. `cutime` and `cstime` are 16 and 17.
    let fields = stat
        .rsplit_once(')')
        .ok_or("malformed /proc/self/stat")?
        .1
        .split_whitespace();
    let ticks: std::result::Result<f64, _> =
        fields.skip(16 - 3).take(2).map(str::parse::<f64>).sum();
    Ok(ticks? / TICKS_PER_SECOND)
}

/// Slice number `i` of a set with no two alike, in syntax that `t!` and `s!` share.
fn slice(i: usize) -> ([usize; 3], String) {
    let extents = [
        [1080, 1920, 3],
        [480, 640, 4],
        [64, 224, 224],
        [300, 512, 768],
        [96, 1000, 80],
    ][i % 5];
    let (a, b) = (1 + i / 5 % 25, 1 + i / 125);
    let items = match i / 5 % 4 {
        0 => format!("{a}..{}, {b}.., ..", 2 * a + b),
        1 => format!("{a}..-{b}, ..;2, 1"),
        2 => format!("{a}, {b}..-{a}, ..;-1"),
        _ => format!(".., {a}..;{}, -{}..", b + 1, 1 + a % 3),
    };
    (extents, items)
}

/// A function for each slice. With `own_shapes`, no two of them take the same shape.
fn rankwise_source(own_shapes: bool) -> String {
    let functions = (0..SLICES).map(|i| {
        let ([a, b, c], items) = slice(i);
        let more = if own_shapes { i / 5 } else { 0 };
        let shape = format!("shape![{}, {}, {c}]", a + more, b + more);
        format!("pub fn f{i}(x: View<f32, {shape}>) -> usize {{ x.slice(t![{items}]).len() }}\n")
    });
    String::from("use rankwise::prelude::*;\n") + &functions.collect::<String>()
}

/// The same slices, on symbols.
fn symbol_source() -> String {
    let functions = (0..SLICES).map(|i| {
        let (shape, items) = (
            format!("shape![dyn H, dyn W, {}]", slice(i).0[2]),
            slice(i).1,
        );
        format!("pub fn f{i}(x: View<f32, {shape}>) -> usize {{ x.slice(t![{items}]).len() }}\n")
    });
    String::from("use rankwise::prelude::*;\naxis_names!(pub H, pub W);\n")
        + &functions.collect::<String>()
}

fn ndarray_source() -> String {
    let functions = (0..SLICES).map(|i| {
        let items = slice(i).1;
        format!("pub fn f{i}(x: ArrayView3<f32>) -> usize {{ x.slice(s![{items}]).len() }}\n")
    });
    String::from("use ndarray::prelude::*;\n") + &functions.collect::<String>()
}

/// A library crate that depends on one of the two.
struct Package(PathBuf);

impl Package {
    fn new(name: &str, dependency: &str) -> Result<Self> {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let folder = workspace.join("target/compile-cost").join(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{name} = {dependency}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        let package = Self(folder);
        package.run("", "fetch")?;
        Ok(package)
    }

    /// The CPU seconds that a cargo command takes once the crate holds `source`.
    fn run(&self, source: &str, command: &str) -> Result<f64> {
        fs::write(self.0.join("src/lib.rs"), source)?;
        let before = child_seconds()?;
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([command, "--quiet"]).current_dir(&self.0);
        if !cargo
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", "target")
            .status()?
            .success()
        {
            return Err(format!("`cargo {command}` failed in {}", self.0.display()).into());
        }
        Ok(child_seconds()? - before)
    }

    fn clean_build(&self) -> Result<f64> {
        self.run("", "clean")?;
        self.run("", "build")
    }
}

/// Prints the least of several interleaved measurements of each.
fn compare(
    what: &str,
    limit: f64,
    ours: impl Fn() -> Result<f64>,
    theirs: impl Fn() -> Result<f64>,
) -> Result<()> {
    let (mut rankwise, mut ndarray) = (f64::INFINITY, f64::INFINITY);
    let rounds = env::args().nth(1).map_or(Ok(ROUNDS), |text| text.parse())?;
    for round in 1..=rounds {
        eprintln!("{what}: round {round} of {rounds}");
        (rankwise, ndarray) = (rankwise.min(ours()?), ndarray.min(theirs()?));
    }
    println!(
        "{what}: rankwise {rankwise:.2} s, ndarray {ndarray:.2} s, ratio {:.2} (budget {limit})",
        rankwise / ndarray
    );
    Ok(())
}

fn main() -> Result<()> {
    let ours = Package::new("rankwise", "{ path = '../../../ops' }")?;
    let theirs = Package::new("ndarray", "'0.17'")?;
    compare(
        "clean debug build",
        3.0,
        || ours.clean_build(),
        || theirs.clean_build(),
    )?;

    ours.run("", "check")?;
    theirs.run("", "check")?;
    let untyped = ndarray_source();
    for (command, what, typed, limit) in [
        ("check", "on 5 shapes", rankwise_source(false), 2.5),
        ("check", "with a shape each", rankwise_source(true), 3.0),
        ("check", "on symbols", symbol_source(), 3.5),
        ("build", "on 5 shapes", rankwise_source(false), 4.0),
        ("build", "with a shape each", rankwise_source(true), 7.0),
    ] {
        compare(
            &format!("{command} of {SLICES} slices {what}"),
            limit,
            || ours.run(&typed, command),
            || theirs.run(&untyped, command),
        )?;
    }
    Ok(())
}
