//! Prints the times as ratios.

use rankwise_benches::table::{format_ratio, print_heading, print_line};
use rankwise_benches::timing::{format_time, geometric_mean};

use crate::job::Library::{self, *};
use crate::job::Width::{self, *};

const PEERS: [Library; 3] = [Ndarray, Strided, NumPy];

/// The most of the fastest peer's time that any job may take.
const TOLERANCE: f64 = 1.15;

/// The times of one job.
pub struct Row {
    pub name: &'static str,
    pub seconds: Vec<(Library, Width, f64)>,
}

impl Row {
    fn fastest(&self, among: &[Library], width: Width) -> Option<f64> {
        let entries = self
            .seconds
            .iter()
            .filter(|entry| among.contains(&entry.0) && entry.1 == width);
        entries.map(|entry| entry.2).reduce(f64::min)
    }

    fn over_limit(&self, library: Library, width: Width) -> Option<f64> {
        Some(self.fastest(&[library], width)? / self.fastest(&[Limit], Wide)?)
    }

    fn over_peers(&self, width: Width) -> Option<f64> {
        Some(self.fastest(&[Rankwise], Wide)? / self.fastest(&PEERS, width)?)
    }

    fn label(&self) -> String {
        format!("`{}`", self.name)
    }
}

fn mean(rows: &[Row], ratio: impl Fn(&Row) -> Option<f64>) -> Option<f64> {
    let ratios = Vec::from_iter(rows.iter().filter_map(ratio));
    (!ratios.is_empty()).then(|| geometric_mean(ratios))
}

const HEADINGS: [&str; 5] = ["rankwise", "ndarray", "strided", "NumPy", "Ours / peer"];
const LIBRARIES: [Library; 4] = [Rankwise, Ndarray, Strided, NumPy];

fn print_over_limit(rows: &[Row]) {
    print_heading("Large job", ["Limit"].into_iter().chain(HEADINGS));
    for row in rows {
        let limit = row
            .fastest(&[Limit], Wide)
            .map(format_time)
            .unwrap_or_default();
        let ratios = LIBRARIES.map(|library| row.over_limit(library, Wide));
        let ratios = ratios.into_iter().chain([row.over_peers(Wide)]);
        print_line(
            &row.label(),
            [limit].into_iter().chain(ratios.map(format_ratio)),
        );
    }
    let means = LIBRARIES.map(|library| mean(rows, |row| row.over_limit(library, Wide)));
    let means = [None]
        .into_iter()
        .chain(means)
        .chain([mean(rows, |row| row.over_peers(Wide))]);
    print_line("**Geometric mean**", means.map(format_ratio));
}

fn print_times(title: &str, rows: &[&Row], peers: Width) {
    if rows.is_empty() {
        return;
    }
    print_heading(title, HEADINGS);
    for row in rows {
        let times = LIBRARIES.map(|library| {
            let width = if library == Rankwise { Wide } else { peers };
            row.fastest(&[library], width)
                .map(format_time)
                .unwrap_or_default()
        });
        print_line(
            &row.label(),
            times
                .into_iter()
                .chain([format_ratio(row.over_peers(peers))]),
        );
    }
}

pub fn print(large: &[Row], small: &[Row]) {
    println!(
        "Ratios are to the limit's time, but the last: rankwise's time over the fastest peer's."
    );
    if !large.is_empty() {
        print_over_limit(large);
    }
    print_times("Small operands", &Vec::from_iter(small), Wide);
    let all = || large.iter().chain(small);
    let sums = Vec::from_iter(all().filter(|row| row.over_peers(Narrow).is_some()));
    print_times("Peers in their own type", &sums, Narrow);

    println!();
    if !large.is_empty() {
        let over_either = |row: &Row| {
            [Wide, Narrow]
                .into_iter()
                .filter_map(|width| row.over_peers(width))
                .reduce(f64::max)
        };
        println!(
            "On geometric mean the large jobs take {} of the limit's time and {} of the fastest peer's, \
             or {} if the peers may sum in their own type.",
            format_ratio(mean(large, |row| row.over_limit(Rankwise, Wide))),
            format_ratio(mean(large, |row| row.over_peers(Wide))),
            format_ratio(mean(large, over_either)),
        );
    }
    let ratios = Vec::from_iter(all().filter_map(|row| Some((row.over_peers(Wide)?, row.name))));
    if let Some((ratio, name)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        let slow = ratios
            .iter()
            .filter(|(ratio, _)| *ratio > TOLERANCE)
            .count();
        println!(
            "{slow} of {} jobs take more than {TOLERANCE} of the fastest peer's time. The worst is `{name}`, at {ratio:.2}.",
            ratios.len()
        );
    }
}

impl Row {
    /// The fastest entry of these libraries, however it rounds.
    fn fastest_of_all(&self, among: &[Library]) -> Option<f64> {
        let times = [Wide, Narrow].map(|width| self.fastest(among, width));
        times.into_iter().flatten().reduce(f64::min)
    }

    fn over_all_of(&self, peers: &[Library]) -> Option<f64> {
        Some(self.fastest(&[Rankwise], Wide)? / self.fastest_of_all(peers)?)
    }
}

/// Prints the geometric mean and the worst of the ratios to the fastest of `peers`.
fn print_summary<'a>(
    what: &str,
    rows: impl Iterator<Item = &'a Row>,
    peers: &[Library],
    whose: &str,
) {
    let ratios = Vec::from_iter(rows.filter_map(|row| Some((row.over_all_of(peers)?, row.name))));
    if let Some((worst, name)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        let mean = geometric_mean(ratios.iter().map(|(ratio, _)| *ratio));
        println!(
            "On geometric mean the {} {what} take {mean:.2} of {whose} time. The worst is `{name}`, at {worst:.2}.",
            ratios.len()
        );
    }
}

/// Prints the jobs that are ported from NumPy.
pub fn print_ported(lines: &[Row], kernels: &[Row], sorts: &[Row]) {
    for (title, rows) in [
        ("Line of NumPy", lines),
        ("NPBench kernel", kernels),
        ("Sort", sorts),
    ] {
        if !rows.is_empty() {
            print_heading(title, ["rankwise", "ndarray", "NumPy", "Ours / peer"]);
        }
        for row in rows {
            let times = [Rankwise, Ndarray, NumPy].map(|library| {
                row.fastest_of_all(&[library])
                    .map(format_time)
                    .unwrap_or_default()
            });
            let ratio = format_ratio(row.over_all_of(&PEERS));
            print_line(&row.label(), times.into_iter().chain([ratio]));
        }
    }
    println!();
    print_summary(
        "lines and kernels",
        lines.iter().chain(kernels),
        &PEERS,
        "the faster peer's",
    );
    let with_operators = kernels.iter().filter(|row| !row.name.ends_with("-zip"));
    print_summary(
        "kernels with operators",
        with_operators,
        &[NumPy],
        "NumPy's",
    );
    print_summary("sorts", sorts.iter(), &PEERS, "the faster peer's");
}
