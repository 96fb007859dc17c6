//! Saves that depend on the state of the process: its streams, its limits and its user.
//!
//! Each test starts this binary again through a shell that sets up that state. The child runs the
//! same test, and takes the other branch.

use crate::{assert_refused, scratch};
use rankwise::file::{ErrorKind::*, FileError};
use rankwise::{AsView, npy, npz, prelude::*, safetensors};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs, thread, time::Duration};

const CHILD: &str = "RANKWISE_TEST_CHILD";
const FORMATS: [&str; 4] = ["npy", "npz", "compressed", "safetensors"];

fn save(format: &str, path: impl AsRef<Path>, x: impl AsView<Elem = i64>) -> Result<(), FileError> {
    match format {
        "npy" => npy::save(path, &x),
        "npz" => npz::save(path, &[("x", &x), ("y", &x)]),
        "compressed" => npz::save_compressed(path, &[("x", &x), ("y", &x)]),
        _ => safetensors::save(path, &[("x", &x)], &[]),
    }
}

fn load(format: &str, path: &Path) -> Result<rankwise::AnyTensor, FileError> {
    match format {
        "npy" => npy::load_any(path),
        "npz" | "compressed" => npz::Archive::open(path)?.load_any("y"),
        _ => safetensors::Archive::open(path)?.get("x")?.to_any(),
    }
}

/// A command that runs `script` in `folder`, where `"$@"` runs the current test with `task` as the
/// value of [`CHILD`].
fn child(folder: &Path, script: &str, task: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", script, "sh"])
        .arg(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.current_dir(folder).env(CHILD, task);
    command
}

#[track_caller]
fn assert_passed_silently(output: io::Result<Output>) {
    let output = output.unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_path_that_names_a_descriptor_is_written_as_a_stream() {
    let x = Tensor::from([1_i64, 2, 3]);
    if let Ok(task) = env::var(CHILD) {
        let (format, path) = task.split_once(' ').unwrap();
        write!(io::stdout(), "<<<").unwrap();
        io::stdout().flush().unwrap();
        save(format, path, &x).unwrap();
        return write!(io::stdout(), ">>>").unwrap();
    }
    for format in FORMATS {
        for (path, redirection) in [
            ("/dev/stdout", ">>log"),
            ("/dev/stdout", ">log"),
            ("/dev/stdout", "| cat >log"),
            ("/dev/stderr", ">log 2>&1"),
            ("/proc/self/fd/1", ">log"),
            ("/dev/fd/3", ">>log 3>>log"),
            ("link", ">>log"),
        ] {
            let (folder, log) = scratch("log");
            symlink("/dev/stdout", folder.path().join("link")).unwrap();
            let script = format!(r#"{{ echo earlier; "$@"; }} {redirection}"#);
            assert_passed_silently(
                child(folder.path(), &script, &format!("{format} {path}")).output(),
            );

            let bytes = fs::read(&log).unwrap();
            let start = bytes.windows(3).position(|at| at == b"<<<").unwrap() + 3;
            let end = bytes.windows(3).rposition(|at| at == b">>>").unwrap();
            assert!(
                bytes.starts_with(b"earlier"),
                "{format} {path} {redirection}"
            );
            fs::write(&log, &bytes[start..end]).unwrap();
            assert_eq!(
                load(format, &log),
                Ok(x.clone().into()),
                "{format} {path} {redirection}"
            );
        }
    }
}

#[test]
fn a_save_that_runs_out_of_room_only_returns_its_error() {
    if env::var(CHILD).is_ok() {
        // Deflate cannot shrink these, and their repeats lie too far apart for it.
        let noise = Tensor1::from_fn([1 << 13], |[i]| {
            (i as i64).wrapping_mul(0x1e37_79b9_7f4a_7c15)
        });
        for format in FORMATS {
            // The error shows only when the buffer is flushed, or long before the view ends.
            for rows in [1, isize::MAX as usize >> 20] {
                let result = save(format, "old", noise.broadcast([rows, 1 << 13]));
                assert_refused(result, Io(io::ErrorKind::FileTooLarge), "old: ");
            }
        }
        return;
    }
    let (folder, path) = scratch("old");
    fs::write(&path, "precious").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$@""#;
    assert_passed_silently(child(folder.path(), script, "").output());
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_a_kill_leaves_is_named_after_its_target() {
    if env::var(CHILD).is_ok() {
        // This would take years, and fills the disk only slowly.
        let zeros = View::scalar(&0).broadcast([isize::MAX as usize >> 5]);
        return save("compressed", "weights.npz", zeros).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut command = child(folder.path(), r#"exec "$@" >/dev/null"#, "");
    let mut saving = command.spawn().unwrap();
    let first_file = || fs::read_dir(&folder).unwrap().next();
    while first_file().is_none() && saving.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    saving.kill().unwrap();
    saving.wait().unwrap();
    let left = first_file().unwrap().unwrap().file_name();
    let left = left.to_str().unwrap();
    assert!(
        left.starts_with("weights.npz.") && left.ends_with(".tmp"),
        "{left}"
    );
}

/// Runs the current test in `folder` as a user whom permissions bind, which root is not.
fn run_unprivileged(folder: &Path) {
    const NOBODY: u32 = 65534;
    // The link reaches this binary even if it lies under a folder that is closed to that user.
    let mut command = Command::new("/proc/self/exe");
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    if fs::metadata(folder).unwrap().uid() == 0 {
        set_mode(folder, 0o777);
        command.uid(NOBODY).gid(NOBODY);
    }
    assert_passed_silently(command.current_dir(folder).env(CHILD, "").output());
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    if env::var(CHILD).is_err() {
        return run_unprivileged(tempfile::tempdir().unwrap().path());
    }
    let (x, folder) = (
        Tensor::from([1_i64]),
        env::current_dir().unwrap().join("locked"),
    );
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("old"), "precious").unwrap();
    for mode in [0o555, 0o000] {
        set_mode(&folder, mode);
        let results =
            FORMATS.map(|format| ["old", "new"].map(|name| save(format, folder.join(name), &x)));
        set_mode(&folder, 0o755);
        for result in results.into_iter().flatten() {
            let cause = format!("the folder {}: ", folder.display());
            assert_refused(result, Io(io::ErrorKind::PermissionDenied), &cause);
        }
    }
}

#[test]
fn a_private_file_stays_private_and_a_read_only_one_is_refused_even_for_root() {
    let (folder, path) = scratch("x");
    for format in FORMATS {
        fs::write(&path, "precious").unwrap();
        set_mode(&path, 0o444);
        let result = save(format, &path, Tensor::from([1_i64]));
        assert_refused(result, Io(io::ErrorKind::PermissionDenied), "x: ");
        assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        set_mode(&path, 0o600);
        save(format, &path, Tensor::from([1_i64])).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().mode() & 0o777, 0o600);
    }
}

/// Root may choose any owner and group. Another user takes the last of their groups, which is a
/// shared one if they have any.
#[test]
fn the_owner_and_the_group_are_kept() {
    let (_folder, path) = scratch("shared");
    fs::write(&path, []).unwrap();
    if chown(&path, Some(4321), Some(8765)).is_err() {
        let groups =
            String::from_utf8(Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
        let group = groups.split_whitespace().last().unwrap().parse().unwrap();
        chown(&path, None, Some(group)).unwrap();
    }
    set_mode(&path, 0o660);
    let access = || {
        fs::metadata(&path)
            .map(|file| (file.uid(), file.gid(), file.mode()))
            .unwrap()
    };
    let before = access();
    for format in FORMATS {
        save(format, &path, Tensor::from([1_i64])).unwrap();
        assert_eq!(access(), before, "{format}");
    }
}
