//! The reductions, against plain loops that go index by index.

use super::arena::{Placement, Random, each_index};
use super::{on_each_path, seeds};
use crate::Scalar;
use crate::kernel::reduce::job::ReduceJob;
use crate::kernel::reduce::reducer::{Extreme, ExtremeAt, Reducer, Sum};
use crate::kernel::threads::Threads;
use crate::plan::reduce::Request;
use std::vec;
use std::vec::Vec;

/// Some elements, and which of their axes are reduced.
pub(super) struct Case<T> {
    data: Vec<T>,
    place: Placement,
    result_strides: Vec<isize>,
    /// The elements of each result, in row-major order.
    lanes: Vec<Vec<T>>,
}

impl<T: Scalar> Case<T> {
    pub fn new(place: Placement, is_reduced: &[bool], element: impl FnMut() -> T) -> Self {
        let data: Vec<T> = core::iter::repeat_with(element).take(place.len).collect();
        let (mut result_strides, mut results) = (vec![0; is_reduced.len()], 1);
        for axis in (0..is_reduced.len())
            .rev()
            .filter(|&axis| !is_reduced[axis])
        {
            (result_strides[axis], results) = (results as isize, results * place.extents[axis]);
        }
        let mut lanes = vec![Vec::new(); results];
        each_index(&place.extents, |index| {
            let result: usize = index
                .iter()
                .zip(&result_strides)
                .map(|(&i, &stride)| i * stride as usize)
                .sum();
            lanes[result].push(data[place.position(index)]);
        });
        Self {
            data,
            place,
            result_strides,
            lanes,
        }
    }

    fn check<R: Reducer<T>>(&self, reference: impl Fn(&[T]) -> R::Output) {
        // SAFETY: `check_by` provides buffers that hold the placement and the results.
        self.check_by::<R>(reference, |request, src, out| unsafe {
            ReduceJob::<T, R>::new(request, src, out)
                .run(Threads::One)
                .is_none()
        });
    }

    /// `kernel` returns whether it has written the results.
    pub fn check_by<R: Reducer<T>>(
        &self,
        reference: impl Fn(&[T]) -> R::Output,
        kernel: impl Fn(&Request, *const T, *mut R::Output) -> bool,
    ) {
        let expected: Vec<_> = self.lanes.iter().map(|lane| reference(lane)).collect();
        let request = Request {
            extents: &self.place.extents,
            strides: &self.place.strides,
            result_strides: &self.result_strides,
            size: size_of::<T>(),
            needs_positions: R::NEEDS_POSITIONS,
            takes_pairs: R::OF_PAIRS.is_some(),
        };
        on_each_path(|| {
            let mut found = vec![77_u8.cast_to(); expected.len()];
            let src = self.data.as_ptr().wrapping_add(self.place.first);
            let is_done = kernel(&request, src, found.as_mut_ptr());
            let is_same = |(a, b): (&R::Output, &R::Output)| a == b || is_nan(*a) && is_nan(*b);
            let agree = is_done && found.iter().zip(&expected).all(is_same);
            assert!(agree, "{} of {request:?}", core::any::type_name::<R>());
        });
    }

    /// The elements are whole numbers, so that every order of adding them gives the same sum.
    fn check_each_reducer(&self) {
        self.check::<Sum>(|lane| match lane.iter().any(|&x| is_nan(x)) {
            true => f64::NAN.cast_to(),
            false => lane
                .iter()
                .map(|x| x.cast_to::<i64>())
                .sum::<i64>()
                .cast_to(),
        });
        self.check::<Extreme<true>>(|lane| lane[first_best(lane, T::gt)]);
        self.check::<ExtremeAt<true>>(|lane| first_best(lane, T::gt));
        self.check::<ExtremeAt<false>>(|lane| first_best(lane, T::lt));
    }
}

fn is_nan<T: Scalar>(x: T) -> bool {
    x.partial_cmp(&x).is_none()
}

pub(super) fn first_best<T: Scalar>(lane: &[T], beats: fn(&T, &T) -> bool) -> usize {
    let best = (0..lane.len()).fold(0, |best, i| {
        if beats(&lane[i], &lane[best]) {
            i
        } else {
            best
        }
    });
    lane.iter().position(|&x| is_nan(x)).unwrap_or(best)
}

/// A narrow range of values makes ties, and a wide one puts the extreme anywhere.
fn check(random: &mut Random, place: Placement, is_reduced: &[bool]) {
    let (range, nan_odds) = (
        random.pick(&[1, 3, 250, 100_000]),
        random.pick(&[20, 3000, usize::MAX]),
    );
    match random.below(3) {
        0 => Case::new(place, is_reduced, || {
            (random.below(range) * random.below(range.min(9))) as u8
        })
        .check_each_reducer(),
        1 => Case::new(place, is_reduced, || {
            (random.below(range) as i64 - 100) << 20
        })
        .check_each_reducer(),
        _ => {
            let element = || {
                if random.one_in(nan_odds) {
                    f32::NAN
                } else {
                    random.below(range) as f32 - 100.0
                }
            };
            Case::new(place, is_reduced, element).check_each_reducer();
        }
    }
}

#[test]
fn reduces_any_axes_of_random_layouts() {
    for mut random in seeds().step_by(2) {
        let budget = random.pick(&[300, 300, 3000, 9000]);
        let extents = random.extents(budget);
        if !extents.contains(&0) {
            let is_reduced: Vec<_> = extents.iter().map(|_| random.one_in(2)).collect();
            let place = Placement::random(&mut random, &extents, true);
            check(&mut random, place, &is_reduced);
        }
    }
}

#[test]
fn reduces_pixels_and_their_channels() {
    let mut random = Random(1);
    for channels in (1..=17).chain([31, 32, 33]) {
        for (is_reduced, direction) in [
            ([false, true], 1),
            ([true, false], 1),
            ([false, true], -1),
            ([true, false], -1),
        ] {
            let pixels = random.pick(&[40, 300, 2100]) + random.below(9);
            let place = Placement::new(&[pixels, channels], &[direction * channels as isize, 1]);
            check(&mut random, place, &is_reduced);
        }
    }
}

/// Plants two equal extremes in each lane, and in some a NaN after them or between them.
fn check_planted<T: Scalar>(random: &mut Random, lanes: usize, len: usize, is_along: bool) {
    let strides = if is_along { [len, 1] } else { [1, lanes] };
    let mut data = vec![7_u8.cast_to::<T>(); lanes * len];
    for lane in 0..lanes {
        let nan = if random.one_in(4) { f64::NAN } else { 7.0 };
        for value in [9.0, 9.0, 3.0, 3.0, nan, nan] {
            // The last elements are in a row or a band that overlaps the one before.
            let near = random.pick(&[len, len.min(40)]);
            let position = len - 1 - random.below(near);
            data[lane * strides[0] + position * strides[1]] = value.cast_to();
        }
    }
    let place = Placement::new(&[lanes, len], &strides.map(|stride| stride as isize));
    let mut data = data.into_iter();
    let case = Case::new(place, &[false, true], || data.next().unwrap());
    case.check::<ExtremeAt<true>>(|lane| first_best(lane, T::gt));
    case.check::<ExtremeAt<false>>(|lane| first_best(lane, T::lt));
}

#[test]
fn finds_positions_past_what_a_mark_can_count() {
    let random = &mut Random(3);
    let along = [16, 33, 63, 64, 257, 4032, 4040, 8064, 8065, 8100].map(|len| (5, len, true));
    let across = [1, 2, 5, 252, 253, 510].map(|len| (35, len, false));
    for (lanes, len, is_along) in along.into_iter().chain(across).chain([(40, 50, true)]) {
        check_planted::<u8>(random, lanes, len, is_along);
        check_planted::<i16>(random, lanes, len, is_along);
        check_planted::<f32>(random, lanes, len, is_along);
        check_planted::<f64>(random, lanes, len, is_along);
    }
}

#[test]
fn joins_the_slabs_of_a_large_reduction() {
    let mut random = Random(2);
    for (strides, is_reduced) in [
        ([3, 1], [true, true]),
        ([3, 1], [true, false]),
        ([1, 140_000], [true, true]),
        ([-4, 1], [true, true]),
        ([2, 280_001], [true, false]),
    ] {
        check(
            &mut random,
            Placement::new(&[140_000, 3], &strides),
            &is_reduced,
        );
    }
}
