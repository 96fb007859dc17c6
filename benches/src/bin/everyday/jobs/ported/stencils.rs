//! The kernels of NPBench that step a grid through time.

#![allow(clippy::reversed_empty_ranges, reason = "ndarray counts from the end")]

use ndarray::{Array2, Array3, Zip, s};
use rankwise::prelude::*;

use crate::input::Input;
use crate::job::Job;

/// The NumPy entries spell this number out.
const STEPS: usize = 10;

/// Takes each step from one grid into the other, and then exchanges them.
fn alternate<G: Clone>(mut a: G, step: fn(&G, &mut G)) -> G {
    let mut b = a.clone();
    for _ in 0..STEPS {
        step(&a, &mut b);
        std::mem::swap(&mut a, &mut b);
    }
    a
}

fn jacobi_by(
    ours: fn(&Tensor2<f64>, &mut Tensor2<f64>),
    theirs: fn(&Array2<f64>, &mut Array2<f64>),
) -> Job {
    let x = Input::<f64, 2>::random(0, [350, 350]);
    Job::new(move || alternate(x.rankwise().to_tensor(), ours))
        .reads("x", x)
        .ndarray(move || alternate(x.ndarray().to_owned(), theirs))
        .numpy(
            "a, b = x.copy(), x.copy()
for _ in range(10):
    b[1:-1, 1:-1] = 0.2 * (a[1:-1, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] + a[2:, 1:-1] + a[:-2, 1:-1])
    a, b = b, a
return a",
        )
}

pub fn jacobi() -> Job {
    jacobi_by(
        |a, b| {
            let sum = a.slice(t![1:-1, 1:-1])
                + a.slice(t![1:-1, :-2])
                + a.slice(t![1:-1, 2:])
                + a.slice(t![2:, 1:-1])
                + a.slice(t![:-2, 1:-1]);
            b.slice_mut(t![1:-1, 1:-1]).assign(0.2 * sum);
        },
        |a, b| {
            let sum = &a.slice(s![1..-1, 1..-1])
                + &a.slice(s![1..-1, ..-2])
                + a.slice(s![1..-1, 2..])
                + a.slice(s![2.., 1..-1])
                + a.slice(s![..-2, 1..-1]);
            b.slice_mut(s![1..-1, 1..-1]).assign(&(0.2 * sum));
        },
    )
}

pub fn jacobi_zip() -> Job {
    jacobi_by(
        |a, b| {
            let (middle, left, right) = (
                a.slice(t![1:-1, 1:-1]),
                a.slice(t![1:-1, :-2]),
                a.slice(t![1:-1, 2:]),
            );
            zip((
                middle,
                left,
                right,
                a.slice(t![2:, 1:-1]),
                a.slice(t![:-2, 1:-1]),
            ))
            .map_into(&mut b.slice_mut(t![1:-1, 1:-1]), |(m, l, r, d, u)| {
                0.2 * (m + l + r + d + u)
            });
        },
        |a, b| {
            Zip::from(b.slice_mut(s![1..-1, 1..-1]))
                .and(a.slice(s![1..-1, 1..-1]))
                .and(a.slice(s![1..-1, ..-2]))
                .and(a.slice(s![1..-1, 2..]))
                .and(a.slice(s![2.., 1..-1]))
                .and(a.slice(s![..-2, 1..-1]))
                .for_each(|b, m, l, r, d, u| *b = 0.2 * (m + l + r + d + u));
        },
    )
}

fn heat_by(
    ours: fn(&Tensor3<f64>, &mut Tensor3<f64>),
    theirs: fn(&Array3<f64>, &mut Array3<f64>),
) -> Job {
    let x = Input::<f64, 3>::random(0, [70, 70, 70]);
    Job::new(move || alternate(x.rankwise().to_tensor(), ours))
        .reads("x", x)
        .ndarray(move || alternate(x.ndarray().to_owned(), theirs))
        .numpy(
            "a, b = x.copy(), x.copy()
for _ in range(10):
    m = a[1:-1, 1:-1, 1:-1]
    b[1:-1, 1:-1, 1:-1] = (
        0.125 * (a[2:, 1:-1, 1:-1] - 2.0 * m + a[:-2, 1:-1, 1:-1])
        + 0.125 * (a[1:-1, 2:, 1:-1] - 2.0 * m + a[1:-1, :-2, 1:-1])
        + 0.125 * (a[1:-1, 1:-1, 2:] - 2.0 * m + a[1:-1, 1:-1, :-2])
        + m
    )
    a, b = b, a
return a",
        )
}

pub fn heat() -> Job {
    heat_by(
        |a, b| {
            let m = a.slice(t![1:-1, 1:-1, 1:-1]);
            b.slice_mut(t![1:-1, 1:-1, 1:-1]).assign(
                0.125 * (a.slice(t![2:, 1:-1, 1:-1]) - 2.0 * m + a.slice(t![:-2, 1:-1, 1:-1]))
                    + 0.125
                        * (a.slice(t![1:-1, 2:, 1:-1]) - 2.0 * m + a.slice(t![1:-1, :-2, 1:-1]))
                    + 0.125
                        * (a.slice(t![1:-1, 1:-1, 2:]) - 2.0 * m + a.slice(t![1:-1, 1:-1, :-2]))
                    + m,
            );
        },
        |a, b| {
            let m = &a.slice(s![1..-1, 1..-1, 1..-1]);
            let next = 0.125
                * (&a.slice(s![2.., 1..-1, 1..-1]) - 2.0 * m + a.slice(s![..-2, 1..-1, 1..-1]))
                + 0.125
                    * (&a.slice(s![1..-1, 2.., 1..-1]) - 2.0 * m + a.slice(s![1..-1, ..-2, 1..-1]))
                + 0.125
                    * (&a.slice(s![1..-1, 1..-1, 2..]) - 2.0 * m + a.slice(s![1..-1, 1..-1, ..-2]))
                + m;
            b.slice_mut(s![1..-1, 1..-1, 1..-1]).assign(&next);
        },
    )
}

pub fn heat_zip() -> Job {
    fn flow(after: f64, middle: f64, before: f64) -> f64 {
        0.125 * (after - 2.0 * middle + before)
    }
    heat_by(
        |a, b| {
            let around = (
                a.slice(t![1:-1, 1:-1, 1:-1]),
                a.slice(t![2:, 1:-1, 1:-1]),
                a.slice(t![:-2, 1:-1, 1:-1]),
                a.slice(t![1:-1, 2:, 1:-1]),
                a.slice(t![1:-1, :-2, 1:-1]),
                a.slice(t![1:-1, 1:-1, 2:]),
                a.slice(t![1:-1, 1:-1, :-2]),
            );
            zip(around).map_into(
                &mut b.slice_mut(t![1:-1, 1:-1, 1:-1]),
                |(m, z2, z0, y2, y0, x2, x0)| {
                    flow(z2, m, z0) + flow(y2, m, y0) + flow(x2, m, x0) + m
                },
            );
        },
        // ndarray's `Zip` takes at most six arrays, so this takes two passes.
        |a, b| {
            let (m, mut b) = (
                a.slice(s![1..-1, 1..-1, 1..-1]),
                b.slice_mut(s![1..-1, 1..-1, 1..-1]),
            );
            Zip::from(&mut b)
                .and(m)
                .and(a.slice(s![2.., 1..-1, 1..-1]))
                .and(a.slice(s![..-2, 1..-1, 1..-1]))
                .and(a.slice(s![1..-1, 2.., 1..-1]))
                .and(a.slice(s![1..-1, ..-2, 1..-1]))
                .for_each(|b, &m, &z2, &z0, &y2, &y0| *b = flow(z2, m, z0) + flow(y2, m, y0));
            Zip::from(b)
                .and(m)
                .and(a.slice(s![1..-1, 1..-1, 2..]))
                .and(a.slice(s![1..-1, 1..-1, ..-2]))
                .for_each(|b, &m, &x2, &x0| *b = *b + flow(x2, m, x0) + m);
        },
    )
}

/// Steps the two electric fields and the magnetic one, and gives the last.
fn propagate<G>(mut fields: [G; 3], step: fn(&mut [G; 3], f64)) -> G {
    (0..STEPS).for_each(|time| step(&mut fields, time as f64));
    let [_, _, hz] = fields;
    hz
}

fn fdtd_by(ours: fn(&mut [Tensor2<f64>; 3], f64), theirs: fn(&mut [Array2<f64>; 3], f64)) -> Job {
    let fields = [0, 1, 2].map(|seed| Input::<f64, 2>::random(seed, [400, 450]));
    Job::new(move || propagate(fields.map(|field| field.rankwise().to_tensor()), ours))
        .reads("ex", fields[0])
        .reads("ey", fields[1])
        .reads("hz", fields[2])
        .ndarray(move || propagate(fields.map(|field| field.ndarray().to_owned()), theirs))
        .numpy(
            "ex, ey, hz = ex.copy(), ey.copy(), hz.copy()
for time in range(10):
    ey[0] = time
    ey[1:] -= 0.5 * (hz[1:] - hz[:-1])
    ex[:, 1:] -= 0.5 * (hz[:, 1:] - hz[:, :-1])
    hz[:-1, :-1] -= 0.7 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1])
return hz",
        )
}

pub fn fdtd() -> Job {
    fdtd_by(
        |[ex, ey, hz], time| {
            ey.slice_mut(t![0]).fill(time);
            *ey.slice_mut(t![1:]) -= 0.5 * (hz.slice(t![1:]) - hz.slice(t![:-1]));
            *ex.slice_mut(t![:, 1:]) -= 0.5 * (hz.slice(t![:, 1:]) - hz.slice(t![:, :-1]));
            *hz.slice_mut(t![:-1, :-1]) -= 0.7
                * (ex.slice(t![:-1, 1:]) - ex.slice(t![:-1, :-1]) + ey.slice(t![1:, :-1])
                    - ey.slice(t![:-1, :-1]));
        },
        |[ex, ey, hz], time| {
            ey.row_mut(0).fill(time);
            *ey.slice_mut(s![1.., ..]) -=
                &*(0.5 * (&hz.slice(s![1.., ..]) - &hz.slice(s![..-1, ..])));
            *ex.slice_mut(s![.., 1..]) -=
                &*(0.5 * (&hz.slice(s![.., 1..]) - &hz.slice(s![.., ..-1])));
            *hz.slice_mut(s![..-1, ..-1]) -= &*(0.7
                * (&ex.slice(s![..-1, 1..]) - &ex.slice(s![..-1, ..-1]) + ey.slice(s![1.., ..-1])
                    - ey.slice(s![..-1, ..-1])));
        },
    )
}

pub fn fdtd_zip() -> Job {
    fdtd_by(
        |[ex, ey, hz], time| {
            ey.slice_mut(t![0]).fill(time);
            zip((hz.slice(t![1:]), hz.slice(t![:-1])))
                .update(&mut ey.slice_mut(t![1:]), |e, (a, b)| *e -= 0.5 * (a - b));
            zip((hz.slice(t![:, 1:]), hz.slice(t![:, :-1])))
                .update(&mut ex.slice_mut(t![:, 1:]), |e, (a, b)| {
                    *e -= 0.5 * (a - b)
                });
            zip((
                ex.slice(t![:-1, 1:]),
                ex.slice(t![:-1, :-1]),
                ey.slice(t![1:, :-1]),
                ey.slice(t![:-1, :-1]),
            ))
            .update(&mut hz.slice_mut(t![:-1, :-1]), |h, (a, b, c, d)| {
                *h -= 0.7 * (a - b + c - d)
            });
        },
        |[ex, ey, hz], time| {
            ey.row_mut(0).fill(time);
            Zip::from(ey.slice_mut(s![1.., ..]))
                .and(hz.slice(s![1.., ..]))
                .and(hz.slice(s![..-1, ..]))
                .for_each(|e, a, b| *e -= 0.5 * (a - b));
            Zip::from(ex.slice_mut(s![.., 1..]))
                .and(hz.slice(s![.., 1..]))
                .and(hz.slice(s![.., ..-1]))
                .for_each(|e, a, b| *e -= 0.5 * (a - b));
            Zip::from(hz.slice_mut(s![..-1, ..-1]))
                .and(ex.slice(s![..-1, 1..]))
                .and(ex.slice(s![..-1, ..-1]))
                .and(ey.slice(s![1.., ..-1]))
                .and(ey.slice(s![..-1, ..-1]))
                .for_each(|h, a, b, c, d| *h -= 0.7 * (a - b + c - d));
        },
    )
}
