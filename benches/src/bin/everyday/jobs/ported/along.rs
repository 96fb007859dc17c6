//! Sorts, statistics and scans.

use ndarray::{Array1, Axis};
use rankwise::prelude::*;

use crate::input::{Input, MATRIX, WIDE_MATRIX};
use crate::job::Job;

pub fn sort_rows() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().sort(1))
        .reads("x", x)
        .ndarray(move || {
            let mut sorted = x.ndarray().to_owned();
            for mut row in sorted.rows_mut() {
                row.as_slice_mut().unwrap().sort_unstable_by(f32::total_cmp);
            }
            sorted
        })
        .numpy("return np.sort(x, 1)")
}

pub fn sort_floats() -> Job {
    let x = Input::<f64, 1>::random(0, [1_000_000]);
    Job::new(move || x.rankwise().sort(0))
        .reads("x", x)
        .ndarray(move || {
            let mut sorted = x.ndarray().to_vec();
            sorted.sort_unstable_by(f64::total_cmp);
            sorted
        })
        .numpy("return np.sort(x)")
}

pub fn sort_integers() -> Job {
    let x = Input::new(
        WIDE_MATRIX.data.iter().map(|x| (x * 1e15) as i64),
        [1_000_000],
    );
    Job::new(move || x.rankwise().sort(0))
        .reads("x", x)
        .ndarray(move || {
            let mut sorted = x.ndarray().to_vec();
            sorted.sort_unstable();
            sorted
        })
        .numpy("return np.sort(x)")
}

/// The value `share` of the way from the element of rank `position` to the next.
fn between_ranks(mut xs: Vec<f64>, position: usize, share: f64) -> f64 {
    let (below, &mut next, _) = xs.select_nth_unstable_by(position + 1, f64::total_cmp);
    let found = below
        .iter()
        .fold(f64::MIN, |a, &b| if b > a { b } else { a });
    found + (next - found) * share
}

pub fn median<const AXIS: usize>() -> Job {
    let x = *WIDE_MATRIX;
    Job::new(move || x.rankwise().median_axis(AXIS))
        .reads("x", x)
        .ndarray(move || {
            x.ndarray()
                .map_axis(Axis(AXIS), |lane| between_ranks(lane.to_vec(), 499, 0.5))
        })
        .numpy(["return np.median(x, 0)", "return np.median(x, 1)"][AXIS])
}

pub fn quantile() -> Job {
    let x = *WIDE_MATRIX;
    Job::new(move || x.rankwise().quantile(0.75))
        .reads("x", x)
        .ndarray(move || between_ranks(x.data.to_vec(), 749_999, 0.25))
        .numpy("return np.quantile(x, 0.75)")
}

pub fn unique_labels() -> Job {
    let x = Input::<i32, 1>::random(0, [1_000_000]);
    Job::new(move || x.rankwise().unique().1)
        .reads("x", x)
        .ndarray(move || {
            let mut sorted = x.ndarray().to_vec();
            sorted.sort_unstable();
            Vec::from_iter(sorted.chunk_by(i32::eq).map(<[i32]>::len))
        })
        .numpy("return np.unique_counts(x).counts")
}

pub fn std_outer() -> Job {
    let x = *WIDE_MATRIX;
    Job::new(move || x.rankwise().std_axis(0, 0))
        .reads("x", x)
        .rounding_differently()
        .ndarray(move || x.ndarray().std_axis(Axis(0), 0.0))
        .numpy("return x.std(0)")
}

pub fn cumsum_outer() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().cumsum(0))
        .reads("x", x)
        .in_their_own_type()
        .ndarray(move || {
            let mut sums = x.ndarray().to_owned();
            sums.accumulate_axis_inplace(Axis(0), |&before, x| *x += before);
            sums
        })
        .numpy("return x.cumsum(0)")
}

pub fn cumprod_outer() -> Job {
    let x = Input::new(
        WIDE_MATRIX.data.iter().map(|x| x + 0.5),
        WIDE_MATRIX.extents,
    );
    Job::new(move || x.rankwise().cumprod(0))
        .reads("x", x)
        .ndarray(move || x.ndarray().cumprod(Axis(0)))
        .numpy("return x.cumprod(0)")
}

pub fn product_short_rows() -> Job {
    let x = Input::new(WIDE_MATRIX.data.iter().map(|x| x + 0.5), [20_000, 50]);
    Job::new(move || x.rankwise().product_axis(1))
        .reads("x", x)
        .rounding_differently()
        .ndarray(move || x.ndarray().product_axis(Axis(1)))
        .numpy("return x.prod(1)")
}

pub fn sum_each_row() -> Job {
    let x = Input::<f64, 2>::random(0, [100_000, 3]);
    Job::new(move || Vec::from_iter(x.rankwise().axis_iter(0).map(|row| row.sum())))
        .reads("x", x)
        .ndarray(move || Array1::from_iter(x.ndarray().axis_iter(Axis(0)).map(|row| row.sum())))
        .numpy("return x.sum(1)")
}
