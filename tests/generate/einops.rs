//! The einops cases as calls of the macros, from the corpus that the conformance test reads.
//!
//! Each case runs with literals on its static shape, where the result's type is asserted, with
//! literals on run-time extents, and with run-time sizes on a run-time rank. Each refusal is also a
//! line of a separate program, on its static shape.

#[allow(dead_code, reason = "only the verdict is needed")]
#[path = "../../macros/src/einops/pattern.rs"]
mod pattern;

use super::{cases, items};
use pattern::Operation;
use serde_json::Value;
use std::path::{Path, PathBuf};

const FAMILY: &str = "einops_rearrange";

pub fn write() {
    println!("cargo::rerun-if-env-changed=RANKWISE_CORPUS");
    let folder = match std::env::var_os("RANKWISE_CORPUS").map(PathBuf::from) {
        Some(folder) if folder.is_dir() => folder,
        Some(folder) => Path::new("..").join(folder),
        None => "corpus".into(),
    };
    // The test reports a family that is missing.
    let is_there = folder.join(format!("{FAMILY}.jsonl")).exists();
    let cases = if is_there {
        cases(&folder, FAMILY)
    } else {
        Vec::new()
    };

    let mut table = String::new();
    let mut refusals = String::from("use rankwise::prelude::*; fn main() {}\n");
    for case in &cases {
        let mut refusal = None;
        if case.get("error").is_some() && is_static(&case["shape"]) {
            let line = refusals.lines().count() + 1;
            let (shape, call) = (items(&case["shape"]), call(case, "x", ""));
            refusals +=
                &format!("fn line_{line}(x: View<f64, shape![{shape}]>) {{ let _ = {call}; }}\n");
            refusal = Some(line);
        }
        let (json, calls) = (case.to_string(), calls(case));
        table += &format!("Compiled {{ json: {json:?}, refusal: {refusal:?}, run: {calls} }},\n");
    }
    super::write("einops_calls.rs", &format!("&[{table}]"));
    super::write("einops_refusals.rs", &refusals);
}

/// Whether the compiler works out all of this shape.
fn is_static(shape: &Value) -> bool {
    let extents = shape.as_array().expect("a shape");
    extents.len() <= 8 && extents.iter().all(|extent| extent.as_u64() <= Some(4096))
}

/// The macro call on `input`, with each size passed through the function `wrap`.
fn call(case: &Value, input: &str, wrap: &str) -> String {
    let text = |field: &str| case[field].as_str().expect("text");
    let mut call = format!("try_{}!({input}, {:?}", text("op"), text("pattern"));
    if case["op"] == "reduce" {
        call += &format!(", {}", text("reduction"));
    }
    for (name, size) in case["sizes"].as_object().expect("sizes") {
        call += &format!(", {name} = {wrap}({size})");
    }
    call + ")"
}

/// A closure that lists the result of each call that compiles.
fn calls(case: &Value) -> String {
    if !compiles_on_any_shape(case) {
        return "|_| Vec::new()".into();
    }
    let mut results = vec![call(case, "x", "opaque")];
    if case.get("out").is_some_and(|out| is_static(&out["shape"])) && is_static(&case["shape"]) {
        let [shape, out] = [&case["shape"], &case["out"]["shape"]].map(items);
        let input = format!("typed::<shape![{shape}]>(x)");
        results.push(format!(
            "erased::<shape![{out}]>({})",
            call(case, &input, "")
        ));
        results.push(format!(
            "erased({})",
            call(case, &format!("{input}.erase()"), "")
        ));
    }
    format!("|x| vec![{}]", results.join(", "))
}

/// Whether the macro takes the pattern and the names of the sizes.
fn compiles_on_any_shape(case: &Value) -> bool {
    let operation = match case["op"].as_str() {
        Some("rearrange") => Operation::Rearrange,
        Some("repeat") => Operation::Repeat,
        _ => Operation::Reduce,
    };
    pattern::parse(case["pattern"].as_str().expect("a pattern"), operation).is_ok_and(|pattern| {
        let names = case["sizes"].as_object().expect("sizes").keys();
        let given: Vec<_> = names.map(|name| pattern.find(name)).collect();
        let is_given = |axis| {
            given.contains(&Some(axis))
                || matches!(pattern.axes[axis], pattern::AxisLabel::Anonymous(_))
        };
        !given.contains(&None) && pattern.check_sizes(is_given).is_ok()
    })
}
