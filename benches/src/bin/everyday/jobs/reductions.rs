//! Reductions of everything, of a long axis, and of blocks.

use ndarray::{Array2, Axis as NdAxis, Zip, s};
use rankwise::prelude::*;
use strided_basic::{Exec, ReduceOp};

use super::{add_widely, larger, position_of_max};
use crate::input::{FRAME, HEIGHT, Input, MATRIX, WIDTH};
use crate::job::Job;
use crate::strided;

pub fn sum() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().sum())
        .reads("x", x)
        .ndarray(move || x.ndarray().fold(0.0, add_widely) as f32)
        .strided(move || strided::sum::<_, f64>(&x.strided()) as f32)
        .numpy("return np.float32(x.sum(dtype=np.float64))")
        .in_their_own_type()
        .ndarray(move || x.ndarray().sum())
        .strided(move || strided_basic::sum(&x.strided(), Exec::serial()).unwrap())
        .numpy("return x.sum()")
}

pub fn sum_integers() -> Job {
    let x = Input::<i32, 2>::random(0, [1000, 1000]);
    Job::new(move || x.rankwise().sum())
        .reads("x", x)
        .ndarray(move || x.ndarray().fold(0, |sum, &x| sum + i64::from(x)))
        .strided(move || strided::sum::<_, i64>(&x.strided()))
        .numpy("return x.sum(dtype=np.int64)")
        .in_their_own_type()
        .ndarray(move || x.ndarray().sum())
        .strided(move || strided::sum::<_, i32>(&x.strided()))
        .numpy("return x.sum(dtype=np.int32)")
}

pub fn sum_outer() -> Job {
    let x = *FRAME;
    Job::new(move || x.rankwise().sum_axis(Axis::<0>))
        .reads("x", x)
        .ndarray(move || {
            let sums = x
                .ndarray()
                .fold_axis(NdAxis(0), 0.0, |&sum, x| add_widely(sum, x));
            sums.mapv(|sum| sum as f32)
        })
        .strided(move || {
            let rows = x.strided_as(&[HEIGHT, WIDTH * 3], &[WIDTH as isize * 3, 1], 0);
            strided::map(&strided::wide_sum_axis(&rows, 0).view(), |sum| sum as f32)
        })
        .numpy("return x.sum(axis=0, dtype=np.float64).astype(np.float32)")
        .in_their_own_type()
        .ndarray(move || x.ndarray().sum_axis(NdAxis(0)))
        .strided(move || strided::reduce_axes(&x.strided(), ReduceOp::Sum, &[0]))
        .numpy("return x.sum(axis=0)")
}

/// The best of 150 classes for each pixel.
pub fn argmax_outer() -> Job {
    let x = Input::<f32, 3>::random(0, [150, 128, 128]);
    Job::new(move || x.rankwise().argmax_axis(Axis::<0>))
        .reads("x", x)
        .ndarray(move || x.ndarray().map_axis(NdAxis(0), position_of_max))
        .ndarray(move || {
            let mut best = Array2::from_elem([128, 128], f32::NEG_INFINITY);
            let mut positions = Array2::zeros([128, 128]);
            for (position, plane) in x.ndarray().outer_iter().enumerate() {
                Zip::from(&mut best)
                    .and(&mut positions)
                    .and(plane)
                    .for_each(|best, at, &x| {
                        (*best, *at) = if x > *best {
                            (x, position)
                        } else {
                            (*best, *at)
                        };
                    });
            }
            positions
        })
        .strided(move || strided::argmax_axis(&x.strided(), 0))
        .numpy("return x.argmax(axis=0)")
}

pub fn argmax_rows() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().argmax_axis(Axis::<1>))
        .reads("x", x)
        .ndarray(move || x.ndarray().map_axis(NdAxis(1), position_of_max))
        .strided(move || strided::argmax_axis(&x.strided(), 1))
        .numpy("return x.argmax(axis=1)")
}

pub fn max_pool() -> Job {
    const CORNERS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];
    let x = *FRAME;
    let largest = |a, b, c, d| larger(larger(a, b), larger(c, d));
    Job::new(move || reduce!(x.rankwise(), "(h 2) (w 2) c -> h w c", max))
        .reads("x", x)
        .ndarray(move || {
            let [a, b, c, d] = CORNERS.map(|(i, j)| x.ndarray().slice_move(s![i..;2, j..;2, ..]));
            Zip::from(a)
                .and(b)
                .and(c)
                .and(d)
                .map_collect(|&a, &b, &c, &d| largest(a, b, c, d))
        })
        .strided(move || {
            let (extents, strides) = ([HEIGHT / 2, WIDTH / 2, 3], [6 * WIDTH as isize, 6, 1]);
            let corner = |(i, j)| x.strided_as(&extents, &strides, 3 * (i * WIDTH + j) as isize);
            strided::zip4(CORNERS.map(corner), largest)
        })
        .numpy("rows = np.maximum(x[::2], x[1::2])\nreturn np.maximum(rows[:, ::2], rows[:, 1::2])")
}
