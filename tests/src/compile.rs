//! Compiles small programs against rankwise, and reports what the compiler says of them.

use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, iter::successors, process::Command};

/// One error or warning.
#[derive(Debug)]
pub struct Diagnostic {
    /// The program's place in the list.
    pub program: usize,
    /// Whether it stops the build.
    pub is_error: bool,
    /// The first line in the program's own file that it points at, if any.
    pub line: Option<usize>,
    /// All of it, as the user sees it.
    pub text: String,
}

/// Runs `cargo <command>` on each program as a binary of a package called `name`, which is kept in
/// the folder `scratch`. Packages there share their build folder.
pub fn diagnostics(
    scratch: &Path,
    name: &str,
    command: &str,
    programs: &[PathBuf],
) -> Vec<Diagnostic> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the workspace");
    let mut manifest = format!(
        "[workspace]\n[package]\nname = {name:?}\nedition = '2024'\n[profile.dev]\ndebug = false\nincremental = false\n\
         [dependencies]\nrankwise = {{ path = {:?}, features = ['complex', 'half', 'math', 'matmul', 'resize'] }}\n\
         half = '2'\nnum-complex = '0.4'\n",
        workspace.join("ops"),
    );
    for (number, path) in programs.iter().enumerate() {
        manifest += &format!("[[bin]]\nname = '{name}{number}'\npath = {path:?}\n");
    }
    let package = scratch.join(name);
    fs::create_dir_all(&package).expect("the scratch folder can be written");
    fs::write(package.join("Cargo.toml"), manifest).expect("the manifest can be written");
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock"))
        .expect("the lock file can be copied");

    let output = Command::new(env!("CARGO"))
        .args([
            command,
            "--bins",
            "--keep-going",
            "--offline",
            "--message-format=json",
        ])
        .env("CARGO_TARGET_DIR", scratch.join("programs"))
        .env_remove("RUSTFLAGS")
        .current_dir(package)
        .output()
        .expect("cargo runs");
    let records: Vec<Value> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let program = |record: &Value| {
        record["target"]["name"]
            .as_str()?
            .strip_prefix(name)?
            .parse::<usize>()
            .ok()
    };
    let reached: BTreeSet<usize> = records.iter().filter_map(program).collect();
    assert_eq!(
        reached.len(),
        programs.len(),
        "cargo skipped programs: {}",
        String::from_utf8_lossy(&output.stderr)
    );

    let diagnostic = |record: &Value| {
        let (program, message) = (program(record)?, record.get("message")?);
        let spans = message["spans"]
            .as_array()
            .filter(|spans| !spans.is_empty())?;
        // The compiler shows an error inside another crate's macro at the call of that macro.
        let primary = spans.iter().filter(|span| span["is_primary"] == true);
        let line = primary
            .flat_map(|span| successors(Some(span), |span| span["expansion"].get("span")))
            .find(|span| span["file_name"].as_str().map(Path::new) == Some(&programs[program]))
            .and_then(|span| span["line_start"].as_u64())
            .map(|line| line as usize);
        Some(Diagnostic {
            program,
            is_error: message["level"] == "error",
            line,
            text: message["rendered"].as_str()?.trim_end().into(),
        })
    };
    records.iter().filter_map(diagnostic).collect()
}

/// Asserts that `cargo check` refuses each line of `program` after the first.
pub fn assert_each_line_is_refused(scratch: &Path, name: &str, program: PathBuf) {
    let source = fs::read_to_string(&program).expect("the program can be read");
    let errors = diagnostics(scratch, name, "check", &[program])
        .into_iter()
        .filter(|diagnostic| diagnostic.is_error);
    let refused: BTreeSet<_> = errors.map(|error| error.line).collect();
    assert!(source.lines().count() > 1, "there is nothing to refuse");
    for (line, text) in (1..).zip(source.lines()) {
        assert_eq!(
            refused.contains(&Some(line)),
            line > 1,
            "line {line}: {text}"
        );
    }
}

/// A bug: what is right, what replaces it, and what the compiler must then say.
pub type Bug = (&'static str, &'static str, &'static str);

/// Asserts that `cargo check` takes `program`, and refuses it with each bug planted in it.
pub fn assert_each_bug_is_refused(scratch: &Path, name: &str, program: &str, bugs: &[Bug]) {
    let planted = bugs.iter().map(|(right, wrong, _)| {
        assert_eq!(program.matches(right).count(), 1, "{right}");
        program.replace(right, wrong)
    });
    // The program as it stands comes last. It is the twin of all the others.
    let sources = planted.chain([program.to_owned()]);
    let programs = Vec::from_iter(sources.enumerate().map(|(number, source)| {
        let path = scratch.join(format!("{name}_{number}.rs"));
        fs::write(&path, source).expect("the scratch folder can be written");
        path
    }));
    let said = diagnostics(scratch, name, "check", &programs);
    let first_error = |number| said.iter().find(|d| d.is_error && d.program == number);
    for (number, (_, wrong, sentence)) in bugs.iter().enumerate() {
        let error = first_error(number).unwrap_or_else(|| panic!("`{wrong}` compiles"));
        assert!(error.text.contains(sentence), "{wrong}: {}", error.text);
        assert!(error.line.is_some(), "{wrong}: {}", error.text);
    }
    assert_eq!(first_error(bugs.len()).map(|error| &error.text), None);
}
