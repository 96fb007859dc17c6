//! Looks for cliffs: times thousands of strided copies, and lists the worst against ndarray and
//! against the limit.

use std::fmt;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{ArrayBase, ArrayView, ArrayViewMut, Dimension, Ix2, Ix3, Ix4, RawData, Slice};
use rankwise::{Broadcast, Rank, Shape, View, ViewMut};
use rankwise_benches::limit::{SLACK, plain_copies};
use rankwise_benches::rounds::time_in_rounds;
use rankwise_benches::timing::{format_time, geometric_mean, race};
use rankwise_benches::workload::{Sample, random_bits};

/// The most of ndarray's time that any case may take.
const TOLERANCE: f64 = 1.15;
const LISTED: usize = 12;

/// A view of a dense tensor, to copy from or into.
#[derive(Clone)]
struct Case {
    size: usize,
    extents: Vec<usize>,
    /// For each axis, how many positions are left off its end, and the step.
    slices: Vec<(usize, isize)>,
    order: Vec<usize>,
    /// Whether both buffers start one element past their allocation's start.
    unaligned: bool,
    /// Whether the view is the destination.
    writes: bool,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} u{} {:?}",
            if self.writes { "into" } else { "from" },
            8 * self.size,
            self.extents
        )?;
        if self.slices.iter().any(|&slice| slice != (0, 1)) {
            let item = |&(cut, step): &(usize, isize)| {
                let range = if cut == 0 {
                    "..".into()
                } else {
                    format!("..-{cut}")
                };
                if step == 1 {
                    range
                } else {
                    format!("{range};{step}")
                }
            };
            write!(
                f,
                " t![{}]",
                self.slices.iter().map(item).collect::<Vec<_>>().join(", ")
            )?;
        }
        if !self.order.is_sorted() {
            write!(f, " axes!{:?}", self.order)?;
        }
        f.write_str(if self.unaligned { " unaligned" } else { "" })
    }
}

fn permutations(rank: usize) -> Vec<Vec<usize>> {
    let Some(last) = rank.checked_sub(1) else {
        return vec![vec![]];
    };
    let extend =
        |order: Vec<usize>| (0..rank).map(move |at| [&order[..at], &[last], &order[at..]].concat());
    permutations(last).into_iter().flat_map(extend).collect()
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |extents: &[usize], slices: &[(usize, isize)], order: &[usize], writes| {
        for size in [1, 2, 4, 8] {
            let (extents, slices, order) = (extents.to_vec(), slices.to_vec(), order.to_vec());
            let unaligned = extents[0] % 2 == 1;
            cases.push(Case {
                size,
                extents,
                slices,
                order,
                unaligned,
                writes,
            });
        }
    };
    let whole = (0, 1);
    for (height, width) in [(7, 9), (63, 101), (32, 256)] {
        for inner in 1..=16 {
            for step in [1isize, 2, 3, 4, -1, -2, -3, -4] {
                for writes in [false, true] {
                    let pace = step.unsigned_abs();
                    // Short rows with a gap after each, and whole pixels skipped or reversed.
                    add(
                        &[height * width, inner * pace + 1],
                        &[whole, (1, step)],
                        &[0, 1],
                        writes,
                    );
                    add(
                        &[height, width * pace, inner],
                        &[whole, (0, step), whole],
                        &[0, 1, 2],
                        writes,
                    );
                }
            }
        }
    }
    let shapes: [&[usize]; 19] = [
        &[31, 33],
        &[512, 512],
        &[1001, 999],
        &[50_001, 3],
        &[5, 32_768],
        &[4096, 16],
        &[9, 11, 13],
        &[64, 64, 64],
        &[67, 61, 71],
        &[241, 321, 3],
        &[4, 256, 256],
        &[20_001, 3, 3],
        &[5, 7, 3, 9],
        &[16, 32, 16, 32],
        &[19, 23, 21, 25],
        &[8, 3, 64, 64],
        &[7, 57, 55, 3],
        &[2, 2, 8192, 2],
        &[63, 65, 3, 3],
    ];
    for extents in shapes {
        for order in permutations(extents.len()) {
            add(extents, &vec![whole; extents.len()], &order, false);
        }
    }
    cases
}

/// Seconds.
#[derive(Clone, Copy)]
struct Times {
    rankwise: f64,
    ndarray: f64,
    limit: f64,
}

impl Times {
    fn over_ndarray(&self) -> f64 {
        self.rankwise / self.ndarray
    }

    fn over_limit(&self) -> f64 {
        self.rankwise / self.limit
    }
}

impl Case {
    fn apply<S: RawData, D: Dimension>(&self, mut dense: ArrayBase<S, D>) -> ArrayBase<S, D> {
        dense.slice_each_axis_inplace(|axis| {
            let (cut, step) = self.slices[axis.axis.index()];
            Slice::from(..axis.len - cut).step_by(step)
        });
        let mut order = dense.raw_dim();
        order.slice_mut().copy_from_slice(&self.order);
        dense.permuted_axes(order)
    }

    /// The seconds of rankwise, of ndarray and of the limit.
    fn time(&self, pool: &mut Pool, passes: usize) -> [f64; 3] {
        match self.size {
            1 => self.time_as::<u8>(pool, passes),
            2 => self.time_as::<u16>(pool, passes),
            4 => self.time_as::<u32>(pool, passes),
            _ => self.time_as::<u64>(pool, passes),
        }
    }

    fn time_as<T: Sample>(&self, pool: &mut Pool, passes: usize) -> [f64; 3] {
        match self.extents.len() {
            2 => self.time_at::<T, Ix2, Rank<2>>(pool, passes),
            3 => self.time_at::<T, Ix3, Rank<3>>(pool, passes),
            _ => self.time_at::<T, Ix4, Rank<4>>(pool, passes),
        }
    }

    /// Checks that the two libraries agree, and times their `assign` on the same views.
    fn time_at<T: Sample, D: Dimension, S: Shape + Broadcast<S>>(
        &self,
        pool: &mut Pool,
        passes: usize,
    ) -> [f64; 3] {
        let skipped = usize::from(self.unaligned);
        let len = self.extents.iter().product();
        let input: &[T] = &cast_slice(&pool.input)[skipped..][..len];
        let output: &mut [T] = &mut cast_slice_mut(&mut pool.output)[skipped..][..len];
        let mut extents = D::zeros(self.extents.len());
        extents.slice_mut().copy_from_slice(&self.extents);
        let view = self.apply(ArrayView::from_shape(extents.clone(), input).unwrap());
        let (shape, bytes) = (view.raw_dim(), view.len() * size_of::<T>());
        let first = (view.as_ptr().addr() - input.as_ptr().addr()) / size_of::<T>();
        let copies = plain_copies();

        let assign =
            |contestant: usize, calls: usize, output: &mut [T]| match (contestant, self.writes) {
                (0, writes) => {
                    let (extents, strides) = (view.shape(), view.strides());
                    let (mut to, from) = if writes {
                        let to = ViewMut::<T, S>::from_strided(output, extents, strides, first);
                        (
                            to.unwrap(),
                            View::<T, S>::from_slice(&input[..view.len()], extents).unwrap(),
                        )
                    } else {
                        let to = ViewMut::from_slice(&mut output[..view.len()], extents);
                        (
                            to.unwrap(),
                            View::from_strided(input, extents, strides, first).unwrap(),
                        )
                    };
                    (0..calls).for_each(|_| black_box(&mut to).assign(black_box(&from)));
                }
                (1, writes) => {
                    let (mut to, from) = if writes {
                        let to = ArrayViewMut::from_shape(extents.clone(), output).unwrap();
                        (
                            self.apply(to),
                            ArrayView::from_shape(shape.clone(), input).unwrap(),
                        )
                    } else {
                        (
                            ArrayViewMut::from_shape(shape.clone(), output).unwrap(),
                            view.clone(),
                        )
                    };
                    (0..calls).for_each(|_| black_box(&mut to).assign(black_box(&from)));
                }
                _ => {
                    let output = &mut cast_slice_mut(output)[..bytes];
                    (0..calls).for_each(|_| {
                        copies[contestant - 2](cast_slice(&pool.input), black_box(output))
                    });
                }
            };
        let [ours, theirs] = [0, 1].map(|contestant| {
            output.fill(T::zeroed());
            assign(contestant, 1, output);
            cast_slice::<T, u8>(output).to_vec()
        });
        assert!(ours == theirs, "{self}: rankwise and ndarray disagree");

        // Enough calls to hide the making of the views.
        let calls = 1 + 30_000 / bytes.max(300);
        let turn = Duration::from_micros(100);
        let times = race(2 + copies.len(), passes, turn, |contestant| {
            assign(contestant, calls, output)
        });
        let limit = times[2..].iter().copied().fold(f64::INFINITY, f64::min);
        [times[0], times[1], limit].map(|seconds| seconds / calls as f64)
    }
}

/// Buffers that are large enough for every case.
struct Pool {
    input: Vec<u64>,
    output: Vec<u64>,
}

fn print_worst(title: &str, results: &mut [(Case, Times)], ratio: fn(&Times) -> f64) {
    results.sort_by(|a, b| ratio(&b.1).total_cmp(&ratio(&a.1)));
    let mean = geometric_mean(results.iter().map(|(_, times)| ratio(times)));
    println!("\nAgainst {title}: {mean:.2} of its time on geometric mean. The worst:\n");
    println!("| {:>8} | / ndarray | / limit | Case", "rankwise");
    println!("|---------:|----------:|--------:|-----");
    for (case, times) in results.iter().take(LISTED) {
        let (time, peer, limit) = (
            format_time(times.rankwise),
            times.over_ndarray(),
            times.over_limit(),
        );
        println!("| {time:>8} | {peer:9.2} | {limit:7.1} | `{case}`");
    }
}

fn main() -> ExitCode {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let mut cases = cases();
    cases.retain(|case| {
        filters
            .iter()
            .all(|filter| case.to_string().contains(filter))
    });
    let Some(largest) = cases
        .iter()
        .map(|case| case.extents.iter().product::<usize>())
        .max()
    else {
        eprintln!(
            "usage: sweep [TEXT...]\n  TEXT   run only the cases whose description contains all of these"
        );
        return ExitCode::FAILURE;
    };
    let input: Vec<u64> = random_bits()
        .map(|bits| u64::from(bits) * 0x9e37_79b9)
        .take(largest + SLACK)
        .collect();
    let mut pool = Pool {
        output: input.clone(),
        input,
    };

    let total = cases.len();
    let times = time_in_rounds(&cases, 2, 6, |case, passes| case.time(&mut pool, passes));
    let times = times.into_iter().map(|[rankwise, ndarray, limit]| Times {
        rankwise,
        ndarray,
        limit,
    });
    let mut results = Vec::from_iter(cases.into_iter().zip(times));
    print_worst("ndarray", &mut results, Times::over_ndarray);
    print_worst("the limit", &mut results, Times::over_limit);
    let slow = results
        .iter()
        .filter(|(_, times)| times.over_ndarray() > TOLERANCE)
        .count();
    println!("\n{slow} of {total} cases take more than {TOLERANCE} of ndarray's time.");
    ExitCode::SUCCESS
}
