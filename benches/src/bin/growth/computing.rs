//! Jobs that compute, by the size of their input, against one pass over it and the output.
//!
//! A large output exists beforehand. A new one would come from the operating system only above some
//! size, and that step in the time would hide the one that we look for.

use std::hint::black_box;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};
use rankwise::prelude::*;
use rankwise_benches::one_pass::one_passes;
use rankwise_benches::timing::race;
use rankwise_benches::workload::{Sample, random_bits};

use crate::peak::with_peak;
use crate::{Cost, Job};

/// The input's extents after the first, which grows.
const PLANE: [usize; 2] = [1000, 64];

pub const JOBS: &[Job] = &[
    ("add-assign", |size| in_place(size, |x, mut y| y += x)),
    ("add-assign-transposed", |size| {
        in_place(size, |x, y| {
            let mut y = y.reshape([PLANE[1], PLANE[0], x.extents()[0]]);
            y += x.transpose();
        })
    }),
    ("sum-transposed", |size| {
        allocating(size, |x| vec![x.transpose().sum()])
    }),
    ("sum-outer", |size| {
        allocating(size, |x| x.sum_axis(Axis::<0>).into_vec())
    }),
    ("sum-last", |size| {
        allocating(size, |x| x.sum_axis(Axis::<2>).into_vec())
    }),
    ("argmax-middle", |size| {
        allocating(size, |x| x.argmax_axis(Axis::<1>).into_vec())
    }),
    ("mean-pool", |size| {
        allocating(size, |x| {
            reduce!(x, "n (h 4) (w 4) -> n h w", mean).into_vec()
        })
    }),
];

fn input(megabytes: usize) -> Tensor3<f32> {
    let count = (megabytes * 1_000_000).div_ceil(PLANE[0] * PLANE[1] * size_of::<f32>());
    let mut x = Tensor3::zeros([count, PLANE[0], PLANE[1]]);
    for (element, bits) in x.as_mut_slice().iter_mut().zip(random_bits()) {
        *element = f32::from_random(bits);
    }
    x
}

fn in_place(megabytes: usize, job: fn(View3<f32>, ViewMut3<f32>)) -> Cost {
    let x = input(megabytes);
    let mut y = x.clone();
    let extra_bytes = with_peak(|| job(x.view(), y.view_mut())).1;
    let time = over_limit(&x, size_of_val(y.as_slice()), || {
        job(x.view(), y.view_mut())
    });
    Cost { time, extra_bytes }
}

fn allocating<O>(megabytes: usize, job: fn(View3<f32>) -> Vec<O>) -> Cost {
    let x = input(megabytes);
    let (output, peak) = with_peak(|| job(x.view()));
    let output_bytes = size_of_val(output.as_slice());
    let time = over_limit(&x, output_bytes, || drop(black_box(job(x.view()))));
    Cost {
        time,
        extra_bytes: peak - output_bytes,
    }
}

fn over_limit(x: &Tensor3<f32>, output_bytes: usize, mut job: impl FnMut()) -> f64 {
    let mut output = Tensor1::full([output_bytes.div_ceil(4)], 1.0_f32);
    let passes = one_passes();
    let times = race(
        1 + passes.len(),
        6,
        Duration::from_millis(2),
        |contestant| match contestant {
            0 => job(),
            _ => passes[contestant - 1](
                &[cast_slice(x.as_slice())],
                black_box(cast_slice_mut(output.as_mut_slice())),
            ),
        },
    );
    times[0] / times[1..].iter().copied().fold(f64::INFINITY, f64::min)
}
