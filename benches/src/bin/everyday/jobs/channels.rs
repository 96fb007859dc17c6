//! Reductions of a frame's short last axis, and onto it. The peers are faster with a view for each
//! channel than with their own reductions, so they enter in both ways.

use ndarray::{Array2, Axis as NdAxis, Zip};
use rankwise::prelude::*;
use strided_basic::{ReduceOp, StridedView};

use super::{add_widely, larger, position_of_max};
use crate::input::{FRAME, HEIGHT, WIDTH};
use crate::job::Job;
use crate::strided;

const PIXELS: usize = HEIGHT * WIDTH;

fn zip_ndarray_channels<T>(f: impl Fn(f32, f32, f32) -> T) -> Array2<T> {
    let [r, g, b] = [0, 1, 2].map(|c| FRAME.ndarray().index_axis_move(NdAxis(2), c));
    Zip::from(r)
        .and(g)
        .and(b)
        .map_collect(|&r, &g, &b| f(r, g, b))
}

fn strided_channels() -> [StridedView<'static, f32>; 3] {
    [0, 1, 2].map(|c| FRAME.strided_as(&[PIXELS], &[3], c))
}

pub fn sum() -> Job {
    let x = *FRAME;
    let wide = |r, g, b| (f64::from(r) + f64::from(g) + f64::from(b)) as f32;
    let narrow = |r: f32, g: f32, b: f32| r + g + b;
    Job::new(move || x.rankwise().sum_axis(Axis::<2>))
        .reads("x", x)
        .ndarray(move || {
            x.ndarray()
                .map_axis(NdAxis(2), |pixel| pixel.fold(0.0, add_widely) as f32)
        })
        .ndarray(move || zip_ndarray_channels(wide))
        .strided(move || strided::zip3(strided_channels(), wide))
        .numpy("return (x[..., 0].astype(np.float64) + x[..., 1] + x[..., 2]).astype(np.float32)")
        .in_their_own_type()
        .ndarray(move || zip_ndarray_channels(narrow))
        .strided(move || strided::zip3(strided_channels(), narrow))
        .strided(move || strided::reduce_axes(&x.strided(), ReduceOp::Sum, &[2]))
        .numpy("return x[..., 0] + x[..., 1] + x[..., 2]")
}

pub fn max() -> Job {
    let x = *FRAME;
    let largest = |r, g, b| larger(larger(r, g), b);
    Job::new(move || x.rankwise().max_axis(Axis::<2>))
        .reads("x", x)
        .ndarray(move || zip_ndarray_channels(largest))
        .strided(move || strided::zip3(strided_channels(), largest))
        .strided(move || strided::reduce_axes(&x.strided(), ReduceOp::Max, &[2]))
        .numpy("return np.maximum(np.maximum(x[..., 0], x[..., 1]), x[..., 2])")
}

pub fn argmax() -> Job {
    let x = *FRAME;
    let position = |r, g, b| {
        if b > larger(r, g) {
            2
        } else {
            usize::from(g > r)
        }
    };
    Job::new(move || x.rankwise().argmax_axis(Axis::<2>))
        .reads("x", x)
        .ndarray(move || x.ndarray().map_axis(NdAxis(2), position_of_max))
        .ndarray(move || zip_ndarray_channels(position))
        .strided(move || strided::zip3(strided_channels(), position))
        .strided(move || strided::argmax_axis(&x.strided(), 2))
        .numpy("return x.argmax(axis=2)")
}

/// The mean of each channel. The peers sum the rows first, which gives them a long inner loop.
pub fn means() -> Job {
    let x = *FRAME;
    let mean = |sum: f64| (sum / PIXELS as f64) as f32;
    let strided_rows = move || x.strided_as(&[HEIGHT, WIDTH * 3], &[WIDTH as isize * 3, 1], 0);
    Job::new(move || reduce!(x.rankwise(), "h w c -> c", mean))
        .reads("x", x)
        .ndarray(move || {
            let columns = x.ndarray().fold_axis(NdAxis(0), 0.0, |&sum, x| add_widely(sum, x));
            columns.sum_axis(NdAxis(0)).mapv(mean)
        })
        .strided(move || {
            let columns = strided::wide_sum_axis(&strided_rows(), 0);
            let channel = |c| StridedView::<f64>::new(columns.data(), &[WIDTH], &[3], c).unwrap();
            Vec::from_iter((0..3).map(|c| mean(strided::sum(&channel(c)))))
        })
        .numpy("sums = x.sum(axis=0, dtype=np.float64).sum(axis=0)\nreturn (sums / (x.size // 3)).astype(np.float32)")
        .in_their_own_type()
        .ndarray(move || x.ndarray().sum_axis(NdAxis(0)).sum_axis(NdAxis(0)) / PIXELS as f32)
        .strided(move || {
            let columns = strided::reduce_axes(&strided_rows(), ReduceOp::Sum, &[0]);
            let channel = |c| StridedView::<f32>::new(&columns, &[WIDTH], &[3], c).unwrap();
            Vec::from_iter((0..3).map(|c| strided::sum::<_, f32>(&channel(c)) / PIXELS as f32))
        })
        .numpy("return x.mean(axis=0).mean(axis=0)")
}
