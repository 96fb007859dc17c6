//! Jobs that compute as they move.

use std::array::from_fn;
use std::ops::Range;

use mdarray::expr::Expression;
use ndarray::{Zip, s};
use rankwise::{PadMode, Quantization, Quantized, Reshape, armnn, axes, pad, t, zip};

use super::views::*;
use rankwise_benches::one_pass::bytes_of_lines;
use rankwise_benches::workload::Contestant::*;
use rankwise_benches::workload::{Builder, Workload};

const CHANNELS: usize = 256;

/// A scale and a zero point for each channel.
fn quantization() -> ([f32; CHANNELS], [f32; CHANNELS]) {
    (
        from_fn(|channel| 0.01 + channel as f32 / 4096.0),
        from_fn(|channel| (channel % 7) as f32 - 3.0),
    )
}

fn dequantize(value: i8, scale: f32, zero: f32) -> f32 {
    (f32::from(value) - zero) * scale
}

pub fn dequantize_outer(name: &'static str) -> Workload {
    const FLAT: [usize; 2] = [CHANNELS, 256 * 3 * 3];
    let (scales, zeros) = quantization();
    let per_axis = Quantization::per_axis(0, &scales, &zeros.map(|zero| zero as i8)).unwrap();
    Builder::<i8, f32>::new(name, &FLAT, &FLAT)
        .enter(Rankwise, move |x, out| {
            let x = Quantized::new(rw!(x, [256, 256, 3, 3]), &per_axis).unwrap();
            x.dequantize_into(&mut rw!(mut out, [256, 256, 3, 3]));
        })
        .enter(Ndarray, move |x, out| {
            let (x, mut out) = (nd(x, FLAT), nd_mut(out, FLAT));
            for (c, (scale, zero)) in scales.into_iter().zip(zeros).enumerate() {
                out.row_mut(c)
                    .zip_mut_with(&x.row(c), |y, &q| *y = dequantize(q, scale, zero));
            }
        })
        .enter(Mdarray, move |x, out| {
            let (x, mut out) = (md(x, FLAT), md_mut(out, FLAT));
            for (c, (scale, zero)) in scales.into_iter().zip(zeros).enumerate() {
                out.at_mut(c)
                    .zip(x.at(c))
                    .for_each(|(y, &q)| *y = dequantize(q, scale, zero));
            }
        })
        .enter(Rten, move |x, out| {
            let (x, mut out) = (rt(x, FLAT), rt_mut(out, FLAT));
            for (c, (scale, zero)) in scales.into_iter().zip(zeros).enumerate() {
                let (to, from) = (
                    out.slice_mut(c).into_slice_mut().unwrap(),
                    x.slice(c).data().unwrap(),
                );
                to.iter_mut()
                    .zip(from)
                    .for_each(|(y, &q)| *y = dequantize(q, scale, zero));
            }
        })
        .enter_eigen(&[scales, zeros].concat())
        .against_one_pass()
}

pub fn dequantize_inner(name: &'static str) -> Workload {
    const FLAT: [usize; 2] = [56 * 56, CHANNELS];
    let (scales, zeros) = quantization();
    let per_axis = Quantization::per_axis(3, &scales, &zeros.map(|zero| zero as i8)).unwrap();
    Builder::<i8, f32>::new(name, &FLAT, &FLAT)
        .enter(Rankwise, move |x, out| {
            let x = Quantized::new(rw!(x, [1, 56, 56, 256]), &per_axis).unwrap();
            x.dequantize_into(&mut rw!(mut out, [1, 56, 56, 256]));
        })
        .enter(Ndarray, move |x, out| {
            Zip::from(nd_mut(out, FLAT))
                .and(nd(x, FLAT))
                .and_broadcast(nd(&scales, CHANNELS))
                .and_broadcast(nd(&zeros, CHANNELS))
                .for_each(|y, &q, &scale, &zero| *y = dequantize(q, scale, zero));
        })
        .enter(Mdarray, move |x, out| {
            let channels = md(&scales, [CHANNELS]).zip(md(&zeros, [CHANNELS]));
            let all = md_mut(out, FLAT).zip(md(x, FLAT)).zip(channels);
            all.for_each(|((y, &q), (&scale, &zero))| *y = dequantize(q, scale, zero));
        })
        .enter(Rten, move |x, out| {
            let (x, mut out) = (rt(x, FLAT), rt_mut(out, FLAT));
            for row in 0..FLAT[0] {
                let (to, from) = (
                    out.slice_mut(row).into_slice_mut().unwrap(),
                    x.slice(row).data().unwrap(),
                );
                let all = to.iter_mut().zip(from).zip(scales.iter().zip(&zeros));
                all.for_each(|((y, &q), (&scale, &zero))| *y = dequantize(q, scale, zero));
            }
        })
        .enter_eigen(&[scales, zeros].concat())
        .against_one_pass()
}

pub fn min_max(name: &'static str) -> Workload {
    const LEN: [usize; 1] = [1_000_000];
    const NOTHING: (f32, f32) = (f32::INFINITY, f32::NEG_INFINITY);
    // Comparisons are many times faster than `f32::min`, which minds NaN.
    let widen = |(low, high): (f32, f32), &x: &f32| {
        (
            if x < low { x } else { low },
            if x > high { x } else { high },
        )
    };
    Builder::<f32, f32>::new(name, &LEN, &[2])
        .enter(Rankwise, |x, out| {
            (out[0], out[1]) = armnn::min_max(&rw!(x, [1_000_000])).unwrap()
        })
        .enter(Ndarray, move |x, out| {
            (out[0], out[1]) = nd(x, LEN).fold(NOTHING, widen)
        })
        .enter(Mdarray, move |x, out| {
            (out[0], out[1]) = md(x, LEN).fold(NOTHING, widen)
        })
        .enter(Rten, move |x, out| {
            (out[0], out[1]) = rt(x, LEN).iter().fold(NOTHING, widen)
        })
        .enter_eigen::<u8>(&[])
        .against_one_pass()
}

/// A centre crop of a frame, as a normalized, zero-padded BGR image with a plane for each channel.
pub fn preprocess(name: &'static str) -> Workload {
    const FROM: [usize; 3] = [1080, 1920, 3];
    const TO: [usize; 3] = [3, 672, 672];
    const BORDERS: [(Range<usize>, Range<usize>); 4] = [
        (0..16, 0..672),
        (656..672, 0..672),
        (16..656, 0..16),
        (16..656, 656..672),
    ];
    const MEAN: [f32; 3] = [103.53, 116.28, 123.675];
    const DEVIATION: [f32; 3] = [57.375, 57.12, 58.395];
    let normalize = |x: u8, mean: f32, deviation: f32| (f32::from(x) - mean) / deviation;
    let by_rankwise = move |x: &[u8], out: &mut [f32], threads: bool| {
        let (x, mut out) = (rw!(x, [1080, 1920, 3]), rw!(mut out, [3, 672, 672]));
        let planes = x
            .slice(t![220..+640, 640..+640, ::-1])
            .permute(axes![2, 0, 1]);
        let inputs = zip((planes, rw!(&MEAN, [3, 1, 1]), rw!(&DEVIATION, [3, 1, 1])));
        let mut inside = out.slice_mut(t![.., 16..-16, 16..-16]);
        let each = |(x, mean, deviation)| normalize(x, mean, deviation);
        if threads {
            inputs.par().map_into(&mut inside, each);
        } else {
            inputs.map_into(&mut inside, each);
        }
        for border in [t![.., ..16], t![.., -16..]] {
            out.slice_mut(border).fill(0.0);
        }
        for border in [t![.., 16..-16, ..16], t![.., 16..-16, -16..]] {
            out.slice_mut(border).fill(0.0);
        }
    };
    Builder::<u8, f32>::new(name, &FROM, &TO)
        .enter(Rankwise, move |x, out| by_rankwise(x, out, false))
        .enter_two_threads(move |x, out| by_rankwise(x, out, true))
        .enter(Ndarray, move |x, out| {
            let (x, mut out) = (nd(x, FROM), nd_mut(out, TO));
            for (rows, columns) in BORDERS {
                out.slice_mut(s![.., rows, columns]).fill(0.0);
            }
            for (c, (mean, deviation)) in MEAN.into_iter().zip(DEVIATION).enumerate() {
                let plane = x.slice(s![220..860, 640..1280, 2 - c]);
                let mut inside = out.slice_mut(s![c, 16..656, 16..656]);
                inside.zip_mut_with(&plane, |y, &x| *y = normalize(x, mean, deviation));
            }
        })
        .enter(Mdarray, move |x, out| {
            let (x, mut out) = (md(x, FROM), md_mut(out, TO));
            for (rows, columns) in BORDERS {
                out.view_mut(.., rows, columns).fill(0.0);
            }
            for (c, (mean, deviation)) in MEAN.into_iter().zip(DEVIATION).enumerate() {
                let pairs =
                    out.view_mut(c, 16..656, 16..656)
                        .zip(x.view(220..860, 640..1280, 2 - c));
                pairs.for_each(|(y, &x)| *y = normalize(x, mean, deviation));
            }
        })
        .enter(Rten, move |x, out| {
            let (x, mut out) = (rt(x, FROM), rt_mut(out, TO));
            for (rows, columns) in BORDERS {
                out.slice_mut((.., rows, columns)).fill(0.0);
            }
            for (c, (mean, deviation)) in MEAN.into_iter().zip(DEVIATION).enumerate() {
                let plane = x.slice((220..860, 640..1280, 2 - c));
                let mut inside = out.slice_mut((c, 16..656, 16..656));
                for (to, from) in inside.lanes_mut(1).zip(plane.lanes(1)) {
                    to.zip(from)
                        .for_each(|(y, &x)| *y = normalize(x, mean, deviation));
                }
            }
        })
        .enter_eigen(&[MEAN, DEVIATION].concat())
        .reading(|x| bytes_of_lines(nd(x, FROM).slice(s![220..860, 640..1280, ..])))
        .against_one_pass()
}

/// One step of a five-point stencil with periodic borders.
pub fn heat(name: &'static str) -> Workload {
    const N: usize = 512;
    let step = |here: f32, around: [f32; 4]| {
        here + 0.2 * (around[0] + around[1] + around[2] + around[3] - 4.0 * here)
    };
    let halo = std::cell::RefCell::new(rankwise::Tensor::zeros(rankwise::shape![514, 514]));
    Builder::<f32, f32>::new(name, &[N, N], &[N, N])
        .enter(Rankwise, move |x, out| {
            let (x, mut out, mut halo) = (
                rw!(x, [512, 512]),
                rw!(mut out, [512, 512]),
                halo.borrow_mut(),
            );
            x.pad_into(&mut halo, pad![1, 1], PadMode::Wrap);
            let (up, down) = (halo.slice(t![..-2, 1..-1]), halo.slice(t![2.., 1..-1]));
            let (left, right) = (halo.slice(t![1..-1, ..-2]), halo.slice(t![1..-1, 2..]));
            zip((halo.slice(t![1..-1, 1..-1]), up, down, left, right))
                .map_into(&mut out, |(here, up, down, left, right)| {
                    step(here, [up, down, left, right])
                });
        })
        .enter(PlainLoop, move |x, out| {
            let row = |y: usize| &x[y % N * N..][..N];
            for (y, out) in out.chunks_exact_mut(N).enumerate() {
                let (up, here, down) = (row(y + N - 1), row(y), row(y + 1));
                let cell = |i: usize, left: usize, right: usize| {
                    step(here[i], [up[i], down[i], here[left], here[right]])
                };
                out[0] = cell(0, N - 1, 1);
                (1..N - 1).for_each(|i| out[i] = cell(i, i - 1, i + 1));
                out[N - 1] = cell(N - 1, N - 2, 0);
            }
        })
        .finish()
}
