//! Operators, comparisons and casts of dense tensors.

use crate::input::{FRAME, IMAGE, Input, MATRIX};
use crate::job::Job;
use crate::strided;

pub fn add() -> Job {
    let (a, b) = (*MATRIX, Input::<f32, 2>::random(1, MATRIX.extents));
    Job::new(move || a.rankwise() + b.rankwise())
        .reads("a", a)
        .reads("b", b)
        .ndarray(move || &a.ndarray() + &b.ndarray())
        .strided(move || strided::zip2([a.strided(), b.strided()], |a, b| a + b))
        .numpy("return a + b")
}

/// Subtracts a value for each channel.
pub fn broadcast() -> Job {
    let (x, mean) = (*FRAME, Input::<f32, 1>::random(1, [3]));
    Job::new(move || x.rankwise() - mean.rankwise())
        .reads("x", x)
        .reads("mean", mean)
        .ndarray(move || &x.ndarray() - &mean.ndarray())
        .strided(move || {
            let mean = mean.strided_as(&x.extents, &[0, 0, 1], 0);
            strided::zip2([x.strided(), mean], |x, mean| x - mean)
        })
        .numpy("return x - mean")
}

pub fn compare() -> Job {
    let x = *MATRIX;
    Job::new(move || x.rankwise().greater(0.5))
        .reads("x", x)
        .ndarray(move || x.ndarray().mapv(|x| x > 0.5))
        .strided(move || strided::map(&x.strided(), |x| x > 0.5))
        .numpy("return x > 0.5")
}

pub fn cast() -> Job {
    let x = *IMAGE;
    Job::new(move || x.rankwise().cast::<f32>())
        .reads("x", x)
        .ndarray(move || x.ndarray().mapv(f32::from))
        .strided(move || strided::map(&x.strided(), f32::from))
        .numpy("return x.astype(np.float32)")
}
