//! What each reduction does with its elements.

use crate::__private::{Total, TotalOf};
use crate::{Error, Scalar};
use alloc::format;

/// Independent partial results, which let a loop over floats vectorize.
const LANES: usize = 32;

/// Takes in elements one at a time, or many at once.
pub(crate) trait Accumulate<T> {
    type State;

    /// `index` counts the elements for this state.
    fn add(&mut self, state: &mut Self::State, x: T, index: usize);

    /// As `add` for each, from `index` on.
    fn add_all(&mut self, state: &mut Self::State, xs: &[T], index: usize);
}

/// An accumulator with a fixed start, and a last step to its result.
pub(crate) trait Reducer<T>: Accumulate<T, State: Copy + Default> {
    type Output: Scalar;
    const NEEDS_ELEMENT: bool;

    fn finish(op: &'static str, state: Self::State, count: usize) -> Result<Self::Output, Error>;
}

/// The fold of a closure.
pub(super) struct Fold<F, B>(pub F, pub core::marker::PhantomData<B>);

impl<T: Copy, B: Copy, F: FnMut(B, T) -> B> Accumulate<T> for Fold<F, B> {
    type State = B;

    #[inline(always)]
    fn add(&mut self, state: &mut B, x: T, _: usize) {
        *state = self.0(*state, x);
    }

    #[inline(always)]
    fn add_all(&mut self, state: &mut B, xs: &[T], _: usize) {
        *state = xs.iter().copied().fold(*state, &mut self.0);
    }
}

pub(crate) struct Mean;

impl<T: Scalar> Accumulate<T> for Mean {
    type State = f64;

    #[inline(always)]
    fn add(&mut self, sum: &mut f64, x: T, _: usize) {
        *sum += x.cast_to::<f64>();
    }

    #[inline(always)]
    fn add_all(&mut self, sum: &mut f64, xs: &[T], _: usize) {
        Total::add_all(sum, xs);
    }
}

impl<T: Scalar> Reducer<T> for Mean {
    type Output = T::Mean;
    const NEEDS_ELEMENT: bool = false;

    fn finish(_: &'static str, sum: f64, count: usize) -> Result<T::Mean, Error> {
        Ok((sum / count as f64).cast_to())
    }
}

pub(crate) struct Sum;

impl<T: Scalar> Accumulate<T> for Sum {
    type State = TotalOf<T>;

    #[inline(always)]
    fn add(&mut self, total: &mut TotalOf<T>, x: T, _: usize) {
        total.add(x);
    }

    #[inline(always)]
    fn add_all(&mut self, total: &mut TotalOf<T>, xs: &[T], _: usize) {
        total.add_all(xs);
    }
}

impl<T: Scalar> Reducer<T> for Sum {
    type Output = T::Sum;
    const NEEDS_ELEMENT: bool = false;

    fn finish(op: &'static str, total: TotalOf<T>, _: usize) -> Result<T::Sum, Error> {
        total.narrow().ok_or_else(|| {
            let reason = format!(
                "the sum {total} does not fit `{}`",
                core::any::type_name::<T::Sum>()
            );
            Error::InvalidArgument { op, reason }
        })
    }
}

/// The largest element if `MAX`, and the smallest if not. NaN beats every number.
pub(crate) struct Extreme<const MAX: bool>;

impl<const MAX: bool> Extreme<MAX> {
    /// Whether `x` replaces `best`. Ties and later NaNs do not.
    #[inline(always)]
    fn beats<T: Scalar>(x: T, best: T) -> bool {
        let is_nan = |x: T| x.partial_cmp(&x).is_none();
        let no_better = if MAX { x <= best } else { x >= best };
        !no_better & !is_nan(best)
    }

    #[inline(always)]
    fn better<T: Scalar>(best: T, x: T) -> T {
        if Self::beats(x, best) { x } else { best }
    }

    /// `xs` is not empty.
    #[inline(always)]
    fn of<T: Scalar>(xs: &[T]) -> T {
        let (chunks, rest) = xs.as_chunks::<LANES>();
        let best = rest.iter().copied().fold(xs[0], Self::better);
        let Some(mut lanes) = chunks.first().copied() else {
            return best;
        };
        for chunk in chunks {
            (0..LANES).for_each(|lane| lanes[lane] = Self::better(lanes[lane], chunk[lane]));
        }
        lanes.into_iter().fold(best, Self::better)
    }
}

impl<T: Scalar, const MAX: bool> Accumulate<T> for Extreme<MAX> {
    type State = T;

    #[inline(always)]
    fn add(&mut self, best: &mut T, x: T, index: usize) {
        *best = if index == 0 {
            x
        } else {
            Self::better(*best, x)
        };
    }

    #[inline(always)]
    fn add_all(&mut self, best: &mut T, xs: &[T], index: usize) {
        self.add(best, Self::of(xs), index);
    }
}

impl<T: Scalar, const MAX: bool> Reducer<T> for Extreme<MAX> {
    type Output = T;
    const NEEDS_ELEMENT: bool = true;

    fn finish(_: &'static str, best: T, _: usize) -> Result<T, Error> {
        Ok(best)
    }
}

/// Where the first [`Extreme`] is.
pub(super) struct Position<const MAX: bool>;

impl<T: Scalar, const MAX: bool> Accumulate<T> for Position<MAX> {
    type State = (T, usize);

    #[inline(always)]
    fn add(&mut self, best: &mut (T, usize), x: T, index: usize) {
        if index == 0 || Extreme::<MAX>::beats(x, best.0) {
            *best = (x, index);
        }
    }

    #[inline(always)]
    fn add_all(&mut self, best: &mut (T, usize), xs: &[T], index: usize) {
        // Finding the value vectorizes and finding its place does not, so search only where it is.
        for (chunk, first) in xs.chunks(16 * LANES).zip((index..).step_by(16 * LANES)) {
            let extreme = Extreme::<MAX>::of(chunk);
            if first == 0 || Extreme::<MAX>::beats(extreme, best.0) {
                let before = chunk
                    .iter()
                    .take_while(|&&x| Extreme::<MAX>::beats(extreme, x))
                    .count();
                *best = (extreme, first + before);
            }
        }
    }
}

impl<T: Scalar, const MAX: bool> Reducer<T> for Position<MAX> {
    type Output = usize;
    const NEEDS_ELEMENT: bool = true;

    fn finish(_: &'static str, (_, index): (T, usize), _: usize) -> Result<usize, Error> {
        Ok(index)
    }
}
