//! What the generators share.

pub mod einops;
pub mod numpy;
pub mod symbols;
pub mod twins;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The cases of one family of the corpus in `folder`.
fn cases(folder: &Path, family: &str) -> Vec<Value> {
    let path = folder.join(format!("{family}.jsonl"));
    println!("cargo::rerun-if-changed={}", path.display());
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.lines()
        .map(|line| serde_json::from_str(line).expect("each line is JSON"))
        .collect()
}

/// A JSON list without its brackets, as the items of a macro or an array.
fn items(list: &Value) -> String {
    let list = list.as_array().expect("a list");
    list.iter()
        .map(Value::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Writes a file for the tests to include.
fn write(name: &str, source: &str) {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(name), source).expect("OUT_DIR can be written");
}
