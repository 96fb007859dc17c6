//! Tensors of 1 to 1,024 elements with run-time extents, against ndarray's.

use std::hint::black_box;

use ndarray::{Array, Dimension, IntoDimension, Zip};
use rankwise::Broadcast;
use rankwise::prelude::*;

use crate::contest::{Contest, NARROW_SUM, Side, operands};

pub fn contests() -> Vec<Contest> {
    let mut contests = Vec::new();
    for len in [1, 2, 3, 4, 7, 8, 16, 31, 64, 100, 256, 1024] {
        let ours = operands(len).map(|data| Tensor1::from_vec(data, [len]).unwrap());
        contests.extend(on(ours, [len].into_dimension()));
    }
    for [rows, columns] in [[2, 2], [3, 3], [10, 3], [32, 32]] {
        let ours =
            operands(rows * columns).map(|data| Tensor2::from_vec(data, [rows, columns]).unwrap());
        contests.extend(on(ours, [rows, columns].into_dimension()));
    }
    contests
}

fn on<S: Shape + Broadcast<S> + 'static, D: Dimension + 'static>(
    ours: [Tensor<f32, S>; 2],
    extents: D,
) -> Vec<Contest> {
    let theirs = ours
        .each_ref()
        .map(|x| Array::from_shape_vec(extents.clone(), x.to_vec()).unwrap());
    let shape = format!("{:?}", extents.slice());
    let contest = |operation, ours, theirs| Contest::new(&shape, operation, ours, theirs);
    // Repeating this factor neither overflows nor reaches the slow subnormal numbers.
    let factor = black_box(-1.0);
    vec![
        contest(
            "a + b",
            Side::returning(&ours, |a, b| a + b),
            Side::returning(&theirs, |a, b| a + b),
        ),
        contest(
            "a * k",
            Side::returning(&ours, move |a, _| a * factor),
            Side::returning(&theirs, move |a, _| a * factor),
        ),
        contest(
            "a += b",
            Side::in_place(&ours, |a, b| *a += b),
            Side::in_place(&theirs, |a, b| *a += b),
        ),
        contest(
            "a *= k",
            Side::in_place(&ours, move |a, _| *a *= factor),
            Side::in_place(&theirs, move |a, _| *a *= factor),
        ),
        contest(
            "map",
            Side::returning(&ours, |a, _| a.map(|x| x * x + 1.0)),
            Side::returning(&theirs, |a, _| a.mapv(|x| x * x + 1.0)),
        ),
        contest(
            "zip",
            Side::returning(&ours, |a, b| zip((a, b)).map(|(x, y)| x * y + 1.0)),
            Side::returning(&theirs, |a, b| {
                Zip::from(a).and(b).map_collect(|x, y| x * y + 1.0)
            }),
        ),
        contest(
            "sum",
            Side::returning(&ours, |a, _| a.sum()),
            Side::returning(&theirs, |a, _| {
                a.fold(0.0, |sum, &x| sum + f64::from(x)) as f32
            }),
        ),
        contest(
            NARROW_SUM,
            Side::returning(&ours, |a, _| a.sum()),
            Side::returning(&theirs, |a, _| a.sum()),
        ),
    ]
}
