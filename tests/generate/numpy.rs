//! NumPy's indexing and padding cases as calls of `t!` and `pad!`.
//!
//! Each case runs with literals on its static shape, where the result's type is asserted, with
//! literals on run-time extents, and with run-time values on a run-time rank. A refusal that the
//! compiler must make is a line of a separate program.

use super::{cases, items};
use serde_json::Value;
use std::path::Path;

pub fn write() {
    let (mut tests, mut refusals) = (
        String::new(),
        String::from("use rankwise::prelude::*; fn main() {}\n"),
    );
    for (family, generate) in [
        ("numpy_index", index as fn(&Value) -> Case),
        ("numpy_pad", pad),
    ] {
        for (line, case) in (1..).zip(cases(Path::new("corpus"), family)) {
            let (shape, Case { test, refused }) = (items(&case["shape"]), generate(&case));
            if !test.is_empty() {
                tests += &format!(
                    "#[test] fn {family}_{line}() {{ let x = input(shape![{shape}]); {test} }}\n"
                );
            }
            if let Some(call) = refused {
                refusals +=
                    &format!("fn {family}_{line}(x: View<i64, shape![{shape}]>) {{ x.{call}; }}\n");
            }
        }
    }
    super::write("numpy_macros.rs", &tests);
    super::write("numpy_refusals.rs", &refusals);
}

struct Case {
    /// Statements on the input `x`.
    test: String,
    /// A call on `x` that must not compile.
    refused: Option<String>,
}

/// The same items, with each integer hidden from the macro.
fn at_run_time(text: &str) -> String {
    let is_number = |c: char| c == '-' || c.is_ascii_digit();
    let pieces = text
        .as_bytes()
        .chunk_by(|&a, &b| is_number(a.into()) == is_number(b.into()));
    let piece = |bytes| String::from_utf8_lossy(bytes).into_owned();
    pieces
        .map(piece)
        .map(|piece| {
            if piece.starts_with(is_number) {
                format!("opaque({piece})")
            } else {
                piece
            }
        })
        .collect()
}

fn succeeds(result_type: &str, literal: &str, dynamic: &str, out: &Value) -> Case {
    let (shape, data) = (items(&out["shape"]), items(&out["data"]));
    let test = format!(
        "let typed: {result_type}<i64, shape![{shape}]> = x.{literal};
         let expected = Expected {{ extents: &[{shape}], data: &[{data}] }};
         expected.check(typed.view().into_dyn());
         expected.check(x.view().erase().{literal}.view().into_dyn());
         expected.check(x.view().into_dyn().{dynamic}.view());"
    );
    Case {
        test,
        refused: None,
    }
}

fn index(case: &Value) -> Case {
    let text = case["index"]
        .as_str()
        .expect("an index")
        .trim_start_matches("()");
    let (literal, dynamic) = (
        format!("slice(t![{text}])"),
        format!("slice(t![{}])", at_run_time(text)),
    );
    if let Some(out) = case.get("out") {
        return succeeds("View", &literal, &dynamic, out);
    }
    // A second `...` is refused by the macro, whatever the shape.
    let test = match text.matches("...").count() {
        0 | 1 => format!("assert!(x.view().into_dyn().try_{dynamic}.is_err());"),
        _ => String::new(),
    };
    Case {
        test,
        refused: Some(literal),
    }
}

fn pad(case: &Value) -> Case {
    let widths = items(&case["pads"]).replace('[', "(").replace(']', ")");
    let mode = match case["mode"].as_str().expect("a mode") {
        "constant" => format!("Constant({})", case["value"]),
        mode => mode[..1].to_uppercase() + &mode[1..],
    };
    let [literal, dynamic] = [widths.clone(), at_run_time(&widths)]
        .map(|widths| format!("pad(pad![{widths}], PadMode::{mode})"));
    if let Some(out) = case.get("out") {
        return succeeds("Tensor", &literal, &dynamic, out);
    }
    let test = format!("assert!(x.view().into_dyn().try_{dynamic}.is_err());");
    if widths.contains('-') {
        return Case {
            test,
            refused: Some(literal),
        };
    }
    Case {
        test: format!("{test} assert!(x.try_{literal}.is_err());"),
        refused: None,
    }
}
