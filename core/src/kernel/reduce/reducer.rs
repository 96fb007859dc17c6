//! What each reduction does with its elements.

use super::lanes::{LANES, fold_lanes};
use super::total::{MOST_NARROW_TERMS, TotalOf};
use crate::Scalar;
use crate::element::Total;
use core::hint::select_unpredictable;

/// A running result. Its two halves are stored apart, so that loops over many of them vectorize.
pub type State<T, R> = (<R as Reducer<T>>::Value, <R as Reducer<T>>::Extra);

/// One kind of reduction of elements of type `T`.
///
/// An element's *position* is its row-major number among those that go into the same result. The
/// elements of a slice have the positions `position`, `position + step` and so on.
pub trait Reducer<T: Scalar>: Sized + 'static {
    /// The main half of a running result.
    type Value: Copy + Send;
    /// The other half: a position, a carry or a rounding error.
    type Extra: Copy + Default + Send;
    /// A finished result.
    type Output: Scalar;

    /// If not, the extra half is always its default, and is not stored.
    const USES_EXTRA: bool;
    /// Whether the result depends on the positions.
    const NEEDS_POSITIONS: bool = false;
    /// Whether there is no result for no elements.
    const NEEDS_ELEMENT: bool = false;
    /// The most elements that may go into one result.
    const MOST_ELEMENTS: u64 = u64::MAX;

    /// The state of no elements.
    fn start() -> State<T, Self>;

    /// The state of one to seven elements, by code that becomes straight-line for a constant count.
    /// `step` is at most 256.
    fn of_few(xs: &[T], position: usize, step: usize) -> State<T, Self>;

    /// The state of at least one element, by loops that vectorize.
    fn of_many(xs: &[T], position: usize, step: usize) -> State<T, Self>;

    /// Joins two states, where all the elements of `earlier` have the lower positions.
    fn then(earlier: State<T, Self>, later: State<T, Self>) -> State<T, Self>;

    /// Joins two states whose positions may be in any order.
    #[inline(always)]
    fn merge(a: State<T, Self>, b: State<T, Self>) -> State<T, Self> {
        Self::then(a, b)
    }

    /// The state if its elements' positions were `by` higher.
    #[inline(always)]
    fn shifted(state: State<T, Self>, _by: usize) -> State<T, Self> {
        state
    }

    /// The result for `count` elements, or the sum that does not fit it.
    fn finish(state: State<T, Self>, count: usize) -> Result<Self::Output, i128>;
}

/// Declares the reducers that add their elements and differ only in the last step.
macro_rules! sums {
    ($($(#[$doc:meta])* $name:ident -> $output:ident, |$sum:ident, $count:ident| $finish:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl<T: Scalar> Reducer<T> for $name {
            type Value = <TotalOf<T> as Total>::Word;
            type Extra = <TotalOf<T> as Total>::Word;
            type Output = T::$output;

            const USES_EXTRA: bool = size_of::<T>() >= <TotalOf<T>>::TWO_WORDS_FROM;
            const MOST_ELEMENTS: u64 = if size_of::<T>() < 4 { MOST_NARROW_TERMS } else { u64::MAX };

            #[inline(always)]
            fn start() -> State<T, Self> {
                Default::default()
            }

            #[inline(always)]
            fn of_few(xs: &[T], _: usize, _: usize) -> State<T, Self> {
                <TotalOf<T>>::of_few(xs)
            }

            #[inline(always)]
            fn of_many(xs: &[T], _: usize, _: usize) -> State<T, Self> {
                <TotalOf<T>>::of_many(xs)
            }

            #[inline(always)]
            fn then(earlier: State<T, Self>, later: State<T, Self>) -> State<T, Self> {
                <TotalOf<T>>::add::<T>(earlier, later)
            }

            #[inline(always)]
            fn finish($sum: State<T, Self>, $count: usize) -> Result<T::$output, i128> {
                $finish
            }
        }
    )*};
}
sums! {
    /// The sum.
    Sum -> Sum, |sum, _count| match <TotalOf<T>>::narrow::<T>(sum) {
        (narrow, true) => Ok(narrow),
        _ => Err(<TotalOf<T>>::to_integer(sum)),
    };
    /// The mean, which is NaN for no elements.
    Mean -> Mean, |sum, count| Ok((<TotalOf<T>>::to_f64::<T>(sum) / count as f64).cast_to());
}

#[inline(always)]
fn is_nan<T: Scalar>(x: T) -> bool {
    x.partial_cmp(&x).is_none()
}

/// The largest element if `MAX`, and the smallest if not. NaN beats every number.
#[derive(Clone, Copy, Debug)]
pub enum Extreme<const MAX: bool> {}

impl<const MAX: bool> Extreme<MAX> {
    /// The value that beats none.
    #[inline(always)]
    fn worst<T: Scalar>() -> T {
        // The cast saturates. It makes a `bool` true for either sign, which the default corrects.
        let end = if MAX {
            f64::NEG_INFINITY
        } else {
            f64::INFINITY
        }
        .cast_to::<T>();
        if Self::beats(end, T::default()) {
            T::default()
        } else {
            end
        }
    }

    /// Whether `x` replaces `best`. Ties and later NaNs do not.
    #[inline(always)]
    fn beats<T: Scalar>(x: T, best: T) -> bool {
        let no_better = if MAX { x <= best } else { x >= best };
        !no_better & !is_nan(best)
    }

    /// It ignores an `x` that is NaN, which makes it one instruction on most processors.
    #[inline(always)]
    fn better_number<T: Scalar>(best: T, x: T) -> T {
        let is_better = if MAX { x > best } else { x < best };
        if is_better { x } else { best }
    }

    #[inline(always)]
    fn better<T: Scalar>(best: T, x: T) -> T {
        if is_nan(x) {
            x
        } else {
            Self::better_number(best, x)
        }
    }

    /// One after another. The compiler vectorizes this for integers.
    #[inline(always)]
    fn in_turn<T: Scalar>(xs: &[T]) -> T {
        let mut best = xs[0];
        for &x in &xs[1..] {
            best = Self::better(best, x);
        }
        best
    }

    #[inline(always)]
    fn among<T: Scalar>(xs: &[T]) -> T {
        if !is_nan(f64::NAN.cast_to::<T>()) {
            return Self::in_turn(xs);
        }
        if xs.len() >= LANES {
            return fold_lanes(xs, Self::worst(), |x| x, Self::better);
        }
        // Outside vectors, `better` becomes a branch that random elements make hard to predict.
        let (mut best, mut has_nan) = (Self::worst(), false);
        for &x in xs {
            (best, has_nan) = (Self::better_number(best, x), has_nan | is_nan(x));
        }
        if has_nan { Self::in_turn(xs) } else { best }
    }
}

impl<T: Scalar, const MAX: bool> Reducer<T> for Extreme<MAX> {
    type Value = T;
    type Extra = ();
    type Output = T;

    const USES_EXTRA: bool = false;
    const NEEDS_ELEMENT: bool = true;

    #[inline(always)]
    fn start() -> (T, ()) {
        (Self::worst(), ())
    }

    #[inline(always)]
    fn of_few(xs: &[T], _: usize, _: usize) -> (T, ()) {
        (Self::in_turn(xs), ())
    }

    #[inline(always)]
    fn of_many(xs: &[T], _: usize, _: usize) -> (T, ()) {
        (Self::among(xs), ())
    }

    #[inline(always)]
    fn then(earlier: (T, ()), later: (T, ())) -> (T, ()) {
        (Self::better(earlier.0, later.0), ())
    }

    #[inline(always)]
    fn finish((best, ()): (T, ()), _: usize) -> Result<T, i128> {
        Ok(best)
    }
}

/// The position of the first [`Extreme`].
#[derive(Clone, Copy, Debug)]
pub enum ExtremeAt<const MAX: bool> {}

impl<T: Scalar, const MAX: bool> Reducer<T> for ExtremeAt<MAX> {
    type Value = T;
    type Extra = usize;
    type Output = usize;

    const USES_EXTRA: bool = true;
    const NEEDS_POSITIONS: bool = true;
    const NEEDS_ELEMENT: bool = true;

    /// If nothing beats the worst value, every element has it, and position 0 is right.
    #[inline(always)]
    fn start() -> (T, usize) {
        (Extreme::<MAX>::worst(), 0)
    }

    #[inline(always)]
    fn of_few(xs: &[T], position: usize, step: usize) -> (T, usize) {
        // A vector holds more narrow offsets than positions.
        let (mut best, mut offset) = (xs[0], 0);
        for (nth, &x) in (1_u32..).zip(&xs[1..]) {
            let beats = Extreme::<MAX>::beats(x, best);
            best = Extreme::<MAX>::better(best, x);
            offset = select_unpredictable(beats, nth * step as u32, offset);
        }
        (best, position + offset as usize)
    }

    #[inline(always)]
    fn of_many(xs: &[T], position: usize, step: usize) -> (T, usize) {
        // Finding the value is quicker than tracking its place, so only its block is searched.
        let block = 4096 / size_of::<T>();
        let (mut best, mut first) = (Extreme::<MAX>::worst(), 0);
        for (number, xs) in xs.chunks(block).enumerate() {
            let extreme = Extreme::<MAX>::among(xs);
            if Extreme::<MAX>::beats(extreme, best) {
                (best, first) = (extreme, number * block);
            }
        }
        let is_best = |x: T| (x == best) | is_nan(x);
        for group in xs[first..].as_chunks::<32>().0 {
            let mut found = 0_u32;
            for &x in group {
                found |= u32::from(is_best(x));
            }
            if found != 0 {
                break;
            }
            first += group.len();
        }
        while !is_best(xs[first]) {
            first += 1;
        }
        (best, position + first * step)
    }

    #[inline(always)]
    fn then(earlier: (T, usize), later: (T, usize)) -> (T, usize) {
        let beats = Extreme::<MAX>::beats(later.0, earlier.0);
        let value = Extreme::<MAX>::better(earlier.0, later.0);
        (value, select_unpredictable(beats, later.1, earlier.1))
    }

    #[inline(always)]
    fn merge(a: (T, usize), b: (T, usize)) -> (T, usize) {
        let (earlier, later) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        <Self as Reducer<T>>::then(earlier, later)
    }

    #[inline(always)]
    fn shifted((best, position): (T, usize), by: usize) -> (T, usize) {
        (best, position + by)
    }

    #[inline(always)]
    fn finish((_, position): (T, usize), _: usize) -> Result<usize, i128> {
        Ok(position)
    }
}
