//! Shows whether the time stays a constant multiple of the limit's as tensors outgrow the caches.

use std::time::Duration;

use rankwise::prelude::*;
use rankwise_benches::timing::race;
use rankwise_benches::workload::Contestant::{Limit, Rankwise};
use rankwise_benches::workload::{Builder, Sample, Workload};

const MEGABYTES: [usize; 3] = [25, 80, 250];

/// A job whose output has the extents `to` after a first axis that brings it to about `megabytes`.
fn workload<T: Sample>(
    megabytes: usize,
    from: [usize; 3],
    to: [usize; 3],
    job: fn(View4<T>, ViewMut4<T>),
) -> Workload {
    let count = (megabytes * 1_000_000).div_ceil(to.iter().product::<usize>() * size_of::<T>());
    let [from, to] = [from, to].map(|[a, b, c]| [count, a, b, c]);
    Builder::<T, T>::new("growth", &from, &to)
        .enter(Rankwise, move |x, out| {
            job(
                View::from_slice(x, from).unwrap(),
                ViewMut::from_slice(out, to).unwrap(),
            );
        })
        .against_copy()
}

fn report(name: &str, make: impl Fn(usize) -> Workload) {
    let ratios = MEGABYTES.map(|megabytes| {
        let mut workload = make(megabytes);
        let contestants = workload.contestants();
        let times = race(contestants.len(), 10, Duration::from_millis(4), |entry| {
            workload.run(entry)
        });
        let mut entries: Vec<_> = contestants.into_iter().zip(times).collect();
        entries.sort_by(|a, b| a.1.total_cmp(&b.1));
        let fastest = |wanted| entries.iter().find(|&&(who, _)| who == wanted).unwrap().1;
        fastest(Rankwise) / fastest(Limit)
    });
    let cells: String = ratios
        .iter()
        .map(|ratio| format!(" {ratio:6.2} |"))
        .collect();
    let change = 100.0 * (ratios[ratios.len() - 1] / ratios[0] - 1.0);
    println!("| {name:<10} |{cells} {change:+5.0}% |");
}

fn main() {
    println!("Times as multiples of the limit's.\n");
    println!(
        "| Job        |{} Change |",
        MEGABYTES.map(|size| format!(" {size:3} MB |")).concat()
    );
    println!("|------------|{}", "-------:|".repeat(MEGABYTES.len() + 1));
    report("crop", |size| {
        workload::<f32>(size, [1, 256, 1024], [1, 224, 992], |x, mut out| {
            out.assign(&x.slice(t![..., 16..-16, 16..-16]));
        })
    });
    report("mirror", |size| {
        workload::<u8>(size, [480, 640, 3], [480, 640, 3], |x, mut out| {
            out.assign(&x.slice(t![.., .., ::-1]))
        })
    });
    report("pad", |size| {
        workload::<f32>(size, [3, 224, 224], [3, 230, 230], |x, mut out| {
            x.pad_into(&mut out, pad![..., 3, 3], PadMode::Reflect);
        })
    });
    report("transpose", |size| {
        workload::<f32>(size, [1, 1024, 1024], [1, 1024, 1024], |x, mut out| {
            out.assign(&x.permute(axes![0, 1, 3, 2]));
        })
    });
}
