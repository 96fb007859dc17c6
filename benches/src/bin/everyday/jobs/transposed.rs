//! Jobs whose inputs are transposed.

use ndarray::{Array2, Zip};
use rankwise::prelude::*;
use strided_basic::{Exec, ReduceOp, StridedView};

use super::{add_widely, filter, larger};
use crate::input::{Input, MATRIX, TABLE};
use crate::job::Job;
use crate::strided;

fn transposed(x: Input<f32, 2>) -> StridedView<'static, f32> {
    x.strided().permute(&[1, 0]).unwrap()
}

pub fn add() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().transpose() + x.rankwise().transpose())
        .reads("x", x)
        .ndarray(move || {
            let (x, mut sum) = (x.ndarray(), Array2::zeros(x.extents));
            Zip::from(&mut sum)
                .and(x.t())
                .and(x.t())
                .for_each(|sum, a, b| *sum = a + b);
            sum
        })
        .ndarray(move || {
            let x = x.ndarray();
            (&x.t() + &x.t()).as_standard_layout().into_owned()
        })
        .strided(move || strided::zip2([transposed(x), transposed(x)], |a, b| a + b))
        .numpy("return np.add(x.T, x.T, order='C')")
        .numpy("return np.ascontiguousarray(x.T + x.T)")
}

pub fn sum() -> Job {
    let x = *TABLE;
    Job::new(move || x.rankwise().transpose().sum())
        .reads("x", x)
        .ndarray(move || x.ndarray().t().fold(0.0, add_widely) as f32)
        .strided(move || strided::sum::<_, f64>(&transposed(x)) as f32)
        .numpy("return np.float32(x.T.sum(dtype=np.float64))")
        .in_their_own_type()
        .ndarray(move || x.ndarray().t().sum())
        .strided(move || strided_basic::sum(&transposed(x), Exec::serial()).unwrap())
        .numpy("return x.T.sum()")
}

pub fn max() -> Job {
    let x = *TABLE;
    Job::new(move || x.rankwise().transpose().max())
        .reads("x", x)
        .ndarray(move || {
            x.ndarray()
                .t()
                .fold(f32::NEG_INFINITY, |max, &x| larger(max, x))
        })
        .strided(move || {
            strided_basic::reduce(
                &transposed(x),
                |x| x,
                larger,
                f32::NEG_INFINITY,
                Exec::serial(),
            )
            .unwrap()
        })
        .strided(move || strided::reduce_axes(&transposed(x), ReduceOp::Max, &[0, 1]))
        .numpy("return x.T.max()")
}

/// The two are equal, so nobody can stop early.
pub fn equal() -> Job {
    let a = *TABLE;
    let b = Input::new(a.data.iter().copied(), a.extents);
    Job::new(move || a.rankwise().transpose() == b.rankwise().transpose())
        .reads("a", a)
        .reads("b", b)
        .ndarray(move || a.ndarray().t() == b.ndarray().t())
        .strided(move || {
            let (a, b) = (transposed(a), transposed(b));
            strided_basic::zip_reduce(&a, &b, |a, b| a == b, |a, b| a & b, true, Exec::serial())
                .unwrap()
        })
        .numpy("return np.array_equal(a.T, b.T)")
}

/// A random half, by a row-major mask such as a comparison gives.
pub fn select() -> Job {
    let (x, mask) = (*TABLE, Input::<bool, 2>::random(1, [2000, 20_000]));
    Job::new(move || x.rankwise().transpose().select(&mask.rankwise()))
        .reads("x", x)
        .reads("mask", mask)
        .ndarray(move || filter(x.ndarray().t().iter(), mask.data))
        .strided(move || filter(strided::copy(&transposed(x)).iter(), mask.data))
        .numpy("return np.compress(mask.ravel(), x.T)")
}
