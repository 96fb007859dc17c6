//! The reductions over windows, against plain loops that go index by index.

use super::arena::Placement;
use super::reductions::{Case, first_best};
use super::seeds;
use crate::Scalar;
use crate::kernel::reduce::passes::Passes;
use crate::kernel::reduce::pool::pool;
use crate::kernel::reduce::reducer::{Extreme, ExtremeAt, Mean, Reducer, Sum};
use crate::kernel::threads::Threads;
use crate::plan::pool::{MOST_TERMS, Pooling};
use crate::plan::reduce::Request;

/// The axes are the planes, the rows and the columns of windows, the channels, and those of a window.
const IS_REDUCED: [bool; 6] = [false, false, false, false, true, true];

fn check<T: Scalar, R: Reducer<T>>(case: &Case<T>, reference: impl Fn(&[T]) -> R::Output) {
    let passes = Passes::of::<T, R>().unwrap();
    // SAFETY: `check_by` provides buffers that hold the placement and the results.
    case.check_by::<R>(reference, |request, src, out| unsafe {
        pool(request, &passes, Threads::One, (out.cast(), src.cast()))
    });
}

/// The elements are whole numbers, so that every order of adding them gives the same sum.
fn check_each_reducer<T: Scalar>(place: Placement, element: impl FnMut() -> T) {
    let case = &Case::new(place, &IS_REDUCED, element);
    let sum = |lane: &[T]| lane.iter().map(|x| x.cast_to::<f64>()).sum::<f64>();
    check::<T, Sum>(case, |lane| sum(lane).cast_to());
    check::<T, Mean>(case, |lane| (sum(lane) / lane.len() as f64).cast_to());
    check::<T, Extreme<true>>(case, |lane| lane[first_best(lane, T::gt)]);
}

#[test]
fn pools_windows_of_any_size_and_step() {
    for mut random in seeds().step_by(15) {
        let channels = random.pick(&[1, 1, 1, 2, 3, 9, 35]);
        let [height, width] = [2 + random.below(2), 2 + random.below(4)];
        let [down, step] = [1 + random.below(4), 1 + random.below(width)];
        // The longest lines do not fit the buffer.
        let cols = 6 + random.pick(&[0, 10, 140, 140, 1500]) / channels + random.below(9);
        let (planes, rows) = match cols * channels {
            ..100 => (1 + random.below(3), 1 + random.below(6)),
            _ => (1, 1 + random.below(2)),
        };
        let row = ((cols - 1) * step + width) * channels + random.below(2);
        let plane = ((rows - 1) * down + height) * row + random.below(2);
        let mut strides =
            [plane, down * row, step * channels, 1, row, channels].map(|n| n as isize);
        for axis in [0, 1, 4, 5] {
            strides[axis] *= random.pick(&[1, 1, -1]);
        }
        let place = Placement::new(&[planes, rows, cols, channels, height, width], &strides);
        match random.below(5) {
            0 => check_each_reducer(place, || random.below(256) as u8),
            1 => check_each_reducer(place, || random.below(1 << 16) as i16),
            2 => check_each_reducer(place, || u32::MAX - random.below(1 << 30) as u32),
            3 => check_each_reducer(place, || random.below(999) as f64 - 500.0),
            _ => check_each_reducer(place, || match random.below(100) {
                0 => f32::NAN,
                1 => f32::NEG_INFINITY,
                whole => whole as f32 - 50.0,
            }),
        }
    }
}

#[test]
fn the_largest_window_of_narrow_integers_does_not_overflow() {
    let side = MOST_TERMS as isize;
    let extents = [1, 1, 5, 1, MOST_TERMS, MOST_TERMS];
    let place = Placement::new(&extents, &[0, 0, 1, 0, side + 4, 1]);
    let case = Case::new(place, &IS_REDUCED, || u16::MAX);
    check::<u16, Sum>(&case, |_| 65_535 * (side * side) as u64);
}

/// The passes load whole lines, and a gap in one may belong to another thread.
#[test]
fn lines_with_gaps_are_refused() {
    for (cols, channel, step, gap, is_taken) in [
        (40, 0, 3, 1, true),
        (40, 0, 4, 1, false),
        (40, 0, 2, 2, false),
        (40, 0, 1, 39, true),
        (40, 0, 1, 41, false),
        (40, 1, 6, 2, true),
        (40, 1, 6, 3, false),
        (40, 1, 5, 2, false),
    ] {
        let channels = 1 + channel;
        let request = Request {
            extents: &[cols, channels, 3, 3],
            strides: &[step, channel as isize, 1000, gap],
            result_strides: &[channels as isize, 1, 0, 0],
            size: 4,
            needs_positions: false,
            takes_pairs: false,
        };
        let plan = Pooling::new(&request, 4, MOST_TERMS);
        assert_eq!(plan.is_some(), is_taken, "{request:?}");
    }
}

#[test]
fn reducers_that_need_their_extra_half_have_no_passes() {
    assert!(Passes::of::<i64, Sum>().is_none() && Passes::of::<u64, Mean>().is_none());
    assert!(Passes::of::<f32, ExtremeAt<true>>().is_none());
}
