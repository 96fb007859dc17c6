//! The sums of squares that a variance is made of.

use super::fold::Folder;
use crate::{Number, Scalar};

#[derive(Clone, Copy)]
pub(super) struct Deviations {
    pub mean: f64,
    /// The sum of the squared distances from `mean`.
    pub squares: f64,
}

impl Deviations {
    /// Whether `count` elements lie so close together that rounding them or their mean to `f64`
    /// may show in the result.
    pub fn are_tight(self, count: f64) -> bool {
        let limit = self.mean * 1e-7;
        self.squares < count * limit * limit
    }
}

#[derive(Clone, Copy)]
pub(super) struct Squares;

impl<T: Scalar> Folder<Deviations, T> for Squares {
    #[inline(always)]
    fn one(&mut self, mut state: Deviations, x: T) -> Deviations {
        let distance = x.cast_to::<f64>() - state.mean;
        state.squares += distance * distance;
        state
    }

    /// Several sums side by side let the compiler use vectors.
    #[inline(always)]
    fn many(&mut self, mut state: Deviations, xs: &[T]) -> Deviations {
        let (chunks, rest) = xs.as_chunks::<16>();
        if !chunks.is_empty() {
            let mut sums = [0.0; 16];
            for chunk in chunks {
                for (sum, x) in sums.iter_mut().zip(chunk) {
                    let distance = x.cast_to::<f64>() - state.mean;
                    *sum += distance * distance;
                }
            }
            state.squares += sums.iter().sum::<f64>();
        }
        rest.iter().fold(state, |state, &x| self.one(state, x))
    }
}

/// Distances from the first element, which are exact where the elements [are
/// tight](Deviations::are_tight). Their sum then tells how far away the true mean is.
#[derive(Clone, Copy, Default)]
pub(super) struct Offsets<T> {
    first: Option<T>,
    sum: f64,
    squares: f64,
}

impl<T: Number> Offsets<T> {
    #[inline(always)]
    pub fn with(mut self, x: T) -> Self {
        let first = *self.first.get_or_insert(x);
        let distance = match (x.as_integer(), first.as_integer()) {
            (Some(x), Some(first)) => (x - first) as i64 as f64,
            _ => x.cast_to::<f64>() - first.cast_to::<f64>(),
        };
        self.sum += distance;
        self.squares += distance * distance;
        self
    }

    /// The sum of the squared distances of `count` elements from their mean.
    pub fn squares_about_mean(self, count: f64) -> f64 {
        self.squares - self.sum * (self.sum / count)
    }
}
