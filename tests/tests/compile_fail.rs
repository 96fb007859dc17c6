//! Each mistake in `ui/` gives one plain error, and its corrected twin runs.
//!
//! A case is `ui/<subject>/<case>.rs`, beside its snapshot `<case>.stderr` and its twin
//! `<case>.fixed.rs`. To write the snapshots again, set `TRYBUILD=overwrite`.

use rankwise_tests::compile::{Bug, assert_each_bug_is_refused, diagnostics};
use std::fs;
use std::path::{Path, PathBuf};

/// The subject whose mistakes stop `cargo build` but not `cargo check`.
const BUILD_ONLY: &str = "element_count";
const MOST_LINES: usize = 25;

mod twins {
    include!(concat!(env!("OUT_DIR"), "/twins.rs"));
}

/// The failing programs that need a build, or all the others.
fn cases(build_only: bool) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let mut cases: Vec<_> = entries(Path::new(env!("CARGO_MANIFEST_DIR")).join("ui"))
        .filter(|subject| subject.ends_with(BUILD_ONLY) == build_only)
        .flat_map(entries)
        .filter(|path| {
            path.extension().is_some_and(|end| end == "rs")
                && !path.to_string_lossy().ends_with(".fixed.rs")
        })
        .collect();
    cases.sort();
    for case in &cases {
        assert!(
            case.with_extension("fixed.rs").exists(),
            "{} has no corrected twin",
            case.display()
        );
    }
    cases
}

/// What must stay the same on any compiler: our sentence, or the code of an error in rustc's words.
fn essence(error: &str) -> &str {
    let first = error.lines().next().unwrap_or_default();
    match first.split_once("]: ") {
        Some(("error[E0277" | "error[E0080", sentence)) => {
            sentence.trim_start_matches("evaluation panicked: ")
        }
        Some((code, _)) => code,
        None => first,
    }
}

/// The errors of each case.
fn errors(cases: &[PathBuf]) -> Vec<Vec<rankwise_tests::compile::Diagnostic>> {
    let mut errors: Vec<Vec<_>> = cases.iter().map(|_| Vec::new()).collect();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    for diagnostic in diagnostics(scratch, "ui_check", "check", cases) {
        if diagnostic.is_error {
            errors[diagnostic.program].push(diagnostic);
        }
    }
    errors
}

#[test]
fn each_mistake_gives_one_short_error_in_the_users_file() {
    let (cases, mut faults) = (cases(false), Vec::new());
    if cfg!(snapshot_compiler) {
        // With no passing case, trybuild runs `cargo check`. It compares when it is dropped.
        let snapshots = trybuild::TestCases::new();
        cases.iter().for_each(|case| {
            snapshots.compile_fail(case.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap())
        });
    }
    for (case, errors) in cases.iter().zip(errors(&cases)) {
        let snapshot = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let fault = match &errors[..] {
            errors
                if !errors
                    .iter()
                    .any(|error| essence(&error.text) == essence(&snapshot)) =>
            {
                "lacks its sentence"
            }
            [_, _, ..] => "gives more than one error",
            [error] if error.line.is_none() => "points outside the user's file",
            [error] if error.text.lines().count() > MOST_LINES => "is too long",
            [error] if error.text.contains("UInt<") => "shows typenum",
            _ => continue,
        };
        let texts: Vec<_> = errors.iter().map(|error| error.text.as_str()).collect();
        faults.push(format!(
            "{} {fault}:\n{}\n",
            case.display(),
            texts.join("\n")
        ));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn static_element_counts_that_differ_do_not_build() {
    let cases = cases(true);
    assert!(!cases.is_empty());
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let all = diagnostics(scratch, "ui_build", "build", &cases);
    for (number, case) in cases.iter().enumerate() {
        let expected = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let own = || all.iter().filter(|said| said.program == number);
        let errors: Vec<_> = own().filter(|said| said.is_error).collect();
        assert!(
            matches!(errors[..], [error] if error.text.contains(essence(&expected))),
            "{}: {errors:#?}",
            case.display()
        );
        // The error is in the library, and a note after it shows the user's call.
        assert!(own().any(|said| said.line == Some(5)), "{}", case.display());
    }
}

#[test]
fn each_off_by_one_in_the_cavity_stops_cargo_check() {
    const BUGS: [Bug; 5] = [
        (
            "f.slice(t![1:-1, :-2])",
            "f.slice(t![1:-1, :-1])",
            "axis 1 has the extent W - 2 on the left and W - 1 on the right",
        ),
        (
            "f.slice(t![2.., 1..-1])",
            "f.slice(t![1.., 1..-1])",
            "axis 0 has the extent H - 2 on the left and H - 1 on the right",
        ),
        (
            "t![1:-1, 1:-1]) += du",
            "t![1:, 1:-1]) += du",
            "axis 0 has the extent H - 1 on the left and H - 2 on the right",
        ),
        (
            "trim(pad![1, 1]).assign",
            "trim(pad![1, (1, 0)]).assign",
            "axis 1 has the extent W - 1 on the left and W - 2 on the right",
        ),
        (
            "4.0 * f.slice(t![1:-1, 1:-1])",
            "4.0 * f.slice(t![1:-2, 1:-1])",
            "axis 0 has the extent H - 2 on the left and H - 3 on the right",
        ),
    ];
    let flow = include_str!("../../book/examples/cavity/flow.rs");
    let program = format!("{flow}\nfn main() {{}}");
    assert_each_bug_is_refused(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        "cavity",
        &program,
        &BUGS,
    );
}

/// The guide shows this as a model.
#[cfg(snapshot_compiler)]
// ANCHOR: contract
#[test]
fn wrong_shapes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("ui/names/layout.rs");
}
// ANCHOR_END: contract
