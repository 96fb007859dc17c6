//! The second scoreboard: everyday jobs that mostly compute, written as a user would first write
//! them, with the allocation of their results.

mod input;
mod job;
mod jobs;
mod python;
mod report;
mod strided;

use std::process::ExitCode;
use std::time::Duration;

use rankwise_benches::program::{exit_code, is_chosen, require_release};

use jobs::{LARGE, Recipe, SMALL, ported};
use python::Python;
use report::Row;

const USAGE: &str = "usage: everyday [--numpy] [JOB...]
  --numpy   time NumPy too, in `python3` or the program that PYTHON names
  JOB       run only those whose name contains this";

const PASSES: usize = 5;
const TURN: Duration = Duration::from_millis(4);

fn measure(
    recipes: &[Recipe],
    filters: &[String],
    python: Option<&Python>,
) -> Result<Vec<Row>, String> {
    let mut jobs = Vec::new();
    for &(name, make) in recipes.iter().filter(|(name, _)| is_chosen(name, filters)) {
        eprintln!("checking {name}");
        let job = make()
            .check(python)
            .map_err(|why| format!("{name}: {why}"))?;
        jobs.push((name, job));
    }
    // Each pass goes through all the jobs, so that a noisy minute spoils no row in full.
    for pass in 1..=if jobs.is_empty() { 0 } else { PASSES } {
        eprintln!("timing pass {pass} of {PASSES}");
        jobs.iter_mut().for_each(|(_, job)| job.race(TURN));
    }
    let rows = jobs.iter().map(|(name, job)| Row {
        name,
        seconds: job.times(),
    });
    Ok(rows.collect())
}

fn run() -> Result<(), String> {
    let (options, filters): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|arg| arg.starts_with('-'));
    if options.iter().any(|option| option != "--numpy") {
        return Err(USAGE.into());
    }
    require_release()?;
    let python = (!options.is_empty()).then(Python::start).transpose()?;
    let large = measure(LARGE, &filters, python.as_ref())?;
    let small = measure(SMALL, &filters, python.as_ref())?;
    let lines = measure(ported::LINES, &filters, python.as_ref())?;
    let kernels = measure(ported::KERNELS, &filters, python.as_ref())?;
    let sorts = measure(ported::SORTS, &filters, python.as_ref())?;
    if [&large, &small, &lines, &kernels, &sorts]
        .iter()
        .all(|rows| rows.is_empty())
    {
        return Err(format!("no job's name contains any of {filters:?}"));
    }
    if !large.is_empty() || !small.is_empty() {
        report::print(&large, &small);
    }
    report::print_ported(&lines, &kernels, &sorts);
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
