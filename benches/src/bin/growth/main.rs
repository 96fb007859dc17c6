//! Shows whether the time stays a constant multiple of the limit's as tensors outgrow the caches, and
//! whether the memory stays constant.

mod computing;
mod copies;
mod peak;

use std::process::ExitCode;

use rankwise_benches::program::{exit_code, is_chosen, require_release};
use rankwise_benches::table::{format_ratio, print_heading, print_line};

const MEGABYTES: [usize; 3] = [25, 80, 250];

/// What a job costs at one size.
struct Cost {
    /// Its time over the limit's.
    time: f64,
    /// The most bytes that it holds on the heap beyond its output.
    extra_bytes: usize,
}

/// A job's name, and the function that measures it at so many megabytes.
type Job = (&'static str, fn(usize) -> Cost);

fn run() -> Result<(), String> {
    require_release()?;
    let filters = Vec::from_iter(std::env::args().skip(1));
    let jobs = copies::JOBS.iter().chain(computing::JOBS);
    let jobs = Vec::from_iter(jobs.filter(|(name, _)| is_chosen(name, &filters)));
    if jobs.is_empty() {
        return Err(format!("no job's name contains any of {filters:?}"));
    }
    println!("Times as multiples of the limit's, and the peak of the heap beyond the output.");
    let [least, .., most] = MEGABYTES;
    let others = [
        "Change".into(),
        format!("Heap at {least}"),
        format!("Heap at {most}"),
    ];
    print_heading(
        "Job",
        MEGABYTES
            .map(|size| format!("{size} MB"))
            .into_iter()
            .chain(others),
    );
    for (name, measure) in jobs {
        let costs = MEGABYTES.map(measure);
        let [first, .., last] = &costs;
        let change = format!("{:+.0}%", 100.0 * (last.time / first.time - 1.0));
        let times = costs.iter().map(|cost| format_ratio(Some(cost.time)));
        let heap = [first, last].map(|cost| format!("{} B", cost.extra_bytes));
        print_line(name, times.chain([change]).chain(heap));
    }
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
