//! Copies, by the size of their output, against a plain copy.

use std::time::Duration;

use rankwise::prelude::*;
use rankwise_benches::timing::race;
use rankwise_benches::workload::Contestant::{Limit, Rankwise};
use rankwise_benches::workload::{Builder, Sample};

use crate::peak::with_peak;
use crate::{Cost, Job};

pub const JOBS: &[Job] = &[
    ("crop", |size| {
        measure::<f32>(size, [1, 256, 1024], [1, 224, 992], |x, mut out| {
            out.assign(&x.slice(t![..., 16..-16, 16..-16]));
        })
    }),
    ("mirror", |size| {
        measure::<u8>(size, [480, 640, 3], [480, 640, 3], |x, mut out| {
            out.assign(&x.slice(t![.., .., ::-1]))
        })
    }),
    ("pad", |size| {
        measure::<f32>(size, [3, 224, 224], [3, 230, 230], |x, mut out| {
            x.pad_into(&mut out, pad![..., 3, 3], PadMode::Reflect);
        })
    }),
    ("transpose", |size| {
        measure::<f32>(size, [1, 1024, 1024], [1, 1024, 1024], |x, mut out| {
            out.assign(&x.permute(axes![0, 1, 3, 2]));
        })
    }),
];

/// The output has the extents `to` after a first axis that brings it to about `megabytes`.
fn measure<T: Sample>(
    megabytes: usize,
    from: [usize; 3],
    to: [usize; 3],
    job: fn(View4<T>, ViewMut4<T>),
) -> Cost {
    let count = (megabytes * 1_000_000).div_ceil(to.iter().product::<usize>() * size_of::<T>());
    let [from, to] = [from, to].map(|[a, b, c]| [count, a, b, c]);
    let mut workload = Builder::<T, T>::new("growth", &from, &to)
        .enter(Rankwise, move |x, out| {
            job(
                View::from_slice(x, from).unwrap(),
                ViewMut::from_slice(out, to).unwrap(),
            );
        })
        .against_copy();
    let contestants = workload.contestants();
    let entries_of = |wanted| {
        Vec::from_iter((0..contestants.len()).filter(|&entry| contestants[entry] == wanted))
    };
    let entries = [entries_of(Rankwise), entries_of(Limit)].concat();
    let times = race(entries.len(), 10, Duration::from_millis(4), |nth| {
        workload.run(entries[nth])
    });
    Cost {
        time: times[0] / times[1..].iter().copied().fold(f64::INFINITY, f64::min),
        extra_bytes: with_peak(|| workload.run(entries[0])).1,
    }
}
