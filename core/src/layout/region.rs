//! Whether two slices of one tensor share an element.

use super::{Run, Slice, StridedLayout};
use crate::Error;
use crate::shape::Shape;

/// The positions that a slice takes of each axis of its input.
#[derive(Clone, Copy, Debug)]
pub struct Region<S: Shape> {
    pub(super) runs: S::Axes<Run>,
}

impl<S: Shape> StridedLayout<S> {
    /// The positions that `slice` takes.
    pub fn region<O: Shape>(
        &self,
        op: &'static str,
        slice: &Slice<S, O>,
    ) -> Result<Region<S>, Error> {
        let extents = self.extents();
        slice.takes.result_rank(op, extents.len(), O::RANK)?;
        // The unused places past the rank all hold position 0, so they always overlap and do not
        // affect `meets`.
        let mut runs = S::axes(Run::new(0, 1));
        for axis in 0..extents.len() {
            runs[axis] = slice.takes.resolve(op, axis, &extents)?.0;
        }
        Ok(Region { runs })
    }
}

impl<S: Shape> Region<S> {
    /// Whether some index lies in both. The answer is exact.
    pub fn meets(&self, other: &Self) -> bool {
        self.runs
            .iter()
            .zip(other.runs.iter())
            .all(|(&a, &b)| runs_meet(a, b))
    }
}

/// The lowest position of a run that is not empty, the highest, and the distance between neighbours.
pub(super) fn ascending(run: Run) -> (i128, i128, i128) {
    let first = run.start as i128;
    let last = first + (run.len as i128 - 1) * run.step as i128;
    (first.min(last), first.max(last), (run.step as i128).abs())
}

fn runs_meet(a: Run, b: Run) -> bool {
    if a.len == 0 || b.len == 0 {
        return false;
    }
    let ((a_low, a_high, a_step), (b_low, b_high, b_step)) = (ascending(a), ascending(b));
    if a_high < b_low || b_high < a_low {
        return false;
    }
    // Extend both runs endlessly. By the Chinese remainder theorem, they then share either no
    // position, or exactly one in each period.
    let (divisor, inverse) = extended_gcd(a_step, b_step);
    let gap = b_low - a_low;
    if gap % divisor != 0 {
        return false;
    }
    let a_steps = (gap / divisor * inverse).rem_euclid(b_step / divisor);
    let (shared, period) = (a_low + a_steps * a_step, a_step / divisor * b_step);
    let low = a_low.max(b_low);
    low + (shared - low).rem_euclid(period) <= a_high.min(b_high)
}

/// The greatest common divisor `g`, and an `x` with `a * x ≡ g (mod b)`.
fn extended_gcd(a: i128, b: i128) -> (i128, i128) {
    let (mut this, mut next) = ((a, 1), (b, 0));
    while next.0 != 0 {
        let quotient = this.0 / next.0;
        (this, next) = (
            next,
            (this.0 - quotient * next.0, this.1 - quotient * next.1),
        );
    }
    this
}
