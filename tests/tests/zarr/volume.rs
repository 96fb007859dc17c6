//! The example `volume`, as several processes, against NumPy.

use crate::s3;
use crate::support::{example, python, succeeds};
use rankwise::prelude::*;
use rankwise::zarr::Array;
use std::process::{Command, Stdio};
use std::{thread, time::Duration};

/// The example, which `.ci/zarr` builds beside these tests.
fn volume(arguments: &[&str]) -> Command {
    let mut command = example("volume");
    command.args(arguments).envs(s3::environment());
    command.stdout(Stdio::null());
    command
}

fn numpy(arguments: &[&str]) {
    succeeds(python("volume.py", arguments).envs(s3::environment()));
}

#[test]
fn parts_run_at_once_on_s3_and_a_killed_one_runs_again() {
    let (input, output) = (&*s3::address("raw"), &*s3::address("bright"));
    numpy(&["make", input, "uint16", "sharded"]);
    let part = |share| volume(&[input, output, "--radius", "2", "--part", share]);
    let [mut first, mut second, mut third] =
        ["1/3", "2/3", "3/3"].map(|share| part(share).spawn().unwrap());

    // The first voxel is the first part's. No result is 0, which is the fill value.
    let read = |slice| Array::<u16, Rank<3>>::open(s3::location(output))?.read(slice);
    while !read(t![0, 0, 0]).is_ok_and(|voxel: Tensor<u16, ()>| voxel[[]] != 0) {
        assert_eq!(first.try_wait().unwrap(), None, "it ended before it wrote");
        thread::sleep(Duration::from_millis(5));
    }
    first.kill().unwrap();
    assert!(!first.wait().unwrap().success());
    assert!(second.wait().unwrap().success() && third.wait().unwrap().success());
    let unfinished = Array::<u16, Rank<3>>::open(s3::location(output)).unwrap();
    assert_eq!(unfinished.read(t![..]).unwrap().min(), 0);

    succeeds(&mut part("1/3"));
    numpy(&["check", input, output, "2"]);
}

#[test]
fn one_process_filters_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] =
        ["raw", "bright"].map(|name| format!("{}/{name}", folder.path().display()));
    numpy(&["make", &input, "float32", "chunked"]);
    succeeds(&mut volume(&[&input, &output]));
    numpy(&["check", &input, &output, "1"]);

    let refusal = |arguments: &[&str]| {
        let output = volume(arguments).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    for same in [
        format!("{input}/."),
        format!("{input}/zarr.json"),
        format!("file://{input}"),
    ] {
        assert!(refusal(&[&input, &same]).contains("must not be the input"));
    }
    assert!(refusal(&[&input, &output, "--part", "0/8"]).contains("from 1/8 to 8/8"));
    assert!(refusal(&[&input, &output, "--part", "9/8"]).contains("from 1/8 to 8/8"));
}
