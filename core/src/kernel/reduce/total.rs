//! The arithmetic of running sums.

use super::lanes::{LANES, fold_lanes};
use crate::element::Total;
use crate::{Number, Scalar};

/// The [`Total`] for elements of type `T`.
pub type TotalOf<T> = <<T as Scalar>::Sum as Number>::Total;

/// The most elements that one sum may have if they are integers of 8 or 16 bits. The sum of this
/// many still fits one 64-bit word. Adding them would take hours, so the limit costs nothing in
/// practice.
pub const MOST_NARROW_TERMS: u64 = 1 << 47;

/// The first word is the sum. For `f64` elements, the second word collects the rounding errors of
/// the additions. Narrower floats do not need that, because an `f64` has at least 29 more bits of
/// precision than they do.
impl Total for f64 {
    type Word = f64;

    const TWO_WORDS_FROM: usize = 8;

    #[inline(always)]
    fn of_few<T: Scalar>(xs: &[T]) -> (f64, f64) {
        // Start from -0.0, because adding that changes no value, so the compiler can leave the
        // first addition out. Adding 0.0 would turn -0.0 into 0.0.
        let mut sum = -0.0;
        for x in xs {
            sum += x.cast_to::<f64>();
        }
        (sum, 0.0)
    }

    #[inline(always)]
    fn of_many<T: Scalar>(xs: &[T]) -> (f64, f64) {
        // Within a block, each lane adds 16 elements without tracking the rounding error, as in
        // NumPy's pairwise sum. The error is tracked only between blocks.
        const BLOCK: usize = 16 * LANES;
        #[inline(always)]
        fn plain<T: Scalar>(xs: &[T]) -> (f64, f64) {
            (fold_lanes(xs, -0.0, T::cast_to::<f64>, |a, b| a + b), 0.0)
        }
        if size_of::<T>() < Self::TWO_WORDS_FROM || xs.len() <= BLOCK {
            return plain(xs);
        }
        let mut sum = (0.0, 0.0);
        for block in xs.chunks(BLOCK) {
            sum = Self::add::<T>(sum, plain(block));
        }
        sum
    }

    #[inline(always)]
    fn add<T: Scalar>(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        let sum = a.0 + b.0;
        if size_of::<T>() < Self::TWO_WORDS_FROM {
            return (sum, 0.0);
        }
        // Knuth's two-sum gives the exact error of that addition.
        let from_b = sum - a.0;
        let lost = (a.0 - (sum - from_b)) + (b.0 - from_b);
        (sum, a.1 + (b.1 + lost))
    }

    #[inline(always)]
    fn narrow<T: Scalar>(sum: (f64, f64)) -> (T::Sum, bool) {
        (Self::to_f64::<T>(sum).cast_to(), true)
    }

    #[inline(always)]
    fn to_f64<T: Scalar>((sum, lost): (f64, f64)) -> f64 {
        // If the sum is infinite, its rounding error is NaN, and must not be added to it.
        let is_kept = size_of::<T>() >= Self::TWO_WORDS_FROM && lost.is_finite();
        sum + if is_kept { lost } else { 0.0 }
    }

    fn to_integer(sum: (f64, f64)) -> i128 {
        sum.0 as i128
    }
}

/// The sum is the first word plus the second times 2^64, and both are signed.
impl Total for i128 {
    type Word = i64;

    const TWO_WORDS_FROM: usize = 4;

    /// This accepts up to 2^15 elements, more than the trait asks for. A plain loop over integers
    /// vectorizes, so `of_many` uses it too.
    #[inline(always)]
    fn of_few<T: Scalar>(xs: &[T]) -> (i64, i64) {
        if size_of::<T>() < 4 {
            let mut sum = 0_i32;
            for x in xs {
                sum += x.cast_to::<i32>();
            }
            return (sum.into(), 0);
        }
        let is_signed = (-1_i64).cast_to::<T>() < T::default();
        let (mut wrapped, mut upper_halves) = (0_i64, 0_i64);
        for x in xs {
            let x = x.cast_to::<i64>();
            wrapped = wrapped.wrapping_add(x);
            upper_halves += if is_signed {
                x >> 32
            } else {
                (x.cast_unsigned() >> 32).cast_signed()
            };
        }
        if size_of::<T>() < 8 {
            return (wrapped, 0);
        }
        let lower_halves = wrapped.wrapping_sub(upper_halves << 32);
        (
            wrapped,
            (upper_halves + (lower_halves >> 32) + (1 << 31)) >> 32,
        )
    }

    #[inline(always)]
    fn of_many<T: Scalar>(xs: &[T]) -> (i64, i64) {
        if size_of::<T>() == 8 && xs.len() < LANES {
            // Setting up vectors and joining their halves would take longer than this loop.
            let exact = |x: &T| x.cast_to::<T::Sum>().as_integer().unwrap_or_default();
            let sum: i128 = xs.iter().map(exact).sum();
            let low = sum as i64;
            return (low, ((sum - i128::from(low)) >> 64) as i64);
        }
        let mut sum = (0, 0);
        for block in xs.chunks(1 << 15) {
            sum = Self::add::<T>(sum, Self::of_few(block));
        }
        sum
    }

    #[inline(always)]
    fn add<T: Scalar>(a: (i64, i64), b: (i64, i64)) -> (i64, i64) {
        let low = a.0.wrapping_add(b.0);
        if size_of::<T>() < Self::TWO_WORDS_FROM {
            return (low, 0);
        }
        // Work out the carry into the high word. If `b.0` is not negative, the addition overflowed
        // if the low word got smaller. If `b.0` is negative, it underflowed unless the low word got
        // smaller.
        let carry = i64::from(low < a.0) - i64::from(b.0 < 0);
        (low, a.1 + b.1 + carry)
    }

    #[inline(always)]
    fn narrow<T: Scalar>((low, high): (i64, i64)) -> (T::Sum, bool) {
        let is_signed = (-1_i64).cast_to::<T>() < T::default();
        let fits =
            size_of::<T>() < Self::TWO_WORDS_FROM || high == i64::from(!is_signed && low < 0);
        (low.cast_to(), fits)
    }

    #[inline(always)]
    fn to_f64<T: Scalar>(sum: (i64, i64)) -> f64 {
        match sum {
            (low, 0) => low as f64,
            _ => Self::to_integer(sum) as f64,
        }
    }

    #[inline]
    fn to_integer((low, high): (i64, i64)) -> i128 {
        (i128::from(high) << 64) + i128::from(low)
    }
}
