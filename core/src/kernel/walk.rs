//! The outer loops of a copy.

use super::axes::{Axis, Cursor};

/// Calls `visit` at each position of `axes`, which are listed innermost first and are not empty.
pub(super) fn walk(axes: &[Axis], at: Cursor, visit: &dyn Fn(Cursor)) {
    match *axes {
        [] => visit(at),
        [a] => nest([a], at, visit),
        [a, b] => nest([a, b], at, visit),
        [a, b, c] => nest([a, b, c], at, visit),
        [a, b, c, d] => nest([a, b, c, d], at, visit),
        [a, b, c, d, e] => nest([a, b, c, d, e], at, visit),
        [a, b, c, d, e, f] => nest([a, b, c, d, e, f], at, visit),
        [ref inner @ .., outer] => {
            for index in 0..outer.extent {
                walk(inner, at.along(outer, index), visit);
            }
        }
    }
}

/// `D` nested loops, as an odometer that the compiler unrolls.
fn nest<const D: usize>(axes: [Axis; D], start: Cursor, visit: &dyn Fn(Cursor)) {
    let mut index = [0; D];
    let mut at = start;
    'positions: loop {
        visit(at);
        for digit in 0..D {
            let axis = axes[digit];
            if index[digit] + 1 < axis.extent {
                index[digit] += 1;
                at = at.along(axis, 1);
                continue 'positions;
            }
            at = at.along(axis, index[digit].wrapping_neg());
            index[digit] = 0;
        }
        return;
    }
}
