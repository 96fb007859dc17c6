//! Every workload under criterion, beside ndarray and a plain copy, for work on a single kernel.

#[path = "../src/bin/scoreboard/workloads/mod.rs"]
mod workloads;

use std::time::Duration;

use criterion::Criterion;
use rankwise_benches::workload::Contestant::{Limit, Ndarray, Rankwise};
use workloads::{APART, IN_MEAN};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for &(name, make) in IN_MEAN.iter().chain(APART) {
        let mut workload = make(name);
        let mut group = criterion.benchmark_group(name);
        for (entry, who) in workload.contestants().into_iter().enumerate() {
            if [Rankwise, Ndarray, Limit].contains(&who) {
                let id = format!("{} #{entry}", who.name());
                group.bench_function(id, |bencher| bencher.iter(|| workload.run(entry)));
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
