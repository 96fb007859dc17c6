//! Measures what rankwise costs to compile, in CPU time beside ndarray in the same run.
//!
//! Both are built without incremental compilation, as cargo builds a crate from a registry.
//!
//! `compile_cost [ROUNDS [TEXT]]` takes only the measures whose name contains `TEXT`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The number of rounds, unless the first argument gives another.
const ROUNDS: usize = 9;
const SLICES: usize = 500;
/// The lines of the long function, each with two slices and three operators.
const LINES: usize = 32;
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

/// One function that takes the differences of `a` along its first axis `lines` times. `shapes` are
/// those of `a` and of the differences.
fn rankwise_solver([whole, part]: [&str; 2], lines: usize) -> String {
    let body = "x = x + (a.slice(t![1:, ...]) - a.slice(t![:-1, ...])) * k;\n".repeat(lines);
    format!(
        "use rankwise::prelude::*;\naxis_names!(pub H, pub W);\n\
         type Part = Tensor<f32, shape![{part}]>;\n\
         pub fn f(a: &Tensor<f32, shape![{whole}]>, mut x: Part, k: f32) -> Part {{\n{body}x }}\n"
    )
}

fn ndarray_solver(rank: usize, lines: usize) -> String {
    let rest = ", ..".repeat(rank - 1);
    let line = format!("x = x + (&a.slice(s![1..{rest}]) - &a.slice(s![..-1{rest}])) * k;\n");
    let body = line.repeat(lines);
    format!(
        "use ndarray::prelude::*;\ntype Part = Array{rank}<f32>;\n\
         pub fn f(a: &Part, mut x: Part, k: f32) -> Part {{\n{body}x }}\n"
    )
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
        cargo
            .args(command.split(' '))
            .arg("--quiet")
            .current_dir(&self.0);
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

/// Prints the least of several interleaved measurements of each of two named builds.
fn compare(
    what: &str,
    limit: f64,
    (first_name, first): (&str, impl Fn() -> Result<f64>),
    (second_name, second): (&str, impl Fn() -> Result<f64>),
) -> Result<()> {
    if env::args()
        .nth(2)
        .is_some_and(|filter| !what.contains(&filter))
    {
        return Ok(());
    }
    let mut least = [f64::INFINITY; 2];
    let rounds = env::args().nth(1).map_or(Ok(ROUNDS), |text| text.parse())?;
    for round in 1..=rounds {
        eprintln!("{what}: round {round} of {rounds}");
        least = [least[0].min(first()?), least[1].min(second()?)];
    }
    let [first, second] = least;
    println!(
        "{what}: {first_name} {first:.2} s, {second_name} {second:.2} s, ratio {:.2} (budget {limit})",
        first / second
    );
    Ok(())
}

/// Measures a release build of one long function, and how that grows with its length.
fn compare_solvers(ours: &Package, theirs: &Package) -> Result<()> {
    let command = "build --release";
    ours.run("", command)?;
    theirs.run("", command)?;
    for shapes in [
        ["_, _", "_, _"],
        ["64, 64, 3", "63, 64, 3"],
        ["dyn H, dyn W, _, 3", "dyn H - 1, dyn W, _, 3"],
    ] {
        let rank = shapes[0].split(',').count();
        let what = format!("release build of one function on [{}]", shapes[0]);
        let build = |lines| ours.run(&rankwise_solver(shapes, lines), command);
        compare(
            &format!("{what} with {} slices", 2 * LINES),
            3.0,
            ("rankwise", || build(LINES)),
            ("ndarray", || {
                theirs.run(&ndarray_solver(rank, LINES), command)
            }),
        )?;
        compare(
            &what,
            10.0,
            ("ten times as long", || build(10 * LINES)),
            ("as before", || build(LINES)),
        )?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let ours = Package::new("rankwise", "{ path = '../../../ops' }")?;
    let theirs = Package::new("ndarray", "'0.17'")?;
    compare(
        "clean debug build",
        3.0,
        ("rankwise", || ours.clean_build()),
        ("ndarray", || theirs.clean_build()),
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
            ("rankwise", || ours.run(&typed, command)),
            ("ndarray", || theirs.run(&untyped, command)),
        )?;
    }
    compare_solvers(&ours, &theirs)
}
