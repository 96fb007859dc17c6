//! The wide types in which sums are taken.

use crate::{Number, Scalar};
use core::fmt::Display;

/// A running sum: `f64` for floats, and `i128`, which is exact, for the rest.
pub trait Total: Copy + Default + Display {
    /// Adds one value.
    fn add<T: Scalar>(&mut self, x: T);

    /// Adds many, in a loop that vectorizes.
    fn add_all<T: Scalar>(&mut self, xs: &[T]);

    /// The sum as a `U`, unless it is an integer that does not fit.
    fn narrow<U: Number>(self) -> Option<U>;
}

/// The running sum for elements of type `T`.
pub type TotalOf<T> = <<T as Scalar>::Sum as Number>::Total;

impl Total for f64 {
    #[inline(always)]
    fn add<T: Scalar>(&mut self, x: T) {
        *self += x.cast_to::<f64>();
    }

    #[inline(always)]
    fn add_all<T: Scalar>(&mut self, xs: &[T]) {
        const LANES: usize = 32;
        let (chunks, rest) = xs.as_chunks::<LANES>();
        if !chunks.is_empty() {
            let mut lanes = [0.0; LANES];
            for chunk in chunks {
                (0..LANES).for_each(|lane| lanes[lane] += chunk[lane].cast_to::<f64>());
            }
            *self += lanes.iter().sum::<f64>();
        }
        rest.iter().for_each(|&x| self.add(x));
    }

    #[inline]
    fn narrow<U: Number>(self) -> Option<U> {
        Some(self.cast_to())
    }
}

impl Total for i128 {
    #[inline(always)]
    fn add<T: Scalar>(&mut self, x: T) {
        *self += x.cast_to::<T::Sum>().as_integer().unwrap_or_default();
    }

    #[inline(always)]
    fn add_all<T: Scalar>(&mut self, xs: &[T]) {
        if size_of::<T>() >= size_of::<i64>() {
            return xs.iter().for_each(|&x| self.add(x));
        }
        // So few narrow integers cannot overflow an `i64`.
        for chunk in xs.chunks(1 << 30) {
            *self += i128::from(chunk.iter().map(|x| x.cast_to::<i64>()).sum::<i64>());
        }
    }

    #[inline]
    fn narrow<U: Number>(self) -> Option<U> {
        Some((self as i64).cast_to::<U>()).filter(|sum| sum.as_integer() == Some(self))
    }
}
