//! Looks for cliffs in arithmetic: times thousands of reductions and additions, and lists the worst
//! against ndarray.

mod case;
mod element;
mod ways;

use std::collections::BTreeMap;
use std::process::ExitCode;

use rankwise_benches::program::{exit_code, require_release};
use rankwise_benches::rounds::time_in_rounds;
use rankwise_benches::table::{format_ratio, print_heading, print_line};
use rankwise_benches::timing::{format_time, geometric_mean};

use case::Case;

const USAGE: &str = "usage: arithmetic_sweep [--all] [TEXT...]
  --all   list every case, and not only the worst
  TEXT    run only the cases whose description contains all of these";

/// The most of ndarray's time that any case may take.
const TOLERANCE: f64 = 1.25;
const LISTED: usize = 30;

/// A case, with rankwise's seconds and ndarray's.
type Timed = (Case, [f64; 2]);

fn ratio((_, [ours, theirs]): &Timed) -> f64 {
    ours / theirs
}

fn print_groups(title: &str, results: &[Timed], group: impl Fn(&Case) -> String) {
    let mut groups = BTreeMap::<String, Vec<f64>>::new();
    for result in results {
        groups
            .entry(group(&result.0))
            .or_default()
            .push(ratio(result));
    }
    print_heading(title, ["Cases", "Too slow", "Mean", "Worst"]);
    for (name, ratios) in groups {
        let slow = ratios.iter().filter(|&&ratio| ratio > TOLERANCE).count();
        let worst = ratios.iter().copied().reduce(f64::max);
        let (count, mean) = (ratios.len(), Some(geometric_mean(ratios)));
        print_line(
            &name,
            [
                count.to_string(),
                slow.to_string(),
                format_ratio(mean),
                format_ratio(worst),
            ],
        );
    }
}

fn print_cases<'a>(results: impl Iterator<Item = &'a Timed>) {
    println!("\n| rankwise |  ndarray |  Ratio | Case");
    println!("|---------:|---------:|-------:|-----");
    for result @ (case, times) in results {
        let [ours, theirs] = times.map(format_time);
        println!(
            "| {ours:>8} | {theirs:>8} | {:6.2} | `{case}`",
            ratio(result)
        );
    }
}

fn run() -> Result<(), String> {
    let (options, filters): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|arg| arg.starts_with("--"));
    if options.iter().any(|option| option != "--all") {
        return Err(USAGE.into());
    }
    require_release()?;
    let mut cases = case::cases();
    cases.retain(|case| {
        filters
            .iter()
            .all(|filter| case.to_string().contains(filter))
    });
    if cases.is_empty() {
        return Err(format!("no case's description contains all of {filters:?}"));
    }
    let pools = element::Pools::new();
    let times = time_in_rounds(&cases, 1, 1, |case, passes| pools.time(case, passes));
    let mut results = Vec::from_iter(cases.into_iter().zip(times));
    results.sort_by(|a, b| ratio(b).total_cmp(&ratio(a)));

    println!("rankwise's time over ndarray's.");
    print_groups("Operation", &results, |case| case.operation.name().into());
    print_groups("Element", &results, |case| case.element.into());
    print_groups("Layout", &results, |case| case.layout.name.into());
    print_cases(results.iter().take(if options.is_empty() {
        LISTED
    } else {
        usize::MAX
    }));
    println!(
        "\nOn geometric mean rankwise takes {:.2} of ndarray's time. {} of {} cases take more than {TOLERANCE} of it.",
        geometric_mean(results.iter().map(ratio)),
        results
            .iter()
            .filter(|result| ratio(result) > TOLERANCE)
            .count(),
        results.len(),
    );
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
