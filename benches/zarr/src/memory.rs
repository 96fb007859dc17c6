//! Measures the peak memory of a read, in a fresh process on Linux.

use crate::{Outcome, peers};
use rankwise::prelude::*;
use rankwise::zarr::Array;
use std::{env, fs, path::Path, process::Command};

/// The first argument of such a process.
pub const CHILD: &str = "--peak";

/// Reads from all the chunks of the array at `path`, and of one that is ten times as large.
pub fn report(python: &str, path: &Path) -> Outcome {
    let larger = path.with_extension("tenfold");
    if !larger.exists() {
        peers::run(python, "enlarge", &[path, &larger])?;
    }
    println!();
    for (path, slice) in [
        (path, "..."),
        (path, "::8, ::8, ::8"),
        (&larger, "::8, ::8, ::8"),
    ] {
        let mut child = Command::new(env::current_exe()?);
        if !child.arg(CHILD).arg(path).arg(slice).status()?.success() {
            return Err("the read failed".into());
        }
    }
    Ok(())
}

pub fn child(path: &str, slice: &str) -> Outcome {
    let array = Array::<u16, DynRank>::open(path)?;
    let before = resident("VmRSS:")?;
    let result = array.read(slice.parse()?)?;
    let mebibytes = |voxels: usize| (2 * voxels) as f64 / f64::from(1 << 20);
    let (size, chunk) = (
        mebibytes(result.len()),
        mebibytes(array.chunks().iter().product()),
    );
    let extra = resident("VmHWM:")? - before - size;
    println!(
        "`{slice}` of {:?}: {size} MiB for the result and {extra:.1} MiB more, with chunks of {chunk} MiB",
        array.extents()
    );
    Ok(())
}

/// A field of this process's status, in mebibytes.
fn resident(field: &str) -> Outcome<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let value = status.lines().find_map(|line| line.strip_prefix(field));
    let kibibytes = value.ok_or("no such field")?.trim_end_matches("kB").trim();
    Ok(kibibytes.parse::<f64>()? / 1024.0)
}
