//! Saves and arrays on unusual file systems, and under a limit on memory.
//!
//! Each test runs again in a process with mounts of its own, which needs root. That is why the
//! tests of `npy::save` are here, and not with those that `cargo test` runs.

use crate::support::{Grid, child, in_memory, numbered, numbered_at, setting, succeeds, task};
use rankwise::zarr::{Error, ErrorKind, Format};
use rankwise::{npy, npz, prelude::*};
use std::{fs, path::Path, process::Command};

/// Runs the current test in `folder`, after a `script` whose mounts no other process sees.
fn run_after(script: &str, folder: &Path) {
    let test = child("");
    let mut command = Command::new("unshare");
    command.args([
        "--mount",
        "sh",
        "-ec",
        &format!("{script}\nexec \"$@\""),
        "sh",
    ]);
    command.arg(test.get_program()).args(test.get_args());
    command.envs(
        test.get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    succeeds(command.current_dir(folder));
}

/// A script that makes these functions of the C library fail with these errors.
fn failing(functions: &[(&str, &str)]) -> String {
    let define =
        |(name, error): &(&str, &str)| format!("int {name}() {{ errno = {error}; return -1; }}\n");
    let source = String::from_iter(functions.iter().map(define));
    format!(
        "cc -shared -fPIC -include errno.h -o failing.so -x c - <<'END'\n{source}END
        export LD_PRELOAD=$PWD/failing.so"
    )
}

/// Saves over `path` with files that grow and shrink.
fn save_three_times(path: &str) {
    let (long, short) = (numbered(), Tensor::from([1_u8]));
    npy::save(path, &long).unwrap();
    assert_eq!(npy::load_any(path), Ok(long.clone().into()));
    npy::save(path, &short).unwrap();
    // The header takes 128 bytes.
    assert_eq!(fs::read(path).unwrap()[128..], [1]);
    npz::save(path, &[("x", &long)]).unwrap();
    assert_eq!(
        npz::Archive::open(path).unwrap().load_any("x"),
        Ok(long.into())
    );
}

#[test]
fn a_mounted_file_is_saved_and_stays_whole_if_its_disk_is_full() {
    if task().is_none() {
        let script = "mkdir host open closed
            mount -t tmpfs -o size=1m none host
            touch host/x open/x closed/x
            mount --bind -o ro closed closed
            mount --bind host/x open/x
            mount --bind host/x closed/x";
        return run_after(script, tempfile::tempdir().unwrap().path());
    }
    for path in ["open/x", "closed/x"] {
        fs::write("host/x", "old").unwrap();
        assert!(npy::save(path, &Tensor1::<u8>::zeros([2 << 20])).is_err());
        assert_eq!(fs::read("host/x").unwrap(), b"old");
        save_three_times(path);
        assert_eq!(fs::read("host/x").unwrap(), fs::read(path).unwrap());
    }
    assert_eq!(fs::read_dir("open").unwrap().count(), 1);
}

#[test]
fn a_share_without_sync_modes_or_locks_takes_files_and_whole_chunks() {
    if task().is_none() {
        for error in ["EINVAL", "EOPNOTSUPP"] {
            let functions = [
                ("fdatasync", error),
                ("fchmod", "EPERM"),
                ("flock", "ENOSYS"),
            ];
            run_after(&failing(&functions), tempfile::tempdir().unwrap().path());
        }
        return;
    }
    save_three_times("x");
    let mut array = numbered_at("a", Format::new([100, 128]));
    array.write(t![..], &numbered()).unwrap();
    let in_part = array.write(t![0], &View::scalar(&1)).unwrap_err();
    assert_eq!(in_part.kind(), Some(ErrorKind::Unsupported));
    assert!(in_part.to_string().contains("no locks"), "{in_part}");
    assert_eq!(array.read(t![..]).unwrap(), numbered());
}

#[test]
fn a_sync_that_fails_leaves_the_old_file() {
    if task().is_none() {
        let script = failing(&[("fdatasync", "EIO")]);
        return run_after(&script, tempfile::tempdir().unwrap().path());
    }
    fs::write("x", "old").unwrap();
    assert!(npy::save("x", &numbered()).is_err());
    assert_eq!(fs::read("x").unwrap(), b"old");
}

#[test]
fn a_replaced_file_has_its_own_access_list_and_not_its_folders() {
    // The list lets the user 4321 read and write, and keeps the file's group out.
    const LIST: &str = "import os, struct
entries = [(1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
rules = struct.pack('<I', 2) + b''.join(struct.pack('<HHi', *entry) for entry in entries)
access, files = 'system.posix_acl_access', ['listed', 'a/c/0/0']
";
    let folder = tempfile::tempdir().unwrap();
    let python = |script: &str| {
        let mut command = Command::new(setting("ZARR_PYTHON"));
        succeeds(
            command
                .args(["-c", &format!("{LIST}{script}")])
                .current_dir(&folder),
        );
    };
    let mut array = numbered_at(folder.path().join("a"), Format::new([200, 256]));
    let mut write_all = || {
        array.write(t![0], &View::scalar(&1)).unwrap();
        for name in ["listed", "plain"] {
            npy::save(folder.path().join(name), &numbered()).unwrap();
        }
    };
    write_all();
    python(
        "for file in files: os.setxattr(file, access, rules)
os.setxattr('.', 'system.posix_acl_default', rules)",
    );
    write_all();
    python(
        "assert all(os.getxattr(file, access) == rules for file in files)
assert access not in os.listxattr('plain')",
    );
}

#[test]
fn a_read_past_the_limit_of_the_job_is_refused() {
    if task().is_none() {
        // These files stand in for the kernel's, in either version of control groups. Only the
        // process's own group has a limit, of 64 MiB.
        let script = r#"root=/sys/fs/cgroup
            mount -t tmpfs none $root
            group=$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
            if [ -n "$group" ]; then root=$root/memory; else group=$(sed -n 's/^0:://p' /proc/self/cgroup); fi
            mkdir -p $root$group
            for level in $(find $root -type d); do
                echo 9223372036854771712 | tee $level/memory.max >$level/memory.limit_in_bytes
                echo 0 | tee $level/memory.current >$level/memory.usage_in_bytes
                printf 'anon 0\ntotal_rss 0\n' >$level/memory.stat
            done
            echo 67108864 | tee $root$group/memory.max >$root$group/memory.limit_in_bytes
            sed 's/^SwapTotal:.*/SwapTotal: 0 kB/' /proc/meminfo >meminfo
            mount --bind meminfo /proc/meminfo"#;
        return run_after(script, tempfile::tempdir().unwrap().path());
    }
    let array = Grid::create(in_memory(), [8192; 2], Format::new([1024; 2])).unwrap();
    let whole = array.read(t![..]).map(drop);
    assert!(matches!(
        whole,
        Err(Error::Argument(rankwise::Error::OutOfMemory { .. }))
    ));
    assert_eq!(array.read(t![..16]).unwrap().len(), 16 * 8192);
}
