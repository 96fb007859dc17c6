//! Runs every workload for rankwise, its peers and the limit, and prints the ratios.

mod chart;
mod workloads;

use std::process::ExitCode;
use std::time::Duration;

use rankwise::__private::Isa;
use rankwise_benches::program::{exit_code, is_chosen, require_release};
use rankwise_benches::table::{format_ratio, print_heading, print_line};
use rankwise_benches::timing::{format_time, geometric_mean, race};
use rankwise_benches::workload::Contestant::{self, *};

use chart::Line;
use workloads::{APART, IN_MEAN, Recipe};

const USAGE: &str = "usage: scoreboard [--chart] [WORKLOAD...]
  --chart    redraw the book's chart, from all the workloads
  WORKLOAD   run only those whose name contains this";

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../book/src/scoreboard.svg");

const PASSES: usize = 10;
const TURN: Duration = Duration::from_millis(4);

/// The times of one workload.
struct Row {
    name: &'static str,
    seconds: Vec<(Contestant, f64)>,
}

impl Row {
    fn fastest(&self, among: &[Contestant]) -> Option<f64> {
        let times = self.seconds.iter().filter(|(who, _)| among.contains(who));
        times.map(|&(_, seconds)| seconds).reduce(f64::min)
    }

    fn ratio(&self, of: &[Contestant], to: Contestant) -> Option<f64> {
        Some(self.fastest(of)? / self.fastest(&[to])?)
    }
}

/// A column of ratios: its heading, the times that it shows the least of, and their unit.
type Column = (&'static str, &'static [Contestant], Contestant);

const AGAINST_PEERS: [Column; 8] = [
    ("rankwise", &[Rankwise], Limit),
    ("ndarray", &[Ndarray], Limit),
    ("mdarray", &[Mdarray], Limit),
    ("rten-tensor", &[Rten], Limit),
    ("strided-perm", &[StridedPerm], Limit),
    ("Eigen", &[Eigen], Limit),
    ("plain loop", &[PlainLoop], Limit),
    ("Lead", &Contestant::PEERS, Rankwise),
];

const AGAINST_OURSELVES: [Column; 7] = [
    ("ndarray / ours", &[Ndarray], Rankwise),
    ("DynRank / typed", &[DynRank], Rankwise),
    ("2 threads / 1", &[TwoThreads], Rankwise),
    ("AVX2 / limit", &[HeldTo("avx2")], Limit),
    ("SSSE3 / limit", &[HeldTo("ssse3")], Limit),
    ("portable / limit", &[HeldTo("portable")], Limit),
    ("ndarray / portable", &[Ndarray], HeldTo("portable")),
];

fn measure(recipes: &[Recipe], filters: &[String]) -> Result<Vec<Row>, String> {
    let (mut workloads, mut rows) = (Vec::new(), Vec::new());
    for &(name, make) in recipes {
        if is_chosen(name, filters) {
            eprintln!("checking {name}");
            let mut workload = make(name);
            workload.check()?;
            let seconds = workload
                .contestants()
                .into_iter()
                .map(|who| (who, f64::INFINITY));
            rows.push(Row {
                name,
                seconds: seconds.collect(),
            });
            workloads.push(workload);
        }
    }
    // Each pass goes through all the workloads, so that a noisy minute spoils no row in full.
    for pass in 1..=if rows.is_empty() { 0 } else { PASSES } {
        eprintln!("timing pass {pass} of {PASSES}");
        for (workload, row) in workloads.iter_mut().zip(&mut rows) {
            // Twice, because whoever goes first finds the caches full of another workload.
            let times = race(row.seconds.len(), 2, TURN, |entry| workload.run(entry));
            for ((_, best), seconds) in row.seconds.iter_mut().zip(times) {
                *best = best.min(seconds / workload.repeats as f64);
            }
        }
    }
    Ok(rows)
}

fn print_ratios(rows: &[Row], columns: &[Column]) {
    let is_filled = |&(_, of, to): &Column| rows.iter().any(|row| row.ratio(of, to).is_some());
    let columns = Vec::from_iter(columns.iter().copied().filter(is_filled));
    let headings = columns.iter().map(|column| column.0);
    print_heading("Workload", ["Limit"].into_iter().chain(headings));
    for row in rows {
        let limit = row.fastest(&[Limit]).map(format_time).unwrap_or_default();
        let ratios = columns
            .iter()
            .map(|&(_, of, to)| format_ratio(row.ratio(of, to)));
        print_line(
            &format!("`{}`", row.name),
            [limit].into_iter().chain(ratios),
        );
    }
    let means = columns.iter().map(|&(_, of, to)| {
        let ratios: Vec<f64> = rows.iter().filter_map(|row| row.ratio(of, to)).collect();
        format_ratio((!ratios.is_empty()).then(|| geometric_mean(ratios)))
    });
    print_line(
        "**Geometric mean**",
        [String::new()].into_iter().chain(means),
    );
}

fn print_times(rows: &[Row]) {
    let columns = [Rankwise, Ndarray, Mdarray, Rten, Eigen, PlainLoop];
    print_heading("Workload", columns.map(Contestant::name));
    for row in rows {
        let times = columns.map(|who| row.fastest(&[who]).map(format_time).unwrap_or_default());
        print_line(&format!("`{}`", row.name), times);
    }
}

fn redraw_chart(rows: &[Row]) -> Result<(), String> {
    let line = |row: &Row| {
        let (rankwise, peer) = (
            row.ratio(&[Rankwise], Limit)?,
            row.ratio(&Contestant::PEERS, Limit)?,
        );
        Some(Line {
            name: row.name,
            rankwise,
            peer,
        })
    };
    let mut lines: Vec<Line> = rows.iter().filter_map(line).collect();
    lines.sort_by(|a, b| (b.peer / b.rankwise).total_cmp(&(a.peer / a.rankwise)));
    lines.push(Line {
        name: "geometric mean",
        rankwise: geometric_mean(lines.iter().map(|line| line.rankwise)),
        peer: geometric_mean(lines.iter().map(|line| line.peer)),
    });
    std::fs::write(CHART, chart::draw(&lines))
        .map_err(|error| format!("cannot write {CHART}: {error}"))
}

fn run() -> Result<(), String> {
    let (options, filters): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|arg| arg.starts_with('-'));
    let redraw = !options.is_empty();
    if options.iter().any(|option| option != "--chart") || (redraw && !filters.is_empty()) {
        return Err(USAGE.into());
    }
    require_release()?;
    let (in_mean, apart) = (measure(IN_MEAN, &filters)?, measure(APART, &filters)?);
    if in_mean.is_empty() && apart.is_empty() {
        return Err(format!("no workload's name contains any of {filters:?}"));
    }
    if let Some(best) = Isa::all().next() {
        println!(
            "rankwise uses its {} kernels, unless a column names others.",
            best.name()
        );
    }
    if cfg!(target_feature = "avx2") {
        println!("This build lets the compiler use AVX2 everywhere, in the Rust peers too.");
    }
    if !in_mean.is_empty() {
        println!(
            "Times as multiples of the limit's. Lead: the fastest peer's time over rankwise's."
        );
        print_ratios(&in_mean, &AGAINST_PEERS);
        print_ratios(&in_mean, &AGAINST_OURSELVES);
    }
    if !apart.is_empty() {
        print_times(&apart);
    }
    if redraw {
        redraw_chart(&in_mean)
    } else {
        Ok(())
    }
}

fn main() -> ExitCode {
    exit_code(run())
}
