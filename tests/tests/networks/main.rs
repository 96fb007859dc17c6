//! The networks of the examples agree with NumPy on small seeded weights, and the compiler refuses
//! the bugs that are planted in them.

mod classify;
mod embed;
mod generate;

use rankwise_tests::compile::{Bug, assert_each_bug_is_refused};
use std::path::{Path, PathBuf};

fn recorded(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("recorded")
        .join(file)
}

/// Plants each bug in a program that is made of these modules of an example.
fn assert_refused(example: &str, modules: &[&str], bugs: &[Bug]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../book/examples")
        .join(example);
    let module = |name: &&str| {
        let source = std::fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
        format!("mod {name} {{ {source} }}\n")
    };
    let program = modules.iter().map(module).collect::<String>() + "fn main() {}";
    assert_each_bug_is_refused(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        example,
        &program,
        bugs,
    );
}
