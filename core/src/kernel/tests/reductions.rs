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
struct Case<T> {
    data: Vec<T>,
    place: Placement,
    result_strides: Vec<isize>,
    /// The elements of each result, in row-major order.
    lanes: Vec<Vec<T>>,
}

impl<T: Scalar> Case<T> {
    fn new(place: Placement, is_reduced: &[bool], element: impl FnMut() -> T) -> Self {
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
            // SAFETY: the buffers hold the placement and the results.
            let overflow = unsafe {
                let job = ReduceJob::<T, R>::new(
                    &request,
                    self.data.as_ptr().add(self.place.first),
                    found.as_mut_ptr(),
                );
                job.run(Threads::One)
            };
            let is_same = |(a, b): (&R::Output, &R::Output)| a == b || is_nan(*a) && is_nan(*b);
            let agree = overflow.is_none() && found.iter().zip(&expected).all(is_same);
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

fn first_best<T: Scalar>(lane: &[T], beats: fn(&T, &T) -> bool) -> usize {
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
