//! Changes in place, and histograms.

use std::hint::black_box;

use ndarray::{Array1, Zip};
use rankwise::prelude::*;

use crate::input::{Input, MATRIX};
use crate::job::Job;

/// The closure captures its factor.
pub fn scale_transposed<const SIDE: usize>() -> Job {
    let (x, k) = (Input::<f32, 2>::random(0, [SIDE, SIDE]), black_box(-1.0));
    Job::in_place(x.rankwise().to_tensor(), move |x| {
        x.view_mut().transpose().map_in_place(|x| x * k)
    })
    .changes("x", x)
    .ndarray_in_place(x.ndarray().to_owned(), move |x| {
        x.view_mut().reversed_axes().mapv_inplace(|x| x * k)
    })
    .numpy("t = x.T\nt *= -1.0\nreturn x")
}

const BINS: usize = 1024;

pub fn bincount() -> Job {
    let labels = Input::<i64, 1>::random(0, [1_000_000]);
    Job::new(move || {
        let mut counts = Tensor1::<i64>::zeros([BINS]);
        counts.scatter_add(0, &labels.rankwise(), 1);
        counts
    })
    .reads("labels", labels)
    .ndarray(move || {
        let mut counts = Array1::<i64>::zeros(BINS);
        labels
            .ndarray()
            .for_each(|&label| counts[label as usize] += 1);
        counts
    })
    .numpy("return np.bincount(labels, minlength=1024)")
}

pub fn bincount_weighted() -> Job {
    let labels = Input::<i32, 1>::random(0, [1_000_000]);
    let weights = Input::<f64, 1>::random(1, labels.extents);
    Job::new(move || {
        let mut sums = Tensor1::<f64>::zeros([BINS]);
        sums.scatter_add(0, &labels.rankwise(), weights.rankwise());
        sums
    })
    .reads("labels", labels)
    .reads("weights", weights)
    .ndarray(move || {
        let mut sums = Array1::<f64>::zeros(BINS);
        Zip::from(labels.ndarray())
            .and(weights.ndarray())
            .for_each(|&label, &weight| sums[label as usize] += weight);
        sums
    })
    .numpy("return np.bincount(labels, weights, minlength=1024)")
    .numpy("sums = np.zeros(1024)\nnp.add.at(sums, labels, weights)\nreturn sums")
}

pub fn masked_fill() -> Job {
    let (x, mask) = (*MATRIX, Input::<bool, 2>::random(1, MATRIX.extents));
    Job::in_place(x.rankwise().to_tensor(), move |x| {
        x.assign_where(&mask.rankwise(), 0.0)
    })
    .reads("mask", mask)
    .changes("x", x)
    .ndarray_in_place(x.ndarray().to_owned(), move |x| {
        x.zip_mut_with(&mask.ndarray(), |x, &is_set| {
            *x = std::hint::select_unpredictable(is_set, 0.0, *x)
        });
    })
    .numpy("x[mask] = 0\nreturn x")
    .numpy("np.putmask(x, mask, 0)\nreturn x")
}
