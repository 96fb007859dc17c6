//! The folds that multiply. Each multiplication waits for the one before, so they work on several
//! products at once.

use super::fold::Folder;
use crate::{Number, Scalar};

/// Multiplies in order. Any other order could overflow where the product so far never does.
#[derive(Clone, Copy)]
pub(super) struct FloatProduct;

impl<T: Scalar> Folder<f64, T> for FloatProduct {
    #[inline(always)]
    fn one(&mut self, product: f64, x: T) -> f64 {
        product * x.cast_to::<f64>()
    }

    #[inline(always)]
    fn rows(&mut self, products: &mut [f64], xs: &[T], len: usize) {
        const ROWS: usize = 8;
        let (groups, rest) = products.as_chunks_mut::<ROWS>();
        let (grouped, rest_xs) = xs.split_at(groups.len() * ROWS * len);
        for (group, xs) in groups.iter_mut().zip(grouped.chunks_exact(ROWS * len)) {
            let (mut products, mut rows) = (*group, [xs; ROWS]);
            for (number, row) in rows.iter_mut().enumerate() {
                *row = &xs[number * len..][..len];
            }
            for col in 0..len {
                for (product, row) in products.iter_mut().zip(rows) {
                    *product = self.one(*product, row[col]);
                }
            }
            *group = products;
        }
        for (product, row) in rest.iter_mut().zip(rest_xs.chunks_exact(len)) {
            *product = self.many(*product, row);
        }
    }
}

/// Multiplies exactly. A product that has saturated stays too large, unless a later 0 makes it exact
/// again.
#[derive(Clone, Copy)]
pub(super) struct IntegerProduct;

#[inline(always)]
fn exact<T: Scalar>(x: T) -> i128 {
    x.cast_to::<T::Sum>().as_integer().unwrap_or_default()
}

impl<T: Scalar> Folder<i128, T> for IntegerProduct {
    #[inline(always)]
    fn one(&mut self, product: i128, x: T) -> i128 {
        product.saturating_mul(exact(x))
    }

    /// Most products fit 64 bits all the way, which is several times faster.
    #[inline(always)]
    fn many(&mut self, product: i128, xs: &[T]) -> i128 {
        let times = |a: i64, x: T| a.checked_mul(exact(x).try_into().ok()?);
        let in_words = || {
            let ((fours, rest), mut lanes) = (xs.as_chunks::<4>(), [1_i64; 4]);
            for four in fours {
                for (lane, &x) in lanes.iter_mut().zip(four) {
                    *lane = times(*lane, x)?;
                }
            }
            let start = i64::try_from(product).ok()?;
            let joined = lanes.into_iter().try_fold(start, i64::checked_mul)?;
            rest.iter()
                .try_fold(joined, |product, &x| times(product, x))
        };
        match in_words() {
            Some(product) => product.into(),
            None => xs.iter().fold(product, |product, &x| self.one(product, x)),
        }
    }
}
