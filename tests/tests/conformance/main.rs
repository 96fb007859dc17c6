//! Runs the corpus, or the one in the folder `RANKWISE_CORPUS`, and prints how many cases of each
//! family pass. The corpus's README gives the format.

mod armnn;
mod case;
mod dotnet;
mod einops;
mod ncnn;
mod npy;
mod numpy;
mod onnx;
mod paddle;
mod quantize;

use case::{Case, Verdict};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// The file of each family within the corpus, and what checks one of its lines.
type Family = (&'static str, fn(&Case) -> Verdict);

const FAMILIES: &[Family] = &[
    ("armnn_utils.jsonl", armnn::check),
    ("dotnet_scalar.jsonl", dotnet::check),
    ("einops_rearrange.jsonl", einops::check),
    ("ncnn_crop.jsonl", ncnn::check),
    ("npy/manifest.jsonl", npy::check),
    ("numpy_advanced.jsonl", numpy::advanced),
    ("numpy_assign.jsonl", numpy::assign),
    ("numpy_index.jsonl", numpy::index),
    ("numpy_pad.jsonl", numpy::pad),
    ("onnx_center_crop_pad.jsonl", onnx::center_crop_pad),
    ("onnx_pad.jsonl", onnx::pad),
    ("onnx_slice.jsonl", onnx::slice),
    ("paddle_slice.jsonl", paddle::check),
    ("quantize.jsonl", quantize::check),
];

/// The folder of the corpus. Cargo runs this in `tests/`, and a relative path that is not there
/// counts from the root of the workspace.
fn corpus() -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    match std::env::var_os("RANKWISE_CORPUS").map(PathBuf::from) {
        Some(folder) if folder.is_dir() => folder,
        Some(folder) => package.join("..").join(folder),
        None => package.join("corpus"),
    }
}

/// Writes past the test harness, which would hold back `println!`.
fn report(line: &str) {
    writeln!(std::io::stdout(), "{line}").expect("standard output is open");
}

/// The number of cases, and a description of each that fails.
fn run(&(file, check): &Family) -> (usize, Vec<String>) {
    let path = corpus().join(file);
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let (mut total, mut failures) = (0, Vec::new());
    for (number, line) in (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
    {
        total += 1;
        let verdict = catch_unwind(AssertUnwindSafe(|| check(&Case::parse(line))));
        if let Err(why) = verdict.unwrap_or_else(|_| Err("panicked".into())) {
            failures.push(format!("{file}:{number}: {why:.300}\n    {line:.300}"));
        }
    }
    (total, failures)
}

#[test]
fn every_case_passes() {
    let mut problems = Vec::new();
    report("");
    for family @ (file, _) in FAMILIES {
        let name = file.split(['.', '/']).next().unwrap_or(file);
        let (total, failures) = if corpus().join(file).exists() {
            run(family)
        } else {
            (0, Vec::new())
        };
        report(&format!(
            "{name:<22} {:>4} / {total} passed",
            total - failures.len()
        ));
        if total == 0 {
            problems.push(format!("{file}: no cases in {}", corpus().display()));
        }
        problems.extend(failures.into_iter().take(5));
    }
    for entry in std::fs::read_dir(corpus()).into_iter().flatten() {
        let path = entry.expect("the corpus can be listed").path();
        let is_family = path.extension().is_some_and(|end| end == "jsonl");
        if is_family && !FAMILIES.iter().any(|(file, _)| path.ends_with(file)) {
            problems.push(format!("{}: no test runs this family", path.display()));
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}
