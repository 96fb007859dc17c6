//! Times operations on a few elements, where setting up is most of the work.

mod contest;
mod run_time;
mod static_shapes;

use std::process::ExitCode;

use rankwise_benches::program::{exit_code, is_chosen, require_release};
use rankwise_benches::table::{format_ratio, print_heading, print_line};
use rankwise_benches::timing::format_time;

use contest::Contest;

const USAGE: &str = "usage: small [OPERATION...]
  OPERATION   run only those whose name contains this";

const PASSES: usize = 20;

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    names.fold(Vec::new(), |mut seen, name| {
        if !seen.contains(&name) {
            seen.push(name);
        }
        seen
    })
}

/// Prints a row for each shape and a column for each operation.
fn print_grid(contests: &[Contest], cell: impl Fn(&Contest) -> String) {
    print_heading(
        "Shape",
        distinct(contests.iter().map(|contest| contest.operation)),
    );
    for row in contests.chunk_by(|a, b| a.shape == b.shape) {
        print_line(&row[0].shape, row.iter().map(&cell));
    }
}

fn report(mut contests: Vec<Contest>, peer: &str, tolerance: f64) {
    if contests.is_empty() {
        return;
    }
    // Each pass goes through all the contests, so that a noisy moment spoils none in full.
    (0..PASSES).for_each(|_| contests.iter_mut().for_each(Contest::race));
    println!("\nrankwise's time, and then that time over the time of {peer}:");
    print_grid(&contests, |contest| format_time(contest.seconds[0]));
    print_grid(&contests, |contest| format_ratio(Some(contest.ratio())));

    let held = || {
        contests
            .iter()
            .filter(|contest| contest.operation != contest::NARROW_SUM)
    };
    if let Some(worst) = held().max_by(|a, b| a.ratio().total_cmp(&b.ratio())) {
        println!(
            "\n{} of {} cases take more than {tolerance} of the time of {peer}. The worst is `{}` on {}, at {:.2}.",
            held().filter(|contest| contest.ratio() > tolerance).count(),
            held().count(),
            worst.operation,
            worst.shape,
            worst.ratio(),
        );
    }
}

fn run() -> Result<(), String> {
    let filters = Vec::from_iter(std::env::args().skip(1));
    if filters.iter().any(|filter| filter.starts_with('-')) {
        return Err(USAGE.into());
    }
    require_release()?;
    let [run_time, static_shapes] =
        [run_time::contests(), static_shapes::contests()].map(|mut contests| {
            contests.retain(|contest| is_chosen(contest.operation, &filters));
            contests
        });
    if run_time.is_empty() && static_shapes.is_empty() {
        return Err(format!("no operation's name contains any of {filters:?}"));
    }
    println!(
        "In `sum` the peer adds in an f64, as rankwise does. In `{}` it does not, and that column is not counted.",
        contest::NARROW_SUM
    );
    report(run_time, "ndarray", 1.15);
    report(static_shapes, "plain arrays", 2.0);
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
