//! What each reduction does with its elements.

use super::lanes::{LANES, fold_lanes};
use super::positions::{in_rows, in_slice, is_nan};
use super::total::{MOST_NARROW_TERMS, TotalOf};
use crate::Scalar;
use crate::element::{Kind, Total};
use core::hint::select_unpredictable;

/// A running result. A tile stores the two halves in separate arrays, so that loops over many
/// results vectorize.
pub type State<T, R> = (<R as Reducer<T>>::Value, <R as Reducer<T>>::Extra);

/// The states of two neighbouring columns, given their first element, the stride of their rows and
/// the number of those. The caller guarantees that they are initialized and aligned.
pub type OfPairs<T, R> = unsafe fn(*const T, isize, usize) -> [State<T, R>; 2];

/// Adds rows to the two halves of a state for each column. The rows are given by their first element,
/// their stride and their number, and then come the position of the first and the step to the next.
/// The caller guarantees that they are initialized and aligned.
pub type OfRows<T, R> = unsafe fn(
    &mut [<R as Reducer<T>>::Value],
    &mut [<R as Reducer<T>>::Extra],
    (*const T, isize, usize),
    (usize, usize),
);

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

    /// Whether the extra half is needed. If not, it always has its default value and is not stored.
    const USES_EXTRA: bool;
    /// Whether the result depends on the positions.
    const NEEDS_POSITIONS: bool = false;
    /// Whether reducing no elements is an error, as it is for a maximum.
    const NEEDS_ELEMENT: bool = false;
    /// Whether a value and a result are both just one of the elements, of type `T`. Unsafe code
    /// relies on that.
    const PICKS_ELEMENT: bool = false;
    /// The most elements that may go into one result.
    const MOST_ELEMENTS: u64 = u64::MAX;
    /// A loop of its own for two columns, which is what the parts of complex numbers are.
    const OF_PAIRS: Option<OfPairs<T, Self>> = None;
    /// A loop of its own for any number of columns. A reducer that needs positions must have one.
    const OF_ROWS: Option<OfRows<T, Self>> = None;
    /// For a sum of integers of up to 16 bits, the value that stands for a given sum.
    const OF_SMALL_SUM: Option<fn(i32) -> Self::Value> = None;

    /// The state before any element has been added.
    fn start() -> State<T, Self>;

    /// The state after adding one to seven elements. If their number is a constant, this compiles
    /// to code without loops. `step` is at most the length of a tile.
    fn of_few(xs: &[T], position: usize, step: usize) -> State<T, Self>;

    /// The state after adding one or more elements, computed by loops that vectorize.
    fn of_many(xs: &[T], position: usize, step: usize) -> State<T, Self>;

    /// Joins two states, where all the elements of `earlier` have the lower positions.
    fn then(earlier: State<T, Self>, later: State<T, Self>) -> State<T, Self>;

    /// Joins two states whose positions may be in any order.
    #[inline(always)]
    fn merge(a: State<T, Self>, b: State<T, Self>) -> State<T, Self> {
        Self::then(a, b)
    }

    /// The state that the same elements would give if each of their positions were higher by `by`.
    #[inline(always)]
    fn shifted(state: State<T, Self>, _by: usize) -> State<T, Self> {
        state
    }

    /// Turns the state of `count` elements into the result. If a sum of integers does not fit the
    /// result's type, the error is that sum.
    fn finish(state: State<T, Self>, count: usize) -> Result<Self::Output, i128>;
}

/// Declares the reducers that add their elements and differ only in the last step.
macro_rules! sums {
    ($($(#[$doc:meta])* $name:ident -> $output:ty, |$sum:ident, $count:ident| $finish:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl<T: Scalar> Reducer<T> for $name {
            type Value = <TotalOf<T> as Total>::Word;
            type Extra = <TotalOf<T> as Total>::Word;
            type Output = $output;

            const USES_EXTRA: bool = size_of::<T>() >= <TotalOf<T>>::TWO_WORDS_FROM;
            const MOST_ELEMENTS: u64 = if size_of::<T>() < 4 { MOST_NARROW_TERMS } else { u64::MAX };
            const OF_SMALL_SUM: Option<fn(i32) -> Self::Value> = match T::KIND {
                Kind::Float => None,
                _ if size_of::<T>() > 2 => None,
                _ => Some(|sum| <TotalOf<T>>::of_few(&[sum]).0),
            };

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
            fn finish($sum: State<T, Self>, $count: usize) -> Result<$output, i128> {
                $finish
            }
        }
    )*};
}
sums! {
    /// The sum.
    Sum -> T::Sum, |sum, _count| match <TotalOf<T>>::narrow::<T>(sum) {
        (narrow, true) => Ok(narrow),
        _ => Err(<TotalOf<T>>::to_integer(sum)),
    };
    /// The mean, which is NaN for no elements.
    Mean -> T::Mean, |sum, count| Ok((<TotalOf<T>>::to_f64::<T>(sum) / count as f64).cast_to());
    /// The mean before it is rounded to a narrower float.
    WideMean -> f64, |sum, count| Ok(<TotalOf<T>>::to_f64::<T>(sum) / count as f64);
}

/// The largest element if `MAX`, and the smallest if not. NaN beats every number.
#[derive(Clone, Copy, Debug)]
pub enum Extreme<const MAX: bool> {}

impl<const MAX: bool> Extreme<MAX> {
    /// The starting value, which no element is worse than: the type's lowest value for a maximum,
    /// and its highest for a minimum.
    #[inline(always)]
    fn worst<T: Scalar>() -> T {
        // Casting an infinity gives the type's lowest or highest value. The exception is `bool`,
        // for which both infinities become `true`. Comparing with the default, `false`, corrects
        // that.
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

    /// The better of the two values, or `best` if `x` is NaN. Ignoring NaN makes this one
    /// instruction on most processors.
    #[inline(always)]
    fn better_number<T: Scalar>(best: T, x: T) -> T {
        let is_better = if MAX { x > best } else { x < best };
        if is_better { x } else { best }
    }

    /// The better of the two values. A NaN gives a constant and not `x` itself, because the
    /// compiler would otherwise merge the two choices into one, and lose the instruction above. All
    /// its bits are set, so that vectors choose it with an OR, which is cheaper than a blend.
    #[inline(always)]
    fn better<T: Scalar>(best: T, x: T) -> T {
        if is_nan(x) {
            f64::from_bits(u64::MAX).cast_to()
        } else {
            Self::better_number(best, x)
        }
    }

    /// The extreme of a slice that is not empty, by a simple loop. The compiler vectorizes it for
    /// integers, but not for floats.
    #[inline(always)]
    fn in_turn<T: Scalar>(xs: &[T]) -> T {
        let mut best = xs[0];
        for &x in &xs[1..] {
            best = Self::better(best, x);
        }
        best
    }

    /// The extreme of a slice that is not empty, by the fastest method for its type and length.
    #[inline(always)]
    fn among<T: Scalar>(xs: &[T]) -> T {
        if !is_nan(f64::NAN.cast_to::<T>()) {
            return Self::in_turn(xs);
        }
        if xs.len() >= LANES {
            return fold_lanes(xs, Self::worst(), |x| x, Self::better);
        }
        // Without vectors, `better` compiles to a branch, which random elements make hard to
        // predict. So find the best number without branches, and start again only if there was a
        // NaN.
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
    const PICKS_ELEMENT: bool = true;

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
    const OF_ROWS: Option<OfRows<T, Self>> = Some(in_rows::<T, MAX>);

    /// The position starts at 0. It stays so only if every element equals the starting value, and
    /// then 0 is the right answer.
    #[inline(always)]
    fn start() -> (T, usize) {
        (Extreme::<MAX>::worst(), 0)
    }

    #[inline(always)]
    fn of_few(xs: &[T], position: usize, step: usize) -> (T, usize) {
        // Track a 32-bit offset and not the position itself, because twice as many of those fit in
        // a vector.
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
        let (best, index) = in_slice::<T, MAX>(xs);
        (best, position + index * step)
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
