//! The softmax and its logarithm in `f64`. Each is given rows of `width` scores, and a copy of them
//! to overwrite.
//!
//! All the rows share one call of the exponential, so that short ones fill its vectors too.

use super::sleef;
use crate::kernel::vectorized;

const LANES: usize = 8;

pub fn shares(_: &[f64], rows: &mut [f64], width: usize) {
    exponentiate(rows, width);
    vectorized(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(width) {
                let sum = sum_of(row);
                row.iter_mut().for_each(|x| *x /= sum);
            }
        },
    );
}

pub fn logs(scores: &[f64], rows: &mut [f64], width: usize) {
    exponentiate(rows, width);
    vectorized(
        #[inline(always)]
        || {
            for (scores, row) in scores.chunks_exact(width).zip(rows.chunks_exact_mut(width)) {
                let (largest, log_sum) = (largest_of(scores), sum_of(row).ln());
                for (x, score) in row.iter_mut().zip(scores) {
                    *x = (score - largest) - log_sum;
                }
            }
        },
    );
}

/// Replaces each score with the exponential of its distance from the largest in its row.
fn exponentiate(rows: &mut [f64], width: usize) {
    vectorized(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(width) {
                let largest = largest_of(row);
                row.iter_mut().for_each(|x| *x -= largest);
            }
        },
    );
    sleef::exp(rows);
}

/// This passes over a NaN, which reaches the whole row through its sum.
#[inline(always)]
fn largest_of(row: &[f64]) -> f64 {
    fold_lanes(row, f64::NEG_INFINITY, |a, b| if b > a { b } else { a })
}

/// The sum of terms that are not negative. A plain sum would lose the small ones once it has taken in
/// a large one, so the rounding errors between blocks are added back.
#[inline(always)]
fn sum_of(terms: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for block in terms.chunks(16 * LANES) {
        let term = fold_lanes(block, 0.0, |a, b| a + b);
        let (larger, smaller) = if sum > term { (sum, term) } else { (term, sum) };
        sum += term;
        lost += smaller - (sum - larger);
    }
    sum + lost
}

/// Folds in several lanes side by side, which lets the compiler use vectors.
#[inline(always)]
fn fold_lanes(xs: &[f64], mut state: f64, f: impl Fn(f64, f64) -> f64) -> f64 {
    let (chunks, rest) = xs.as_chunks::<LANES>();
    if !chunks.is_empty() {
        let mut lanes = [state; LANES];
        for chunk in chunks {
            for (lane, &x) in lanes.iter_mut().zip(chunk) {
                *lane = f(*lane, x);
            }
        }
        state = lanes.into_iter().fold(state, &f);
    }
    rest.iter().copied().fold(state, f)
}
