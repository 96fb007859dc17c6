//! What the tests share.

use rankwise::prelude::*;
use rankwise::zarr::zarrs::storage::store::MemoryStore;
use rankwise::zarr::{Array, Error, ErrorKind, Format, Location};
use std::{env, ffi::OsStr, fmt::Debug, path::Path, process::Command, sync::Arc, thread};

pub type Grid = Array<u16, Rank<2>>;

pub fn in_memory() -> Location {
    Location::writable("memory", Arc::new(MemoryStore::new()), "group/array")
}

/// Elements that all differ, and of which none is the fill value.
pub fn numbered() -> Tensor2<u16> {
    Tensor2::from_fn([200, 256], |[y, x]| (1 + y * 256 + x) as u16)
}

/// An array that holds [`numbered`].
pub fn numbered_at(location: impl Into<Location>, format: Format<u16, Rank<2>>) -> Grid {
    let mut array = Grid::create(location, [200, 256], format).unwrap();
    array.write(t![..], &numbered()).unwrap();
    array
}

/// Asserts that a store's error has this kind and chunk, and that its message names the store, the
/// chunk and the cause.
#[track_caller]
pub fn assert_fault(
    result: Result<impl Debug, Error>,
    (store, chunk): (impl AsRef<Path>, Option<&str>),
    kind: ErrorKind,
    cause: &str,
) {
    let error = result.unwrap_err();
    let (message, store) = (error.to_string(), store.as_ref().display());
    assert_eq!(error.kind(), Some(kind), "{message}");
    let place = match chunk {
        Some(key) => format!("{store}: chunk `{key}`: "),
        None => format!("{store}: "),
    };
    let rest = message.strip_prefix(&place);
    assert!(rest.is_some_and(|rest| rest.contains(cause)), "{message}");
}

/// A setting that `.ci/zarr` provides.
pub fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run these tests with .ci/zarr"))
}

/// A command that runs one of the scripts beside this file.
pub fn python(script: &str, arguments: &[impl AsRef<OsStr>]) -> Command {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/zarr");
    let mut command = Command::new(setting("ZARR_PYTHON"));
    command.arg(folder.join(script)).args(arguments);
    command
}

/// A command that runs one of the book's examples, which `.ci/zarr` builds. It inherits none of the
/// variables that could lead it to a real server.
pub fn example(name: &str) -> Command {
    let tests = env::current_exe().unwrap();
    let mut command = Command::new(
        tests
            .ancestors()
            .nth(2)
            .unwrap()
            .join("examples")
            .join(name),
    );
    command.env_clear();
    command
}

#[track_caller]
pub fn succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
}

const TASK: &str = "RANKWISE_TEST_CHILD";

/// A command that runs the current test again, in a process for which [`task`] gives `task`. It
/// inherits none of the variables that could lead it to a real server.
pub fn child(task: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env_clear().env(TASK, task);
    command.stdout(std::process::Stdio::null());
    command
}

/// What this process is to do, if it is a [`child`].
pub fn task() -> Option<String> {
    env::var(TASK).ok()
}
