//! Each library's ways to do a case. ndarray has up to two, of which the faster counts.

use std::hint::black_box;
use std::time::Duration;

use ndarray::{Array, ArrayView, ArrayView1, Axis, Dimension, Ix1, Ix2, Ix3, Ix4, RemoveAxis, Zip};
use rankwise::{Broadcast, Rank, ReduceAxis, Shape, View};
use rankwise_benches::outcome::Outcome;
use rankwise_benches::timing::{race_self_timed, seconds_of};

use crate::case::{Case, MOST_ELEMENTS, Operation};
use crate::element::Value;

const TURN: Duration = Duration::from_micros(15);

trait Way {
    fn result(&self) -> Vec<f64>;
    fn time(&self, calls: u32) -> f64;
}

impl<O: Outcome, F: Fn() -> O> Way for F {
    fn result(&self) -> Vec<f64> {
        call(self).values()
    }

    fn time(&self, calls: u32) -> f64 {
        seconds_of(|| (0..calls).for_each(|_| _ = black_box(&call(self))))
    }
}

/// Keeps each way to one copy of its code, so that the sweep builds sooner.
#[inline(never)]
fn call<O>(way: &impl Fn() -> O) -> O {
    black_box(way)()
}

/// Checks that the `ways` agree, and gives the time of the first and of the fastest other.
fn race(case: &Case, passes: usize, ways: &[&dyn Way]) -> [f64; 2] {
    let ours = ways[0].result();
    assert!(
        ways[1..].iter().all(|way| way.result() == ours),
        "{case}: rankwise and ndarray disagree"
    );
    let times = race_self_timed(ways.len(), passes, TURN, |way, calls| ways[way].time(calls));
    [
        times[0],
        times[1..].iter().copied().fold(f64::INFINITY, f64::min),
    ]
}

/// ndarray's results keep the order of their input where they can.
fn row_major<T: Clone, D: Dimension>(x: Array<T, D>) -> Array<T, D> {
    if x.is_standard_layout() {
        x
    } else {
        x.as_standard_layout().into_owned()
    }
}

fn larger<T: Value>(best: T, &x: &T) -> T {
    if x > best { x } else { best }
}

fn position_of_max<T: Value, D: Dimension>(x: ArrayView<T, D>) -> usize {
    let better = |best: (usize, T), (at, &x): (usize, &T)| if x > best.1 { (at, x) } else { best };
    x.iter().enumerate().fold((0, T::LOWEST), better).0
}

/// rankwise's view of the same elements of `pool`.
fn same_view<'a, T: Value, D: Dimension, S: Shape>(
    pool: &'a [T],
    view: &ArrayView<T, D>,
) -> View<'a, T, S> {
    let first = (view.as_ptr().addr() - pool.as_ptr().addr()) / size_of::<T>();
    View::from_strided(pool, view.shape(), view.strides(), first).unwrap()
}

/// The seconds of rankwise and of ndarray.
pub fn time<T: Value>(case: &Case, pool: &[T], passes: usize) -> [f64; 2] {
    match case.extents.len() {
        1 => time_at::<T, Ix1, Rank<1>>(case, pool, passes),
        2 => time_at::<T, Ix2, Rank<2>>(case, pool, passes),
        3 => time_at::<T, Ix3, Rank<3>>(case, pool, passes),
        _ => time_at::<T, Ix4, Rank<4>>(case, pool, passes),
    }
}

fn time_at<T: Value, D: RemoveAxis, S: Shape + Broadcast<S>>(
    case: &Case,
    pool: &[T],
    passes: usize,
) -> [f64; 2]
where
    usize: ReduceAxis<S>,
{
    let theirs: ArrayView<T, D> = case.view(pool);
    let ours: View<T, S> = same_view(pool, &theirs);
    let race = |ways: &[&dyn Way]| race(case, passes, ways);
    let lane_max = |lane: ArrayView1<T>| lane.fold(T::LOWEST, larger);
    match case.operation {
        Operation::Sum(None) => race(&[&|| ours.sum(), &|| T::narrow(T::total(theirs.view()))]),
        Operation::Max(None) => race(&[&|| ours.max(), &|| theirs.fold(T::LOWEST, larger)]),
        Operation::Argmax(None) => race(&[&|| ours.argmax(), &|| position_of_max(theirs.view())]),
        Operation::Sum(Some(axis)) => race(&[
            &|| ours.sum_axis(axis),
            &|| row_major(theirs.map_axis(Axis(axis), |lane| T::narrow(T::total(lane)))),
            &|| {
                let totals = theirs.fold_axis(Axis(axis), T::Wide::default(), |&total, &x| {
                    total + x.into()
                });
                totals.mapv_into_any(T::narrow)
            },
        ]),
        Operation::Max(Some(axis)) => race(&[
            &|| ours.max_axis(axis),
            &|| row_major(theirs.map_axis(Axis(axis), lane_max)),
            &|| theirs.fold_axis(Axis(axis), T::LOWEST, |&best, x| larger(best, x)),
        ]),
        Operation::Argmax(Some(axis)) => race(&[&|| ours.argmax_axis(axis), &|| {
            row_major(theirs.map_axis(Axis(axis), position_of_max))
        }]),
        Operation::Add | Operation::AddDense => {
            let their_right = match case.operation {
                Operation::Add => case.view(&pool[MOST_ELEMENTS..]),
                _ => ArrayView::from_shape(theirs.raw_dim(), &pool[MOST_ELEMENTS..]).unwrap(),
            };
            let our_right: View<T, S> = same_view(pool, &their_right);
            race(&[
                &|| ours + our_right,
                &|| row_major(&theirs + &their_right),
                &|| {
                    let mut sum = Array::from_elem(theirs.raw_dim(), T::default());
                    Zip::from(&mut sum)
                        .and(&theirs)
                        .and(&their_right)
                        .for_each(|sum, &a, &b| *sum = a + b);
                    sum
                },
            ])
        }
    }
}
